package syntax

import (
	"strings"
	"unicode/utf8"

	"gzl/analysis/diag"
	"gzl/internal/lazy"
)

// A Piece is a part of a regex: a character, an escape, a class, ${name} or \k<name>.
type Piece struct {
	Span diag.Span
	Text string
}

// Reference returns the name in a ${name}, or an absent token for any other piece.
func (p Piece) Reference() Token {
	if !strings.HasPrefix(p.Text, "${") {
		return Token{}
	}
	span := diag.Span{File: p.Span.File, Start: p.Span.Start + len("${"), End: p.Span.End - len("}")}
	return Token{Kind: Name, Span: span, Text: span.Text()}
}

// Pieces splits a Regex token, leaving out the white space outside classes.
// Other tokens have no pieces.
func (t Token) Pieces() []Piece {
	if t.Kind != Regex {
		return nil
	}
	var pieces []Piece
	for at, base := 0, t.Span.Start+1; at < len(t.Text); {
		end := at + pieceLength(t.Text[at:])
		if t.Text[at:end] == "[" {
			end = len(t.Text) // nothing closes it, so no later bracket is searched for
		}
		if !isSpace(t.Text[at]) {
			pieces = append(pieces, Piece{diag.Span{File: t.Span.File, Start: base + at, End: base + end}, t.Text[at:end]})
		}
		at = end
	}
	return pieces
}

// pieceLength returns the length of the piece at the front of text.
func pieceLength(text string) int {
	for _, form := range [...]struct{ open, close string }{{"${", "}"}, {`\k<`, ">"}} {
		if rest, ok := strings.CutPrefix(text, form.open); ok {
			if n := nameLength(rest); n > 0 && strings.HasPrefix(rest[n:], form.close) {
				return len(form.open) + n + len(form.close)
			}
		}
	}
	if text[0] == '[' {
		return classLength(text)
	}
	skip := 0
	if text[0] == '\\' {
		skip = 1
	}
	_, size := utf8.DecodeRuneInString(text[skip:])
	return skip + size
}

var posixClass = lazy.Regexp(`^\[:\^?[a-z]+:\]`)

// classLength returns the length of the class at the front of text. One that is not
// closed within its statement is just its bracket, and the regex parser objects to it.
func classLength(text string) int {
	// Bounds the search for the "]"; Unicode's letters, written out as ranges, take less.
	const maxClass = 16 << 10
	text = text[:min(len(text), maxClass)]
	at := 1
	for _, literal := range []string{"^", "]"} {
		if strings.HasPrefix(text[at:], literal) {
			at++
		}
	}
	for closes := strings.Contains(text, "]"); closes && at < len(text); at++ {
		switch {
		case text[at] == ']':
			return at + 1
		case text[at] == '\\':
			at++
		case text[at] == ';' && nextStatement().MatchString(text[at:]):
			return 1
		case strings.HasPrefix(text[at:], "[:"):
			at += max(len(posixClass().FindString(text[at:]))-1, 0)
		}
	}
	return 1
}

// nextStatement matches a ";" that ends its line, and the start of a statement below it.
var nextStatement = lazy.Regexp(`^;[ \t]*[\r\n]\s*(?:@[a-z]|/[/*]|[\pL_][\pL\pN_]*\s*(?:[|/]?->|:\s))`)

// regexEnd returns the offset of the slash that closes the regex at the front of
// text, or -1. A regex may span lines, but does not run on into the next statement.
func regexEnd(text string) int {
	closable := true
	for at := 1; at < len(text); {
		size := 1
		c := text[at]
		switch {
		case c == '/':
			return at
		case c == ';' && nextStatement().MatchString(text[at:]):
			return -1
		case c != '[':
			size = pieceLength(text[at:])
		case closable:
			size = classLength(text[at:])
			closable = size > 1
		}
		at += size
	}
	return -1
}

// regex scans a regex.
func (s *scanner) regex() {
	start, end := s.at, regexEnd(s.text[s.at:])
	if end < 0 {
		s.unclosed(start, "regex", "/")
		return
	}
	s.at += end + 1
	s.emitPattern(Regex, start, s.text[start+1:start+end])
	if open := unclosedClass(s.last.Text); open >= 0 {
		s.report(s.span(start+1+open, start+2+open), "this class is not closed").Help = `end it with ], or write \[ for a bracket`
		s.tokens[len(s.tokens)-1].Kind = Invalid
	}
}

// unclosedClass returns the offset in a regex of a "[" that nothing closes, or -1.
func unclosedClass(regex string) int {
	for at := 0; at < len(regex) && !strings.HasPrefix(regex[at:], `\Q`); {
		size := pieceLength(regex[at:])
		if regex[at:at+size] == "[" {
			return at
		}
		at += size
	}
	return -1
}

// strayRegex reports whether the "/" at the cursor, which follows a term, was meant
// to open a regex: one closes nearby, and what it holds cannot be notation.
func (s *scanner) strayRegex() bool {
	// Keeps the look at each "/" short; a longer regex gets a plainer error.
	const maxStray = 200
	line := s.text[s.at:min(len(s.text), s.at+maxStray)]
	if i := strings.IndexAny(line, "\r\n"); i >= 0 {
		line = line[:i]
	}
	end := regexEnd(line)
	if end < 0 {
		return false
	}
	body := line[1:end]
	if i := strings.IndexAny(body, `"'`); i >= 0 {
		body = body[:i]
	}
	return strings.ContainsAny(body, `[\{`) && !strings.Contains(body, "*(") && !strings.Contains(body, "+(") ||
		strings.HasPrefix(body, ".*") || strings.HasPrefix(body, ".+")
}
