package reference

import (
	"cmp"
	"errors"
	"slices"
	"strings"
)

// A lexeme is a token as read, or a trivia rule's node.
type lexeme struct {
	span
	token  *token
	node   *derivation
	trivia []*lexeme // the gap before it
}

// ErrEndless says that reading a text does not end: a predicate depends on itself, or a token keeps matching nothing.
var ErrEndless = errors.New("reading the text does not end")

// maxIdle is more tokens without text than any drawn grammar needs in a row.
const maxIdle = 40

// An input is a text being read, with what was noticed on the way.
type input struct {
	*Grammar
	text    string
	answers map[question]bool
	asking  map[question]bool

	ignoresPredicates bool

	Reading
	frontier

	gaps        []*reader // see noteGap
	branchStart int       // where the text of a branch begins, after that of its host
}

// A question is a predicate at a place.
type question struct {
	term          *rule
	in            scope
	pos           int
	broke, spaced bool
	pending       *token
	layout        layout
}

// A goal says how much of the text a rule must match.
type goal int

const (
	wholeText  goal = iota
	anyPrefix       // a predicate
	mostTokens      // a trivia rule
)

// A reader cuts the text into tokens for one rule.
type reader struct {
	*input
	goal   goal
	root   *call
	pos    int
	layout layout
	index  int
	kernel []*item // the parses just after the last token
	open   *column // what can follow them if every predicate holds
	gap    gap
	idle   int
	result []link // the ends of the parses, once the rule has matched
}

// A gap is what has happened since the last token.
type gap struct {
	trivia  []*lexeme
	used    scope
	broke   bool
	spaced  bool     // there is trivia, or was before the predicate began
	closed  bool     // it takes no trivia
	refused []*token // by predicates, at this position
}

// A candidate is a token that may be read next, with its length if it matches.
type candidate struct {
	token  *token
	trivia scope // the trivia that it is or begins; none for a real token
	rival  bool  // it only competes
	bare   bool  // it may be the front of a longer word
	length int
}

// blankLine is the trivium that $eol is at the start of a line. Every scope with trivia has it.
const blankLine scope = 1 << 63

func always(*expr, scope) bool { return true }

func beforeText(predicate *expr, _ scope) bool { return predicate.op != opEnd || predicate.negate }

// newReader begins an anonymous rule.
func (in *input) newReader(r *rule, within scope, goal goal, pos int) *reader {
	kernel := r.kernel(within)
	return &reader{input: in, goal: goal, root: kernel[0].call, pos: pos, kernel: kernel, gap: gap{closed: goal != wholeText}}
}

// run reads tokens until the goal is met, and reports whether it was. A predicate may be given its first, which has no text.
func (r *reader) run(first *token) bool {
	for r.result == nil {
		r.open = r.fill(r.index, r.kernel, always)
		if r.goal == anyPrefix && len(r.open.accepts) > 0 && len(r.fill(r.index, r.kernel, func(*expr, scope) bool { return false }).accepts) > 0 {
			return true
		}
		if r.index == 0 && first != nil {
			if !r.take(first, 0) {
				return false
			}
		} else if !r.readToken() {
			return false
		}
	}
	return true
}

func (r *reader) admits(in scope) bool {
	if in != 0 {
		in |= blankLine
	}
	return r.gap.used&^in == 0
}

func (r *reader) expects(t *token) bool {
	if t == r.end {
		return len(r.open.accepts) > 0 && r.admits(r.root.scope)
	}
	return slices.ContainsFunc(r.open.shifts, func(l link) bool { return l.move.to.term.token == t && r.admits(r.open.gap(l.from)) })
}

// readToken reads a gap and the token after it.
func (r *reader) readToken() bool {
	for {
		r.noteColumn()
		atEnd := r.pos == len(r.text)
		if owed := r.layout.debts; owed != nil && r.offer(owed.token) {
			return true
		}
		if forced := r.layout.forced; forced != nil && (r.gap.broke || atEnd) {
			return r.take(forced, 0)
		}
		winner, found := r.choose(r.candidates())
		if found && winner.trivia != 0 {
			if !r.skip(winner) {
				return false
			}
			continue
		}
		if block, ok := r.measure(); block != nil || !ok {
			return ok && r.take(block, 0)
		}
		if atEnd && r.endsLine() {
			return r.take(r.eol, 0)
		}
		if r.takeBlockToken() {
			return true
		}
		if atEnd && r.goal == wholeText && r.expects(r.end) && !slices.Contains(r.gap.refused, r.end) {
			winner, found = candidate{token: r.end}, true
		}
		if atEnd && !found && r.take(r.end, 0) {
			return true
		}
		if found && winner.token.closing != "" {
			if winner.length = winner.token.close(r.text[r.pos:], winner.length); winner.length < 0 {
				return false
			}
		}
		if found && r.take(winner.token, winner.length) {
			return true
		}
		if fallback := r.fallback(); fallback != nil {
			return r.take(fallback, 0)
		}
		if !found || winner.rival {
			return r.takeLastDedent() || r.goal != wholeText && r.take(r.end, 0)
		}
		r.gap.refused = append(r.gap.refused, winner.token)
	}
}

// candidates returns the tokens that some parse could take next, whatever its predicates say, and the trivia that it allows.
func (r *reader) candidates() (all []candidate) {
	var allowed scope
	if r.expects(r.end) {
		allowed = r.root.scope
	}
	for _, l := range r.open.shifts {
		t, between := l.move.to.term.token, r.open.gap(l.from)
		if !r.admits(between) {
			continue
		}
		allowed |= between
		if !slices.Contains(r.gap.refused, t) {
			all = addCandidate(all, candidate{token: t, bare: l.from.scope == 0 && t.isWord()})
		}
	}
	if !r.gap.closed {
		all = r.addTrivia(all, allowed)
	}
	return r.addRivals(all)
}

// addRivals adds the tokens that @compete with the real candidates.
func (r *reader) addRivals(all []candidate) []candidate {
	for _, group := range r.groups {
		if slices.Contains(group, nil) {
			group = append(slices.DeleteFunc(slices.Clone(r.tokens), func(t *token) bool { return t.written == nil || t.part && !t.whole && !r.canBeTrivia(t) }), r.end)
		}
		// The end of a predicate or of a trivia rule is not $eof.
		isCandidate := func(t *token) bool { return r.expects(t) && (t != r.end || r.goal == wholeText) }
		if !slices.ContainsFunc(group, isCandidate) {
			continue
		}
		for _, t := range group {
			if t.written != nil && !r.expects(t) && !slices.ContainsFunc(all, func(c candidate) bool { return c.token == t }) {
				all = append(all, candidate{token: t, rival: true, bare: r.trivia == nil})
			}
		}
	}
	return all
}

func (r *reader) addTrivia(all []candidate, allowed scope) []candidate {
	for i, t := range r.trivia {
		if allowed>>i&1 == 0 {
			continue
		}
		for _, first := range r.firstTokens(t) {
			all = addCandidate(all, candidate{token: first, trivia: 1 << i, bare: true})
		}
	}
	if allowed != 0 && r.layout.lineStart {
		all = slices.DeleteFunc(all, func(c candidate) bool { return c.token == r.eol })
		all = append(all, candidate{token: r.eol, trivia: blankLine})
	}
	return all
}

func addCandidate(all []candidate, c candidate) []candidate {
	i := slices.IndexFunc(all, func(d candidate) bool { return d.token == c.token && (d.trivia == 0) == (c.trivia == 0) })
	if i < 0 {
		return append(all, c)
	}
	all[i].bare = all[i].bare || c.bare
	all[i].trivia |= c.trivia
	return all
}

func (g *Grammar) firstTokens(t *trivium) (tokens []*token) {
	if t.token != nil {
		return []*token{t.token}
	}
	for _, l := range g.fill(0, t.rule.kernel(0), always).shifts {
		tokens = append(tokens, l.move.to.term.token)
	}
	return tokens
}

func (r *reader) lengthOf(c candidate, text string) int {
	t := c.token.bind(r.layout.captures)
	if t == nil || !t.mayStandAfter(r.text[:r.pos]) {
		return -1
	}
	n := t.match(text)
	if n >= 0 && !c.bare && r.cutsWord(c.token, n) {
		return -1
	}
	return n
}

// cutsWord reports whether a literal here is the front of a longer word.
func (r *reader) cutsWord(t *token, n int) bool {
	return t.isWord() && length(r.word.regex, r.text[r.pos:]) > n
}

func flag(b bool) int {
	if b {
		return 1
	}
	return 0
}

// compareCandidates puts the longer first, then a real token, a literal, and one that heeds case.
func (r *reader) compareCandidates(a, b candidate) int {
	return cmp.Or(
		b.length-a.length,
		flag(a.trivia != 0)-flag(b.trivia != 0),
		flag(b.token.isLiteral())-flag(a.token.isLiteral()),
		flag(a.token.isLiteral() && a.token.folds())-flag(b.token.isLiteral() && b.token.folds()),
		flag(b.token.repeats != "")-flag(a.token.repeats != ""),
		flag(b.token == r.eol)-flag(a.token == r.eol),
	)
}

// choose returns the candidate that wins here.
func (r *reader) choose(candidates []candidate) (winner candidate, found bool) {
	var matches, unbeaten []candidate
	text := r.visible(candidates)
	for _, c := range candidates {
		if c.length = r.lengthOf(c, text); c.length > 0 || c.length == 0 && c.trivia == 0 {
			matches = append(matches, c)
		}
	}
	for _, c := range matches {
		if !slices.ContainsFunc(matches, func(d candidate) bool { return d.token.outranks(c.token) }) {
			unbeaten = append(unbeaten, c)
		}
	}
	all := slices.Clone(unbeaten)
	unbeaten = slices.DeleteFunc(unbeaten, func(c candidate) bool {
		return slices.ContainsFunc(all, func(d candidate) bool { return d.length == c.length && slices.Contains(d.token.ties, c.token) })
	})
	if len(unbeaten) == 0 {
		return winner, false
	}
	slices.SortStableFunc(unbeaten, r.compareCandidates)
	if len(unbeaten) > 1 && r.compareCandidates(unbeaten[0], unbeaten[1]) == 0 {
		r.Tie = true
		r.Conflict = r.Conflict || r.goal == wholeText && r.comesBeforeText(unbeaten[0]) && r.comesBeforeText(unbeaten[1])
	}
	return unbeaten[0], true
}

// comesBeforeText reports whether a candidate is a real token with text, which no $eof rules out.
func (r *reader) comesBeforeText(c candidate) bool {
	shifts := r.fill(r.index, r.kernel, beforeText).shifts
	return c.trivia == 0 && c.length > 0 && !c.rival && slices.ContainsFunc(shifts, func(l link) bool { return l.move.to.term.token == c.token })
}

// skip adds to the gap the trivium that a candidate is or begins.
func (r *reader) skip(c candidate) bool {
	r.noteKeyword(c.token, span{r.pos, r.pos + c.length}, true)
	item, used := r.readTrivium(c)
	if item == nil {
		return false
	}
	r.gap.trivia = append(r.gap.trivia, item)
	r.gap.used |= used
	r.gap.spaced, r.layout.aligned = true, true
	if item.token != nil {
		r.affect(&r.layout, item.token, r.text[item.start:item.end])
	}
	r.gap.broke = r.gap.broke || strings.ContainsAny(r.text[item.start:item.end], "\r\n")
	r.gap.refused, r.pos = nil, item.end
	r.noteGap()
	r.beginLine(item.span)
	return true
}

func (r *reader) readTrivium(c candidate) (*lexeme, scope) {
	if c.token.closing != "" {
		if c.length = c.token.close(r.text[r.pos:], c.length); c.length < 0 {
			return nil, 0
		}
	}
	leaf := &lexeme{span: span{r.pos, r.pos + c.length}, token: c.token}
	if c.trivia == blankLine {
		return leaf, blankLine
	}
	for i, t := range r.trivia {
		if c.trivia>>i&1 == 0 || t.rule == nil {
			continue
		}
		inner := r.newReader(t.rule, 0, mostTokens, r.pos)
		inner.layout = r.layout.within()
		if inner.run(nil) && inner.pos > r.pos {
			r.layout.captures, r.layout.debts = inner.layout.captures, inner.layout.debts
			end := inner.pos
			if trailing := inner.result[0].lexeme.trivia; trailing != nil {
				end = trailing[0].start
			}
			return &lexeme{span: span{r.pos, end}, node: r.soleWinner(inner.result)}, 1 << i
		}
	}
	for i, t := range r.trivia {
		if c.trivia>>i&1 != 0 && t.token != nil {
			return leaf, 1 << i
		}
	}
	return nil, 0
}

// take moves the parses that can over a token, and reports whether there were any.
func (r *reader) take(t *token, length int) bool {
	c := r.open
	if c.tested && !r.ignoresPredicates {
		c = r.fill(r.index, r.kernel, func(predicate *expr, in scope) bool { return r.holds(predicate, in, t, length) != predicate.negate })
	}
	read := &lexeme{span: span{r.pos, r.pos + length}, token: t, trivia: r.gap.trivia}
	if len(c.accepts) > 0 && r.admits(r.root.scope) && (t == r.end || r.goal == anyPrefix) {
		r.result = c.accepts
		for i := range r.result {
			r.result[i].lexeme = read
		}
		return true
	}
	var next column
	for _, l := range c.shifts {
		if l.move.to.term.token == t && r.admits(c.gap(l.from)) && (l.from.scope == 0 || !r.cutsWord(t, length)) {
			l.lexeme = read
			next.reach(l)
		}
	}
	if next.items == nil {
		return false
	}
	if r.idle = (r.idle + 1) * flag(length == 0); r.idle > maxIdle {
		panic(ErrEndless)
	}
	r.noteKeyword(t, read.span, r.goal != wholeText)
	r.pass(t, length)
	r.index, r.kernel, r.pos, r.gap = r.index+1, next.items, read.end, gap{}
	r.beginLine(read.span)
	return true
}

// holds reports whether a predicate's term matches before the token that is about to be taken.
func (r *reader) holds(predicate *expr, in scope, next *token, length int) bool {
	switch predicate.op {
	case opBreak:
		return r.gap.broke
	case opAdjacent:
		return !r.gap.spaced
	case opEnd:
		return r.pos == len(r.text)
	}
	q := question{predicate.rule, in, r.pos, r.gap.broke, r.gap.spaced, nil, r.layout.within()}
	if length == 0 && (next.after != nil || next == r.eol || r.indents && (next == r.indent || next == r.dedent)) {
		q.pending = next
	}
	if answer, known := r.answers[q]; known {
		return answer
	}
	if r.asking[q] {
		panic(ErrEndless)
	}
	r.asking[q] = true
	inner := r.newReader(q.term, in, anyPrefix, r.pos)
	inner.gap.broke, inner.gap.spaced, inner.layout = q.broke, q.spaced, q.layout
	r.answers[q] = inner.run(q.pending)
	return r.answers[q]
}
