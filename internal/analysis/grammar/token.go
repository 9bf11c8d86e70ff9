package grammar

import (
	resyntax "regexp/syntax"
	"strings"
	"unicode"

	"gzl/analysis/diag"
	"gzl/internal/analysis/syntax"
	"gzl/internal/table"
)

// A spelled token is a literal or regex, as far as telling two apart goes.
type spelled struct {
	kind TokenKind
	text string
	fold bool
}

func spell(t syntax.Token) spelled {
	switch {
	case t.Kind == syntax.Regex:
		var text strings.Builder
		for _, piece := range t.Pieces() {
			text.WriteString(piece.Text)
		}
		return spelled{Regex, text.String(), t.Fold}
	case t.Fold:
		return spelled{Literal, strings.ToLower(t.Text), true}
	default:
		return spelled{Literal, t.Text, false}
	}
}

var builtinTokens = map[string]TokenID{"$eof": EOF, "$eol": EOL, "$indent": Indent, "$dedent": Dedent}

// blockTokens are the built-in tokens that a grammar has only if it names them.
var blockTokens = map[string]table.Layout{"$align": table.Align, "$margin": table.Margin}

// builtinToken returns the token that a built-in name stands for, or NoToken.
func (r *resolver) builtinToken(name string) TokenID {
	if id, ok := builtinTokens[name]; ok {
		return id
	}
	layout, ok := blockTokens[name]
	if !ok {
		return NoToken
	}
	key := spelled{kind: Builtin, text: name}
	if _, made := r.patterns.written[key]; !made {
		r.patterns.written[key] = r.addToken(&Token{Kind: Builtin, Name: name, Display: name, Layout: layout}).ID
	}
	return r.patterns.written[key]
}

func (r *resolver) addToken(t *Token) *Token {
	t.ID = TokenID(len(r.Tokens))
	r.Tokens = append(r.Tokens, t)
	return t
}

// defineTokens makes the built-in and the named tokens.
func (r *resolver) defineTokens() {
	r.Tokens = make([]*Token, len(builtinTokens))
	for name, id := range builtinTokens {
		r.Tokens[id] = &Token{ID: id, Kind: Builtin, Name: name, Display: name}
	}
	for _, symbol := range r.Symbols {
		if symbol.Kind != TokenSymbol {
			continue
		}
		head := symbol.Statement.Head()
		t := r.addToken(&Token{Name: symbol.Name, Display: symbol.Name, Span: symbol.Span, Whole: head.Span, Doc: head.Doc})
		symbol.Token = t.ID
		def, ok := symbol.Statement.(*syntax.TokenDef)
		if !ok {
			t.Kind, t.Insert = Inserted, &Insert{}
			continue
		}
		r.setPattern(t, def.Pattern)
		t.Ends = def.Ends.Text
		if def.NotAfter.Present() {
			r.setNotAfter(t, def.NotAfter)
		}
		if def.Follow.Present() {
			t.NotBefore = r.plainRegex(def.Follow)
		}
	}
}

// writtenToken returns the token of a literal or regex that stands in a rule or directive.
func (r *resolver) writtenToken(pattern syntax.Token) TokenID {
	key := spell(pattern)
	if named := r.names.literals[key]; named != nil {
		return named.Token
	}
	if id, ok := r.patterns.written[key]; ok {
		return id
	}
	t := r.addToken(&Token{Display: displayPattern(pattern), Span: pattern.Span})
	r.setPattern(t, pattern)
	r.patterns.written[key] = t.ID
	return t.ID
}

// displayPattern writes a literal or regex on one line.
func displayPattern(t syntax.Token) string {
	text := syntax.Quote(t.Text)
	if t.Kind == syntax.Regex {
		text = "/" + t.Text + "/"
		if syntax.LineBreaks(text) > 0 {
			text = "/" + strings.Join(strings.Fields(t.Text), " ") + "/"
		}
	}
	if t.Fold {
		return text + "i"
	}
	return text
}

func (r *resolver) setPattern(t *Token, pattern syntax.Token) {
	if pattern.Kind == syntax.Literal || pattern.Kind == syntax.Bare {
		t.Kind, t.Text, t.Fold, t.Regex = Literal, pattern.Text, pattern.Fold, literalRegex(pattern)
		return
	}
	r.setRegex(t, pattern)
}

func literalRegex(t syntax.Token) *resyntax.Regexp {
	if t.Text == "" {
		return &resyntax.Regexp{Op: resyntax.OpEmptyMatch}
	}
	re := &resyntax.Regexp{Op: resyntax.OpLiteral, Rune: []rune(t.Text)}
	if t.Fold {
		re.Flags = resyntax.FoldCase
	}
	return re
}

// operandToken returns the token that an operand of a directive names, or NoToken.
func (r *resolver) operandToken(t syntax.Token) TokenID {
	if t.Kind == syntax.Literal {
		return r.writtenToken(t)
	}
	if t.Kind == syntax.Builtin {
		return r.builtinToken(t.Text)
	}
	if symbol := r.names.bound[t.Span]; symbol != nil {
		return symbol.Token
	}
	return NoToken
}

// setNotAfter gives a token the class of characters that it cannot follow.
func (r *resolver) setNotAfter(t *Token, class syntax.Token) {
	if class.Kind == syntax.Builtin {
		t.NotAfter = []rune{0, '\n' - 1, '\n' + 1, unicode.MaxRune}
		return
	}
	re := r.plainRegex(class)
	prog, _ := resyntax.Compile(re) // it never fails
	first := &prog.Inst[prog.Start]
	if len(first.Rune) > 0 && prog.Inst[first.Out].Op == resyntax.InstMatch {
		t.NotAfter = table.ClassOf(first)
	} else if re.Op != resyntax.OpNoMatch {
		r.report(diag.Syntax, class.Span, "what must not precede a token is one character").Help = `write a class, as in !/[a-z_]/`
	}
}
