package main

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"gzl/analysis/diag"
	"gzl/internal/analysis/phrase"
	"gzl/internal/importer"
	"gzl/internal/registry"
)

func newImportCommand() *cobra.Command {
	const byName = "auto"
	cmd := &cobra.Command{
		Use:   "import FILE...",
		Short: "Turn a bison, ANTLR 4 or pegen grammar into .gzl",
		Long: `Turn a bison, ANTLR 4 or pegen grammar into .gzl. Actions are dropped, and each construct
whose meaning is lost is a line on standard error. An ANTLR grammar brings along the lexer and
the imports that stand beside it; name the files that stand elsewhere.`,
		GroupID: groupGrammars,
		Example: `  gzl import parse.y -o calc.gzl
  gzl import JavaParser.g4 --start compilationUnit -o java.gzl
  gzl import --from pegen - < python.gram`,
		Args:              cobra.MinimumNArgs(1),
		ValidArgsFunction: completeFiles("y", "yy", "g4", "gram", "peg"),
	}
	from := addChoice(cmd, "from", "the notation; auto goes by the file's name", byName, string(importer.Yacc), string(importer.ANTLR), string(importer.Pegen))
	out := addOutFile(cmd, "write to `FILE`, not to standard output")
	start := cmd.Flags().String("start", "", "the start `RULE`, as the files name it; by default the likeliest")
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		notation, known := importer.Notation(*from), true
		if *from == byName {
			notation, known = importer.NotationOf(paths[0])
		}
		if !known {
			return fmt.Errorf("the name %s does not tell the notation; give it with --from", paths[0])
		}
		given := map[*diag.File]string{}
		files := make([]*diag.File, len(paths))
		for i, path := range paths {
			var err error
			if files[i], err = readForeign(path); err != nil {
				return err
			}
			given[files[i]] = path
		}
		readBeside := func(other *diag.File, name string) (*diag.File, error) {
			path := filepath.Join(filepath.Dir(given[other]), name)
			file, err := readForeign(path)
			given[file], paths = path, append(paths, path)
			return file, err
		}
		result, err := importer.Import(cmd.Context(), notation, importer.Options{Start: *start, Beside: readBeside}, files...)
		if err != nil {
			return err
		}
		if err := printFaults(cmd.ErrOrStderr(), paths[0], result.Errors); err != nil {
			return err
		}
		for _, loss := range result.Losses {
			say(cmd.ErrOrStderr(), "%s: %s", phrase.Locate(loss.Span, newRenderer(paths[0], os.Stderr).Path), loss.Message)
		}
		return out.write(cmd, []byte(result.Text), paths...)
	}
	return cmd
}

// readForeign reads a grammar in another tool's notation.
func readForeign(path string) (*diag.File, error) {
	text, err := readInput(path)
	return &diag.File{Path: registry.FSPath(path), Text: string(text)}, err
}
