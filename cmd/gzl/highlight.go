package main

import (
	"cmp"
	"errors"
	"fmt"
	"html"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"gzl/highlight"
	"gzl/internal/visible"
	"gzl/parser"
)

func newHighlightCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "highlight PATH...",
		Short: "Print files in colour, as HTML, or as a list of spans",
		Long: `Print files in colour, as HTML, or as a list of spans. The input is streamed, and broken text is still
coloured. A folder stands for the files under it that a language claims, each below its name.`,
		GroupID: groupFiles,
		Example: `  gzl highlight main.go | less -R
  gzl highlight -g calc.gzl --format html --theme dark sample.calc > sample.html
  gzl highlight -l json - < big.json`,
		Args: cobra.MinimumNArgs(1),
	}
	languages, caps := addLanguageFlags(cmd, loadUnchecked), addCaps(cmd)
	format := addChoice(cmd, "format", "output format", "ansi", "html", "tokens")
	fragment := cmd.Flags().Bool("fragment", false, "for HTML, print only the pre elements")
	themeName := cmd.Flags().String("theme", os.Getenv("GZL_THEME"),
		"`NAME` ("+strings.Join(highlight.ThemeNames(), ", ")+") or a JSON file; also set by GZL_THEME")
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc("theme", cobra.FixedCompletions(highlight.ThemeNames(), cobra.ShellCompDirectiveDefault)))
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		theme, err := loadTheme(*themeName, *format)
		if err != nil {
			return err
		}
		paths, err := languages.inputs(cmd, args)
		if err != nil {
			return err
		}
		named := !slices.Equal(paths, args) // a folder was given
		var before, after string
		if *format == "html" && !*fragment {
			before, after = highlight.Page(args[0], theme)
		}
		if _, err := io.WriteString(cmd.OutOrStdout(), before); err != nil {
			return err
		}
		opts := caps()
		opts.Recover = true
		err = eachPath(cmd, paths, func(j job) error {
			g, err := languages.grammarFor(cmd.Context(), j)
			if err != nil {
				return err
			}
			if named {
				if _, err := io.WriteString(j.stdout, heading(*format, j)); err != nil {
					return err
				}
			}
			return highlightFile(g.parser, opts, newSpanWriter(*format, j.stdout, g.parser.Styles(), theme), j)
		})
		_, closeErr := io.WriteString(cmd.OutOrStdout(), after)
		return cmp.Or(err, closeErr)
	}
	return cmd
}

// heading returns the line that names a file. A blank line goes before it in a terminal, which also ends an open line.
func heading(format string, j job) string {
	name := strings.ReplaceAll(visible.String(j.path), "\n", " ")
	switch {
	case format == "html":
		return "<h2>" + html.EscapeString(name) + "</h2>\n"
	case format == "ansi" && j.index > 0:
		return "\n==> " + name + " <==\n"
	}
	return "==> " + name + " <==\n"
}

func highlightFile(g *parser.Grammar, opts parser.Options, w highlight.Writer, j job) error {
	var encoding encodingCheck
	err := parseInput(j.path, g, parser.Spans, opts, func(b *parser.Batch) error {
		for _, err := range b.Errors {
			if err.Limit { // the colours stop here, so say why
				printErrors(j, []*parser.Error{err})
			}
		}
		encoding.see(b.Offset, b.Text)
		return w.Batch(b)
	})
	if err != nil {
		return err
	}
	defer encoding.warn(j)
	return w.Close()
}

func newSpanWriter(format string, to io.Writer, styles []parser.Style, theme highlight.Theme) highlight.Writer {
	switch {
	case format == "html":
		return highlight.NewHTML(to, styles)
	case format == "tokens":
		return highlight.NewSpanList(to, styles)
	case useColor(true):
		return highlight.NewANSI(to, styles, theme)
	}
	return highlight.NewANSI(to, styles, nil)
}

func loadTheme(name, format string) (highlight.Theme, error) {
	if name == "" && format == "html" {
		name = "light"
	}
	if theme, ok := highlight.BuiltinTheme(cmp.Or(name, "terminal")); ok {
		return theme, nil
	}
	data, err := os.ReadFile(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("the theme %q is neither a file nor one of %s", name, strings.Join(highlight.ThemeNames(), ", "))
	} else if err != nil {
		return nil, err
	}
	theme, err := highlight.ParseTheme(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return theme, nil
}
