package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"gzl/parser"
)

// A choice is a flag that takes one of a few words.
type choice struct {
	value   string
	allowed []string
}

// addChoice adds such a flag, with completion. The first word is the default.
func addChoice(cmd *cobra.Command, name, usage string, allowed ...string) *string {
	c := &choice{allowed[0], allowed}
	cmd.Flags().Var(c, name, usage)
	c.complete(cmd, name)
	return &c.value
}

func (c *choice) complete(cmd *cobra.Command, name string) {
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(c.allowed, cobra.ShellCompDirectiveNoFileComp)))
}

func (c *choice) String() string { return c.value }
func (c *choice) Type() string   { return strings.Join(c.allowed, "|") }

func (c *choice) Set(value string) error {
	if !slices.Contains(c.allowed, value) {
		return fmt.Errorf("choose one of %s", strings.Join(c.allowed, ", "))
	}
	c.value = value
	return nil
}

// completeFiles completes arguments to files with these extensions, given without a dot.
func completeFiles(extensions ...string) cobra.CompletionFunc {
	return cobra.FixedCompletions(extensions, cobra.ShellCompDirectiveFilterFileExt)
}

// addCaps adds the flags for the runtime's caps. Call the result once flags are parsed.
func addCaps(cmd *cobra.Command) func() parser.Options {
	var opts parser.Options
	caps := []struct {
		name, usage string
		value       *int
	}{
		{"max-depth", "allow `N` frames of nesting", &opts.MaxDepth},
		{"max-lookahead", "allow `N` tokens of lookahead", &opts.MaxLookahead},
		{"max-held", "allow `N` bytes of text held for tokens and lookahead", &opts.MaxHeld},
	}
	for _, c := range caps {
		cmd.Flags().IntVar(c.value, c.name, 0, c.usage+"; 0 lifts the cap")
	}
	return func() parser.Options {
		for _, c := range caps {
			if *c.value == 0 && cmd.Flags().Changed(c.name) {
				*c.value = -1
			}
		}
		return opts
	}
}
