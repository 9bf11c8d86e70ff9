package server

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.uber.org/zap"

	"gzl/internal/dev/lsptest"
	"gzl/internal/dev/testenv"
)

// testFeatures are requests that only tests make.
func testFeatures() []feature {
	text := on(func(_ context.Context, r *request, _ *struct{}) (string, error) { return string(r.text.Text()), nil })
	return []feature{
		{method: "test/panic", workspace: on(func(context.Context, *request, *struct{}) (any, error) { panic("on purpose") })},
		{method: "test/block", workspace: on(func(ctx context.Context, _ *request, _ *struct{}) (any, error) {
			<-ctx.Done()
			return nil, ctx.Err()
		})},
		{method: "test/parsed", sample: on(func(_ context.Context, r *request, _ *struct{}) (int, error) { return r.text.Parsed(), nil })},
		{method: "test/text", grammar: text, sample: text},
	}
}

func (e *editor) text(doc *lsptest.Document) (text string) {
	e.t.Helper()
	e.ask(doc, "test/text", nil, &text)
	return text
}

func (e *editor) sendRaw(text string) {
	e.t.Helper()
	_, err := io.WriteString(e, text)
	e.must(err)
}

func frame(body string) string { return fmt.Sprintf("Content-Length: %d\r\n\r\n%s", len(body), body) }

// awaitRefusal returns the code of the next error that answers no request of the client's.
func (e *editor) awaitRefusal() jsonrpc2.Code {
	e.t.Helper()
	m, err := e.Await("", nil)
	e.must(err)
	return codeOf(m.Err)
}

func TestLifecycle(t *testing.T) {
	e := setup{}.connect(t)
	early := e.open("early.json", "1")
	e.equal(codeOf(e.Call("gzl/languages", nil, nil)), jsonrpc2.ServerNotInitialized)
	e.equal(codeOf(e.Call("initialize", object{"capabilities": 7}, nil)), jsonrpc2.InvalidParams)
	e.greet(object{"initializationOptions": []int{}})
	e.equal(codeOf(e.Call("test/text", early.Params(nil), nil)), protocol.LSPErrorCodesRequestFailed)
	e.equal(codeOf(e.Call("initialize", object{}, nil)), jsonrpc2.InvalidRequest)
	e.must(e.Call("shutdown", nil, nil))
	e.equal(codeOf(e.Call("gzl/languages", nil, nil)), jsonrpc2.InvalidRequest)
	e.must(e.Notify("exit", nil))
	e.equal(e.ended(), nil)
}

func TestEndWithoutShutdown(t *testing.T) {
	for name, leave := range map[string]func(*editor) error{
		"exit":         func(e *editor) error { return e.Notify("exit", nil) },
		"end of input": (*editor).Close,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			e := openEditor(t)
			blocked := e.Request("test/block", nil)
			e.must(leave(e))
			e.equal(e.ended(), ErrNoShutdown)
			_, err := blocked.Wait()
			e.equal(codeOf(err), protocol.CodeRequestCancelled)
		})
	}
}

func TestRequestsSentJustBeforeTheEndAreAnswered(t *testing.T) {
	e := openEditor(t, "w.gzl", words("type"))
	doc := e.open("a.w", "one")
	tokens := doc.RequestTokens()
	e.must(e.Shutdown())
	answer, err := tokens.Wait()
	e.must(err)
	_, err = doc.Apply(answer)
	e.must(err)
	e.equal(len(doc.Data), tokenWidth)
}

func TestEndsWithItsClientsProcess(t *testing.T) {
	t.Parallel()
	if os.Getenv("GZL_TEST_PARENT") != "" {
		_, _ = io.Copy(io.Discard, os.Stdin)
		return
	}
	parent := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	parent.Env = append(os.Environ(), "GZL_TEST_PARENT=1")
	e := setup{}.connect(t)
	input, err := parent.StdinPipe()
	e.must(err)
	e.must(parent.Start())
	e.greet(object{"processId": parent.Process.Pid})
	e.must(errors.Join(input.Close(), parent.Wait()))
	e.equal(e.ended(), fmt.Sprintf("the client's process %d has ended", parent.Process.Pid))
}

func TestCancellation(t *testing.T) {
	e := openEditor(t)
	blocked := e.Request("test/block", nil)
	e.must(e.Call("gzl/languages", nil, nil)) // it holds up nothing else
	e.must(e.Notify("$/cancelRequest", object{"id": 9999}))
	e.must(e.Notify("$/cancelRequest", object{"id": blocked.ID}))
	_, err := blocked.Wait()
	e.equal(codeOf(err), protocol.CodeRequestCancelled)

	e.sendRaw(frame(`{"jsonrpc":"2.0","id":"a","method":"test/block"}`))
	e.must(e.Notify("$/cancelRequest", object{"id": "a"}))
	e.equal(e.awaitRefusal(), protocol.CodeRequestCancelled)
}

func TestPanicIsAnswered(t *testing.T) {
	e := openEditor(t)
	e.equal(codeOf(e.Call("test/panic", nil, nil)), jsonrpc2.InternalError)
	e.equal(e.logs.FilterLevelExact(zap.ErrorLevel).FilterFieldKey("stack").Len(), 1)
	e.logs.TakeAll()
	e.equal(e.colours(e.open("a.json", "1")), "0:0+1 number")
}

func TestBadMessagesAreAnswered(t *testing.T) {
	e := openEditor(t)
	doc := e.open("a.json", "1")
	for _, c := range []struct {
		method string
		params any
		want   jsonrpc2.Code
	}{
		{"no/such", nil, jsonrpc2.MethodNotFound},
		{"$/such", object{}, jsonrpc2.MethodNotFound},
		{"textDocument/didOpen", object{}, jsonrpc2.MethodNotFound},
		{"textDocument/hover", nil, jsonrpc2.InvalidParams},
		{"textDocument/hover", []int{1}, jsonrpc2.InvalidParams},
		{"textDocument/hover", object{"textDocument": object{"uri": 5}}, jsonrpc2.InvalidParams},
		{"textDocument/hover", doc.Params(object{"position": at(-1, 0)}), jsonrpc2.InvalidParams},
		{"textDocument/hover", doc.Params(object{"position": "here"}), jsonrpc2.InvalidParams},
		{"textDocument/hover", object{"textDocument": object{"uri": e.uri("closed.json")}}, -32803},
	} {
		if err := e.Call(c.method, c.params, nil); codeOf(err) != c.want {
			t.Errorf("%s %v: got %v (%d), want code %d", c.method, c.params, err, codeOf(err), c.want)
		}
	}
	for _, method := range strings.Fields(`$/such no/such initialized $/cancelRequest textDocument/didOpen textDocument/didChange
		textDocument/didSave textDocument/didClose workspace/didChangeConfiguration workspace/didChangeWorkspaceFolders workspace/didChangeWatchedFiles`) {
		for _, params := range []any{nil, object{}, []int{1}, object{"textDocument": nil, "event": 1, "settings": nil, "id": 1.5}} {
			e.must(e.Notify(method, params))
		}
	}
	for body, want := range map[string]jsonrpc2.Code{
		`{"jsonrpc":`: jsonrpc2.ParseError, "": jsonrpc2.ParseError, `[]`: jsonrpc2.InvalidRequest, `{"jsonrpc":"2.0"}`: jsonrpc2.InvalidRequest,
	} {
		e.sendRaw(frame(body))
		e.equal(e.awaitRefusal(), want)
	}
	e.sendRaw(frame(`{"jsonrpc":"2.0","id":777,"result":null}`))
	e.equal(e.colours(doc), "0:0+1 number")
}

func TestATextIsDecodedAsByEncodingJSON(t *testing.T) {
	e := openEditor(t)
	for i, text := range []string{`"a\n\t\"\\\/\u00e9\ud83d\ude00"`, `"\ud800 \udc00\ud800\u0041"`, `"end\ud800"`, "\"a\xff\xc3\"", `""`, `null`} {
		var want, got string
		e.must(json.Unmarshal([]byte(text), &want))
		name := e.uri(fmt.Sprint(i, ".json"))
		e.sendRaw(frame(fmt.Sprintf(`{"jsonrpc":"2.0","method":"textDocument/didOpen","params":{"textDocument":{"uri":%q,"text":%s}}}`, name, text)))
		e.must(e.Call("test/text", object{"textDocument": object{"uri": name}}, &got))
		e.equal(got, want)
	}
}

// Each request meets each kind of document, at places inside and outside its text.
func TestEveryRequestOnEveryDocument(t *testing.T) {
	e := openEditor(t, "w.gzl", words("type"))
	var docs []*lsptest.Document
	for _, name := range []string{"a.w", "a.json", "a.unknown", "a.gzl", "w.gzltest", "untitled:1"} {
		for i, text := range []string{"", "\uFEFF", "s -> (é😀 \r\n\"x\r", "s -> \"x\" | \"x\";\n"} {
			docs = append(docs, e.open(strings.Replace(name, ".", fmt.Sprintf(".%d.", i), 1), text))
		}
	}
	for _, f := range allFeatures() {
		method := f.method
		for _, doc := range docs {
			for _, r := range []*lsptest.Range{between(0, 0, 0, 0), between(0, 8, 0, 2), between(1, 1, 900, 900), between(900, 0, 900, 9)} {
				params := object{"position": r.Start, "positions": []any{r.Start, r.End}, "range": r, "around": r.End, "newName": "x", "context": object{}}
				if err := e.Call(method, doc.Params(params), nil); err != nil && codeOf(err) != -32803 {
					t.Errorf("%s on %s at %v: %v", method, e.short(doc.URI), r, err)
				}
			}
		}
	}
}

func TestBrokenFramingEndsCleanly(t *testing.T) {
	testenv.Cap(t, 128)
	for input, want := range map[string]string{
		fmt.Sprintf("Content-Length: %d\r\n\r\n", maxMessage+1): "a message of 268435457 bytes passes the limit of 256 MiB",
		"Content-Length: 99999999999999999999999\r\n\r\n":       "a message of 99999999999999999999999 bytes passes the limit of 256 MiB",
		"Content-Length: -1\r\n\r\n":                            `the Content-Length "-1" is not a length`,
		"Content-Type: x\r\n\r\n":                               `expected a Content-Length header, found ""`,
		"hello\n":                                               `expected a Content-Length header, found "hello"`,
		strings.Repeat("x", bufferSize):                         "a header line is longer than 65536 bytes",
	} {
		e := openEditor(t)
		e.sendRaw(input)
		if e.awaitRefusal() == 0 {
			t.Errorf("%.30q had no answer", input)
		}
		e.equal(e.ended(), want)
	}
	e := openEditor(t)
	e.sendRaw(fmt.Sprintf("Content-Length: %d\r\n\r\n{", maxMessage))
	e.must(e.Close())
	e.equal(e.ended(), "the input ended inside a message: unexpected EOF")
}
