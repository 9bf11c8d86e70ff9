package agreement

import (
	"bufio"
	"bytes"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gzl/internal/dev/testenv"
)

func init() {
	register(language{name: "rust", extensions: []string{".rs"}, start: startRust})
}

// startRust runs rustc for each text. In a module that is configured out, the text is parsed and no more.
// Given to the macro of testdata/lexer.rs, it has its tokens printed.
func startRust(t *testing.T) oracle {
	testenv.Need(t, "rustc")
	folder := t.TempDir()
	testenv.Run(t, ".", "rustc", "--edition=2021", "--crate-type=proc-macro", "--out-dir", folder, "testdata/lexer.rs")
	return func(text []byte, withTokens bool) (v verdict) {
		source := fmt.Sprintf("#[cfg(any())] mod m {\n%s\n}", text)
		if withTokens {
			source = fmt.Sprintf("lexer::print_tokens! {\n%s\n}", text) + source
		}
		for _, edition := range []string{"2024", "2021"} {
			cmd := exec.CommandContext(t.Context(), "rustc", "--edition", edition, "--crate-type=lib", "--cap-lints=allow",
				"--emit=metadata="+filepath.Join(folder, "out"), "--error-format=short", "-L", folder, "--extern=lexer", "-")
			var stderr strings.Builder
			cmd.Stdin, cmd.Stderr = strings.NewReader(source), &stderr
			out, err := cmd.Output()
			if err == nil {
				return verdict{Tokens: rustTokens(t, text, out)}
			}
			first, _, _ := strings.Cut(stderr.String(), "\n")
			v.Error = fmt.Sprint(err, ": ", first)
		}
		return v
	}
}

// rustTokens reads what the macro printed. Its columns count characters from 1, and the text starts on its second line.
func rustTokens(t *testing.T, text, printed []byte) (tokens []token) {
	lines := [][]int{nil, nil, nil}
	for offset, character := range string(text) + "\n" {
		lines[len(lines)-1] = append(lines[len(lines)-1], offset)
		if character == '\n' {
			lines = append(lines, nil)
		}
	}
	for rows := bufio.NewScanner(bytes.NewReader(printed)); rows.Scan(); {
		var line, column, endLine, endColumn int
		var kind string
		if _, err := fmt.Sscan(rows.Text(), &line, &column, &endLine, &endColumn, &kind); err != nil {
			t.Fatalf("%q: %v", rows.Text(), err)
		}
		tokens = append(tokens, token{lines[line][column-1], lines[endLine][endColumn-1], kind})
	}
	// A lifetime is printed twice, for its quote and for its name.
	return withComments(text, slices.CompactFunc(tokens, func(a, b token) bool { return a.Start == b.Start }))
}
