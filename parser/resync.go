package parser

import (
	"bytes"
	"slices"

	"gzl/internal/table"
	"gzl/parser/internal/lex"
)

// maxUnwound bounds the frames that resync looks at for each token.
const maxUnwound = 24

// resync skips tokens until one of the top frames can go on, and abandons the frames above that one.
func (p *Parser) resync(w *walker, e *edit) outcome {
	switch {
	case w.automaton == &p.ahead && !w.inPredicate():
		p.answer = w.favourite()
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
					p.noteResync(e, w.pos)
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

// noteResync makes errors that follow closely on the same line part of the one just reported.
func (p *Parser) noteResync(e *edit, pos int) {
	if p.credit.resyncedAt = pos + 1; e.err != nil {
		p.credit.quietUntil = pos + quietBytes
	}
}

// quiet reports whether an error at pos is part of the last one.
func (p *Parser) quiet(pos int) bool {
	from := max(p.credit.resyncedAt-1, 0)
	return pos < p.credit.quietUntil && from <= pos && bytes.IndexByte(p.in.Text[from:pos], '\n') < 0 && p.credit.resyncedAt > 0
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
	if (p.traced || p.late) && p.surface(w) {
		p.unwind(w, noLimit)
	}
}
