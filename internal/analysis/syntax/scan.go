package syntax

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"gzl/analysis/diag"
	"gzl/internal/lazy"
)

// A scanner splits a file into tokens.
type scanner struct {
	*reporter
	text   string
	at     int
	tokens []Token
	last   Token    // not a comment
	before [2]Token // the two that precede last, in order
}

// bytesPerToken is a little under the average of real grammars, so that the list of tokens seldom grows.
const bytesPerToken = 6

func scan(r *reporter) []Token {
	s := scanner{reporter: r, text: r.file.Text}
	s.tokens = make([]Token, 0, len(s.text)/bytesPerToken)
	if strings.HasPrefix(s.text, diag.ByteOrderMark) {
		s.at = len(diag.ByteOrderMark)
	}
	for s.at < len(s.text) && !s.full() {
		if isSpace(s.text[s.at]) {
			s.at++
		} else {
			s.token()
		}
	}
	return s.tokens
}

func isSpace(c byte) bool   { return c == ' ' || c == '\t' || c == '\f' || isLineEnd(c) }
func isLineEnd(c byte) bool { return c == '\n' || c == '\r' }

// lineLength returns the length of the first line of text, without its end.
func lineLength(text string) int {
	if i := strings.IndexAny(text, "\r\n"); i >= 0 {
		return i
	}
	return len(text)
}

var sigils = map[byte]Kind{'$': Builtin, '@': Directive, '#': Label, '%': Level}

// token scans the token at the cursor.
func (s *scanner) token() {
	rest := s.text[s.at:]
	c := rest[0]
	switch {
	case strings.HasPrefix(rest, "//"):
		s.take(Comment, lineLength(rest))
	case strings.HasPrefix(rest, "/*"):
		s.blockComment()
	case c == '/' && s.expectsPattern():
		s.regex()
	case (s.last.Kind == Name || s.last.Is(">")) && (strings.HasPrefix(rest, "|->") || strings.HasPrefix(rest, "/->")):
		s.take(Sign, len("|->"))
	case c == '/' && s.strayRegex():
		s.regex()
		s.explainStrayRegex()
	case c == '"' || c == '\'':
		s.literal()
	case nameLength(rest) > 0:
		s.take(Name, nameLength(rest))
	case '0' <= c && c <= '9':
		s.take(Number, len(rest)-len(strings.TrimLeft(rest, "0123456789")))
	case strings.HasPrefix(rest, "->") && !s.afterRepeat():
		s.take(Sign, len("->"))
	case strings.HasPrefix(rest, "..."):
		s.take(Sign, len("..."))
	case c == '*' || c == '+':
		s.take(Sign, 1)
		s.bareSeparator()
	case strings.IndexByte("|/()=&!:<>,;.?-", c) >= 0:
		s.take(Sign, 1)
	case sigils[c] != None && nameLength(rest[1:]) > 0:
		s.take(sigils[c], 1+nameLength(rest[1:]))
	default:
		s.invalid()
	}
}

// expectsPattern reports whether a "/" here opens a regex.
func (s *scanner) expectsPattern() bool {
	switch s.last.Kind {
	case Builtin:
		return s.last.Text == "$bol" && s.before[1].Is(":")
	case Directive:
		return s.last.Text == "@first_line"
	case Literal, Regex:
		return s.before[0].Is(":") && s.before[1].Is("!") // as in close: !/\s/ /\*+/;
	default:
		return s.last.OpensTerm()
	}
}

// afterRepeat reports whether a "-" here can be a greediness mark, as in list<x*->.
func (s *scanner) afterRepeat() bool {
	return s.last.Kind == Sign && s.last.Span.End == s.at && strings.Contains("?*+)", s.last.Text)
}

// take emits the next size bytes as a token.
func (s *scanner) take(kind Kind, size int) {
	t := Token{Kind: kind, Span: s.span(s.at, s.at+size)}
	t.Text = t.NameSpan().Text()
	s.at += size
	s.emit(t)
}

func (s *scanner) emit(t Token) {
	s.tokens = append(s.tokens, t)
	if t.Kind != Comment {
		s.before = [2]Token{s.before[1], s.last}
		s.last = t
	}
}

// emitPattern emits a literal or regex that ends at the cursor, with its i if it has one.
func (s *scanner) emitPattern(kind Kind, start int, text string) {
	fold := nameLength(s.text[s.at:]) == 1 && s.text[s.at] == 'i'
	if fold {
		s.at++
	}
	s.emit(Token{Kind: kind, Span: s.span(start, s.at), Text: text, Fold: fold})
}

func (s *scanner) blockComment() {
	end := strings.Index(s.text[s.at+len("/*"):], "*/")
	if end < 0 {
		s.report(s.span(s.at, s.at+len("/*")), "this comment is not closed").Help = "end it with */"
		s.take(Comment, len(s.text)-s.at)
		return
	}
	s.take(Comment, end+len("/**/"))
}

var bareSeparator = lazy.Regexp("^\\([ \t]*([-!#$%&*+,.:;<=>?@\\[\\\\\\]^`{|}~]+|/)[ \t]*\\)")

// bareSeparator scans the "(" and the punctuation of *(,), if they are next.
func (s *scanner) bareSeparator() {
	if !strings.HasPrefix(s.text[s.at:], "(") {
		return
	}
	if m := bareSeparator().FindStringSubmatchIndex(s.text[s.at:]); m != nil {
		s.take(Sign, 1)
		s.at += m[2] - 1
		s.take(Bare, m[3]-m[2])
	}
}

// unclosed reports a literal or regex with no end, and skips its line up to a last ";".
func (s *scanner) unclosed(start int, what, closer string) {
	line := s.text[start:]
	line = strings.TrimSuffix(strings.TrimRight(line[:lineLength(line)], " \t"), ";")
	s.at = start
	s.take(Invalid, len(line))
	s.report(s.last.Span, "this "+what+" is not closed").Help = "end it with " + closer
}

func (s *scanner) explainStrayRegex() {
	span := s.last.Span
	d := s.report(span, `a "/" after a term is a prioritized choice, so a regex cannot start here`)
	d.Help = fmt.Sprintf("write (%s) or .name=%[1]s", printable(span.Text()))
	d.Fixes = Replacement("Put the regex in parentheses", span, "("+span.Text()+")")
}

// hints tell what was probably meant by a character that starts no token.
var hints = map[rune]string{
	'#': "a comment starts with //, and a label is written #name",
	'%': "a level is written %name",
	'[': "a class belongs in a regex, as in /[a-z]/, and an option is written ( ... )?",
	'{': "a repetition is written ( ... )*, and a grammar holds no actions",
	'“': `a literal is written with straight quotes: "text"`,
	'‘': `a literal is written with straight quotes: 'text'`,
}

// invalid reports a character that starts no token, and skips what it seems to open.
func (s *scanner) invalid() {
	rest := s.text[s.at:]
	r, size := utf8.DecodeRuneInString(rest)
	if r != utf8.RuneError || size > 1 { // bytes that are not UTF-8 are reported once, for the file
		d := s.report(s.span(s.at, s.at+size), fmt.Sprintf("unexpected character %s", Quote(string(r))))
		d.Help = hints[r]
		if d.Help == "" {
			d.Help = "to match it, put it in quotes"
		}
	}
	if r == '#' {
		s.take(Comment, lineLength(rest))
		return
	}
	if closer, ok := map[rune]string{'[': "]", '{': "}", '“': "”", '‘': "’"}[r]; ok {
		if i := strings.Index(rest[:lineLength(rest)], closer); i > 0 {
			size = i + len(closer)
		}
	}
	s.take(Invalid, size)
}
