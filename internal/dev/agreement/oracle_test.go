package agreement

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"gzl/internal/dev/testenv"
)

// A token is a stretch of text that a reference tokenizer found. Its Kind is
// string, comment, number, regexp, keyword, contextual (a keyword or a name),
// name (a string that is coloured as a name, like a key of JSON), tag, attribute, text or other.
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
// verdict as one line of JSON, until its input ends. testdata/exchange.mjs does this for Node.js.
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

// script returns the start of an oracle that startOracle runs.
func script(program string, args ...string) func(*testing.T) oracle {
	return func(t *testing.T) oracle { return startOracle(t, program, args...) }
}

// withComments serves a tokenizer that drops comments. Each line of text between two of its tokens is taken for one.
func withComments(text []byte, tokens []token) (all []token) {
	end := len(text) - len(bytes.TrimPrefix(text, []byte("\ufeff")))
	for _, tok := range append(tokens, token{Start: len(text)}) {
		for _, line := range trimmedLine.FindAllIndex(text[end:tok.Start], -1) {
			all = append(all, token{end + line[0], end + line[1], "comment"})
		}
		all = append(all, tok)
		end = tok.End
	}
	return all[:len(all)-1]
}

var trimmedLine = regexp.MustCompile(`\S([^\r\n]*\S)?`)

// anyOf accepts what any of the oracles accepts, with the tokens of the first that does.
func anyOf(starts ...func(*testing.T) oracle) func(*testing.T) oracle {
	return func(t *testing.T) oracle {
		var judges []oracle
		for _, start := range starts {
			judges = append(judges, start(t))
		}
		return func(text []byte, withTokens bool) (v verdict) {
			for _, judge := range judges {
				if v = judge(text, withTokens); v.Error == "" {
					break
				}
			}
			return v
		}
	}
}
