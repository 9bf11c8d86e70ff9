package tables

import (
	"slices"

	"gzl/internal/runtime/lex"
	"gzl/internal/runtime/network"
	"gzl/internal/runtime/output"
	"gzl/internal/runtime/paint"
	"gzl/internal/runtime/store"
	"gzl/internal/table"
)

// The hot loop writes at most one record for each action: a range of text and a Code.
// Once a batch of them is final, they become spans or events.

// A Code is a style, or from firstMeaning on the number of a meaning.
type Code = table.StyleID

const firstMeaning Code = 1 << 24

// A Record is a Span whose Style is a Code, so that most become spans where they lie.
type Record = output.Span

// A meaning is what a Code that is not just a style stands for.
type meaning struct {
	style   table.StyleID // if nothing below applies
	late    []lateMap     // from the last step to the first
	colours []colour      // by case, if there are several or they ask for texts
	next    []Code        // by awaited token, and last for any other: what the code becomes if that is next
	draft
}

// Records holds the meanings of codes. Only the filler adds to it.
type Records struct {
	net      *network.Network
	meanings store.List[meaning]
	texts    *lex.Automaton // of the selectors that ask for a text

	// Direct says that every record of a token with text is a span already.
	Direct bool
	// The codes of the leaves that no action records.
	ByteOrderMark, Margin, Skipped Code

	painter    *paint.Painter
	drafted    store.Table[Code] // by hash of the draft
	coloured   store.Table[Code] // by hash of the colours
	tokenCodes store.Table[Code] // by context and token
}

func newRecords(n *network.Network, form output.Form, painter *paint.Painter) *Records {
	r := &Records{net: n, painter: painter}
	r.meanings.Reserve(64)
	if form == output.Events {
		r.ByteOrderMark = r.leaf(output.Trivia, 0)
		r.Margin = r.leaf(output.Trivia, max(n.Layout.Align, 0))
		r.Skipped = r.leaf(output.Skipped, 0)
	} else if slices.ContainsFunc(n.Grammar.Selectors, func(s table.Selector) bool { return len(s.Text) > 0 }) {
		r.texts = lex.New(lex.NewTextProgram(n.Grammar), nil)
	}
	r.Direct = r.texts == nil && len(n.Awaited) == 0 && !n.Late && len(n.Grammar.Embeds) == 0
	return r
}

func (r *Records) leaf(kind output.EventKind, token table.TokenID) Code {
	return r.intern(&draft{script: script{kind: leafInGap, events: []output.Event{{Kind: kind, Token: token}}}})
}

// Missing returns the code which says that the next such token comes from a repair, or 0 for spans.
func (t *Tables) Missing(token table.TokenID) Code {
	if t.Form == output.Spans {
		return 0
	}
	f := t.lock()
	defer f.unlock()
	return t.Records.intern(&draft{script: script{kind: missingToken, events: []output.Event{{Token: token}}}})
}

// TriviaCode returns the code for a token that stands as trivia at a place or, if that is nil, with no ancestors.
func (t *Tables) TriviaCode(at *Place, token table.TokenID) Code {
	var within paint.Context
	if at != nil {
		within = at.Segment.gapPaint
	}
	key := store.Pair(within, token)
	if code, ok := t.triviaCodes.Get(key); ok {
		return code
	}
	f := t.lock()
	defer f.unlock()
	return *t.triviaCodes.Add(key, f.triviaRecord(within, token))
}

func (f *filler) triviaRecord(within paint.Context, token table.TokenID) Code {
	var d draft
	f.embeds.token(&d, embedRole{}, token)
	if f.colours() {
		d.colour = f.Records.colourCode(within, token)
	} else {
		d.script = script{kind: leafInGap, events: []output.Event{{Kind: output.Trivia, Token: token}}}
	}
	return f.Records.intern(&d)
}

// A draft is all that a record says, as it is put together.
type draft struct {
	script
	colour Code // that of the token, if the record said nothing else
	steps  []lateStep
	marks  []output.Mark
}

// emptied returns an empty draft that reuses the lists of d.
func (d *draft) emptied() draft {
	return draft{script: script{events: d.events[:0]}, steps: d.steps[:0], marks: d.marks[:0]}
}

func (d *draft) hash() store.Key {
	key := store.Pair(d.colour, uint32(d.kind))
	for _, ev := range d.events {
		key = key.With(store.Pair(ev.Rule, ev.Token)).With(store.Pair(ev.Slot, uint32(ev.Alternative)<<8|uint32(ev.Kind)))
	}
	for _, step := range d.steps {
		key = key.With(store.Pair(step.cases, uint32(step.kind)))
	}
	for _, mark := range d.marks {
		key = key.With(store.Pair(mark.Embed, uint32(mark.Kind)))
	}
	return key
}

func (d *draft) equal(other *draft) bool {
	return d.colour == other.colour && d.kind == other.kind &&
		slices.Equal(d.events, other.events) && slices.Equal(d.steps, other.steps) && slices.Equal(d.marks, other.marks)
}

// intern returns the code for a draft.
func (r *Records) intern(d *draft) Code {
	if len(d.events)+len(d.steps)+len(d.marks) == 0 && d.kind == closesNodes {
		return d.colour
	}
	key := d.hash()
	if code, ok := r.drafted.Find(key, func(code Code) bool { return d.equal(&r.meaning(code).draft) }); ok {
		return code
	}
	m := r.copyOfMeaning(d.colour)
	m.draft, m.late = *d, lateMaps(r.painter, d.steps)
	m.events, m.steps, m.marks, m.next = slices.Clone(d.events), slices.Clone(d.steps), slices.Clone(d.marks), slices.Clone(m.next)
	for i, colour := range m.next {
		settled := *d
		settled.colour = colour
		m.next[i] = r.intern(&settled)
	}
	return r.drafted.Add(key, r.add(m))
}

func (r *Records) add(m meaning) Code { return firstMeaning + Code(r.meanings.Add(m)) }

func (r *Records) meaning(code Code) *meaning { return &r.meanings.View()[code-firstMeaning] }

// copyOfMeaning takes a style too.
func (r *Records) copyOfMeaning(code Code) meaning {
	if code < firstMeaning {
		return meaning{style: code}
	}
	return *r.meaning(code)
}
