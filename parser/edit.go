package parser

import (
	"cmp"
	"slices"
	"unicode/utf8"

	"gzl/internal/table"
)

// An edit is one step of a repair. Every walker's scanner applies the edits as it meets them.
type edit struct {
	kind     editKind
	pos, end int
	token    TokenID
	touches  bool   // an inserted token would touch the one before
	adopts   bool   // an ignored $dedent that matches no block gives the open one its width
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
		kept := len(w.out)
		for pos := w.pos; pos < end && !p.in.Starved; {
			j := p.junk(pos)
			for _, r := range j.records {
				if r.Style < scriptBit && r.Style&styleMask != 0 && j.end <= end {
					w.out = append(w.out, Span{r.Start, r.End, r.Style & styleMask})
				}
			}
			pos = j.end
		}
		if p.in.Starved {
			w.out = w.out[:kept]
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
	if word := p.lexer.WordEnd(&p.in, pos); !ok || match.End == pos || match.End < word {
		_, size := utf8.DecodeRune(p.in.Text[pos:])
		return junk{end: max(pos+size, word)}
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
