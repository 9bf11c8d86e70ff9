package grammar

import (
	"cmp"
	"fmt"
	"iter"
	"slices"

	"gzl/analysis/diag"
	"gzl/internal/analysis/syntax"
)

// A resolver builds one Grammar. It binds names on the syntax trees first, so that
// each fault is reported once however often its rule is expanded, and lowers them afterwards.
type resolver struct {
	*Grammar
	loader     *loader
	imports    map[string][]string // by the path of the importing file
	statements []syntax.Statement  // of all files, imported ones first
	found      []diag.Diagnostic
	reported   map[fault]bool
	broken     bool // some text was not understood, so what seems unused may not be
	partial    bool // some file was not read, so what seems undefined may not be

	names      names
	patterns   patterns
	expansions expansions
}

// A fault identifies a diagnostic, so that expansions of one rule do not repeat it.
type fault struct {
	code diag.Code
	span diag.Span
}

func resolve(l *loader, root *diag.File) (*Grammar, []diag.Diagnostic) {
	r := &resolver{
		Grammar: &Grammar{Start: NoRule, Word: NoToken},
		loader:  l, imports: map[string][]string{},
		reported: map[fault]bool{},
		names:    newNames(), patterns: newPatterns(), expansions: newExpansions(),
	}
	l.hosts = append(l.hosts, root.Path)
	defer func() { l.hosts = l.hosts[:len(l.hosts)-1] }()
	r.load(root)
	r.Doc = r.Syntax[0].Doc
	r.declare()
	r.bind()
	r.mentionCaptures()
	r.defineTokens()
	r.defineLevels()
	r.defineRules()
	r.chooseStart()
	r.dropNever()
	r.linkCaptures()
	r.applyDirectives()
	r.expandAny()
	r.liftPredicates()
	r.checkBlocks()
	r.applyEmbeds()
	r.applyHighlights()
	if !r.broken {
		r.reportUnused()
	}
	slices.SortStableFunc(r.found, func(a, b diag.Diagnostic) int { return r.compare(a.Span, b.Span) })
	slices.SortStableFunc(r.Mentions, func(a, b Mention) int { return r.compare(a.Span, b.Span) })
	r.Diagnostics = slices.Clone(r.found)
	return r.Grammar, r.found
}

// compare orders spans by file, then by place.
func (g *Grammar) compare(a, b diag.Span) int {
	if a.File != b.File {
		return cmp.Compare(slices.Index(g.Files, a.File), slices.Index(g.Files, b.File))
	}
	return cmp.Compare(a.Start, b.Start)
}

// report adds a diagnostic, and returns it so that the caller can add to it.
func (r *resolver) report(code diag.Code, span diag.Span, format string, args ...any) *diag.Diagnostic {
	if r.reported[fault{code, span}] {
		return &diag.Diagnostic{}
	}
	r.reported[fault{code, span}] = true
	r.found = append(r.found, diag.Diagnostic{Code: code, Span: span, Message: fmt.Sprintf(format, args...)})
	return &r.found[len(r.found)-1]
}

// duplicate reports something that was already said at first.
func (r *resolver) duplicate(span, first diag.Span, format string, args ...any) *diag.Diagnostic {
	d := r.report(diag.Duplicate, span, format, args...)
	d.Related = []diag.Related{{Span: first, Message: "the first is here"}}
	return d
}

func (r *resolver) inRoot(span diag.Span) bool { return span.File == r.Files[0] }

// only yields the statements of one kind.
func only[S syntax.Statement](statements []syntax.Statement) iter.Seq[S] {
	return func(yield func(S) bool) {
		for _, statement := range statements {
			if s, ok := statement.(S); ok && !yield(s) {
				return
			}
		}
	}
}

// single returns a file's one statement of a kind, or nil, and reports any others.
func single[S syntax.Statement](r *resolver, file *syntax.File, directive string) (first S) {
	seen := false
	for s := range only[S](file.Statements) {
		if seen {
			r.duplicate(s.Head().Span, first.Head().Span, "this file already has an %s", directive)
		} else {
			first, seen = s, true
		}
	}
	return first
}
