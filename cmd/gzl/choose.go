package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"gzl/grammars"
	"gzl/internal/lists"
	"gzl/internal/registry"
	"gzl/internal/spelling"
)

// A chooser finds the grammar for each input: by -g, by -l, or by the file's name or first line.
type chooser struct {
	grammarPath, language string
	named                 *loadedGrammar // what a flag names

	load   loader
	finder *registry.Finder
	guests *guests
	loaded onceEach[[2]string, *loadedGrammar] // by language and path
}

// A loader returns the grammar in a file. If that is not fit for the command, it says why and returns errFault.
type loader func(ctx context.Context, path string, stderr io.Writer) (*loadedGrammar, error)

// addLanguageFlags adds -g and -l. Call prepare once flags are parsed.
func addLanguageFlags(cmd *cobra.Command, load loader) *chooser {
	c := &chooser{load: load}
	cmd.Flags().StringVarP(&c.grammarPath, "grammar", "g", "", "use the grammar in `FILE`, a .gzl or a .gzc")
	cmd.Flags().StringVarP(&c.language, "language", "l", "", "use the language called `NAME`; see 'gzl languages'")
	cobra.CheckErr(cmd.MarkFlagFilename("grammar", "gzl", "gzc"))
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc("language", completeLanguages))
	return c
}

func newFinder(cmd *cobra.Command, folder string) *registry.Finder {
	finder := registry.NewFinder(cmd.Context(), registry.FSPath(folder))
	finder.Warn = func(err error) { say(cmd.ErrOrStderr(), "gzl: warning: %v", err) }
	return finder
}

func completeLanguages(cmd *cobra.Command, _ []string, _ string) (names []string, _ cobra.ShellCompDirective) {
	for _, entry := range newFinder(cmd, ".").All() {
		names = append(append(names, entry.Name), entry.Aliases...)
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}

// prepare loads the grammar that a flag names.
func (c *chooser) prepare(cmd *cobra.Command) (err error) {
	ctx := cmd.Context()
	defer statusLine.Show(func() string { return cmd.CommandPath() + ": loading the grammar" })()
	c.finder = newFinder(cmd, ".")
	c.guests = &guests{ctx: ctx, finder: c.finder, stderr: cmd.ErrOrStderr()}
	switch {
	case c.grammarPath != "" && c.language != "":
		return usageError(cmd, errors.New("give -g or -l, not both"))
	case c.grammarPath == stdinPath && slices.Contains(cmd.Flags().Args(), stdinPath):
		return errStdinTwice
	case c.grammarPath != "":
		c.named, err = c.load(ctx, c.grammarPath, cmd.ErrOrStderr())
	case c.language != "":
		entry, ok := c.finder.Named(c.language)
		if !ok {
			return c.unknownLanguage()
		}
		c.named, err = loadEntry(ctx, c.finder, entry, c.load, cmd.ErrOrStderr())
	}
	if err == nil && c.named != nil {
		c.named.parser = c.guests.host(c.named.parser)
	}
	return err
}

func (c *chooser) unknownLanguage() error {
	names := lists.Map(c.finder.All(), func(entry registry.Entry) string { return entry.Name })
	if meant := spelling.Closest(c.language, slices.Values(names)); meant != "" {
		return fmt.Errorf("no language is called %q; did you mean %s?", c.language, meant) //nolint:staticcheck // It is a question.
	}
	return fmt.Errorf("no language is called %q; 'gzl languages' lists them", c.language)
}

// inputs prepares the chooser, and replaces each folder among some paths by the files under it that have a language.
func (c *chooser) inputs(cmd *cobra.Command, paths []string) ([]string, error) {
	if err := c.prepare(cmd); err != nil {
		return nil, err
	}
	return expandWanted(cmd.Context(), paths, "file of a known language", c.claims)
}

// claims reports whether a file that was found in a folder has a language. Under -g
// or -l that must be the one named, unless it claims no files and so stands for any.
func (c *chooser) claims(path string) bool {
	if c.named == nil {
		_, _, ok := c.finder.Claiming(registry.FSPath(path))
		return ok
	}
	entry := registry.Entry{Language: c.named.parser.Language()}
	if !c.named.bundled {
		entry.Path = registry.FSPath(c.named.path)
	}
	_, ok := registry.Set{entry}.Claiming(c.finder.OnDisk(registry.FSPath(path)))
	return ok || len(entry.Globs) == 0 && entry.FirstLine == ""
}

// grammarFor is safe for concurrent use.
func (c *chooser) grammarFor(ctx context.Context, j job) (*loadedGrammar, error) {
	if c.named != nil {
		return c.named, nil
	}
	if j.path == stdinPath {
		return nil, errors.New("standard input has no name to go by; give -l NAME or -g FILE")
	}
	if _, err := fileStatus(j.path); err != nil {
		return nil, err
	}
	entry, among, ok := c.finder.Claiming(registry.FSPath(j.path))
	if !ok {
		return nil, fmt.Errorf("no language claims %s; give -l NAME or -g FILE", j.path)
	}
	return c.loaded.get([2]string{entry.Name, entry.Path}, j.stderr, func() (*loadedGrammar, error) {
		warnOfConflicts(j.stderr, among, entry)
		g, err := loadEntry(ctx, c.finder, entry, c.load, j.stderr)
		if err == nil {
			g.parser = c.guests.host(g.parser)
		}
		return g, err
	})
}

// warnOfConflicts names the globs of a grammar that another in the set claims too.
func warnOfConflicts(stderr io.Writer, among registry.Set, entry registry.Entry) {
	for _, c := range among.Conflicts(entry) {
		say(stderr, "%s: warning[glob-conflict]: %q is also claimed by %s; each file goes to the nearer grammar", entryPath(entry), c.Glob, entryPath(c.Other))
	}
}

func loadEntry(ctx context.Context, finder *registry.Finder, entry registry.Entry, load loader, stderr io.Writer) (*loadedGrammar, error) {
	if g, _ := finder.Compiled(entry); g != nil { // load reports a damaged one
		return &loadedGrammar{path: entryPath(entry), parser: g}, nil
	}
	if entry.Origin != registry.Bundled {
		return load(ctx, entryPath(entry), stderr)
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
