package server

import (
	"slices"

	"gzl/grammars"
	"gzl/internal/analysis/grammar"
	"gzl/internal/registry"
	"gzl/parser"
)

// A language is one version of a grammar that can parse. It never changes.
type language struct {
	parser *parser.Grammar
	source *grammar.Grammar // nil if it is bundled or from a .gzc file
	styles []tokenStyle     // by parser.StyleID
}

func newLanguage(g *parser.Grammar, source *grammar.Grammar) *language {
	return &language{g, source, tokenStyles(g.Styles())}
}

// grammar returns the parser, or nil for no language.
func (l *language) grammar() *parser.Grammar {
	if l == nil {
		return nil
	}
	return l.parser
}

// reclaim sorts out the languages after a grammar came, went or changed.
func (s *session) reclaim() {
	entries := slices.Clone(registry.BundledSet())
	for _, u := range s.units {
		if !u.hidden {
			entries = append(entries, u.entry)
		}
	}
	previous := s.languages
	s.languages = registry.NewSet(entries...)
	if !slices.EqualFunc(previous, s.languages, sameEntry) {
		s.announceLanguages()
		s.publishConflicts(previous)
	}
	recoloured := false
	for _, doc := range s.documents {
		if doc.kind == sampleFile && s.claim(doc) && doc.served {
			recoloured = true
			s.invalidate(doc)
		}
	}
	if recoloured {
		s.refreshTokens()
	}
}

func sameEntry(a, b registry.Entry) bool {
	return a.Path == b.Path && a.Origin == b.Origin && a.Name == b.Name && slices.Equal(a.Globs, b.Globs)
}

// claim finds a document's language, and reports whether it changed.
func (s *session) claim(doc *document) bool {
	var found bool
	switch doc.kind {
	case grammarFile:
		doc.entry, _ = registry.BundledSet().Named(grammarLanguage)
	case sampleFile:
		if doc.entry, found = s.languages.Claiming(doc.path, doc.real); !found && !doc.isFile() {
			doc.entry, _ = s.languages.Named(doc.languageID)
		}
	}
	lang := s.languageOf(doc.entry)
	if lang == doc.language {
		return false
	}
	doc.language, doc.results = lang, nil
	doc.text.SetGrammar(lang.grammar())
	return true
}

func (s *session) languageOf(entry registry.Entry) *language {
	if u := s.units[entry.Path]; u != nil {
		u.build.hurry()
		return u.language
	}
	if entry.Origin != registry.Bundled {
		return nil
	}
	if s.builtin[entry.Name] == nil {
		g, err := grammars.Load(entry.Name)
		if err != nil {
			s.warn(err.Error())
			return nil
		}
		s.builtin[entry.Name] = newLanguage(g, nil)
	}
	return s.builtin[entry.Name]
}

// settled reports whether a document's language is known, and ready if it ever will be.
func (s *session) settled(doc *document) bool {
	if doc.kind != sampleFile || doc.ctx.Err() != nil {
		return true
	}
	u := s.units[doc.entry.Path]
	return !s.scanning() && !doc.searching && (u == nil || u.compiled || u.language != nil)
}
