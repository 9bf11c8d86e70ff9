package peg

import (
	"slices"

	"gzl/internal/analysis/facts"
	"gzl/internal/analysis/grammar"
	"gzl/internal/analysis/graph"
	"gzl/internal/runtime/engine"
)

// A boundary is a place between tokens, with what has been read there for each set of candidates.
type boundary struct {
	cursor   engine.Cursor
	readings []reading
}

type reading struct {
	follow *follow
	token  *token
}

// A token is a lexeme, or the failure to find one, with the results of the rules tried at it.
type token struct {
	engine.Lexeme
	before, after *boundary
	expected      *follow // if none of these was found; else nil
	memos         []memo
}

func (r *run) boundary(cursor engine.Cursor) *boundary {
	s := r.boundaries[cursor]
	if s == nil {
		s = &boundary{cursor: cursor}
		r.boundaries[cursor] = s
	}
	return s
}

// lex returns the next token. Paths that read the same one share it, and so its memos.
func (r *run) lex(s *boundary, f *follow) *token {
	for _, known := range s.readings {
		if known.follow == f {
			return known.token
		}
	}
	lexeme, ok := r.lexer.Try(s.cursor, f.candidates)
	var t *token
	for _, known := range s.readings {
		if k := known.token; ok && k.Token == lexeme.Token && k.Next == lexeme.Next && slices.Equal(k.Trivia, lexeme.Trivia) {
			t = k
		}
	}
	if t == nil {
		lexeme.Trivia = slices.Clone(lexeme.Trivia)
		t = &token{Lexeme: lexeme, before: s}
	}
	if !ok {
		t.expected = f
	}
	s.readings = append(s.readings, reading{f, t})
	return t
}

func (r *run) shift(o *graph.Option, at *position, f *frame) bool {
	t := at.next
	if _, stray := facts.Stray(r.net, at.gap, t.Trivia); stray || grammar.TokenID(t.Token) != o.Token {
		r.failAt(t)
		return false
	}
	at.advance(o, &piece{token: t})
	if o.Token != grammar.EOF {
		if t.after == nil {
			t.after = r.boundary(t.Next)
		}
		at.next, at.gap = r.lex(t.after, r.after(o.To, f.follow)), r.net.States[o.To].Scope
	}
	return true
}

func (r *run) test(o *graph.Option, at *position) bool {
	var holds bool
	switch o.Term.Op {
	case grammar.AtBreak:
		holds = at.next.Break
	case grammar.Adjacent:
		holds = len(at.next.Trivia) == 0
	case grammar.AtEnd:
		holds = at.next.Start == len(r.text)
	default:
		holds = r.lexer.Ahead(int(o.Machine), at.next.Lexeme)
	}
	if holds == o.Term.Negate {
		r.failAt(at.next)
		return false
	}
	at.state = o.To
	return true
}

// failAt notes the furthest failure, and all that was expected there.
func (r *run) failAt(t *token) {
	if start := r.furthest[0].Start; t.Start > start {
		r.furthest = append(r.furthest[:0], t)
	} else if t.Start == start && !slices.Contains(r.furthest, t) {
		r.furthest = append(r.furthest, t)
	}
}
