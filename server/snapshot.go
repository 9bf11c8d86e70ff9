package server

import (
	"context"
	"maps"
	"path"
	"slices"
	"time"

	"go.lsp.dev/protocol"

	"gzl/highlight"
	"gzl/internal/analysis/pipeline"
	"gzl/internal/registry"
)

// A snapshot is one document as it was when a request arrived. It belongs to
// that request alone. For a request about the workspace only its mapper is set.
type snapshot struct {
	identity
	*mapper
	version int32

	doc       *document
	at        *edit
	adopted   int
	refreshes int
	lang      *language // the one that text is set to
	build     *build    // of a grammar file
}

func (s *session) snapshotFor(raw []byte, needsDocument bool) (*snapshot, error) {
	if !needsDocument {
		return &snapshot{mapper: &mapper{s: s}}, nil
	}
	params, err := decode[documentParams](raw)
	if err != nil {
		return nil, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	key, doc, err := s.find(params.TextDocument.URI)
	if doc == nil && key != "" {
		doc = s.closedGrammar(identify(params.TextDocument.URI, key, ""))
	}
	if doc == nil {
		return nil, err
	}
	return s.snapshot(doc), nil
}

// closedGrammar stands in for a grammar of the workspace that is not open.
func (s *session) closedGrammar(id identity) *document {
	if id.kind != grammarFile || s.units[id.real] == nil {
		return nil
	}
	text, _, err := readFile(s.openGrammars(), id.real)
	if err != nil {
		return nil
	}
	doc := s.newDocument(id, []byte(text))
	s.claim(doc)
	return doc
}

func (s *session) snapshot(doc *document) *snapshot {
	snap := &snapshot{
		identity: doc.identity, mapper: &mapper{s: s, text: doc.text.Snapshot()}, version: doc.version,
		doc: doc, at: doc.last, adopted: doc.adopted, refreshes: s.refreshes, lang: doc.language,
	}
	if u := s.units[doc.real]; u != nil && doc.kind == grammarFile {
		snap.build = u.build
		snap.build.hurry()
		if buffer := s.buffers[doc.real]; buffer != nil && buffer.digest != doc.digest {
			snap.build = s.twinBuild(doc)
		}
	}
	return snap
}

// adopt hands what was parsed in the snapshot back to the document, and catches
// up with the edits made since. The caller holds the lock.
func (snap *snapshot) adopt() {
	doc := snap.doc
	if doc.language != snap.lang {
		return
	}
	doc.text = snap.text.Snapshot()
	for e := snap.at; e.next != nil; e = e.next {
		doc.text.Edit(e.start, e.end, e.text)
	}
	doc.adopted++
}

// shareWork is adopt, unless another request has been quicker.
func (snap *snapshot) shareWork() {
	snap.s.mu.Lock()
	defer snap.s.mu.Unlock()
	if snap.doc.adopted == snap.adopted {
		snap.adopt()
	}
}

// parseWhole runs work that parses the whole text. Such work takes turns, and goes
// on from the last turn's, because a client asks for tokens and diagnostics at once.
func parseWhole[T any](ctx context.Context, snap *snapshot, work func() (T, error)) (result T, err error) {
	doc := snap.doc
	select {
	case doc.turn <- struct{}{}:
		defer func() { <-doc.turn }()
	case <-ctx.Done():
		return result, ctx.Err()
	}
	snap.text = locked(snap.s, func() *highlight.Document {
		if doc.last == snap.at && doc.language == snap.lang {
			return doc.text.Snapshot()
		}
		return snap.text
	})
	defer func() { // also if cancelled, or steady typing would keep a large file from ever being parsed
		snap.s.mu.Lock()
		defer snap.s.mu.Unlock()
		snap.adopt()
	}()
	return work()
}

// scanPatience is how long a newly opened file that has a language waits for a
// scan that may find a better one. After that it is coloured, and refreshed if need be.
const scanPatience = 100 * time.Millisecond

// language returns the language of the document, or nil. It waits for a grammar
// that is still being found, or compiled for the first time.
func (snap *snapshot) language(ctx context.Context) (*language, error) {
	s, doc := snap.s, snap.doc
	deadline := doc.opened.Add(scanPatience)
	var lang *language
	ready := func() bool {
		lang = doc.language
		known := s.settled(doc) || lang != nil && !time.Now().Before(deadline)
		doc.served = doc.served || known
		return known
	}
	if !locked(s, ready) {
		brief, cancel := context.WithDeadline(ctx, deadline)
		defer cancel()
		_ = s.await(brief, ready) // the deadline is no update, so it takes a wait of its own
		if err := s.await(ctx, ready); err != nil {
			return nil, err
		}
	}
	if lang != snap.lang {
		snap.lang = lang
		snap.text.SetGrammar(lang.grammar())
	}
	return lang, nil
}

// latestLanguage is language, but it also waits for a grammar that is being
// compiled again, and it fails if there is none.
func (snap *snapshot) latestLanguage(ctx context.Context) (*language, registry.Entry, error) {
	var entry registry.Entry
	err := snap.s.await(ctx, func() bool {
		entry = snap.doc.entry
		u := snap.s.units[entry.Path]
		return snap.s.settled(snap.doc) && (u == nil || u.compiled)
	})
	if err != nil {
		return nil, entry, err
	}
	lang, err := snap.language(ctx)
	switch {
	case lang != nil || err != nil:
		return lang, entry, err
	case entry.Name == "":
		return nil, entry, failed("no grammar claims %s; name it in a grammar's @language", path.Base(snap.path))
	default:
		return nil, entry, failed("the grammar %s has errors", path.Base(entry.Path))
	}
}

// compiled returns this grammar file, compiled as a root. With errors the result is partial.
func (snap *snapshot) compiled(ctx context.Context) (*pipeline.Result, error) {
	return snap.build.wait(ctx)
}

func (b *build) wait(ctx context.Context) (*pipeline.Result, error) {
	b.hurry()
	if err := waitFor(ctx, b.compiled); err != nil {
		return nil, err
	}
	if b.err != nil { // most likely a later edit cancelled it
		return compileFile(ctx, sources{open: b.open}, b.path)
	}
	return b.result, nil
}

// checked is compiled with the slow stage too. If the grammar changes first it
// fails with ContentModified, and the client asks again.
func (snap *snapshot) checked(ctx context.Context) (*pipeline.Result, *pipeline.Report, error) {
	if err := waitFor(ctx, snap.build.checked); err != nil {
		return nil, nil, err
	}
	if snap.build.report == nil {
		return nil, nil, protocol.ErrContentModified
	}
	return snap.build.result, snap.build.report, nil
}

// reportIfReady returns the slow stage's report on this grammar file, or nil.
func (snap *snapshot) reportIfReady() *pipeline.Report {
	if !isClosed(snap.build.checked) {
		return nil
	}
	return snap.build.report
}

// grammars returns the .gzl grammars that read this file, itself included, in order
// of path. For a request about the workspace it returns them all.
func (snap *snapshot) grammars(ctx context.Context) ([]*pipeline.Result, error) {
	s := snap.s
	var builds []*build
	err := s.await(ctx, func() bool {
		builds = nil
		for _, name := range slices.Sorted(maps.Keys(s.units)) {
			u := s.units[name]
			_, reads := u.reads[snap.real]
			if name == snap.real {
				builds = append(builds, snap.build)
			} else if path.Ext(name) != registry.CompiledExt && !u.hidden && (reads || u.reads == nil || snap.kind == noDocument) {
				builds = append(builds, u.build)
			}
		}
		return !s.scanning()
	})
	var results []*pipeline.Result
	for _, b := range builds {
		if result, err := b.wait(ctx); err == nil && snap.isIn(result) {
			results = append(results, result)
		}
	}
	if err == nil {
		err = ctx.Err()
	}
	return results, err
}

func (snap *snapshot) isIn(result *pipeline.Result) bool {
	if snap.kind == noDocument {
		return true
	}
	for _, file := range result.Grammar.Files {
		if registry.Real(file.Path) == snap.real {
			return true
		}
	}
	return false
}
