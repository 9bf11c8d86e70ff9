package server

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"

	"go.lsp.dev/protocol"

	"gzl/internal/dev/lsptest"
)

func liveHeap() int {
	runtime.GC()
	runtime.GC() // pools empty in two rounds
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}

// A soak is an editor under load. TestMain looks for leaked goroutines after it.
type soak struct {
	*editor
	rng   *rand.Rand
	docs  []*lsptest.Document
	texts [][]rune
}

func (s *soak) reopen(i int) {
	name, text := fmt.Sprintf("%d.json", i), records(5)
	switch {
	case i%20 == 0:
		name, text = fmt.Sprintf("%d.gzl", i), "s -> a | b;\na -> \"x\"+;\nb -> \"y\" s;\n"
	case i%2 == 0:
		name, text = fmt.Sprintf("%d.w", i), strings.Repeat("one two\n", 50)
	}
	if s.docs[i] != nil {
		s.must(s.docs[i].Close())
	}
	s.docs[i], s.texts[i] = s.open(name, text), []rune(text)
}

// churn sends a burst of edits, requests, cancellations and grammar saves.
func (s *soak) churn() {
	methods := strings.Fields("textDocument/semanticTokens/full textDocument/diagnostic textDocument/foldingRange textDocument/hover gzl/parseTree")
	var pending []*lsptest.Pending
	for step := range 60 {
		i := s.rng.IntN(len(s.docs))
		var err error
		s.texts[i], err = scribble(s.rng, s.docs[i], s.texts[i])
		s.must(err)
		p := s.Request(methods[s.rng.IntN(len(methods))], s.docs[i].Params(object{"position": at(1, 1)}))
		if pending = append(pending, p, s.docs[i].RequestTokens()); step%3 == 0 {
			s.must(s.Notify("$/cancelRequest", object{"id": p.ID}))
		}
		if step == 30 {
			s.write("w.gzl", words(tokenTypes()[s.rng.IntN(4)]))
		}
	}
	for _, p := range pending {
		_, err := p.Wait()
		if allowed := []int{int(protocol.CodeRequestCancelled), int(protocol.CodeContentModified), -32803}; err != nil && !slices.Contains(allowed, int(codeOf(err))) {
			s.t.Fatal(err)
		}
	}
}

// settle checks each document, and then brings the session back to how it began.
func (s *soak) settle() {
	for i, doc := range s.docs {
		s.equal(s.text(doc), string(s.texts[i]))
		s.reopen(i)
	}
	s.write("w.gzl", words("macro"))
	s.eventually("the last save is in use", func() bool { return strings.HasPrefix(s.colours(s.docs[2]), asMacro) })
	for _, doc := range s.docs {
		s.colours(doc)
		s.equal(codes(s.pull(doc)), "")
	}
}

func TestSoak(t *testing.T) {
	const documents, rounds = 200, 6
	idleGoroutines := runtime.NumGoroutine() + 8 // two readers, the watcher's two, Serve and the timers
	s := &soak{
		editor: openEditor(t, "w.gzl", words("type")), rng: rand.New(rand.NewPCG(3, 4)),
		docs: make([]*lsptest.Document, documents), texts: make([][]rune, documents),
	}
	for i := range s.docs {
		s.reopen(i)
	}
	var heaps []int
	for range rounds {
		for range 4 {
			s.churn()
		}
		s.settle()
		s.eventually("background work ends", func() bool { return runtime.NumGoroutine() <= idleGoroutines })
		s.Take()
		heaps = append(heaps, liveHeap())
	}
	t.Log("live heap after each round:", heaps)
	if growth := heaps[rounds-1] - heaps[1]; growth > 512<<10 {
		t.Errorf("the heap grew by %d bytes", growth)
	}
	s.must(s.Shutdown())
	s.must(s.ended())
}

func TestAnOpenDocumentTakesThreeBytesPerByte(t *testing.T) {
	e := openEditor(t)
	text := records(25_000)
	warm := e.open("warm.json", records(26_000)) // the client keeps buffers as large as its largest messages
	_, err := warm.RequestTokens().Wait()
	e.must(errors.Join(err, warm.Close()))
	awaitMessage(e, "textDocument/publishDiagnostics", func(p publication) bool { return p.Version == 0 })
	before := liveHeap()
	doc := e.open("a.json", text)
	for i := range 20 {
		e.must(doc.Edit(between(1000*i+1, 0, 1000*i+1, 0), "1,"))
		_, err := doc.Sync()
		e.must(err)
	}
	e.awaitCodes(doc.URI, doc.Version, "")
	doc.Data = nil
	e.must(e.Call("gzl/languages", nil, nil))
	perByte := float64(liveHeap()-before) / float64(len(text))
	t.Logf("%.2f bytes per byte", perByte)
	if runtime.KeepAlive(text); perByte > 3 {
		t.Errorf("it takes %.2f bytes per byte", perByte)
	}
}
