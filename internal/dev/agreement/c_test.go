package agreement

import (
	"bytes"
	"fmt"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"gzl/internal/dev/testenv"
)

func init() {
	register(language{name: "c", extensions: []string{".c", ".h"}, start: startC, tokensOnly: true})
}

// startC asks Clang's lexer. No compiler can judge the syntax of a file that has not been preprocessed.
func startC(t *testing.T) oracle {
	testenv.Need(t, "clang")
	return func(text []byte, withTokens bool) verdict {
		if !withTokens {
			return verdict{}
		}
		cmd := exec.CommandContext(t.Context(), "clang", "-cc1", "-x", "c", "-std=gnu2x", "-dump-raw-tokens", "-")
		cmd.Stdin = bytes.NewReader(text)
		dump, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("%s: %v: %s", cmd, err, dump)
		}
		return verdict{Tokens: compiledTokens(text, clangTokens(text, dump))}
	}
}

// clangTokens reads Clang's list, with its names for kinds. White space is listed too, so each token ends where the next starts.
func clangTokens(text, dump []byte) (tokens []token) {
	lineStarts := []int{0}
	for line := range bytes.Lines(text) {
		lineStarts = append(lineStarts, lineStarts[len(lineStarts)-1]+len(line))
	}
	// An entry is a kind, the token's text in quotes, and then a place. It may span lines.
	var kind string
	for entry := range strings.Lines(string(dump)) {
		if word, rest, _ := strings.Cut(strings.TrimSpace(entry), " "); kind == "" && strings.HasPrefix(strings.TrimLeft(rest, " "), "'") {
			kind = word
		}
		_, place, _ := strings.Cut(entry, "Loc=<<stdin>:")
		var line, column int
		if _, err := fmt.Sscanf(place, "%d:%d>", &line, &column); err != nil {
			continue
		}
		start := lineStarts[line-1] + column - 1
		if len(tokens) > 0 {
			tokens[len(tokens)-1].End = start
		}
		tokens = append(tokens, token{start, len(text), kind})
		kind = ""
	}
	return tokens
}

var (
	cSplice    = regexp.MustCompile(`^(\\\r?\n)*`)
	cDirective = regexp.MustCompile(`^#[ \t]*(\w*)([ \t]+0[ \t]*[\r\n/])?`)
)

// compiledTokens leaves out what a raw lexer cannot know: the names of directives,
// headers, the messages of #error and #warning, and whatever #if 0 turns off.
func compiledTokens(text []byte, raw []token) (tokens []token) {
	var skipTo, disabled int // disabled counts the conditionals that are open since an #if 0
	startsLine := true
	for _, tok := range raw {
		tok.Start += len(cSplice.Find(text[tok.Start:tok.End]))
		spelling := string(text[tok.Start:tok.End])
		if tok.Kind == "unknown" {
			startsLine = startsLine || strings.Contains(spelling, "\n")
			continue
		}
		if startsLine && spelling == "#" {
			match := cDirective.FindSubmatch(text[tok.Start:])
			name := string(match[1])
			skipTo = tok.Start + len(match[0]) - len(match[2])
			switch {
			case strings.HasPrefix(name, "if") && (disabled > 0 || name == "if" && match[2] != nil):
				disabled++
			case name == "endif" && disabled > 0, strings.HasPrefix(name, "el") && disabled == 1:
				disabled--
			case strings.HasPrefix(name, "include"), name == "error", name == "warning":
				skipTo = tok.Start + len(logicalLine.Find(text[tok.Start:]))
			}
		}
		startsLine = false
		if tok.Start >= skipTo && disabled == 0 {
			tokens = append(tokens, token{tok.Start, tok.End, cKind(tok.Kind, spelling)})
		}
	}
	return tokens
}

var logicalLine = regexp.MustCompile(`^(\\\r?\n|.)*`)

var (
	cKeywords = strings.Fields(`break case continue default do else enum for goto if return sizeof struct switch typedef union while
		auto char const double extern float int long register short signed static unsigned void volatile`)

	// These are names in older versions of C, or outside a directive. So is any word that starts with "_" and a capital, or with "__".
	cContextual = regexp.MustCompile(`^(_[A-Z_]\w*|alignas|alignof|asm|defined|static_assert|typeof|typeof_unqual)$`)
)

func cKind(kind, spelling string) string {
	switch {
	case kind == "comment":
		return "comment"
	case kind == "numeric_constant":
		return "number"
	case strings.HasSuffix(kind, "string_literal"), strings.HasSuffix(kind, "char_constant"):
		return "string"
	case slices.Contains(cKeywords, spelling):
		return "keyword"
	case cContextual.MatchString(spelling):
		return "contextual"
	}
	return "other"
}
