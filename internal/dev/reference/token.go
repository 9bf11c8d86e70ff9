package reference

import (
	"regexp"
	"regexp/syntax"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// A token is a literal, a regex, or one of those that have no text.
type token struct {
	name       string     // empty if it is written in place
	definition *statement // of a named literal or regex
	written    *expr      // its literal or regex
	pattern    string     // in RE2's syntax; empty if it has no text
	regex      *regexp.Regexp
	lazy       bool
	follow     *regexp.Regexp
	closing    string // of a delimited token, whose regex is its opening

	notAfter *regexp.Regexp

	repeats, ends string // the names of captures
	owes          *token // of @insert for
	prefix        bool   // it opens a block
	part, whole   bool   // ${name}, @word or a selector made it known; a rule reads it
	isName        bool   // a selector of @declare or @use ends at it

	reserved []*token
	ties     []*token // those that it beats at equal length
	beats    []*token

	after, before []*token // of @insert
	atBreak       bool
}

func (t *token) isLiteral() bool { return t.written != nil && t.written.op == opLiteral }

func (t *token) folds() bool { return t.written != nil && t.written.fold }

func (t *token) isWord() bool {
	if !t.isLiteral() {
		return false
	}
	first, _ := utf8.DecodeRuneInString(t.written.text)
	return unicode.IsLetter(first)
}

// slot returns the slot in which the token stands if none is written.
func (t *token) slot() string {
	if t.name == "" && t.isLiteral() {
		return strconv.Quote(t.written.text) + strings.Repeat("i", flag(t.folds()))
	}
	return t.name
}

func (g *Grammar) addToken(t *token) *token {
	g.tokens = append(g.tokens, t)
	if t.name != "" {
		g.named[t.name] = t
	}
	return t
}

func (g *Grammar) addBuiltInTokens() {
	g.end = &token{name: "$eof"}
	g.eol = g.addToken(&token{name: "$eol", pattern: `\r\n?|\n`, regex: anchored(`\r\n?|\n`, false)})
	g.indent = g.addToken(&token{name: "$indent"})
	g.dedent = g.addToken(&token{name: "$dedent"})
	g.align = g.addToken(&token{name: "$align"})
	g.margin = g.addToken(&token{name: "$margin"})
	g.word = &token{regex: anchored(`[\p{L}\p{M}\p{N}_]+`, false)}
}

// tokenOf returns the token that a name, a literal or a regex stands for.
func (g *Grammar) tokenOf(e *expr) *token {
	if e.op == opName {
		if g.named[e.text] == nil {
			failf("%s is not a token", e.text)
		}
		return g.named[e.text]
	}
	var named []*token
	for _, t := range g.tokens {
		w := t.written
		switch {
		case w == nil || w.op != e.op || w.text != e.text || w.fold != e.fold:
		case t.name == "":
			t.part = false // more than a selector knows it
			return t
		case t.isLiteral() && t.ends == "":
			named = append(named, t)
		}
	}
	if len(named) == 1 {
		return named[0]
	}
	t := g.addToken(&token{written: e})
	g.compile(t)
	return t
}

func (g *Grammar) tokensOf(words []*expr) (tokens []*token) {
	for _, w := range words {
		tokens = append(tokens, g.tokenOf(w))
	}
	return tokens
}

var (
	mention        = regexp.MustCompile(`\$\{\w+\}`)
	lazyQuantifier = regexp.MustCompile(`[^\\][*+?}]\?`)
	backReference  = regexp.MustCompile(`\\k<(\w+)>`)
)

func (g *Grammar) compile(t *token) {
	if t.definition != nil {
		g.readDefinition(t)
	}
	t.pattern = g.patternOf(t.written)
	if repeated := backReference.FindStringSubmatch(t.pattern); repeated != nil && strings.Contains(t.pattern, "(?<"+repeated[1]+">") {
		t.pattern, t.closing, _ = strings.Cut(t.pattern, ".*?")
	} else if repeated != nil {
		t.repeats = repeated[1]
	}
	t.lazy = lazyQuantifier.MatchString(t.pattern)
	t.regex = anchored(backReference.ReplaceAllLiteralString(t.pattern, "."), t.lazy)
}

func (g *Grammar) readDefinition(t *token) {
	words := t.definition.words
	for i := 0; i < len(words); i++ {
		w, more := words[i], i+1 < len(words)
		switch {
		case w.op != opName && t.written == nil:
			t.written = w
		case w.text == "$bol":
			t.notAfter = anchored(`[^\n]`, false)
		case w.text == "!" && more && t.written == nil:
			i++
			t.notAfter = anchored(g.patternOf(words[i]), false)
		case w.text == "!" && more:
			i++
			t.follow = anchored(g.patternOf(words[i]), false)
		case w.text == "ends" && more:
			i++
			t.ends = words[i].text
		default:
			failf("%s does not belong in the definition of %s", w.text, t.name)
		}
	}
	if t.written == nil {
		failf("%s has no pattern", t.name)
	}
}

func (g *Grammar) patternOf(e *expr) string {
	pattern := regexp.QuoteMeta(e.text)
	if e.op == opRegex {
		pattern = mention.ReplaceAllStringFunc(e.text, func(name string) string {
			t := g.named[name[2:len(name)-1]]
			if t == nil || t.definition == nil {
				failf("%s is not a token", name)
			}
			t.part = true
			return "(?:" + g.patternOf(t.definition.words[0]) + ")"
		})
	}
	if e.fold {
		return "(?i)" + pattern
	}
	return pattern
}

// regexes spares compiling the few patterns of drawn grammars again and again.
var regexes sync.Map

// anchored compiles a pattern that matches at the start of a text: as much as it can, unless it is lazy.
func anchored(pattern string, lazy bool) *regexp.Regexp {
	type key struct {
		pattern string
		lazy    bool
	}
	if known, ok := regexes.Load(key{pattern, lazy}); ok {
		return known.(*regexp.Regexp)
	}
	re, err := regexp.Compile(`\A(?s:` + pattern + `)`)
	if err != nil {
		failf("%v", err)
	}
	if !lazy {
		re.Longest()
	}
	regexes.Store(key{pattern, lazy}, re)
	return re
}

// length returns how much of a text an anchored regex matches, or -1.
func length(re *regexp.Regexp, text string) int {
	found := re.FindStringIndex(text)
	if found == nil {
		return -1
	}
	return found[1]
}

func (t *token) mayStandBefore(rest string) bool {
	return t.follow == nil || !t.follow.MatchString(rest)
}

// mayStandAfter looks at the character before a token. The start of the input counts as a line break.
func (t *token) mayStandAfter(before string) bool {
	last, _ := utf8.DecodeLastRuneInString("\n" + strings.TrimPrefix(before, byteOrderMark))
	return t.notAfter == nil || !t.notAfter.MatchString(string(last))
}

// match returns the length of a token at the start of a text, or -1. For a delimited token it is that of the opening.
func (t *token) match(text string) int {
	if t.regex == nil {
		return -1
	}
	if t.lazy && t.follow != nil {
		return t.backtrack(text)
	}
	for n := length(t.regex, text); n >= 0; {
		if slices.ContainsFunc(t.reserved, func(word *token) bool { return length(word.regex, text[:n]) == n }) {
			break
		}
		if t.closing != "" || t.mayStandBefore(text[n:]) {
			return n
		}
		if n == 0 {
			break
		}
		_, size := utf8.DecodeLastRuneInString(text[:n])
		n = length(t.regex, text[:n-size])
	}
	return -1
}

// backtrack returns the first match of a lazy token, in the order of its regex's preferences, that its follow allows.
func (t *token) backtrack(text string) int {
	re, _ := syntax.Parse(t.pattern, syntax.Perl|syntax.DotNL)
	program, _ := syntax.Compile(re.Simplify())
	tried := map[[2]int]bool{}
	var try func(at uint32, pos int) int
	try = func(at uint32, pos int) int {
		if tried[[2]int{int(at), pos}] {
			return -1
		}
		tried[[2]int{int(at), pos}] = true
		inst := program.Inst[at]
		switch inst.Op {
		case syntax.InstMatch:
			if t.mayStandBefore(text[pos:]) {
				return pos
			}
		case syntax.InstAlt:
			if n := try(inst.Out, pos); n >= 0 {
				return n
			}
			return try(inst.Arg, pos)
		case syntax.InstCapture, syntax.InstNop:
			return try(inst.Out, pos)
		default:
			if c, size := utf8.DecodeRuneInString(text[pos:]); size > 0 && inst.MatchRune(c) {
				return try(inst.Out, pos+size)
			}
		}
		return -1
	}
	return try(uint32(program.Start), 0)
}

// close returns the whole length of a delimited token whose opening has n bytes, or -1.
func (t *token) close(text string, n int) int {
	tag := t.regex.FindStringSubmatch(text[:n])[1]
	closing := anchored(backReference.ReplaceAllLiteralString(t.closing, "(?:"+regexp.QuoteMeta(tag)+")"), false)
	for at := n; at <= len(text); at++ {
		if size := length(closing, text[at:]); size >= 0 && t.mayStandBefore(text[at+size:]) {
			return at + size
		}
	}
	return -1
}

// outranks reports whether one token wins over another whatever their lengths.
func (t *token) outranks(u *token) bool {
	return slices.Contains(t.beats, u) || t.closing != "" && u.closing == "" && !slices.Contains(u.beats, t)
}
