package reference

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
)

// A span is a range of bytes in a grammar's source.
type span struct{ start, end int }

type operator int

const (
	opName        operator = iota // a rule, token, parameter or built-in, as written
	opLiteral                     // as written
	opRegex                       // as written
	opToken                       // resolved
	opRule                        // resolved
	opNever                       // resolved
	opBreak                       // resolved
	opAdjacent                    // resolved
	opAny                         // resolved, until it becomes a choice
	opEnd                         // resolved
	opSequence                    // of any length
	opChoice                      // "|"
	opPriority                    // "/"
	opAlternative                 // one of a rule's own, around its sequence
	opOptional
	opStar
	opPlus
	opAhead
	opSlot
)

// An expr is a part of a rule's body.
type expr struct {
	span
	op     operator
	kids   []*expr // for opName, the arguments
	sep    *expr
	text   string // a name, a slot, a literal's text or a regex
	fold   bool
	greed  byte // '+', '-' or 0
	negate bool
	label  string
	level  string

	slot  string // of a resolved token or rule, if one was written
	token *token
	rule  *rule // for opAhead, the term as a rule of its own
}

func (e *expr) walk(visit func(*expr)) {
	visit(e)
	for _, kid := range e.kids {
		kid.walk(visit)
	}
	if e.sep != nil {
		e.sep.walk(visit)
	}
}

// A statement is a rule, a token or a directive.
type statement struct {
	span
	name   string   // a directive's has its "@"
	params []string // of a rule
	body   *expr    // of a rule
	words  []*expr  // of a token or directive; a sign is an opName
	file   *file

	replaces, extends bool
	joinedBy          operator // the choice that adds its body to the rule that it extends
}

// A mistake is a fault in a grammar. It travels as a panic up to New.
type mistake struct{ error }

func failf(format string, args ...any) { panic(mistake{fmt.Errorf(format, args...)}) }

// A source is a grammar's text, part read.
type source struct {
	text  string
	pos   int
	last  int    // the end of what was read last
	marks []span // of the parts that a grammar can do without, such as a label
}

func (s *source) statements() (all []*statement) {
	for s.advance(0); s.pos < len(s.text); {
		all = append(all, s.statement())
	}
	return all
}

// advance passes n bytes, and the white space and comments after them.
func (s *source) advance(n int) {
	s.pos += n
	s.last = s.pos
	for {
		rest := strings.TrimLeft(s.text[s.pos:], " \t\r\n")
		s.pos = len(s.text) - len(rest)
		if !strings.HasPrefix(rest, "//") {
			return
		}
		line, _, _ := strings.Cut(rest, "\n")
		s.pos += len(line)
	}
}

func (s *source) at(sign string) bool { return strings.HasPrefix(s.text[s.pos:], sign) }

func (s *source) atAny(signs string) bool {
	return s.pos == len(s.text) || strings.IndexByte(signs, s.text[s.pos]) >= 0
}

func (s *source) take(sign string) bool {
	found := s.at(sign)
	if found {
		s.advance(len(sign))
	}
	return found
}

// takeJoined takes a sign only if no white space stands before it.
func (s *source) takeJoined(sign string) bool { return s.pos == s.last && s.take(sign) }

func (s *source) expect(sign string) {
	if !s.take(sign) {
		failf("expected %s at byte %d", sign, s.pos)
	}
}

func (s *source) mark(start int) { s.marks = append(s.marks, span{start, s.last}) }

func inName(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("_$@", r)
}

func (s *source) name() string {
	rest := s.text[s.pos:]
	name := rest[:len(rest)-len(strings.TrimLeftFunc(rest, inName))]
	if name == "" {
		failf("expected a name at byte %d", s.pos)
	}
	s.advance(len(name))
	return name
}

func (s *source) statement() *statement {
	st := &statement{span: span{start: s.pos}}
	st.replaces = s.take("@replace")
	st.name = s.name()
	if s.take("<") {
		for !s.take(">") {
			st.params = append(st.params, s.name())
			s.take(",")
		}
	}
	switch {
	case s.take("|"):
		st.extends, st.joinedBy = true, opChoice
	case s.at("/->") && s.take("/"):
		st.extends, st.joinedBy = true, opPriority
	}
	if s.take("->") {
		st.body = s.choice(s.alternative)
	} else {
		for s.take(":"); !s.at(";"); {
			st.words = append(st.words, s.word())
		}
	}
	s.expect(";")
	st.end = s.last
	return st
}

// word reads one item of a directive or a token's definition.
func (s *source) word() *expr {
	start := s.pos
	for _, sign := range []string{"...", ".", ",", ">", "&", "!", "(", ")", "=", "*"} {
		if s.take(sign) {
			return &expr{span: span{start, s.last}, text: sign}
		}
	}
	return s.atom()
}

// list reads items with a sign between them. A single item stands for itself.
func (s *source) list(op operator, sign string, item func() *expr) *expr {
	e := &expr{op: op, span: span{start: s.pos}}
	e.kids = []*expr{item()}
	for s.take(sign) {
		e.kids = append(e.kids, item())
	}
	if len(e.kids) == 1 {
		return e.kids[0]
	}
	e.end = s.last
	return e
}

func (s *source) choice(item func() *expr) *expr {
	return s.list(opChoice, "|", func() *expr { return s.list(opPriority, "/", item) })
}

func (s *source) alternative() *expr {
	e := &expr{op: opAlternative, span: span{start: s.pos}}
	e.kids = []*expr{s.sequence()}
	for start := s.pos; s.at("#") || s.at("%"); start = s.pos {
		if s.take("#") {
			e.label = s.name()
		} else {
			s.expect("%")
			e.level = s.name()
		}
		s.mark(start)
	}
	e.end = max(s.last, e.start)
	return e
}

func (s *source) sequence() *expr {
	e := &expr{op: opSequence, span: span{s.pos, s.pos}}
	for !s.atAny("|;)>,#%") && (len(e.kids) == 0 || !s.at("/")) {
		e.kids = append(e.kids, s.term())
		e.end = s.last
	}
	return e
}

func (s *source) term() *expr {
	e := &expr{span: span{start: s.pos}}
	switch {
	case s.take("&"):
		e.op = opAhead
	case s.take("!"):
		e.op, e.negate = opAhead, true
	case s.take("."):
		e.op, e.text = opSlot, s.name()
		s.expect("=")
	default:
		return s.repetition()
	}
	e.kids = []*expr{s.term()}
	e.end = s.last
	return e
}

func (s *source) repetition() *expr {
	start := s.pos
	e := s.primary()
	for {
		e = &expr{kids: []*expr{e}}
		switch {
		case s.take("?"):
			e.op = opOptional
		case s.take("*"):
			e.op = opStar
		case s.take("+"):
			e.op = opPlus
		default:
			return e.kids[0]
		}
		open := s.pos
		if e.op != opOptional && s.takeJoined("(") {
			e.sep = s.separator()
			s.expect(")")
			s.mark(open)
		}
		if s.takeJoined("+") || s.takeJoined("-") {
			e.greed = s.text[s.last-1]
			s.mark(s.last - 1)
		}
		e.span = span{start, s.last}
	}
}

// separator reads an expression, or bare punctuation, which is a literal.
func (s *source) separator() *expr {
	bare, _, _ := strings.Cut(s.text[s.pos:], ")")
	if bare == "" || strings.Trim(bare, ",;:+-") != "" {
		return s.choice(s.sequence)
	}
	e := &expr{op: opLiteral, span: span{s.pos, s.pos + len(bare)}, text: bare}
	s.advance(len(bare))
	return e
}

func (s *source) primary() *expr {
	start := s.pos
	if s.take("(") {
		inner := s.choice(s.sequence)
		s.expect(")")
		return &expr{op: opSequence, span: span{start, s.last}, kids: []*expr{inner}}
	}
	e := s.atom()
	if e.op == opName && s.take("<") {
		for !s.take(">") {
			e.kids = append(e.kids, s.choice(s.sequence))
			if !s.at(">") {
				s.expect(",")
			}
		}
		e.end = s.last
	}
	return e
}

// atom reads a name, a literal or a regex.
func (s *source) atom() *expr {
	e := &expr{span: span{start: s.pos}}
	switch {
	case s.at(`"`):
		quoted, err := strconv.QuotedPrefix(s.text[s.pos:])
		if err != nil {
			failf("a bad literal at byte %d", s.pos)
		}
		e.op = opLiteral
		e.text, _ = strconv.Unquote(quoted)
		s.advance(len(quoted))
	case s.at("/"):
		e.op, e.text = opRegex, s.regex()
	default:
		e.text = s.name()
	}
	e.fold = e.op != opName && s.takeJoined("i")
	e.end = s.last
	return e
}

// regex returns the text between two slashes, without the white space outside its classes.
func (s *source) regex() string {
	var out []byte
	inClass := false
	for i := s.pos + 1; i+1 < len(s.text); i++ {
		c := s.text[i]
		switch {
		case c == '\\':
			i++
			out = append(out, c, s.text[i])
		case c == '/' && !inClass:
			s.advance(i + 1 - s.pos)
			return string(out)
		case inClass || !unicode.IsSpace(rune(c)) || c > unicode.MaxASCII:
			inClass = c == '[' || inClass && c != ']'
			out = append(out, c)
		}
	}
	failf("a regex at byte %d has no end", s.pos)
	return ""
}
