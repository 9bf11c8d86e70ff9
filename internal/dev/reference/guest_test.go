package reference_test

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing/fstest"

	"gzl/analysis"
	"gzl/internal/dev/reference"
	"gzl/parser"
)

// maxGuestDepth is the manual's limit on guests within guests.
const maxGuestDepth = 50

// compile compiles the grammar that starts at one of the source's files.
func (t *trial) compile(path string) (*analysis.Result, error) {
	files := fstest.MapFS{}
	for name, text := range reference.Files(t.source) {
		files[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return analysis.Compile(t.ctx, files, path)
}

// withGuests lets a parser find the source's languages, each with tables that are empty.
func (t *trial) withGuests(g *parser.Grammar) *parser.Grammar {
	var loaded sync.Map
	var find func(name string) *parser.Grammar
	find = func(name string) *parser.Grammar {
		path := t.reference.LanguageFile(name)
		if path == "" {
			return nil
		}
		guest, ok := loaded.Load(path)
		if !ok {
			result, err := t.compile(path)
			if err != nil || result.Parser == nil {
				panic(fmt.Sprint("a guest is not compiled: ", err, result))
			}
			guest, _ = loaded.LoadOrStore(path, result.Parser.WithGuests(find))
		}
		return guest.(*parser.Grammar)
	}
	return g.WithGuests(find)
}

// A hosting is what the reference makes of a text with all its guests.
type hosting struct {
	styles  [][]string // by byte, those that it may have; nil if it may have any
	must    []stretch  // each holds an error
	may     []stretch  // no error lies elsewhere
	guests  []*guest
	counted tally
}

// A stretch is the bytes from a region's first to its last.
type stretch struct{ start, end int }

func (s stretch) holds(err *parser.Error) bool {
	return s.start <= int(err.Start) && int(err.End) <= s.end
}

// A guest is a tree within another.
type guest struct {
	offsets []int  // in the whole text, of the bytes of its own
	tree    string // empty if the manual does not settle it
	guests  []*guest
}

// host works out the guests of a text that has one parse.
func host(text string, p *reference.Parse) *hosting {
	h := &hosting{styles: make([][]string, len(text)), counted: tally{}}
	offsets := make([]int, len(text))
	for i := range offsets {
		offsets[i], h.styles[i] = i, []string{"none"}
	}
	h.paint(offsets, p)
	h.guests = h.enter(offsets, p.Regions(), place{depth: 1, end: len(text)})
	return h
}

// paint lays the colours of any one of some parses over those that the bytes have. An offset of -1 is of no byte.
func (h *hosting) paint(offsets []int, parses ...*reference.Parse) {
	over := make([][]string, len(offsets))
	for _, p := range parses {
		plain := slices.Repeat([]bool{true}, len(offsets))
		for _, c := range slices.Concat(p.Colours(), p.Unsettled()) {
			for i := c.Start; i < c.End; i++ {
				over[i], plain[i] = append(over[i], c.Style), false
			}
		}
		for i := range over {
			over[i] = append(over[i], slices.Repeat([]string{"none"}, count(plain[i]))...)
		}
	}
	for i, at := range offsets {
		switch {
		case at < 0:
		case !slices.Contains(over[i], "none"):
			h.styles[at] = over[i]
		case h.styles[at] != nil:
			h.styles[at] = append(slices.DeleteFunc(over[i], func(s string) bool { return s == "none" }), h.styles[at]...)
		}
	}
}

// A place is where regions are among their hosts.
type place struct {
	depth int
	quiet bool
	end   int // of the text that holds them
}

// of returns the place of a region. Its end is where its host's text goes on, which is past any prefix of a line.
func (at place) of(r *reference.Region, outer []int) place {
	if next := r.Offsets[len(r.Offsets)-1] + 1; next < len(outer) {
		at.end = outer[next]
	}
	return place{at.depth + 1, at.quiet || r.Quiet, at.end}
}

// enter adds the regions of a text whose bytes are at some offsets.
func (h *hosting) enter(outer []int, regions []*reference.Region, at place) (guests []*guest) {
	for _, r := range regions {
		if r.Guest == nil || at.depth > maxGuestDepth {
			h.counted["regions with no guest"]++
			continue
		}
		g, inner := &guest{}, at.of(r, outer)
		for _, i := range r.Offsets {
			g.offsets = append(g.offsets, outer[i])
		}
		if r.IsBranch() {
			h.enterBranch(g.offsets, r, inner)
			continue
		}
		guests = append(guests, g)
		s, ok := read(r.Guest, r.Text)
		if !ok || s.Tie || len(s.Allowed) != 1 {
			h.giveUp(g.offsets, inner, ok && !s.Tie && !s.Accepted)
			continue
		}
		h.counted[fmt.Sprint("regions held to a tree, at depth ", min(at.depth, 3))]++
		h.counted["regions held to a tree, with text left out"] += count(r.Offsets[len(r.Offsets)-1]-r.Offsets[0] >= len(r.Offsets))
		h.paint(g.offsets, s.Allowed[0])
		g.tree, g.guests = s.Allowed[0].Detailed(), h.enter(g.offsets, s.Allowed[0].Regions(), inner)
	}
	return guests
}

func (h *hosting) enterBranch(offsets []int, r *reference.Region, within place) {
	b := r.ReadBranch()
	if !b.Sure || b.Tie || !b.Accepted || b.Parses == nil && r.Guest.Cyclic() {
		h.giveUp(offsets, within, b.Sure && !b.Tie && !b.Accepted)
		return
	}
	parses := b.Parses
	if b.Whole {
		parses = reference.Rank(parses).Allowed
	}
	var inner []*reference.Region
	for _, p := range parses {
		inner = append(inner, slices.DeleteFunc(p.Regions(), func(r *reference.Region) bool { return r.Offsets[len(r.Offsets)-1] < b.Start })...)
	}
	isOlder := func(r *reference.Region) bool { return r.BeginsBefore(b.Start) }
	if parses == nil || inner != nil && (len(parses) > 1 || slices.ContainsFunc(inner, isOlder)) {
		h.giveUp(offsets, within, false)
		return
	}
	h.counted["branches held to their colours"]++
	all := append(slices.Repeat([]int{-1}, b.Start), offsets...)
	h.paint(all, parses...)
	h.enter(all, inner, within)
	for _, at := range all[b.Settled:] {
		h.styles[at] = nil
	}
}

// giveUp lets a region have any colours, since they come from a repair or from one of several parses.
func (h *hosting) giveUp(offsets []int, within place, refused bool) {
	h.counted[map[bool]string{true: "regions that are refused", false: "regions that the manual does not settle"}[refused]]++
	for _, at := range offsets {
		h.styles[at] = nil
	}
	if whole := (stretch{offsets[0], within.end}); !within.quiet {
		h.may, h.must = append(h.may, whole), append(h.must, slices.Repeat([]stretch{whole}, count(refused))...)
	}
}

func (h *hosting) judgeErrors(errors []*parser.Error) string {
	for _, s := range h.must {
		if !slices.ContainsFunc(errors, s.holds) {
			return fmt.Sprintf("none of the errors %v is within %v", errors, s)
		}
	}
	for _, err := range errors {
		if !slices.ContainsFunc(h.may, func(s stretch) bool { return s.holds(err) }) {
			return fmt.Sprintf("%v at %d to %d is in none of the regions %v", err, err.Start, err.End, h.may)
		}
	}
	return ""
}

// judgeColours compares by bytes, since the manual does not say where a guest's spans are cut. It passes over some characters.
func (h *hosting) judgeColours(text string, colours []reference.Colour, except string) string {
	got, end := slices.Repeat([]string{"none"}, len(text)), 0
	for _, c := range colours {
		if c.Start < end || c.End <= c.Start || c.End > len(text) {
			return fmt.Sprintf("the spans %v are out of order", colours)
		}
		end = c.End
		copy(got[c.Start:], slices.Repeat([]string{c.Style}, c.End-c.Start))
	}
	for i, allowed := range h.styles {
		if allowed != nil && !slices.Contains(allowed, got[i]) && strings.IndexByte(except, text[i]) < 0 {
			return fmt.Sprintf("byte %d is %s, not %s, in %v", i, got[i], allowed, colours)
		}
	}
	return ""
}

// judgeGuestTrees compares the trees that hang from the leaves of one.
func judgeGuestTrees(text string, tree *parser.Tree, want []*guest) string {
	var got []parser.Node
	for n := range tree.Root().Preorder() {
		if n.Guest() != nil {
			got = append(got, n)
		}
	}
	if len(got) != len(want) {
		return fmt.Sprintf("%s has %d guests, not %d", describe(tree.Root()), len(got), len(want))
	}
	for i, g := range want {
		if start, _ := got[i].Range(); start != g.offsets[0] {
			return fmt.Sprintf("a guest starts at %d, not %d", start, g.offsets[0])
		}
		if g.tree == "" {
			continue
		}
		ownText := func(n parser.Node) (own []byte) {
			start, end := n.Range()
			for _, at := range g.offsets {
				own = append(own, text[at:at+count(start <= at && at < end)]...)
			}
			return own
		}
		if described := describeWith(got[i].Guest().Root(), ownText); described != g.tree {
			return fmt.Sprintf(" got %s\nwant %s", described, g.tree)
		}
		if wrong := judgeGuestTrees(text, got[i].Guest(), g.guests); wrong != "" {
			return wrong
		}
	}
	return ""
}

// judgeHosting is judgeText for a text with regions. It parses with recovery, so that a guest's error hides nothing.
func (t *trial) judgeHosting(how string, g *parser.Grammar, s sample, chunk int) *fault {
	builder, options := g.NewBuilder([]byte(s.text)), parser.Options{Recover: true}
	var colours []reference.Colour
	var treeErrors, colourErrors []*parser.Error
	treeErr := streamWith(options, g, parser.Events, s.text, chunk, func(b *parser.Batch) {
		_ = builder.Batch(b)
		treeErrors = append(treeErrors, b.Errors...)
	})
	colourErr := streamWith(options, g, parser.Spans, s.text, chunk, func(b *parser.Batch) {
		colours, colourErrors = append(colours, coloursOf(g, b)...), append(colourErrors, b.Errors...)
	})
	if slices.ContainsFunc(colourErrors, func(err *parser.Error) bool { return t.gaveUp(err) }) {
		return nil
	}
	if _, err := colour(g, s.text, chunk); treeErr != nil || colourErr != nil || (err == nil) != (colourErrors == nil) {
		return faultf("wrong errors of guests"+how, s.text, "with recovery %v, %v and %v; without it %v", treeErr, colourErr, colourErrors, err)
	}
	if wrong := s.hosting.judgeErrors(treeErrors) + s.hosting.judgeErrors(colourErrors); wrong != "" {
		return faultf("wrong errors of guests"+how, s.text, "%s", wrong)
	}
	tree := builder.Tree()
	if got, want := describe(tree.Root()), s.Allowed[0].Detailed(); got != want {
		return faultf("wrong tree"+how, s.text, " got %s\nwant %s", got, want)
	}
	if wrong := judgeGuestTrees(s.text, tree, s.hosting.guests); wrong != "" {
		return faultf("wrong trees of guests"+how, s.text, "%s", wrong)
	}
	if wrong := s.hosting.judgeColours(s.text, colours, ""); wrong != "" {
		return faultf("wrong colours of guests"+how, s.text, "%s\n  of %s", wrong, s.Allowed[0].Detailed())
	}
	return nil
}

// findGuests gives a sample its hosting, and reports false if its regions depend on which of several parses is taken.
func (t *trial) findGuests(s *sample) bool {
	hasRegions := func(p *reference.Parse) bool { return p.Regions() != nil }
	if !t.reference.Embeds() || !s.Accepted || s.Allowed != nil && !slices.ContainsFunc(s.Allowed, hasRegions) {
		return true
	}
	if len(s.Allowed) != 1 {
		return false
	}
	s.hosting = host(s.text, s.Allowed[0])
	for name, n := range s.hosting.counted {
		t.counts[name] += n
	}
	return true
}
