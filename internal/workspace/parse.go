package workspace

import (
	"context"
	"time"

	"gzl/highlight"
)

// parsing is the work of parsing one document in one language. Another language
// starts it afresh, so a slow parse by a faulty grammar never delays the mended one.
type parsing struct {
	ctx    context.Context // ends when the language changes or the document is closed
	cancel context.CancelFunc
	turn   chan struct{} // held by the request that parses the whole text
	kept   int           // how often a request's work was kept
}

func (doc *openDocument) setLanguage(ctx context.Context, lang *Language) {
	if doc.parsing != nil {
		doc.parsing.cancel()
	}
	doc.parsing = &parsing{turn: make(chan struct{}, 1)}
	doc.parsing.ctx, doc.parsing.cancel = context.WithCancel(ctx)
	doc.Language = lang
	doc.text.SetGrammar(lang.parser())
}

// scanPatience is how long a newly opened file that has a language waits for a
// scan that may find a better one. After that it is coloured, and again if need be.
const scanPatience = 100 * time.Millisecond

// Settle returns the same text with its language, if it has one. It waits for a
// grammar that is still being found, or compiled for the first time.
func (w *Workspace) Settle(ctx context.Context, doc Document) (Document, error) {
	deadline := doc.open.opened.Add(scanPatience)
	ready := func() bool {
		doc.takeLanguage()
		known := w.settled(doc.open) || doc.Language != nil && !time.Now().Before(deadline)
		doc.open.served = doc.open.served || known
		return known
	}
	if time.Now().Before(deadline) {
		brief, cancel := context.WithDeadline(ctx, deadline)
		defer cancel()
		_ = w.await(brief, ready) // the deadline is no update, so it takes a wait of its own
	}
	err := w.await(ctx, ready)
	return doc, err
}

// SettleLatest is Settle, but it also waits for a grammar that is being compiled again.
func (w *Workspace) SettleLatest(ctx context.Context, doc Document) (Document, error) {
	err := w.await(ctx, func() bool {
		doc.takeLanguage()
		g := w.grammars[doc.Entry.Path]
		return w.settled(doc.open) && (g == nil || g.installed)
	})
	return doc, err
}

// takeLanguage gives a copy of a document the language that it has now. The caller holds the lock.
func (d *Document) takeLanguage() {
	d.Entry = d.open.Entry
	if d.Language != d.open.Language {
		d.Language = d.open.Language
		d.text = d.Text()
		d.text.SetGrammar(d.Language.parser())
	}
}

// A Query reads the colours or errors of a text, which it parses as far as it needs.
type Query func(ctx context.Context, text *highlight.Document, lang *Language) error

// An Extent says how much of a text a query parses.
type Extent uint8

// The extents of a query.
const (
	PartOfText Extent = iota
	WholeText
)

// Parse runs a query on a document, unless it has no language, and keeps what was parsed for
// later queries. If the language changes meanwhile, the query is cancelled and run again.
// Queries of the whole text take turns, because a client asks for colours and errors at once.
func (w *Workspace) Parse(ctx context.Context, doc Document, extent Extent, query Query) error {
	for {
		doc, err := w.Settle(ctx, doc)
		if err != nil || doc.Language == nil {
			return err
		}
		var p *parsing
		w.locked(func() {
			if doc.open.Language == doc.Language {
				p = doc.open.parsing
			}
		})
		if p == nil {
			continue
		}
		err = w.runQuery(ctx, doc, p, extent, query)
		again := false
		w.locked(func() { again = doc.open.parsing != p })
		if err == nil || !again || ctx.Err() != nil {
			return err
		}
	}
}

func (w *Workspace) runQuery(ctx context.Context, doc Document, p *parsing, extent Extent, query Query) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(p.ctx, cancel)()
	if extent == WholeText {
		select {
		case p.turn <- struct{}{}:
			defer func() { <-p.turn }()
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	open, text := doc.open, doc.Text()
	var kept int
	w.locked(func() {
		kept = p.kept
		if open.last == doc.last && open.parsing == p {
			text = open.text.Snapshot() // it holds the work of the last turn
		}
	})
	// The work is kept even if cancelled, or steady typing would keep a large file from ever being parsed.
	defer w.locked(func() {
		if open.parsing != p || extent == PartOfText && p.kept != kept {
			return
		}
		p.kept++
		open.text = text.Snapshot()
		for e := doc.last; e.next != nil; e = e.next {
			open.text.Edit(e.start, e.end, e.text)
		}
	})
	return query(ctx, text, doc.Language)
}
