package workspace

import (
	"sync"

	"gzl/grammars"
	"gzl/internal/registry"
	"gzl/parser"
)

// guests gives languages the other languages that they embed. It gives one answer for each name, so a
// document's colours never change under it. When an answer is out of date, the workspace starts a new one.
// Parsers call it, so it has a lock of its own.
type guests struct {
	mu        sync.Mutex
	languages registry.Set
	compiled  map[string]*Language    // the last good version of each grammar, by path
	answers   map[string]*Language    // by the name that was asked for; nil if there was none
	hosts     map[*Language]*Language // each language, with its guests
}

// refreshGuests tells the guests of the grammars as they are now.
func (w *Workspace) refreshGuests() {
	compiled := map[string]*Language{}
	for name, g := range w.grammars {
		compiled[name] = g.language
	}
	if w.guests == nil || !w.guests.follow(w.languages, compiled) {
		w.guests = &guests{languages: w.languages, compiled: compiled, answers: map[string]*Language{}, hosts: map[*Language]*Language{}}
	}
}

// follow takes in the grammars as they are now, and reports whether every answer so far still holds.
func (g *guests) follow(languages registry.Set, compiled map[string]*Language) bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	for name, answer := range g.answers {
		entry, _ := languages.Named(name)
		before, _ := g.languages.Named(name)
		if entry.Path != before.Path || entry.Name != before.Name || entry.Path != "" && compiled[entry.Path] != answer {
			return false
		}
	}
	current := map[*Language]bool{}
	for _, lang := range compiled {
		current[lang] = true
	}
	for _, lang := range g.compiled {
		if !current[lang] {
			delete(g.hosts, lang)
		}
	}
	g.languages, g.compiled = languages, compiled
	return true
}

// host returns a language with its guests, the same on every call. It returns nil for nil.
func (g *guests) host(lang *Language) *Language {
	if lang == nil {
		return nil
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.hosts[lang] == nil {
		g.hosts[lang] = &Language{Parser: lang.Parser.WithGuests(g.find), Source: lang.Source}
	}
	return g.hosts[lang]
}

func (g *guests) find(name string) *parser.Grammar { return g.host(g.answer(name)).parser() }

func (g *guests) answer(name string) *Language {
	g.mu.Lock()
	defer g.mu.Unlock()
	if lang, ok := g.answers[name]; ok {
		return lang
	}
	entry, found := g.languages.Named(name)
	lang := g.compiled[entry.Path]
	if found && entry.Origin == registry.Bundled {
		if bundled, err := grammars.Load(entry.Name); err == nil {
			lang = &Language{Parser: bundled}
		}
	}
	g.answers[name] = lang
	return lang
}
