package importer

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"gzl/internal/lists"
)

type regexOp int

const (
	reText      regexOp = iota // text
	reClass                    // ranges and properties, or if negated all else
	reNamed                    // def
	reEnd                      // the end of the input
	reLineStart                // only while a rule is being read
	reAll                      // kids, one after the other
	reOne                      // one of kids
	reRepeat                   // kids[0], then sign
)

// A regex is the pattern of a lexer rule. Its parts may be shared.
type regex struct {
	op         regexOp
	text       []rune
	ranges     [][2]rune
	properties string
	negated    bool
	def        *definition
	kids       []*regex
	sign       string // such as "*" or "+?"
}

var (
	nothing      = &regex{op: reOne}
	emptyText    = &regex{op: reAll}
	lineStart    = &regex{op: reLineStart}
	anyCharacter = &regex{op: reClass, negated: true}
)

func textOf(text []rune) *regex {
	if len(text) == 0 {
		return emptyText
	}
	return &regex{op: reText, text: text}
}

func allOf(parts ...*regex) *regex {
	var kids []*regex
	for _, part := range parts {
		switch {
		case part == nothing:
			return nothing
		case part.op == reAll:
			kids = append(kids, part.kids...)
		default:
			kids = append(kids, part)
		}
	}
	return joined(emptyText, kids)
}

// oneOf also joins neighbouring characters and classes into one class.
func oneOf(parts ...*regex) *regex {
	var kids []*regex
	for _, part := range parts {
		for _, kid := range part.alternatives() {
			last := len(kids) - 1
			if last >= 0 && kid.isPlainClass() && kids[last].isPlainClass() {
				kids[last] = classOf(false, kids[last], kid)
			} else {
				kids = append(kids, kid)
			}
		}
	}
	return joined(nothing, kids)
}

func joined(none *regex, kids []*regex) *regex {
	switch len(kids) {
	case 0:
		return none
	case 1:
		return kids[0]
	}
	return &regex{op: none.op, kids: kids}
}

func repeatOf(kid *regex, sign string) *regex {
	switch {
	case sign == "" || kid == emptyText || kid == nothing && sign[0] == '+':
		return kid
	case kid == nothing:
		return emptyText
	}
	return &regex{op: reRepeat, kids: []*regex{kid}, sign: sign}
}

// classOf joins plain classes.
func classOf(negated bool, members ...*regex) *regex {
	class := &regex{op: reClass, negated: negated}
	for _, member := range members {
		class.ranges = append(class.ranges, member.ranges...)
		class.properties += member.properties
		for _, r := range member.text {
			class.ranges = append(class.ranges, [2]rune{r, r})
		}
	}
	if len(class.ranges) == 0 && class.properties == "" {
		if negated {
			return anyCharacter
		}
		return nothing
	}
	return class
}

func (re *regex) isPlainClass() bool { return re.op == reClass && !re.negated || len(re.text) == 1 }

func (re *regex) isLazy() bool { return len(re.sign) == 2 }

func (re *regex) alternatives() []*regex {
	if re.op == reOne {
		return re.kids
	}
	return []*regex{re}
}

// has reports whether some part passes a test. It does not look into the rules that re names.
func (re *regex) has(test func(*regex) bool) bool {
	return test(re) || slices.ContainsFunc(re.kids, func(kid *regex) bool { return kid.has(test) })
}

// rewrite passes every part through change, innermost first.
func (re *regex) rewrite(change func(*regex) *regex) *regex {
	kids := lists.Map(re.kids, func(kid *regex) *regex { return kid.rewrite(change) })
	switch {
	case slices.Equal(kids, re.kids):
	case re.op == reAll:
		re = allOf(kids...)
	case re.op == reOne:
		re = oneOf(kids...)
	default:
		re = repeatOf(kids[0], re.sign)
	}
	return change(re)
}

// without leaves out the ways to match that pass through a part.
func (re *regex) without(part func(*regex) bool) *regex {
	return re.rewrite(func(re *regex) *regex {
		if part(re) {
			return nothing
		}
		return re
	})
}

// takeLineStart takes out the tests for the start of a line, and reports whether re began with one.
func (re *regex) takeLineStart() (plain *regex, began bool) {
	return re.rewrite(func(re *regex) *regex {
		if re == lineStart {
			return emptyText
		}
		return re
	}), re.op == reAll && len(re.kids) > 0 && re.kids[0] == lineStart
}

// before matches the texts that lead up to a part after which re can end.
func (re *regex) before(part func(*regex) bool) *regex {
	var ways []*regex
	switch {
	case part(re):
		return emptyText
	case re.op == reOne:
		for _, kid := range re.kids {
			ways = append(ways, kid.before(part))
		}
	case re.op == reAll:
		for i, kid := range slices.Backward(re.kids) {
			ways = append(ways, allOf(allOf(re.kids[:i]...).without(part), kid.before(part)))
			if !kid.canBeEmpty() {
				break
			}
		}
	case re.op == reRepeat && re.sign[0] == '?':
		return re.kids[0].before(part)
	case re.op == reRepeat:
		return allOf(repeatOf(re.kids[0].without(part), "*"+re.sign[1:]), re.kids[0].before(part))
	}
	return oneOf(ways...)
}

// onlyEndsWith reports whether nothing ever follows a part.
func (re *regex) onlyEndsWith(part func(*regex) bool) bool {
	for i, kid := range re.kids {
		followed := re.op == reAll && i < len(re.kids)-1 || re.op == reRepeat && re.sign[0] != '?'
		if followed && kid.has(part) || !kid.onlyEndsWith(part) {
			return false
		}
	}
	return true
}

func (re *regex) canBeEmpty() bool {
	switch re.op {
	case reNamed:
		return re.def.empty
	case reAll:
		return !slices.ContainsFunc(re.kids, func(kid *regex) bool { return !kid.canBeEmpty() })
	case reOne, reRepeat:
		return re.op == reRepeat && re.sign[0] != '+' || slices.ContainsFunc(re.kids, (*regex).canBeEmpty)
	}
	return re.op == reEnd
}

// nonEmpty matches the same texts, but for the empty one.
func (re *regex) nonEmpty() *regex {
	var ways []*regex
	switch {
	case !re.canBeEmpty():
		return re
	case re.op == reNamed:
		return re.def.nonEmpty()
	case re.op == reRepeat && re.sign[0] != '?':
		return repeatOf(re.kids[0].nonEmpty(), "+"+re.sign[1:])
	}
	for i, kid := range re.kids {
		if re.op == reAll {
			ways = append(ways, allOf(kid.nonEmpty(), allOf(re.kids[i+1:]...)))
		} else {
			ways = append(ways, kid.nonEmpty())
		}
	}
	return oneOf(ways...)
}

// maxSpelled is longer than any keyword. It keeps rules that double one another from being written out.
const maxSpelled = 200

// A spelled is the one text that a regex matches, but for case.
type spelled struct {
	text          []rune
	exact, folded bool // some letter matches in one case only; in both
}

// add appends what re matches, and reports whether all is still a literal. It sees "ab"i in [aA] [bB].
func (s *spelled) add(re *regex, fold bool) bool {
	text := re.text
	switch re.op {
	case reText:
	case reNamed:
		return !re.def.empty && s.add(re.def.body, re.def.fold)
	case reAll:
		return !slices.ContainsFunc(re.kids, func(kid *regex) bool { return !s.add(kid, fold) })
	case reClass:
		if re.negated || re.properties != "" || len(re.ranges) > 2 {
			return false
		}
		a, b := re.ranges[0], re.ranges[len(re.ranges)-1]
		if a[0] != a[1] || b[0] != b[1] || unicode.ToLower(a[0]) != unicode.ToLower(b[0]) {
			return false
		}
		text = []rune{a[0]}
		if a != b {
			text, fold = []rune{unicode.ToLower(a[0])}, true
		}
	default:
		return false
	}
	for _, r := range text {
		if !utf8.ValidRune(r) {
			return false
		}
		if unicode.SimpleFold(r) != r {
			s.exact, s.folded = s.exact || !fold, s.folded || fold
		}
	}
	s.text = append(s.text, text...)
	return (!s.exact || !s.folded) && len(s.text) <= maxSpelled
}

// asLiteral writes re as a literal of .gzl, or returns "" if it is none.
func (re *regex) asLiteral(fold bool) string {
	var s spelled
	if !s.add(re, fold) || len(s.text) == 0 {
		return ""
	}
	return literal(string(s.text)).text + caseFlag(s.folded)
}

func caseFlag(fold bool) string {
	if fold {
		return "i"
	}
	return ""
}

// A regexWriter writes regexes in the syntax of .gzl.
type regexWriter struct {
	strings.Builder
	nameOf func(*definition) string
	line   int  // the offset of the current line
	fold   bool // each part has to say that it ignores case
}

// asRegex puts the flag i only on a regex of words. ANTLR's caseInsensitive does not reach
// into the rules that one names, or into properties, and it folds a range by its two ends.
func (re *regex) asRegex(fold bool, nameOf func(*definition) string) string {
	flagged := fold && re.has((*regex).hasCase) && !re.has(func(re *regex) bool { return re.op == reClass || re.op == reNamed })
	w := &regexWriter{nameOf: nameOf, fold: fold && !flagged}
	w.write(re)
	return "/" + w.String() + "/" + caseFlag(flagged)
}

func (re *regex) hasCase() bool {
	return slices.ContainsFunc(re.text, func(r rune) bool { return unicode.SimpleFold(r) != r })
}

// inBothCases returns the ranges that ANTLR makes of one when it ignores case.
func inBothCases(r [2]rune) [][2]rune {
	lower := [2]rune{unicode.ToLower(r[0]), unicode.ToLower(r[1])}
	upper := [2]rune{unicode.ToUpper(r[0]), unicode.ToUpper(r[1])}
	mixed := (lower[0] == r[0]) != (lower[1] == r[1])
	if mixed || lower == upper || lower[1]-lower[0] != upper[1]-upper[0] {
		return [][2]rune{r}
	}
	return [][2]rune{lower, upper}
}

func (w *regexWriter) write(re *regex) {
	switch {
	case re == nothing:
		w.WriteString(`[^\x{0}-\x{10FFFF}]`)
	case re == emptyText:
		w.WriteString("()")
	case re.op == reText:
		w.text(re)
	case re.op == reClass:
		w.class(re)
	case re.op == reNamed:
		w.WriteString("${" + w.nameOf(re.def) + "}")
	case re.op == reRepeat:
		kid := re.kids[0]
		w.group(kid, len(kid.kids) > 0 || len(kid.text) > 1)
		w.WriteString(re.sign)
	default:
		for i, kid := range re.kids {
			if i > 0 {
				w.separate(re.op)
			}
			w.group(kid, kid.op == reOne)
		}
	}
}

// separate breaks a full line only before a "|", so that the next line never looks like a statement.
func (w *regexWriter) separate(op regexOp) {
	switch {
	case op == reAll:
		w.WriteString(" ")
	case w.Len()-w.line > lineWidth*2/3:
		w.line = w.Len()
		w.WriteString("\n    | ")
	default:
		w.WriteString(" | ")
	}
}

func (w *regexWriter) group(re *regex, bracket bool) {
	if bracket {
		w.WriteString("(")
		defer w.WriteString(")")
	}
	w.write(re)
}

func (w *regexWriter) text(re *regex) {
	if w.fold && re.hasCase() {
		if len(re.text) == 1 {
			w.class(classOf(false, re))
			return
		}
		w.WriteString("(?i:")
		defer w.WriteString(")")
	}
	for _, r := range re.text {
		w.WriteString(regexCharacter(r, specialOutsideClass))
	}
}

func (w *regexWriter) class(re *regex) {
	if re == anyCharacter {
		w.WriteString(".")
		return
	}
	w.WriteString("[")
	if re.negated {
		w.WriteString("^")
	}
	ranges := re.ranges
	if w.fold {
		ranges = nil
		for _, r := range re.ranges {
			ranges = append(ranges, slices.DeleteFunc(inBothCases(r), func(r [2]rune) bool { return slices.Contains(ranges, r) })...)
		}
	}
	for _, r := range ranges {
		w.WriteString(regexCharacter(r[0], specialInClass))
		if r[1] != r[0] {
			w.WriteString("-" + regexCharacter(r[1], specialInClass))
		}
	}
	w.WriteString(re.properties + "]")
}
