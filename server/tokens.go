package server

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"go.lsp.dev/protocol"

	"gzl/highlight"
	"gzl/internal/names"
	"gzl/internal/workspace"
)

// tokenWidth is how many integers LSP gives a token.
const tokenWidth = 5

func fullTokens(ctx context.Context, r *request, _ *struct{}) (any, error) {
	return deltaTokens(ctx, r, &protocol.SemanticTokensDeltaParams{})
}

// deltaTokens gives all the tokens if it no longer has the result that the client names.
func deltaTokens(ctx context.Context, r *request, params *protocol.SemanticTokensDeltaParams) (answer any, err error) {
	sent := &r.session.sentColours
	result := colouring{id: r.session.nextSerial(), epoch: sent.currentEpoch()}
	err = r.session.workspace.Parse(ctx, r.doc, workspace.WholeText, func(ctx context.Context, text *highlight.Document, lang *workspace.Language) (err error) {
		result.lang = lang
		// Parsing replaces chunks, so it comes first: the names then keep a text that the next version shares.
		if _, _, err := text.AllTokens(ctx); err != nil {
			return err
		}
		if result.names, err = r.nameColours(ctx, text, lang); err != nil {
			return err
		}
		w := tokenWriter{out: fmt.Appendf(nil, `{"resultId":%q,`, result.id), palette: lang.Parser.Styles, text: r.text, names: r.recolouring(result.names)}
		old := sent.find(r.doc.Key, params.PreviousResultID, result)
		if old.text != nil && (r.client.loneCR || !r.doc.MayHaveLoneCR) { // a delta counts lines as the document does
			err = w.writeDelta(ctx, text, old)
		} else {
			err = w.writeAll(ctx, text)
		}
		answer, result.text = append(w.out, '}'), text.Snapshot()
		return err
	})
	if err != nil || result.text == nil {
		return nil, err
	}
	sent.keep(r.doc.Key, result)
	if _, open := r.session.workspace.Document(r.doc.Key); !open {
		sent.forget(r.doc.Key)
	}
	return answer, nil
}

func rangeTokens(ctx context.Context, r *request, params *protocol.SemanticTokensRangeParams) (answer any, err error) {
	start, end := r.offsets(params.Range)
	err = r.session.workspace.Parse(ctx, r.doc, workspace.PartOfText, func(ctx context.Context, text *highlight.Document, lang *workspace.Language) error {
		colours, err := r.nameColours(ctx, text, lang)
		if err != nil {
			return err
		}
		tokens, err := text.Tokens(ctx, start, end)
		w := tokenWriter{out: rawJSON("{"), palette: lang.Parser.Styles, text: r.text, names: r.recolouring(colours)}
		w.writeData(highlight.Token{}, oneRun(tokens))
		answer = append(w.out, '}')
		return err
	})
	return answer, err
}

// A colouring is a result that the client was sent. It is kept as a text, which
// shares nearly everything with the document, and not as an array.
type colouring struct {
	id    string
	text  *highlight.Document
	names names.Colouring
	lang  *workspace.Language
	epoch int
}

// keptResults lets a client that dropped a few answers, having cancelled them
// too late, still get a delta.
const keptResults = 8

// sentColours holds the results that a delta may be based on.
type sentColours struct {
	mu      sync.Mutex
	epoch   int                    // how often the client was told to drop its tokens
	results map[string][]colouring // by the document's key
}

func (c *sentColours) currentEpoch() int {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.epoch
}

func (c *sentColours) keep(key string, result colouring) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.results == nil {
		c.results = map[string][]colouring{}
	}
	list := append(c.results[key], result)
	c.results[key] = slices.Delete(list, 0, max(len(list)-keptResults, 0))
}

// find returns an earlier result, or one with no text if a delta from it to next will not do.
func (c *sentColours) find(key, id string, next colouring) colouring {
	c.mu.Lock()
	defer c.mu.Unlock()
	list := c.results[key]
	i := slices.IndexFunc(list, func(r colouring) bool { return r.id == id && r.lang == next.lang && r.epoch == next.epoch })
	if i < 0 {
		return colouring{}
	}
	c.results[key] = slices.Delete(list, 0, i)
	found := c.results[key][0]
	found.text = found.text.Snapshot()
	return found
}

func (c *sentColours) forget(key string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.results, key)
}

func (c *sentColours) forgetAll() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.epoch++
	clear(c.results)
}

// ColoursChanged tells the client to ask for all tokens again. Neovim would apply a delta
// that follows to its last range and lose the rest, so no earlier result may be the base of one.
func (s *session) ColoursChanged() {
	const method = protocol.MethodWorkspaceSemanticTokensRefresh
	if !s.client.refresh[method] {
		return
	}
	s.tasks.Schedule(method, 0, func() {
		s.sentColours.forgetAll()
		s.call(method, nil)
	})
}
