package server

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/uri"
	"go.uber.org/goleak"
	"go.uber.org/zap"
	"go.uber.org/zap/zaptest/observer"

	"gzl/internal/dev/lsptest"
	"gzl/internal/registry"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// An editor is a client with a server of its own and a folder of files.
type editor struct {
	*lsptest.Client
	t            *testing.T
	root         string
	capabilities object
	ended        func() error // waits for Serve
	logs         *observer.ObservedLogs
}

// setup is what a test may change about an editor.
type setup struct {
	params  object // of initialize; the default workspace folder is the root
	options Options
	files   []string // a name, its text, a name, ...
}

// openEditor starts an editor on a workspace of files, given as name and text in turn.
func openEditor(t *testing.T, files ...string) *editor { return setup{files: files}.start(t) }

func (s setup) start(t *testing.T) *editor {
	e := s.connect(t)
	e.greet(s.params)
	return e
}

// connect starts the server and says nothing to it.
func (s setup) connect(t *testing.T) *editor {
	t.Helper()
	e := &editor{t: t, root: registry.OSPath(registry.Real(registry.FSPath(t.TempDir())))}
	for pair := range slices.Chunk(s.files, 2) {
		e.write(pair[0], pair[1])
	}
	serverIn, clientOut, err := os.Pipe()
	e.must(err)
	clientIn, serverOut, err := os.Pipe()
	e.must(err)
	core, logs := observer.New(zap.WarnLevel)
	e.logs, s.options.Log = logs, zap.New(core)
	s.options.features = append(s.options.features, testFeatures()...)
	done := make(chan error, 1)
	go func() {
		done <- Serve(context.Background(), serverIn, serverOut, s.options)
		_ = serverOut.Close()
	}()
	e.Client, e.ended = lsptest.New(clientIn, clientOut), sync.OnceValue(func() error { return <-done })
	t.Cleanup(func() {
		e.must(e.Close())
		_, _ = e.ended(), clientIn.Close()
		for _, entry := range e.logs.FilterLevelExact(zap.ErrorLevel).All() {
			t.Errorf("the server logged: %s %v", entry.Message, entry.ContextMap())
		}
	})
	return e
}

func (e *editor) greet(changes object) {
	e.t.Helper()
	params := object{
		"workspaceFolders": []object{e.folder("")},
		"capabilities": object{
			"workspace":    object{"semanticTokens": object{"refreshSupport": true}},
			"textDocument": object{"codeAction": object{"codeActionLiteralSupport": object{"codeActionKind": object{"valueSet": []string{}}}}},
		},
		"initializationOptions": object{"notifications": []string{"gzl/languages", "gzl/status"}},
	}
	maps.Copy(params, changes)
	var err error
	e.capabilities, err = e.Initialize(params)
	e.must(err)
}

func (e *editor) must(err error) {
	e.t.Helper()
	if err != nil {
		e.t.Fatal(err)
	}
}

func (e *editor) equal(got, want any) {
	e.t.Helper()
	if fmt.Sprint(got) != fmt.Sprint(want) {
		e.t.Errorf("\n got: %v\nwant: %v", got, want)
	}
}

func (e *editor) path(name string) string   { return filepath.Join(e.root, name) }
func (e *editor) uri(name string) string    { return string(uri.File(e.path(name))) }
func (e *editor) folder(name string) object { return object{"uri": e.uri(name), "name": name} }

// short drops the root from the URIs in a text.
func (e *editor) short(text string) string { return strings.ReplaceAll(text, e.uri("")+"/", "") }

func (e *editor) write(name, text string) {
	e.t.Helper()
	e.must(os.MkdirAll(filepath.Dir(e.path(name)), 0o777))
	e.must(os.WriteFile(e.path(name), []byte(text), 0o666))
}

// open opens a file of the root, which need not exist, or else a URI.
func (e *editor) open(name, text string) *lsptest.Document {
	e.t.Helper()
	if !strings.Contains(name, ":") {
		name = e.uri(name)
	}
	doc, err := e.Open(name, "plaintext", text)
	e.must(err)
	return doc
}

// ask sends a request about a document and decodes its result. result may be nil.
func (e *editor) ask(doc *lsptest.Document, method string, params object, result any) {
	e.t.Helper()
	e.must(e.Call(method, doc.Params(params), result))
}

func at(line, character int) lsptest.Position {
	return lsptest.Position{Line: line, Character: character}
}

func between(line, character, endLine, endCharacter int) *lsptest.Range {
	return &lsptest.Range{Start: at(line, character), End: at(endLine, endCharacter)}
}

func showRange(r lsptest.Range) string {
	return fmt.Sprintf("%d:%d-%d:%d", r.Start.Line, r.Start.Character, r.End.Line, r.End.Character)
}

func codeOf(err error) jsonrpc2.Code {
	if coded, ok := errors.AsType[*jsonrpc2.Error](err); ok {
		return coded.Code
	}
	return 0
}

// colours returns a document's tokens as "line:character+length type".
func (e *editor) colours(doc *lsptest.Document) string {
	e.t.Helper()
	_, err := doc.Sync()
	e.must(err)
	var list []string
	for _, token := range lsptest.Decode(doc.Data) {
		list = append(list, fmt.Sprintf("%d:%d+%d %s", token.Line, token.Character, token.Length, tokenTypes()[token.Type]))
	}
	return strings.Join(list, ", ")
}

// awaitColours asks again after each refresh, as an editor does.
func (e *editor) awaitColours(doc *lsptest.Document, want string) {
	e.t.Helper()
	for got := e.colours(doc); got != want; got = e.colours(doc) {
		if _, err := e.Await("workspace/semanticTokens/refresh", nil); err != nil {
			e.t.Fatalf("%v\n got: %s\nwant: %s", err, got, want)
		}
	}
}

// awaitMessage takes the first message whose params match accepts.
func awaitMessage[P any](e *editor, method string, match func(P) bool) (params P) {
	e.t.Helper()
	_, err := e.Await(method, func(m lsptest.Message) bool {
		var fresh P
		if json.Unmarshal(m.Params, &fresh) != nil || !match(fresh) {
			return false
		}
		params = fresh
		return true
	})
	if err != nil {
		for _, m := range e.Take() {
			e.t.Logf("%s %.500s", m.Method, e.short(string(m.Params)))
		}
		e.t.Fatal(err)
	}
	return params
}

type place struct {
	URI   string
	Range lsptest.Range
}

func (e *editor) showPlace(p place) string { return e.short(p.URI) + " " + showRange(p.Range) }

type finding struct {
	Range              lsptest.Range
	Severity           int
	Code, Message      string
	RelatedInformation []struct{ Location place }
}

type publication struct {
	URI         string
	Version     int
	Diagnostics []finding
}

func codes(list []finding) string {
	var names []string
	for _, d := range list {
		names = append(names, d.Code)
	}
	return strings.Join(names, " ")
}

// awaitCodes waits until these codes are pushed for a URI, at a version unless that is 0.
func (e *editor) awaitCodes(to string, version int, want string) []finding {
	e.t.Helper()
	return awaitMessage(e, "textDocument/publishDiagnostics", func(p publication) bool {
		return p.URI == to && p.Diagnostics != nil && (version == 0 || p.Version == version) && codes(p.Diagnostics) == want
	}).Diagnostics
}

func (e *editor) pull(doc *lsptest.Document) []finding {
	e.t.Helper()
	var report struct{ Items []finding }
	e.ask(doc, "textDocument/diagnostic", nil, &report)
	return report.Items
}

// eventually polls for what no message announces.
func (e *editor) eventually(what string, holds func() bool) {
	e.t.Helper()
	for deadline := time.Now().Add(lsptest.Timeout); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			e.t.Fatal("never came true: " + what)
		}
	}
}

// words returns a grammar for *.w files that gives each word a highlight type.
func words(style string) string {
	return `@language words "*.w";
@allow space in text;
text -> word*;
word: /\p{L}+/;
space: /\s+/;
@highlight ` + style + ` word;
`
}
