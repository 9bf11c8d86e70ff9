// Shelljudge judges shell scripts; oracle_test.go describes the exchange. Bash says whether a script is
// valid, and mvdan.cc/sh where its tokens are. It is a module of its own, so that gzl does not depend on that library.
package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

type token struct {
	Start, End int
	Kind       string
}

type verdict struct {
	Error  string
	Tokens []token
}

func main() {
	in, out := bufio.NewReader(os.Stdin), json.NewEncoder(os.Stdout)
	for answer := (verdict{}); out.Encode(answer) == nil; {
		var size int
		var withTokens bool
		if _, err := fmt.Fscanln(in, &size, &withTokens); err != nil {
			return
		}
		text := make([]byte, size)
		if _, err := io.ReadFull(in, text); err != nil {
			log.Fatal(err)
		}
		answer = verdict{Error: complaint(text)}
		if withTokens && answer.Error == "" {
			answer.Tokens = tokensOf(text)
		}
	}
}

// complaint has Bash read a script without running it. A wrong condition, or a here-document
// that nothing ends, gets a message but no failing status.
func complaint(text []byte) string {
	cmd := exec.Command("bash", "-n", "-O", "extglob")
	cmd.Stdin = bytes.NewReader(text)
	out, err := cmd.CombinedOutput()
	if err != nil {
		return fmt.Sprintf("%s(%v)", out, err)
	}
	return string(out)
}

// tokensOf returns none for a script that the library refuses.
func tokensOf(text []byte) []token {
	file, err := syntax.NewParser(syntax.KeepComments(true)).Parse(bytes.NewReader(text), "")
	if err != nil {
		return nil
	}
	l := lister{text: text}
	syntax.Walk(file, l.visit)
	slices.SortFunc(l.tokens, func(a, b token) int { return a.Start - b.Start })
	return slices.Compact(l.tokens)
}

type lister struct {
	text   []byte
	tokens []token
}

// add lists a token if the text has it at that place. The library's places are wrong after an escape within backquotes.
func (l *lister) add(kind string, at syntax.Pos, spellings ...string) {
	for _, s := range spellings {
		if start := int(at.Offset()); at.IsValid() && s != "" && bytes.HasPrefix(l.text[start:], []byte(s)) {
			l.tokens = append(l.tokens, token{start, start + len(s), kind})
			return
		}
	}
}

func (l *lister) addLiterals(parts []syntax.WordPart) {
	for _, part := range parts {
		if literal, ok := part.(*syntax.Lit); ok {
			l.add("string", literal.Pos(), strings.TrimRight(literal.Value, "\t"))
		}
	}
}

func (l *lister) visit(node syntax.Node) bool {
	switch n := node.(type) {
	case *syntax.Comment:
		l.add("comment", n.Hash, "#"+n.Text)
	case *syntax.SglQuoted:
		l.add("string", n.Left, "'"+n.Value+"'", "$'"+n.Value+"'")
	case *syntax.DblQuoted:
		l.addLiterals(n.Parts)
	case *syntax.Redirect:
		l.add("other", n.OpPos, n.Op.String())
		if n.Hdoc != nil {
			l.addLiterals(n.Hdoc.Parts)
			syntax.Walk(n.Hdoc, l.visit)
			return false // a delimiter is no string, quoted or not
		}
		return n.Op != syntax.Hdoc && n.Op != syntax.DashHdoc
	case *syntax.CallExpr:
		l.addWords(n.Args)
	case *syntax.Assign:
		if n.Name != nil {
			l.add("other", n.Name.Pos(), n.Name.Value)
		}
	case *syntax.ParamExp:
		if n.Param != nil {
			l.add("other", n.Param.Pos(), n.Param.Value)
		}
		l.add("other", n.Rbrace, "}")
	case *syntax.BinaryCmd:
		l.add("other", n.OpPos, n.Op.String())
	case *syntax.Block:
		l.add("other", n.Lbrace, "{")
		l.add("other", n.Rbrace, "}")
	case *syntax.Subshell:
		l.add("other", n.Lparen, "(")
		l.add("other", n.Rparen, ")")
	case *syntax.CmdSubst:
		l.add("other", n.Right, ")")
	case *syntax.IfClause:
		l.add("keyword", n.Position, "if", "elif", "else")
		l.add("keyword", n.ThenPos, "then")
		l.add("keyword", n.FiPos, "fi")
	case *syntax.WhileClause:
		l.add("keyword", n.WhilePos, "while", "until")
		l.add("keyword", n.DoPos, "do")
		l.add("keyword", n.DonePos, "done")
	case *syntax.ForClause:
		l.add("keyword", n.ForPos, "for", "select")
		l.add("keyword", n.DoPos, "do")
		l.add("keyword", n.DonePos, "done")
	case *syntax.CaseClause:
		l.add("keyword", n.Case, "case")
		l.add("keyword", n.In, "in")
		l.add("keyword", n.Esac, "esac")
	}
	return true
}

// addWords lists a command's plain words, other than those that are coloured as escapes or numbers.
func (l *lister) addWords(words []*syntax.Word) {
	for i, word := range words {
		text := word.Lit()
		switch {
		case strings.Contains(text, `\`) || strings.Trim(text, "0123456789") == "":
		case i == 0 && slices.Contains([]string{"break", "continue", "return"}, text):
			l.add("contextual", word.Pos(), text)
		default:
			l.add("other", word.Pos(), text)
		}
	}
}
