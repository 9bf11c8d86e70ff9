package agreement

import (
	"bufio"
	"encoding/json"
	"fmt"
	goparser "go/parser"
	"go/scanner"
	gotoken "go/token"
	"os/exec"
	"strings"
	"testing"

	"gzl/internal/dev/testenv"
)

// A token is a stretch of text that a reference tokenizer found. Its Kind is
// string, comment, number, regexp, keyword, contextual (a keyword or a name) or other.
type token struct {
	Start, End int
	Kind       string
}

// A verdict has an Error if the text is invalid, and else Tokens if they were asked for and the oracle has any.
type verdict struct {
	Error  string
	Tokens []token
}

// An oracle is a language's own parser.
type oracle func(text []byte, withTokens bool) verdict

// startOracle runs a script of testdata. The script prints "{}" when it is ready.
// It then reads a line "size withTokens" and that many bytes, and answers with a
// verdict as one line of JSON, until its input ends.
func startOracle(t *testing.T, program string, args ...string) oracle {
	t.Helper()
	testenv.Need(t, program)
	cmd := exec.Command(program, args...)
	var stderr strings.Builder
	cmd.Stderr = &stderr
	in, err := cmd.StdinPipe()
	if err != nil {
		t.Fatal(err)
	}
	out, err := cmd.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	stop := func() string {
		_ = in.Close()
		_ = cmd.Wait() // a script that fails says why on its standard error
		return stderr.String()
	}
	t.Cleanup(func() { stop() })
	answers := json.NewDecoder(bufio.NewReader(out))
	if err := answers.Decode(new(verdict)); err != nil {
		testenv.Lack(t, fmt.Errorf("%s does not start: %s", cmd, stop()))
	}
	return func(text []byte, withTokens bool) (v verdict) {
		_, err := fmt.Fprintf(in, "%d %t\n%s", len(text), withTokens, text)
		if err == nil {
			err = answers.Decode(&v)
		}
		if err != nil {
			t.Fatalf("%s: %v: %s", cmd, err, stop())
		}
		return v
	}
}

// startLua accepts what any version of Lua accepts.
func startLua(t *testing.T) oracle {
	var versions []oracle
	for _, program := range []string{"luajit", "lua5.1", "lua5.4"} {
		versions = append(versions, startOracle(t, program, "testdata/judge.lua"))
	}
	return func(text []byte, withTokens bool) (v verdict) {
		for _, judge := range versions {
			if v = judge(text, withTokens); v.Error == "" {
				break
			}
		}
		return v
	}
}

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
