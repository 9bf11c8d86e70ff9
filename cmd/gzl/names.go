package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"gzl/analysis/diag"
	"gzl/highlight"
	"gzl/internal/tally"
)

func newNamesCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "names PATH...",
		Short: "List the names in files, and where each is declared",
		Long: `List the names in files, and where each is declared, as the grammar's @scope, @declare and @use say.
Each file is read by itself, and broken text is repaired. A folder stands for the files under it that a language claims.`,
		GroupID: groupFiles,
		Example: `  gzl names main.go
  gzl names -g calc.gzl --format json sample.calc`,
		Args: cobra.MinimumNArgs(1),
	}
	languages := addLanguageFlags(cmd, loadUnchecked)
	format := addChoice(cmd, "format", "output format", "text", "json")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		paths, err := languages.inputs(cmd, args)
		if err != nil {
			return err
		}
		return eachPath(cmd, paths, func(j job) error {
			g, err := languages.grammarFor(cmd.Context(), j)
			if err != nil {
				return err
			}
			text, err := readInput(j.path)
			if err != nil {
				return err
			}
			var encoding encodingCheck
			encoding.see(0, text)
			defer encoding.warn(j)
			list, err := highlight.Names(cmd.Context(), g.parser, text)
			if err != nil {
				return err
			}
			return writeNames(j.stdout, *format, locateNames(j.path, text, list))
		})
	}
	return cmd
}

type nameRange struct {
	Line   int `json:"line"`
	Column int `json:"column"`
	Start  int `json:"start"`
	End    int `json:"end"`
}

type listedName struct {
	File string `json:"file"`
	nameRange
	Name        string     `json:"name"`
	Kind        string     `json:"kind,omitempty"`
	Declaration *nameRange `json:"declaration"`
	Fault       diag.Code  `json:"fault,omitempty"`
}

func locateNames(path string, text []byte, list []highlight.Name) []listedName {
	located := make([]listedName, len(list))
	positions := tally.NewPositions(text)
	for i, n := range list {
		line, column := positions.At(n.Start)
		located[i] = listedName{File: path, nameRange: nameRange{line, column, n.Start, n.End}, Name: n.Text, Fault: n.Fault}
		if n.Declaration >= 0 {
			located[i].Declaration, located[i].Kind = &located[n.Declaration].nameRange, highlight.StyleName(n.Kind)
		}
	}
	return located
}

func writeNames(to io.Writer, format string, list []listedName) error {
	out := bufio.NewWriter(to)
	encoder := json.NewEncoder(out)
	for _, n := range list {
		if format == "text" {
			say(out, "%s", n)
		} else if err := encoder.Encode(n); err != nil {
			return err
		}
	}
	return out.Flush()
}

func (n listedName) String() string {
	line := fmt.Sprintf("%s:%d:%d: %s", n.File, n.Line, n.Column, n.Name)
	d := n.Declaration
	switch {
	case d == nil:
		line += " -> none"
	case *d != n.nameRange:
		line += fmt.Sprintf(" -> %d:%d", d.Line, d.Column)
	case n.Kind != "":
		line += " declares " + n.Kind
	default:
		line += " declares"
	}
	if n.Fault != "" {
		line += " [" + string(n.Fault) + "]"
	}
	return line
}
