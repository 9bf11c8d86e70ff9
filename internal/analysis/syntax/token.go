package syntax

import (
	"strings"
	"unicode"

	"gzl/analysis/diag"
)

// Kind is the form of a token.
type Kind uint8

// The kinds of token.
const (
	None      Kind = iota // an absent token
	End                   // the end of the file
	Invalid               // text that starts no token
	Comment               // either form
	Name                  // expr
	Number                // the k of ll(k)
	Literal               // "if"
	Bare                  // the comma of *(,)
	Regex                 // /[a-z]+/
	Builtin               // $eol
	Directive             // @start
	Label                 // #call
	Level                 // %sum
	Sign                  // any other punctuation
)

// A Token is one word or sign of a grammar file.
type Token struct {
	Kind Kind
	Span diag.Span

	// Text is a Literal's text with escapes decoded, a Regex's without its
	// slashes, a Label's or Level's without its sign, and otherwise the source.
	Text string
	Fold bool // a Literal or Regex is followed by i
}

// Present reports whether the token was written.
func (t Token) Present() bool { return t.Kind != None }

// Is reports whether the token is the given sign.
func (t Token) Is(sign string) bool { return t.Kind == Sign && t.Text == sign }

// NameSpan returns the token's span without the sign of a Label or Level.
func (t Token) NameSpan() diag.Span {
	span := t.Span
	if t.Kind == Label || t.Kind == Level {
		span.Start++
	}
	return span
}

// OpensTerm reports whether a term must start after the token, so that "/" opens a regex.
func (t Token) OpensTerm() bool {
	return t.IsArrow() || t.Kind == Sign && len(t.Text) == 1 && strings.Contains("|/(=&!:<,", t.Text)
}

// IsArrow reports whether the token stands between a rule's name and its alternatives.
func (t Token) IsArrow() bool { return t.Is("->") || t.Is("|->") || t.Is("/->") }

// IsName reports whether text can name a rule, token, slot, label or level.
func IsName(text string) bool { return text != "" && nameLength(text) == len(text) }

// IsNamePart reports whether r can stand in a name after its first character.
func IsNamePart(r rune) bool {
	return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r)
}

// nameLength returns the length of the name at the front of text.
func nameLength(text string) int {
	for i, r := range text {
		if !IsNamePart(r) || i == 0 && r != '_' && !unicode.IsLetter(r) {
			return i
		}
	}
	return len(text)
}
