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
	style     table.StyleID // if nothing below applies
	lateAfter int32         // the steps of late from here on come after the token
	late      []lateMap
	colours   []colour // by case, if there are several or they ask for texts
	next      []Code   // by awaited token, and last for any other: what the code becomes if that is next
	marks     []output.Mark
	script
}

// A colour is a token's style once its case and the next token are known.
type colour struct {
	style     table.StyleID
	selectors []int32    // that ask for a text, best first; the first that gets it gives the style instead
	texts     *lex.State // matches their texts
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

	painter *paint.Painter
	index   store.Table[Code]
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
		d.addColours(f.painter, within, token)
	} else {
		d.script = script{kind: leafInGap, events: []output.Event{{Kind: output.Trivia, Token: token}}}
	}
	return f.Records.intern(&d)
}

// A draft is a meaning that is being put together.
type draft struct {
	script
	colours   []paint.Colour // by case
	late      []lateStep
	lateAfter int
	marks     []output.Mark
}

// A lateStep is a step of a machine whose colours depend on what will wrap its nodes.
type lateStep struct {
	kind  lateKind
	cases paint.Cases
}

type lateKind uint8

const (
	lateBegin lateKind = iota
	lateWrap
	lateEnd
)

// A lateMap is a lateStep with its map from the case after it to the case before.
type lateMap struct {
	kind   lateKind
	before []int32
}

// emptied returns an empty draft that reuses the lists of d.
func (d *draft) emptied() draft {
	return draft{script: script{events: d.events[:0]}, colours: d.colours[:0], late: d.late[:0], marks: d.marks[:0]}
}

func (d *draft) addColours(p *paint.Painter, within paint.Context, token table.TokenID) {
	for _, c := range p.Each(within) {
		d.colours = append(d.colours, p.Token(paint.Context(c), token))
	}
}

func (r *Records) intern(d *draft) Code {
	m := r.meaningBefore(d, table.None)
	awaits := slices.ContainsFunc(d.colours, func(c paint.Colour) bool {
		return slices.ContainsFunc(c.Selectors, func(id int32) bool { return r.net.Grammar.Selectors[id].Next != table.None })
	})
	if !awaits {
		return r.codeOf(&m)
	}
	otherwise, next := r.codeOf(&m), make([]Code, 0, 16)
	for _, token := range r.net.Awaited {
		before := r.meaningBefore(d, token)
		next = append(next, r.codeOf(&before))
	}
	if slices.Min(next) == otherwise && slices.Max(next) == otherwise {
		return otherwise
	}
	m.next = append(next, otherwise)
	return r.codeOf(&m)
}

// meaningBefore returns what a draft means if a token comes next.
func (r *Records) meaningBefore(d *draft, next table.TokenID) meaning {
	m := meaning{script: d.script, marks: d.marks, lateAfter: int32(d.lateAfter)}
	for _, step := range d.late {
		m.late = append(m.late, lateMap{kind: step.kind})
		if step.cases != 0 {
			m.late[len(m.late)-1].before = r.painter.List(step.cases)
		}
	}
	colours := make([]colour, 0, 4)
	for _, c := range d.colours {
		colours = append(colours, r.colourBefore(c, next))
	}
	if !slices.ContainsFunc(colours, func(c colour) bool { return !c.equal(colours[0]) }) {
		colours = colours[:min(len(colours), 1)]
	}
	if len(colours) == 1 && len(colours[0].selectors) == 0 {
		m.style = colours[0].style
	} else if len(colours) > 0 {
		m.colours = slices.Clone(colours)
	}
	return m
}

func (r *Records) colourBefore(c paint.Colour, next table.TokenID) colour {
	made := colour{style: r.net.Styles[c.Fallback]}
	for _, id := range c.Selectors {
		s := &r.net.Grammar.Selectors[id]
		if s.Next != table.None && s.Next != next {
			continue
		}
		if len(s.Text) == 0 {
			made.style = r.net.Styles[s.Style]
			break
		}
		made.selectors = append(made.selectors, id)
	}
	return made
}

func (c colour) equal(other colour) bool {
	return c.style == other.style && slices.Equal(c.selectors, other.selectors)
}

func (m *meaning) hash() store.Key {
	key := store.Hash(store.Pair(m.style, uint32(m.kind)), m.next)
	for _, ev := range m.events {
		key = key.With(store.Pair(ev.Rule, ev.Token)).With(store.Pair(ev.Slot, uint32(ev.Alternative)<<8|uint32(ev.Kind)))
	}
	for _, c := range m.colours {
		key = store.Hash(key.With(store.Key(c.style)), c.selectors)
	}
	for _, step := range m.late {
		key = store.Hash(key.With(store.Key(step.kind)), step.before)
	}
	for _, mark := range m.marks {
		key = key.With(store.Pair(mark.Embed, uint32(mark.Kind)))
	}
	return key
}

func (m *meaning) equal(other *meaning) bool {
	return m.style == other.style && m.kind == other.kind && m.lateAfter == other.lateAfter &&
		slices.Equal(m.events, other.events) && slices.Equal(m.next, other.next) && slices.Equal(m.marks, other.marks) &&
		slices.EqualFunc(m.colours, other.colours, colour.equal) &&
		slices.EqualFunc(m.late, other.late, func(a, b lateMap) bool { return a.kind == b.kind && slices.Equal(a.before, b.before) })
}

func (r *Records) codeOf(m *meaning) Code {
	if len(m.events)+len(m.colours)+len(m.next)+len(m.late)+len(m.marks) == 0 && m.kind == closesNodes {
		return m.style
	}
	key := m.hash()
	if code, ok := r.index.Find(key, func(code Code) bool { return m.equal(&r.meanings.View()[code-firstMeaning]) }); ok {
		return code
	}
	kept := *m
	kept.events, kept.next, kept.marks = slices.Clone(m.events), slices.Clone(m.next), slices.Clone(m.marks)
	kept.colours = slices.Clone(m.colours)
	for i, c := range kept.colours {
		var candidates []lex.Candidate
		for _, id := range c.selectors {
			candidates = append(candidates, lex.Candidate{Token: table.TokenID(id)})
		}
		if candidates != nil {
			kept.colours[i].texts = r.texts.Start(candidates, lex.Options{})
		}
	}
	return r.index.Add(key, firstMeaning+Code(r.meanings.Add(kept)))
}
