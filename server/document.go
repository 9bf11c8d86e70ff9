package server

import (
	"context"
	"errors"
	"path"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"go.lsp.dev/uri"

	"gzl/highlight"
	"gzl/internal/grammartest"
	"gzl/internal/registry"
)

// kind says which features serve a document.
type kind uint8

const (
	noDocument  kind = iota // for a request about the whole workspace
	grammarFile             // .gzl
	testFile                // .gzltest
	sampleFile              // any other, whether a grammar claims it or not
)

// grammarLanguage is the bundled language of .gzl files, and their language id.
const grammarLanguage = "gzl"

// identity is the part of a document that never changes.
type identity struct {
	uri        uri.URI // as the client spells it
	scheme     string
	path, real string // in registry.Files; real has no links
	kind       kind
	languageID string
}

func identify(spelled string, key uri.URI, languageID string) identity {
	id := identity{uri: uri.URI(spelled), scheme: key.Scheme(), path: pathOf(key), kind: sampleFile, languageID: languageID}
	id.real = registry.Real(id.path)
	switch ext := path.Ext(id.path); {
	case ext == grammartest.Extension:
		id.kind = testFile
	case ext == registry.SourceExt || languageID == grammarLanguage:
		id.kind = grammarFile
	}
	return id
}

func (id identity) isFile() bool { return id.scheme == "file" }

// A document is a text that the client has open. The session's lock guards it.
type document struct {
	identity
	ctx    context.Context // ends when it is closed
	close  context.CancelFunc
	opened time.Time
	turn   chan struct{} // held by the request that parses the whole text

	version int32
	text    *highlight.Document // edited here, but parsed only in snapshots
	last    *edit
	adopted int // how often text was replaced by a snapshot's

	source string // a grammar's text
	digest digest // of source

	entry     registry.Entry // the language that claims a sample
	language  *language      // nil until there is a parser for it
	served    bool           // some request has gone by its language, so a change needs a refresh
	searching bool           // for a grammar beside it
	uses      string         // a grammar that is kept for its sake, wherever it lies
	results   []tokenResult
}

// An edit is a link in a document's history. The document holds the last link
// and a snapshot the one that it was taken at, so the list is as long as needed.
type edit struct {
	start, end int
	text       []byte
	next       *edit
}

func (d *document) edit(start, end int, text []byte) {
	d.text.Edit(start, end, text)
	*d.last = edit{start, end, text, &edit{}}
	d.last = d.last.next
}

type didOpenParams struct {
	TextDocument struct {
		URI        string    `json:"uri"`
		LanguageID string    `json:"languageId"`
		Version    int32     `json:"version"`
		Text       textBytes `json:"text"`
	} `json:"textDocument"`
}

// textBytes is a JSON string that is decoded straight into bytes. By way of a string a file would be copied twice more.
type textBytes []byte

func (t *textBytes) UnmarshalJSON(raw []byte) error {
	if kind := jsontext.Value(raw).Kind(); kind != '"' && kind != 'n' {
		return errors.New("the text is not a string")
	}
	*t, _ = jsontext.AppendUnquote(nil, raw) // the decoder has checked all but the UTF-8, which this mends
	return nil
}

// documentParams is the part that all messages about a document share.
type documentParams struct {
	TextDocument struct {
		URI     string `json:"uri"`
		Version int32  `json:"version"`
	} `json:"textDocument"`
}

// didChangeParams stands in for the protocol package's type, which reads a change
// with an invalid range as a replacement of the whole text.
type didChangeParams struct {
	documentParams
	ContentChanges []struct {
		Range *struct {
			Start loosePosition `json:"start"`
			End   loosePosition `json:"end"`
		} `json:"range"`
		Text textBytes `json:"text"`
	} `json:"contentChanges"`
}

type loosePosition struct {
	Line      int `json:"line"`
	Character int `json:"character"`
}

func (p loosePosition) valid() bool { return p.Line >= 0 && p.Character >= 0 }

func (s *session) didOpen(params *didOpenParams) error {
	item := params.TextDocument
	key, err := canonical(item.URI)
	if err != nil {
		return err
	}
	previous := s.documents[key]
	doc := s.newDocument(identify(item.URI, key, item.LanguageID), item.Text)
	doc.ctx, doc.close = context.WithCancel(s.ctx)
	doc.version = item.Version
	s.documents[key] = doc
	switch doc.kind {
	case grammarFile:
		s.setBuffer(doc)
	case sampleFile:
		s.searchNearby(doc)
	}
	if previous != nil {
		s.release(previous)
	}
	s.claim(doc)
	s.push(doc)
	return nil
}

func (s *session) newDocument(id identity, text []byte) *document {
	return &document{
		identity: id,
		turn:     make(chan struct{}, 1),
		opened:   time.Now(),
		text:     highlight.DocumentOwning(nil, text, s.client.encoding),
		last:     &edit{},
	}
}

func (s *session) didChange(params *didChangeParams) error {
	_, doc, err := s.find(params.TextDocument.URI)
	if err != nil {
		return err
	}
	// VS Code sends a change once for each registered glob that the document matches.
	if s.client.dynamic && params.TextDocument.Version == doc.version {
		return nil
	}
	for _, change := range params.ContentChanges {
		start, end := 0, doc.text.Len()
		if r := change.Range; r != nil {
			if !r.Start.valid() || !r.End.valid() {
				err = errors.New("a change with a negative position was ignored")
				continue
			}
			start, end = doc.text.Offset(highlight.Position(r.Start)), doc.text.Offset(highlight.Position(r.End))
		}
		doc.edit(min(start, end), max(start, end), change.Text)
	}
	doc.version = params.TextDocument.Version
	if doc.kind == grammarFile {
		s.setBuffer(doc)
	}
	s.push(doc)
	return err
}

// didSave makes up for a watch that could not be set.
func (s *session) didSave(params *documentParams) error {
	_, doc, err := s.find(params.TextDocument.URI)
	if err == nil && doc.kind == grammarFile && doc.isFile() {
		s.watcher.look(doc.real)
	}
	return err
}

func (s *session) didClose(params *documentParams) error {
	key, doc, err := s.find(params.TextDocument.URI)
	if err != nil {
		return err
	}
	delete(s.documents, key)
	s.release(doc)
	s.push(doc)
	return nil
}

// release lets go of what a document that is no longer open has kept.
func (s *session) release(doc *document) {
	doc.close()
	if s.buffers[doc.real] == doc {
		delete(s.buffers, doc.real)
		for _, twin := range s.documents {
			if twin.kind == grammarFile && twin.real == doc.real {
				s.setBuffer(twin)
			}
		}
		s.watcher.look(doc.real)
	}
	if doc.kind == grammarFile || doc.uses != "" {
		s.dropUnwanted()
	}
}

func (s *session) find(spelled string) (uri.URI, *document, error) {
	key, err := canonical(spelled)
	if err != nil {
		return "", nil, err
	}
	doc := s.documents[key]
	if doc == nil {
		return key, nil, failed("%.200s is not open", spelled)
	}
	return key, doc, nil
}
