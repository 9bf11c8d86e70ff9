package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"unicode/utf8"

	"github.com/spf13/cobra"

	"gzl/analysis/diag"
	"gzl/highlight"
	"gzl/internal/tally"
	"gzl/internal/visible"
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
			list, err := highlight.Names(cmd.Context(), g.parser, text)
			if err != nil {
				return err
			}
			return writeNames(j.stdout, *format, locateNames(j.path, text, list))
		})
	}
	return cmd
}

type namePlace struct {
	Line   int `json:"line"`
	Column int `json:"column"`
	Start  int `json:"start"`
	End    int `json:"end"`
}

type listedName struct {
	File string `json:"file"`
	namePlace
	Name        string     `json:"name"`
	Kind        string     `json:"kind,omitempty"`
	Declaration *namePlace `json:"declaration"`
	Fault       diag.Code  `json:"fault,omitempty"`
}

func locateNames(path string, text []byte, list []highlight.Name) []listedName {
	located := make([]listedName, len(list))
	at, passed := diag.Position{Line: 1, Column: 1}, len(text)-len(bytes.TrimPrefix(text, []byte(diag.ByteOrderMark)))
	for i, n := range list {
		gap := text[passed:n.Start]
		lines, start := tally.Breaks(gap)
		if lines > 0 {
			at = diag.Position{Line: at.Line + lines, Column: 1}
		}
		at.Column, passed = at.Column+utf8.RuneCount(gap[start:]), n.Start
		located[i] = listedName{File: path, namePlace: namePlace{at.Line, at.Column, n.Start, n.End}, Name: n.Text, Fault: n.Fault}
		if n.Declaration >= 0 {
			located[i].Declaration, located[i].Kind = &located[n.Declaration].namePlace, highlight.StyleName(n.Kind)
		}
	}
	return located
}

func writeNames(to io.Writer, format string, list []listedName) error {
	out := bufio.NewWriter(to)
	encoder := json.NewEncoder(out)
	for _, n := range list {
		if format == "text" {
			say(out, "%s", visible.String(n.String()))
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
	case *d != n.namePlace:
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
