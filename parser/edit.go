package parser

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"gzl/parser/internal/lex"
	"gzl/parser/table"
)

// An edit is one step of a repair. Every walker's scanner applies the edits as it meets them.
type edit struct {
	kind     editKind
	pos, end int
	token    TokenID
	err      *Error // to report once the parse proper gets here
}

type editKind uint8

const (
	insertEdit editKind = iota
	deleteEdit
	ignoreEdit // do without the token that a line break or an indentation would insert
	resyncEdit // skip text and unwind until something can go on
)

func (p *Parser) editAt(w *walker) *edit {
	if w.edit < len(p.edits) && p.edits[w.edit].pos <= w.pos {
		return &p.edits[w.edit]
	}
	return nil
}

// inserted reports whether a walker's pending token comes from an edit.
func (p *Parser) inserted(w *walker) bool {
	if w.edit == 0 || w.next.start != w.next.end {
		return false
	}
	e := &p.edits[w.edit-1]
	return e.kind == insertEdit && e.pos == w.pos && columnOf(e.token) == w.next.column
}

// pass moves a walker past an edit.
func (p *Parser) pass(w *walker, e *edit) {
	if w.edit++; w != &p.main || p.trying {
		return
	}
	if e.err != nil && (len(p.errors) == 0 || p.errors[len(p.errors)-1] != e.err) {
		p.errors = append(p.errors, e.err)
	}
	if w.edit == len(p.edits) {
		w.until = 0
	}
}

func (p *Parser) apply(w *walker, e *edit) outcome {
	if e.kind == resyncEdit {
		return p.resync(w, e)
	}
	if e.kind == deleteEdit && w.pos < e.end {
		if p.skip(w, e.end); p.in.Starved {
			return starved
		}
	}
	p.pass(w, e)
	switch e.kind {
	case insertEdit:
		if w.automaton == &p.parse && p.traced {
			w.record(p.internScript(&script{events: []Event{{Token: e.token}}, kind: missingScript}))
		}
		if level := w.indent.get(); e.token == table.Indent {
			w.indent = p.indentation(indentation{level.wide, level.narrow, false, w.indent})
		} else if e.token == table.Dedent && w.indent != nil {
			level.phantom = true
			w.indent = p.indentation(level)
		}
		w.ended = false
		return p.found(w, columnOf(e.token), w.pos)
	case ignoreEdit:
		return p.settleLine(w)
	default:
		return goOn
	}
}

// skip moves a walker over text that is not parsed, and colours it by its tokens.
func (p *Parser) skip(w *walker, end int) {
	if w.automaton == &p.parse && p.traced {
		w.out = append(w.out, Span{uint32(w.pos), uint32(end), p.leafScript(Event{Kind: Skipped})})
	} else if w.automaton == &p.parse && !p.trying {
		if j := p.junk(w.pos); j.end == end && !p.in.Starved {
			for _, r := range j.records {
				if r.Style < scriptBit && r.Style&styleMask != 0 {
					w.out = append(w.out, Span{r.Start, r.End, r.Style & styleMask})
				}
			}
		}
	}
	if !p.in.Starved {
		w.pos = end
	}
}

// A repairKit is what repairs need to know about a grammar.
type repairKit struct {
	uses  []int     // by token: how many shifts take it
	loose []TokenID // the tokens that make sense out of context
	atoms []table.MachineID
}

func (e *engine) kit() *repairKit {
	k := &e.repairs
	if k.uses != nil {
		return k
	}
	k.uses = make([]int, e.stop+1)
	loose := e.newTokenSet()
	for _, first := range e.triviumFirst {
		loose.addAll(first)
	}
	for _, s := range e.tables.States {
		for _, o := range s.Options {
			switch {
			case o.Kind == table.Shift:
				if k.uses[o.Symbol]++; s.Scope != 0 || len(e.tables.Trivia) == 0 && e.tables.Tokens[o.Symbol].Text != "" {
					loose.add(TokenID(o.Symbol))
				}
			case o.Kind == table.Call && s.Scope != 0 && !slices.Contains(k.atoms, table.MachineID(o.Symbol)):
				// A rule where trivia stops, such as a string, is skipped whole.
				if e.states[e.canon[e.tables.Machines[o.Symbol].Start]].Scope == 0 {
					k.atoms = append(k.atoms, table.MachineID(o.Symbol))
					loose.addAll(e.tokensOf(e.first(e.entrance(o.Symbol)).entries))
				}
			}
		}
	}
	k.loose = loose.list()
	return k
}

// sortByUse puts the tokens that the grammar uses most first: they are the likeliest to be missing.
func (e *engine) sortByUse(tokens []TokenID) {
	uses := e.kit().uses
	slices.SortStableFunc(tokens, func(a, b TokenID) int { return cmp.Compare(uses[b], uses[a]) })
}

// junk is a token read with no regard to its context.
type junk struct {
	end     int
	records []Span // valid until the next parsing
}

// junk returns the token, string or character at pos, which is not the end of the text.
func (p *Parser) junk(pos int) junk {
	kit := p.kit()
	match, ok := p.lexer.Match(p.startOf(p.stop, kit.loose), &p.in, pos)
	if !ok || match.End == pos {
		_, size := utf8.DecodeRune(p.in.Text[pos:])
		return junk{end: max(pos+size, p.lexer.WordEnd(&p.in, pos))}
	}
	from, failure, tracing := walker{cursor: cursor{pos: pos, edit: len(p.edits)}}, p.failure, p.tracing
	p.tracing = false
	defer func() { p.failure, p.tracing = failure, tracing }()
	for _, atom := range kit.atoms {
		if slices.ContainsFunc(p.first(p.entrance(int32(atom))).entries, func(en entry) bool { return en.tokens.has(match.Token) }) {
			if b, o := p.subParse(&from, atom); o == accepted && b.pos >= match.End {
				return junk{b.pos, b.out}
			}
		}
	}
	p.junkRecord[0] = Span{uint32(pos), uint32(match.End), p.colour(0, match.Token)}
	return junk{match.End, p.junkRecord[:]}
}

// report makes the error for a failure and the edits that repair it.
func (p *Parser) report(f failure, edits []edit) *Error {
	err := p.describe(f)
	var steps []string
	writable := true
	for _, e := range edits {
		at, text := p.offset+int64(e.pos), ""
		switch e.kind {
		case insertEdit:
			steps = append(steps, "missing "+p.describeToken(e.token))
			text = p.spell(e)
			writable = writable && text != ""
		case deleteEdit:
			steps = append(steps, "extra "+quote(p.in.Text[e.pos:e.end]))
		default:
			return err
		}
		err.Repair = append(err.Repair, Edit{at, p.offset + int64(e.end), text})
	}
	if !writable {
		err.Repair = nil
	}
	if first := edits[0]; f.reason != "" || p.encodingFault(f.start) != "" || len(edits) == 1 && first.kind == deleteEdit && first.pos == f.start {
		return err
	}
	found, _ := p.describeFound(f)
	err.Message = strings.Join(steps, ", ") + " (found " + found + p.describeExpected(err.Expected) + ")"
	return err
}

// spell returns the text to write for an inserted token, if there is just one.
func (p *Parser) spell(e edit) string {
	t := &p.tables.Tokens[e.token]
	if !t.Word {
		return t.Text
	}
	text, spaced := t.Text, func(i int) bool { return i < 0 || i >= len(p.in.Text) || p.in.Text[i] <= ' ' }
	if !spaced(e.pos - 1) {
		text = " " + text
	}
	if !spaced(e.pos) {
		text += " "
	}
	return text
}

// maxUnwound bounds the frames that resync looks at for each token.
const maxUnwound = 24

// resync skips tokens until one of the top frames can go on, and abandons the frames above that one.
func (p *Parser) resync(w *walker, e *edit) outcome {
	switch {
	case w.automaton == &p.ahead && !w.inPredicate():
		p.answer = w.at(w.row).prospect.favourite()
		return decided
	case w.automaton == &p.ahead:
		return refused
	case w != &p.main:
		return accepted
	}
	rows := p.unwindings(w)
	for broke := w.at(w.row).gap.broke; ; broke = false {
		if p.in.Touch(w.pos); p.in.Starved {
			return starved
		}
		if w.pos == len(p.in.Text) {
			p.pass(w, e)
			p.abandon(w)
			return accepted
		}
		for n, row := range rows {
			key, ok := p.resumes(row, w.pos, broke)
			if p.in.Starved {
				return starved
			}
			if ok && w.pos >= e.end {
				p.unwind(w, n)
				p.pass(w, e)
				if w.row = w.place(key); !p.trying {
					p.credit.quietUntil, p.credit.resyncedAt = w.pos+quietBytes, w.pos+1
				}
				return goOn
			}
		}
		end := p.junk(w.pos).end
		if p.in.Starved {
			return starved
		}
		if p.skip(w, end); p.in.Starved {
			return starved
		}
		if p.trying && w.pos > w.until {
			return p.fail(w, "")
		}
		w.row = w.place(placeKey{segment: w.at(w.row).segment})
	}
}

// resumes reports whether a place can take what is at pos.
func (p *Parser) resumes(row rowID, pos int, broke bool) (placeKey, bool) {
	key, s := p.parse.at(row).placeKey, p.siteAt(&p.parse, row)
	if c := p.in.Text[pos]; broke || c == '\n' || c == '\r' {
		if i := slices.IndexFunc(p.forced, s.tokens.has); i >= 0 {
			return placeKey{segment: key.segment, gap: gap{broke: true}, mode: firstForced + mode(i)}, true
		}
		if slices.ContainsFunc(p.fallbacks, s.tokens.has) {
			return placeKey{segment: key.segment, gap: gap{broke: true}}, true
		}
	}
	match, ok := p.lexer.Match(s.start, &p.in, pos)
	return key, ok && match.Role != lex.Trivia && match.End > pos && !match.Unclosed
}

// unwindings returns the places left after abandoning none, one and more of the frames that have something to read.
func (p *Parser) unwindings(w *walker) []rowID {
	var rows []rowID
	reader := walker{owner: w, beneath: w.under}
	for row, ok := w.row, true; ok && len(rows) < maxUnwound; row, ok = p.peekAt(&reader) {
		s := p.parse.at(row).segment
		for i, f := range slices.Backward(s.frames) {
			if !p.final(f.state) {
				rows = append(rows, p.parse.place(placeKey{segment: p.internSegment(s.frames[:i+1], s.below)}))
			}
		}
	}
	return rows
}

// unwind abandons n frames that have something to read, and the finished ones
// above the next such frame. It closes their nodes.
func (p *Parser) unwind(w *walker, n int) {
	for {
		var closes script
		frames := w.at(w.row).segment.frames
		for ; len(frames) > 0; frames = frames[:len(frames)-1] {
			f := frames[len(frames)-1]
			if n -= int(bit(!p.final(f.state))); n < 0 {
				break
			}
			if s := &p.states[f.state]; f.traced && s.Rule != table.None && !slices.ContainsFunc(s.Options, betweenNodes) {
				closes.events = append(closes.events, Event{Kind: Close, Rule: s.Rule})
			}
			if f.region {
				closes.events = append(closes.events, Event{Kind: endRegion, Token: table.None})
			}
		}
		w.record(p.internScript(&closes))
		if n < 0 || len(w.stack) == 1 && w.under == nil {
			return
		}
		p.pop(w)
	}
}

func betweenNodes(o table.Option) bool {
	return o.Kind == table.Open || o.Kind == table.Wrap || o.Kind == table.Return
}

// abandon closes every open node.
func (p *Parser) abandon(w *walker) {
	if (p.traced || p.late) && (w.row != p.bottom || p.refill(w)) {
		p.unwind(w, noLimit)
	}
}
