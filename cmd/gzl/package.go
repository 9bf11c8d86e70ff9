package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"gzl/internal/atomicfile"
	"gzl/internal/packaging"
	"gzl/internal/registry"
	"gzl/internal/table"
)

func newPackageCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "package GRAMMAR...",
		Short: "Write a VS Code extension and a Neovim plugin for a language",
		Long: `Write NAME.vsix and the folder NAME.nvim, named after the first language. Both hold the
compiled grammars and the guests that they name, and need gzl's own extension or plugin.`,
		GroupID: groupGrammars,
		Example: `  gzl package calc.gzl
  gzl package calc.gzl units.gzl --version 1.2.0 --publisher acme -o dist`,
		Args:              cobra.MinimumNArgs(1),
		ValidArgsFunction: completeFiles("gzl"),
	}
	output := cmd.Flags().StringP("output", "o", ".", "write into `FOLDER`")
	version := cmd.Flags().String("version", "0.1.0", "the package's version, as `X.Y.Z`")
	publisher := cmd.Flags().String("publisher", "local", "the `NAME` of the extension's publisher")
	vsix := &outFile{derived: packaging.IsVSIX}
	vsix.addForceFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		var languages []*table.Grammar
		var inputs []string
		for _, path := range args {
			g, err := loadGrammar(cmd.Context(), path, cmd.ErrOrStderr())
			if err != nil {
				return err
			}
			g.printWarnings(cmd.ErrOrStderr())
			language := g.parser.Language()
			if len(language.Globs) == 0 && language.FirstLine == "" {
				say(cmd.ErrOrStderr(), `%s claims no files; add a line like @language calc "*.calc";`, path)
				return errFault
			}
			languages, inputs = append(languages, g.table()), append(inputs, g.files()...)
		}
		p, err := packaging.New(languages, *version, *publisher, guestFinder(cmd, args[0]))
		if err != nil {
			return err
		}
		vsix.path = filepath.Join(*output, p.Name()+".vsix")
		return writePackage(cmd, p, vsix, inputs)
	}
	return cmd
}

// guestFinder looks for guests as a command that is run in the host's folder would.
func guestFinder(cmd *cobra.Command, host string) packaging.Finder {
	ctx := cmd.Context()
	finder := newFinder(cmd, filepath.Dir(host))
	return func(name string) (*table.Grammar, error) {
		entry, ok := finder.Named(name)
		if !ok {
			say(cmd.ErrOrStderr(), "no language is called %s, so that guest cannot be packed; name its grammar as a further argument", name)
			return nil, errFault
		}
		if entry.Origin == registry.Bundled {
			return nil, nil
		}
		g, err := loadEntry(ctx, finder, entry, loadGrammar, cmd.ErrOrStderr())
		if err != nil {
			return nil, err
		}
		return g.table(), nil
	}
}

func writePackage(cmd *cobra.Command, p *packaging.Package, vsix *outFile, inputs []string) error {
	extension, err := p.VSIX()
	if err != nil {
		return err
	}
	if err := vsix.mayReplace(extension, inputs); err != nil {
		return err
	}
	plugin := filepath.Join(filepath.Dir(vsix.path), p.Name()+registry.PluginExt)
	if err := writePlugin(plugin, p.Neovim()); err != nil {
		return err
	}
	if err := atomicfile.Write(vsix.path, extension); err != nil {
		return err
	}
	say(cmd.OutOrStdout(), "wrote %s", vsix.path)
	say(cmd.OutOrStdout(), "wrote %s", plugin)
	return nil
}

// writePlugin replaces what an earlier run wrote in a folder, and keeps the rest, such as a repository or a README.
func writePlugin(folder string, files []packaging.File) error {
	grammars := filepath.Join(folder, registry.PackageFolder)
	old, err := os.ReadDir(grammars)
	isOurs := err == nil
	var wanted []packaging.File
	for _, file := range files {
		info, err := os.Lstat(filepath.Join(folder, file.Path))
		switch {
		case errors.Is(err, fs.ErrNotExist):
		case err != nil:
			return err
		case filepath.Ext(file.Path) == ".md":
			continue
		case !isOurs || !info.Mode().IsRegular():
			return fmt.Errorf("%s is there already, and is not from gzl package; nothing was written", filepath.Join(folder, file.Path))
		}
		wanted = append(wanted, file)
	}
	for _, entry := range old {
		if filepath.Ext(entry.Name()) == registry.CompiledExt {
			if err := os.Remove(filepath.Join(grammars, entry.Name())); err != nil {
				return err
			}
		}
	}
	for _, file := range wanted {
		path := filepath.Join(folder, file.Path)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			return err
		}
		if err := atomicfile.Write(path, file.Data); err != nil {
			return err
		}
	}
	return nil
}
