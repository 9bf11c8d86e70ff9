package workspace

import (
	"bytes"
	"context"
	"iter"
	"slices"
	"strings"
	"time"

	"gzl/highlight"
	"gzl/internal/registry"
)

// A Document is one version of a text. It never changes.
type Document struct {
	Identity
	Version int32
	Current context.Context // ends when the text is edited or closed

	// MayHaveLoneCR spares a search for one in most texts.
	MayHaveLoneCR bool

	// These are what was known when the Document was taken; see [Workspace.Settle].
	Entry    registry.Entry // the language that claims it
	Language *Language      // nil until there is a parser for it
	Build    *Build         // of a grammar file, as the root

	text   *highlight.Document
	source string // a grammar's text
	digest digest // of source
	last   *edit
	open   *openDocument
}

// Text returns the text, in a copy that the caller may use as it likes. It takes constant time.
func (d Document) Text() *highlight.Document { return d.text.Snapshot() }

// start returns as much of the text as a language is chosen by.
func (doc *openDocument) start() []byte { return doc.text.AppendText(nil, 0, registry.MaxFirstLine) }

// An openDocument is the latest version of a text, which the workspace's lock guards.
type openDocument struct {
	Document
	outdate context.CancelFunc // ends Current
	closed  bool
	opened  time.Time
	parsing *parsing
	reading reading // needs no lock

	served    bool   // some request has gone by its language, so a change must be announced
	searching bool   // for a grammar beside it
	uses      string // a grammar that is kept for its sake, wherever it lies
}

// An edit is a link in a document's history. Each Document holds the link that was
// last when it was taken, and so finds the edits made since. Links that no Document holds are garbage.
type edit struct {
	start, end int
	text       []byte
	next       *edit
}

// A Change replaces a range of a text.
type Change struct {
	Range func(current Document) (start, end int) // finds it in the text as it is by then
	Text  []byte
}

func (w *Workspace) newDocument(id Identity, text []byte) *openDocument {
	doc := &openDocument{opened: time.Now()}
	doc.Document = Document{Identity: id, text: highlight.DocumentOwning(nil, text, w.opts.Encoding), last: &edit{}, open: doc}
	doc.noteCRs(text)
	return doc
}

// noteCRs looks at text that is added. No edit can part a CRLF, since no position lies within one.
func (doc *openDocument) noteCRs(text []byte) {
	for range LoneCRs(text) {
		doc.MayHaveLoneCR = true
		return
	}
}

// LoneCRs yields the offset of each CR that no LF follows.
func LoneCRs(text []byte) iter.Seq[int] {
	return func(yield func(int) bool) {
		for at := 0; ; at++ {
			next := bytes.IndexByte(text[at:], '\r')
			if next < 0 {
				return
			}
			at += next
			if !bytes.HasPrefix(text[at+1:], []byte("\n")) && !yield(at) {
				return
			}
		}
	}
}

// Open starts to serve a document, in place of any with the same key. It keeps text.
func (w *Workspace) Open(id Identity, version int32, text []byte) {
	doc := w.newDocument(id, text)
	doc.Version = version
	doc.Current, doc.outdate = context.WithCancel(w.ctx)
	w.update(func() {
		previous := w.documents[id.Key]
		w.documents[id.Key] = doc
		switch id.Kind() {
		case GrammarFile:
			w.setBuffer(doc)
		case SampleFile:
			w.searchNearby(doc)
		}
		if previous != nil {
			w.release(previous)
		}
		w.assignLanguage(doc)
	})
}

// Edit changes an open document.
func (w *Workspace) Edit(id Identity, version int32, changes []Change) {
	apply := w.locked
	if id.Kind() == GrammarFile {
		apply = w.update
	}
	apply(func() {
		doc := w.documents[id.Key]
		touchesStart := false // and so perhaps the first line, which may name the language
		for _, change := range changes {
			start, end := change.Range(doc.Document)
			doc.noteCRs(change.Text)
			touchesStart = touchesStart || start < registry.MaxFirstLine
			doc.text.Edit(start, end, change.Text)
			*doc.last = edit{start, end, change.Text, &edit{}}
			doc.last = doc.last.next
		}
		doc.outdate()
		doc.Current, doc.outdate = context.WithCancel(w.ctx)
		doc.Version = version
		if id.Kind() == GrammarFile {
			w.setBuffer(doc)
		} else if doc.Kind() == SampleFile && touchesStart && w.assignLanguage(doc) {
			w.opts.Listener.ColoursChanged()
		}
	})
}

// Close ends the service of an open document.
func (w *Workspace) Close(id Identity) {
	w.update(func() {
		doc := w.documents[id.Key]
		delete(w.documents, id.Key)
		w.release(doc)
	})
	if len(w.Samples()) == 0 {
		w.closedFiles.listings.Clear()
	}
}

// release lets go of what a document that is no longer open has kept.
func (w *Workspace) release(doc *openDocument) {
	doc.closed = true
	doc.outdate()
	doc.parsing.cancel()
	if w.buffers[doc.Real] == doc {
		delete(w.buffers, doc.Real)
		for _, other := range w.documents {
			if other.Kind() == GrammarFile && other.Real == doc.Real {
				w.setBuffer(other)
			}
		}
		w.watcher.look(doc.Real)
	}
	if doc.Kind() == GrammarFile || doc.uses != "" {
		w.dropUnwanted()
	}
}

// Document returns an open document as it is now.
func (w *Workspace) Document(key string) (doc Document, ok bool) {
	w.locked(func() {
		if open := w.documents[key]; open != nil {
			doc, ok = w.freeze(open), true
		}
	})
	return doc, ok
}

// Samples returns the open documents that have a language and are no grammar or test, in order of path.
func (w *Workspace) Samples() (list []Document) {
	w.locked(func() {
		for _, open := range w.documents {
			if open.Kind() == SampleFile && open.Language != nil {
				list = append(list, w.freeze(open))
			}
		}
	})
	slices.SortFunc(list, func(a, b Document) int { return strings.Compare(a.Key, b.Key) })
	return list
}

// ClosedGrammar returns a grammar of the workspace that is not open, as it is on disk.
func (w *Workspace) ClosedGrammar(id Identity) (doc Document, ok bool) {
	w.locked(func() {
		if id.Kind() != GrammarFile || w.grammars[id.Real] == nil {
			return
		}
		source, sum, err := readFile(w.openGrammars(), id.Real)
		if err != nil || registry.IsCompiled(id.Real, []byte(source)) {
			return
		}
		closed := w.newDocument(id, []byte(source))
		closed.source, closed.digest, closed.Current = source, sum, w.ctx
		closed.setLanguage(context.WithoutCancel(w.ctx), w.bundledLanguage(GrammarLanguage))
		doc, ok = w.freeze(closed), true
	})
	return doc, ok
}

func (w *Workspace) freeze(open *openDocument) Document {
	doc := open.Document
	doc.text = open.text.Snapshot()
	if g := w.grammars[doc.Real]; g != nil && doc.Kind() == GrammarFile {
		doc.Build = g.Build
		if buffer := w.buffers[doc.Real]; buffer != nil && buffer.digest != doc.digest {
			doc.Build = w.buildApart(open)
		}
	}
	return doc
}
