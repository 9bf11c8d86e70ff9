package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"gzl/grammars"
	"gzl/internal/registry"
)

// A chooser finds the grammar for each input: by -g, by -l, or by the file's name.
type chooser struct {
	grammarPath, language string
	named                 *loadedGrammar // what a flag names

	finder *registry.Finder
	loaded onceEach[[2]string, *loadedGrammar] // by language and path
}

// addLanguageFlags adds -g and -l. Call prepare once flags are parsed.
func addLanguageFlags(cmd *cobra.Command) *chooser {
	c := &chooser{}
	cmd.Flags().StringVarP(&c.grammarPath, "grammar", "g", "", "use the grammar in `FILE`, a .gzl or a .gzc")
	cmd.Flags().StringVarP(&c.language, "language", "l", "", "use the language called `NAME`; see 'gzl languages'")
	cobra.CheckErr(cmd.MarkFlagFilename("grammar", "gzl", "gzc"))
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc("language", completeLanguages))
	return c
}

func newFinder(ctx context.Context) *registry.Finder {
	return registry.NewFinder(ctx, registry.FSPath("."))
}

func completeLanguages(cmd *cobra.Command, _ []string, _ string) (names []string, _ cobra.ShellCompDirective) {
	for _, entry := range newFinder(cmd.Context()).All(cmd.Context()) {
		names = append(names, entry.Name)
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}

// prepare loads the grammar that a flag names.
func (c *chooser) prepare(cmd *cobra.Command) (err error) {
	ctx := cmd.Context()
	defer statusLine.Show(func() string { return cmd.CommandPath() + ": checking the grammar" })()
	switch {
	case c.grammarPath != "" && c.language != "":
		return usageError(cmd, errors.New("give -g or -l, not both"))
	case c.grammarPath == stdinPath && slices.Contains(cmd.Flags().Args(), stdinPath):
		return errStdinTwice
	case c.grammarPath != "":
		c.named, err = loadGrammar(ctx, c.grammarPath, cmd.ErrOrStderr())
	case c.language != "":
		entry, ok := newFinder(ctx).Named(ctx, c.language)
		if !ok {
			return fmt.Errorf("no language is called %q; 'gzl languages' lists them", c.language)
		}
		c.named, err = loadEntry(ctx, entry, cmd.ErrOrStderr())
	default:
		c.finder = newFinder(ctx)
	}
	return err
}

// grammarFor is safe for concurrent use.
func (c *chooser) grammarFor(ctx context.Context, j job) (*loadedGrammar, error) {
	if c.named != nil {
		return c.named, nil
	}
	if j.path == stdinPath {
		return nil, errors.New("standard input has no name to go by; give -l NAME or -g FILE")
	}
	if _, err := os.Stat(j.path); err != nil {
		return nil, err
	}
	entry, ok := c.finder.Claiming(ctx, registry.FSPath(j.path))
	if !ok {
		return nil, fmt.Errorf("no language claims %s; give -l NAME or -g FILE", j.path)
	}
	return c.loaded.get([2]string{entry.Name, entry.Path}, j.stderr, func() (*loadedGrammar, error) {
		return loadEntry(ctx, entry, j.stderr)
	})
}

func loadEntry(ctx context.Context, entry registry.Entry, stderr io.Writer) (*loadedGrammar, error) {
	if entry.Origin != registry.Bundled {
		return loadGrammar(ctx, entryPath(entry), stderr)
	}
	g, err := grammars.Load(entry.Name)
	return &loadedGrammar{path: entry.Name, parser: g, bundled: true}, err
}

// entryPath returns the path of a grammar as a user would write it, or "" for a bundled one.
func entryPath(entry registry.Entry) string {
	switch entry.Origin {
	case registry.Bundled:
		return ""
	case registry.Workspace:
		return displayPath(entry.Path, ".")
	}
	return registry.OSPath(entry.Path)
}
