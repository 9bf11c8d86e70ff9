package parser

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"gzl/internal/table"
)

// An outcome is why a walker stopped.
type outcome uint8

const (
	goOn     outcome = iota
	paused           // at until
	starved          // it needs more input, and can be driven again
	accepted         // the input or the trivia rule has ended
	decided          // a lookahead has its answer in Parser.answer
	refused          // a syntax error, in Parser.failure
	limited          // a cap was passed; the message is in Parser.failure
)

// maxNesting bounds predicates and trivia rules within one another, which use Go's stack.
const maxNesting = 10_000

// rereadFactor times the lookahead cap bounds what nested decisions may read of
// one stretch of text, each once more. That takes about a second.
const rereadFactor = 100

// drive runs a walker, doing for the hot loop all that it leaves out.
func (p *Parser) drive(w *walker) outcome {
	for {
		w.text = p.readable(w)
		why := p.run(w)
		end := w.pos
		if w.pending {
			// A match that failed part way means nothing by itself: the line may be due for measuring.
			if end = w.next.end; w.next.column == p.noToken && end > w.pos {
				w.pending, why = false, stopToScan
			}
		}
		p.in.Reach = max(p.in.Reach, end+1)
		o := paused
		switch why {
		case stopToScan:
			o = p.scan(w)
		case stopToAct:
			o = p.act(w)
		case stopForRoom:
			o = p.makeRoom(w)
		case stopAtUntil:
		}
		if o != goOn {
			return o
		}
	}
}

// readable returns the text that the hot loop may read. The scanner deals with what lies beyond.
func (p *Parser) readable(w *walker) []byte {
	text := p.in.Text
	if !p.in.Final {
		// Whether a token at the very end is complete is for the scanner to say, however full the tables are.
		text = text[:max(len(text)-utf8.UTFMax, 0)]
	}
	if w.edit < len(p.edits) {
		text = text[:min(p.edits[w.edit].pos, len(text))]
	}
	if x := p.watched; x != nil && x.site == nil {
		text = text[:min(int64(len(text)), max(x.offset-p.offset, 0))]
	}
	if p.tracing || w.pos < p.in.Failing || w.pending && p.inserted(w) {
		return nil
	}
	return text
}

func (p *Parser) limit(w *walker, format string, args ...any) outcome {
	p.failure = failure{lexeme: lexeme{start: w.pos, end: w.pos}, reason: fmt.Sprintf(format, args...)}
	return limited
}

func (p *Parser) makeRoom(w *walker) outcome {
	if w.depth() > p.maxDepth {
		return p.limit(w, "the input nests deeper than the limit of %d frames", p.maxDepth)
	}
	if w.automaton == &p.ahead {
		if w.counted, w.out, w.mark = w.counted+len(w.out), w.out[:0], 0; w.counted > p.maxLookahead {
			return p.lookaheadLimit(w)
		}
		w.stack = slices.Grow(w.stack, 2)
		w.slots = w.stack[:cap(w.stack)]
		return goOn
	}
	p.fitStack(w)
	if len(w.out) == cap(w.out) {
		w.out = slices.Grow(w.out, max(len(w.out), 256))
	}
	return goOn
}

func (p *Parser) lookaheadLimit(w *walker) outcome {
	return p.limit(w.owner, "a choice here needs more lookahead than the limit of %d tokens", p.maxLookahead)
}

// checkTables refuses to go on once a cache has passed its bound.
func (p *Parser) checkTables(w *walker) outcome {
	if p.spent() || p.maxLookahead <= defaultMaxLookahead && p.lookaheadBytes() > maxLookaheadBytes {
		return p.limit(w, "this input needs larger parse tables than the limit")
	}
	return goOn
}

// act runs an action that the hot loop does not.
func (p *Parser) act(w *walker) outcome {
	a := w.actions[w.action]
	w.action = 0
	switch a.op {
	case opBuild:
		id := p.build(w.automaton, w.row, w.next.column, nil)
		w.rows[w.row+w.next.column] = id
		return p.checkTables(w)
	case opAsk:
		return p.ask(w, w.questions[a.next])
	case opCarry:
		w.record(a.record)
		kept := w.at(w.row).gap
		if !p.pop(w) {
			return accepted
		}
		w.row = w.place(placeKey{segment: w.at(w.row).segment, gap: kept})
	case opLeave:
		w.record(a.record)
		w.row = a.next
	case opMeasure:
		return p.measureLine(w)
	case opNest:
		return p.nest(w)
	case opRefill:
		if !p.refill(w) {
			return accepted
		}
	case opPeek:
		real, ok := p.peekAt(w)
		if !ok {
			return p.refuse(w)
		}
		w.row = p.peek(w.row, real)
		return p.checkTables(w)
	case opRejoin:
		w.row = p.rejoin(w.row, w.popSlot())
		return p.checkTables(w)
	case opDecide:
		p.answer = int32(a.next)
		return decided
	case opAccept:
		if a := slices.Index(p.awaited, table.EOF); a >= 0 && w == &p.main {
			p.patch(w.out[w.mark:], uint16(a+1))
		}
		w.record(a.record)
		return accepted
	case opRefuse:
		return p.refuse(w)
	default:
		return p.limit(w, "the grammar loops here without reading anything")
	}
	return goOn
}

func (w *walker) record(style StyleID) {
	if style != 0 {
		w.out = append(w.out, Span{uint32(w.pos), uint32(w.pos), style})
	}
}

// ask answers a question, and gives the walker the action for that answer.
func (p *Parser) ask(w *walker, q *question) outcome {
	var o outcome
	switch {
	case q.decision != nil:
		o = p.decide(w, q)
	case q.predicate == atEnd:
		p.in.Touch(w.pos)
		if o, p.answer = decided, int32(bit(w.pos == len(p.in.Text))); p.in.Starved {
			o = starved
		}
	default:
		o = p.test(w, q)
	}
	if o != decided {
		return o
	}
	if w.action = q.actions[p.answer]; w.action != 0 {
		return goOn
	}
	w.action = p.build(w.automaton, q.row, q.column, append(slices.Clone(q.earlier), p.answer))
	q.actions[p.answer] = w.action
	return p.checkTables(w)
}

// borrow returns a walker at the same point of the text as w. The caller ends with p.nesting--.
func (p *Parser) borrow(w *walker, a *automaton) *walker {
	if p.nesting == len(p.spare) {
		p.spare = append(p.spare, &walker{slots: make([]slot, 4), out: make([]Span, 0, 64)})
	}
	if p.nesting == 0 && p.lookaheadBytes() > keptLookaheadBytes {
		p.resetLookahead()
	}
	b := p.spare[p.nesting]
	p.nesting++
	b.automaton, b.cursor, b.action, b.until = a, w.cursor, 0, noLimit
	b.stack, b.under, b.out, b.mark = append(b.slots[:0:3], slot{row: p.bottom}), nil, b.out[:0], 0
	if a == &p.ahead {
		b.stack = b.slots[:1]
	}
	b.owner, b.peeked, b.beneath, b.idle, b.counted = w, 0, w.under, 0, 0
	return b
}

// look drives a borrowed walker to its end, and gives it back.
func (p *Parser) look(b *walker) (o outcome) {
	if p.nesting > maxNesting {
		o = p.limit(b, "predicates or trivia rules nest deeper than the limit of %d", maxNesting)
	} else {
		o = p.drive(b)
	}
	p.nesting--
	if b.automaton != &p.ahead || o == starved || o == limited {
		return o
	}
	b.counted += len(b.out) + 1
	if b.owner.pos >= p.rereadEnd && p.nesting == 0 {
		p.reread = 0
	}
	p.reread, p.rereadEnd = p.reread+b.counted, max(p.rereadEnd, b.pos)
	if b.counted > p.maxLookahead {
		return p.lookaheadLimit(b)
	}
	if p.reread/rereadFactor > p.maxLookahead {
		return p.limit(b.owner, "nested choices here read more than %d times the lookahead limit of %d tokens", rereadFactor, p.maxLookahead)
	}
	p.stats.Lookahead, p.heldPeak = max(p.stats.Lookahead, b.counted), max(p.heldPeak, b.pos-b.owner.pos)
	return o
}

func (p *Parser) decide(w *walker, q *question) outcome {
	b, d := p.borrow(w, &p.ahead), q.decision
	if q.start == 0 {
		q.start = p.decisionStart(d)
	}
	b.row = q.start
	o := p.look(b)
	if p.trace != nil && o == decided && b.counted > 1 && !p.trying {
		at := &p.states[d.frames[len(d.frames)-1].state]
		p.traces = append(p.traces, Lookahead{at.Rule, int(at.Line), p.offset + int64(w.pos), b.counted})
	}
	return o
}

type testKey struct {
	machine int32
	pos     int
	edit    int
}

// test runs a predicate's machine from the start of the pending token.
func (p *Parser) test(w *walker, q *question) outcome {
	edit := w.edit - int(bit(p.inserted(w)))
	key := testKey{q.predicate, w.pos, edit}
	if len(p.tested) > 0 {
		if holds, ok := p.tested[key]; ok {
			p.answer = holds
			return decided
		}
	}
	b := p.borrow(w, &p.ahead)
	if q.start == 0 {
		q.start = p.predicateStart(q.predicate, w.at(w.row).gap.broke)
	}
	b.row, b.pending, b.edit = q.start, false, edit
	p.testing++
	o := p.look(b)
	p.testing--
	if o == refused {
		o, p.answer = decided, 0
	}
	// Without this, predicates within predicates take exponential time.
	if o == decided && p.nesting > 0 && b.counted > 2 {
		if p.tested == nil {
			p.tested = map[testKey]int32{}
		}
		p.tested[key] = p.answer
	}
	return o
}

// subParse reads as much of a rule as it can at w's position.
func (p *Parser) subParse(w *walker, machine table.MachineID) (*walker, outcome) {
	b := p.borrow(w, &p.parse)
	b.row, b.pending, b.beneath = p.root(machine), false, nil
	return b, p.look(b)
}

// nest takes the trivia rule that the pending token begins.
func (p *Parser) nest(w *walker) outcome {
	token, _ := p.triviumAt(w.next.column)
	allowed := p.siteAt(w.automaton, w.row).trivia
	for i, t := range p.tables.Trivia {
		if t.Token != table.None || allowed>>i&1 == 0 || !p.triviumFirst[i].has(token) {
			continue
		}
		b, o := p.subParse(w, t.Machine)
		if o == refused || o == accepted && b.pos == w.pos {
			continue
		}
		if o != accepted {
			return o
		}
		if w.automaton == &p.parse {
			if p.traced {
				w.record(p.internScript(&script{kind: nestScript}))
			}
			w.out = append(w.out, b.out...)
		}
		broke := slices.ContainsFunc(p.in.Text[w.pos:b.pos], func(c byte) bool { return c == '\n' || c == '\r' })
		w.row = w.place(p.widen(w.at(w.row).placeKey, 1<<i, broke))
		for w.edit < b.edit {
			p.pass(w, &p.edits[w.edit])
		}
		w.pos, w.pending = b.pos, false
		return goOn
	}
	if p.failure.start <= w.pos {
		return p.fail(w, "")
	}
	return refused
}

// refuse deals with a token that the place does not admit: by inserting a
// fallback token, by lexing again without it, or as an error.
func (p *Parser) refuse(w *walker) outcome {
	s, token := p.siteAt(w.automaton, w.row), TokenID(w.next.column-1)
	inserted, empty := p.inserted(w), w.next.end == w.next.start
	if empty && !inserted && token != table.EOF && w.next.column != p.noToken {
		return p.fail(w, "")
	}
	if fallback, ok := p.fallback(w, s); p.in.Starved {
		return starved
	} else if ok {
		w.edit -= int(bit(inserted))
		return p.found(w, columnOf(fallback), w.pos)
	}
	switch {
	case !empty && s.tokens.has(token) && !strings.ContainsRune(s.gap.banned, rune(token)):
		key := w.at(w.row).placeKey
		key.gap.banned += string(rune(token))
		w.row, w.pending = w.place(key), false
		return goOn
	case s.tokens.has(p.stop) && !inserted && !w.inPredicate():
		return p.found(w, columnOf(p.stop), w.pos)
	}
	return p.fail(w, "")
}

func (w *walker) inPredicate() bool {
	p := w.at(w.row).prospect
	return p != nil && p.base == nil
}

func (p *Parser) fail(w *walker, reason string) outcome {
	if p.testing == 0 {
		p.failure = failure{w.next, p.siteAt(w.automaton, w.row), reason}
	}
	return refused
}
