package main

import (
	"context"
	"io"
	"sync"

	"gzl/internal/registry"
	"gzl/parser"
)

// guests finds the languages that others embed, as -l would. It is safe for concurrent use.
type guests struct {
	ctx    context.Context
	finder *registry.Finder
	stderr io.Writer
	loaded onceEach[[2]string, *parser.Grammar] // by language and path
	byName sync.Map                             // only names that were found, so that no input makes it grow
}

// host returns a grammar that finds its guests.
func (g *guests) host(grammar *parser.Grammar) *parser.Grammar { return grammar.WithGuests(g.find) }

// find returns nil for an unknown language, and for one that does not compile, whose errors it reports once.
func (g *guests) find(name string) *parser.Grammar {
	if known, ok := g.byName.Load(name); ok {
		return known.(*parser.Grammar)
	}
	entry, ok := g.finder.Named(name)
	if !ok {
		return nil
	}
	found, _ := g.loaded.get([2]string{entry.Name, entry.Path}, g.stderr, func() (*parser.Grammar, error) {
		loaded, err := loadEntry(g.ctx, g.finder, entry, loadUnchecked, g.stderr)
		if err != nil {
			return nil, err
		}
		return g.host(loaded.parser), nil
	})
	g.byName.Store(name, found)
	return found
}
