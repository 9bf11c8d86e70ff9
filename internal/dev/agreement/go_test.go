package agreement

import (
	goparser "go/parser"
	"go/scanner"
	gotoken "go/token"
	"regexp"
	"testing"
)

func init() {
	register(language{
		name:       "go",
		extensions: []string{".go"},
		start:      func(*testing.T) oracle { return judgeGo },
		bind:       func(*testing.T) oracle { return bindGo },
		locate:     []string{"go", "env", "GOROOT"},
		skip:       markedWrong,
	})
}

// markedWrong finds the comments in the Go compiler's tests of wrong programs.
// go/parser accepts some that the specification does not, such as `a.b := 1`.
var markedWrong = regexp.MustCompile(`(//|/\*) *(GC_|GCCGO_)?ERRORx? ["` + "`]")

func judgeGo(text []byte, withTokens bool) verdict {
	if _, err := goparser.ParseFile(gotoken.NewFileSet(), "", text, goparser.SkipObjectResolution); err != nil {
		return verdict{Error: err.Error()}
	}
	if !withTokens {
		return verdict{}
	}
	return verdict{Tokens: scanGo(text)}
}

func scanGo(text []byte) (tokens []token) {
	file := gotoken.NewFileSet().AddFile("", -1, len(text))
	var s scanner.Scanner
	s.Init(file, text, nil, scanner.ScanComments)
	for {
		pos, kind, literal := s.Scan()
		switch {
		case kind == gotoken.EOF:
			return tokens
		case literal == "\n": // an inserted semicolon
			continue
		case literal == "":
			literal = kind.String()
		}
		start := file.Offset(pos)
		tokens = append(tokens, token{start, start + len(literal), goKind(kind)})
	}
}

func goKind(kind gotoken.Token) string {
	switch kind {
	case gotoken.STRING, gotoken.CHAR:
		return "string"
	case gotoken.INT, gotoken.FLOAT, gotoken.IMAG:
		return "number"
	case gotoken.COMMENT:
		return "comment"
	}
	if kind.IsKeyword() {
		return "keyword"
	}
	return "other"
}
