// Package mistake breaks valid texts as people do, and scores how a grammar recovers. It serves the tests and the benchmark.
package mistake

import (
	"bytes"
	"context"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"slices"
	"strings"
	"testing/fstest"

	"gzl/grammars"
	"gzl/internal/analysis/pipeline"
	"gzl/internal/table/editing"
	"gzl/parser"
)

// A Kind is a way to break a text.
type Kind string

// The kinds of mistake.
const (
	String  Kind = "unclosed string"
	Bracket Kind = "unclosed bracket, within a line"
	Block   Kind = "unclosed bracket, over lines"
	Comment Kind = "unclosed comment"
	Keyword Kind = "misspelt keyword"
	Line    Kind = "half-typed line"
)

// Kinds lists them all.
var Kinds = []Kind{String, Bracket, Block, Comment, Keyword, Line}

// A Mistake replaces a range of a text.
type Mistake struct {
	Start, End int
	Text       string
	Opens      int // where the thing that it breaks begins
}

// Apply returns the broken text.
func (m Mistake) Apply(text []byte) []byte {
	return slices.Concat(text[:m.Start], []byte(m.Text), text[m.End:])
}

type token struct{ start, end int }

// A File is a valid text, with its colours.
type File struct {
	Text    []byte
	grammar *parser.Grammar
	types   []string // by byte
	tokens  []token  // without trivia
	trivia  []token
}

// Read parses a text, and returns nil if it is not valid.
func Read(g *parser.Grammar, text []byte) *File {
	tree, err := g.Parse(text, parser.Options{})
	if err != nil {
		return nil
	}
	f := &File{Text: text, grammar: g}
	f.types, _ = Types(g, text)
	f.addTokens(tree.Root())
	return f
}

func (f *File) addTokens(n parser.Node) {
	start, end := n.Range()
	if n.Kind() == parser.Token && len(bytes.TrimSpace(n.Text())) > 0 {
		f.tokens = append(f.tokens, token{start, end})
	}
	if n.IsTrivia() {
		f.trivia = append(f.trivia, token{start, end})
		return
	}
	for child := range n.Children() {
		f.addTokens(child)
	}
}

// Types parses with recovery, and returns the highlight type of each byte, and the errors.
func Types(g *parser.Grammar, text []byte) (types []string, faults []*parser.Error) {
	types = make([]string, len(text))
	_ = g.Run(text, parser.Spans, parser.Options{Recover: true}, func(b *parser.Batch) error { // only the sink can end it
		for _, span := range b.Spans {
			kind := g.Styles()[span.Style].Type
			for i := span.Start; i < span.End; i++ {
				types[b.Offset+int64(i)] = kind
			}
		}
		faults = append(faults, b.Errors...)
		return nil
	})
	return types, faults
}

// Draw returns a mistake of a kind, if the file has a place for one. The broken text may yet be valid.
func (f *File) Draw(rng *rand.Rand, kind Kind) (Mistake, bool) {
	var all []Mistake
	switch kind {
	case String:
		all = f.unclosedStrings()
	case Bracket, Block:
		all = slices.DeleteFunc(f.unclosedBrackets(), func(m Mistake) bool {
			return bytes.Contains(f.Text[m.Opens:m.Start], []byte("\n")) != (kind == Block)
		})
	case Comment:
		all = f.unclosedComments()
	case Keyword:
		all = f.misspellings(rng)
	case Line:
		all = f.halfLines()
	}
	if len(all) == 0 {
		return Mistake{}, false
	}
	return all[rng.IntN(len(all))], true
}

// unclosedStrings takes the closing quotes from each run of adjacent tokens that a quote both opens and ends.
func (f *File) unclosedStrings() (all []Mistake) {
	for i := 0; i < len(f.tokens); i++ {
		start := f.tokens[i].start
		quoted := bytes.TrimLeft(f.Text[start:f.tokens[i].end], "bcfruBFRU")
		if len(quoted) == 0 || !editing.IsQuoteMark(rune(quoted[0])) || f.types[start] == "" {
			continue
		}
		closer := quoted[:1]
		if triple := bytes.Repeat(closer, 3); bytes.HasPrefix(quoted, triple) {
			closer = triple
		}
		for len(quoted) == len(closer) || !bytes.HasSuffix(quoted, closer) {
			i++
			if i == len(f.tokens) {
				return all
			}
			if bytes.Equal(f.Text[f.tokens[i].start:f.tokens[i].end], closer) {
				break
			}
		}
		all = append(all, Mistake{f.tokens[i].end - len(closer), f.tokens[i].end, "", start})
	}
	return all
}

func (f *File) unclosedBrackets() (all []Mistake) {
	var open []int
	for _, t := range f.tokens {
		text := string(f.Text[t.start:t.end])
		switch {
		case f.types[t.start] == "string":
		case text == "(" || text == "[" || text == "{" || text == "${" || text == "$(" || text == "<(":
			open = append(open, t.start)
		case len(open) > 0 && text == closerOf(f.Text[open[len(open)-1]:]):
			all = append(all, Mistake{t.start, t.end, "", open[len(open)-1]})
			open = open[:len(open)-1]
		}
	}
	return all
}

// closerOf returns the mirror image of the first opening bracket in a text.
func closerOf(text []byte) string {
	i := strings.IndexByte("([{", text[bytes.IndexAny(text, "([{")])
	return ")]}"[i : i+1]
}

func (f *File) unclosedComments() (all []Mistake) {
	for _, t := range f.trivia {
		text := string(f.Text[t.start:t.end])
		for _, pair := range [][2]string{{"/*", "*/"}, {"--[[", "]]"}} {
			if strings.HasPrefix(text, pair[0]) && strings.HasSuffix(text, pair[1]) {
				all = append(all, Mistake{t.end - len(pair[1]), t.end, "", t.start})
			}
		}
	}
	return all
}

// misspellings swaps two letters of each keyword, or leaves one out, or doubles one.
func (f *File) misspellings(rng *rand.Rand) (all []Mistake) {
	for _, t := range f.tokens {
		word := string(f.Text[t.start:t.end])
		if f.types[t.start] == "keyword" && len(word) > 2 {
			i := rng.IntN(len(word) - 1)
			slips := []string{word[i+1:i+2] + word[i:i+1], word[i : i+1], word[i:i+1] + word[i:i+2]}
			all = append(all, Mistake{t.start + i, t.start + i + 2, slips[rng.IntN(len(slips))], t.start})
		}
	}
	return all
}

// halfLines cuts a line short after each token but its last. It keeps to lines that close what they open, as a line being typed does.
func (f *File) halfLines() (all []Mistake) {
	first, depth, dips := 0, 0, false
	for i, t := range f.tokens {
		if f.types[t.start] != "string" && t.end == t.start+1 {
			depth += strings.Count("([{", string(f.Text[t.start])) - strings.Count(")]}", string(f.Text[t.start]))
			dips = dips || depth < 0
		}
		if i+1 < len(f.tokens) && !bytes.Contains(f.Text[t.end:f.tokens[i+1].start], []byte("\n")) {
			continue
		}
		if depth == 0 && !dips && !bytes.Contains(f.Text[f.tokens[first].start:t.end], []byte("\n")) {
			for _, last := range f.tokens[first:i] {
				all = append(all, Mistake{last.end, t.end, "", f.tokens[first].start})
			}
		}
		first, depth, dips = i+1, 0, false
	}
	return all
}

// A Score sums up how a grammar fares on broken files.
type Score struct {
	Files     int // that are invalid
	Single    int // with one error
	OnTheLine int // with one error, on the line where the broken thing begins or on that of the mistake
	Far, Kept int // tokens more than two lines from those, and how many keep their highlight type
}

// Sum adds up some scores.
func Sum(scores []Score) (sum Score) {
	for _, s := range scores {
		sum = Score{sum.Files + s.Files, sum.Single + s.Single, sum.OnTheLine + s.OnTheLine, sum.Far + s.Far, sum.Kept + s.Kept}
	}
	return sum
}

// Add scores one mistake, and returns the errors that it gives.
func (s *Score) Add(f *File, m Mistake) []*parser.Error {
	broken := m.Apply(f.Text)
	types, faults := Types(f.grammar, broken)
	if len(faults) == 0 {
		return nil
	}
	lineOf := func(pos int) int { return 1 + bytes.Count(broken[:pos], []byte("\n")) }
	// A closer that had a line to itself is missed at the end of the line before.
	lines := []int{lineOf(m.Opens), lineOf(m.Start), lineOf(len(bytes.TrimSpace(broken[:m.Start])))}
	s.Files++
	if len(faults) == 1 {
		s.Single++
		if slices.Contains(lines, faults[0].Line) {
			s.OnTheLine++
		}
	}
	for _, t := range f.tokens {
		if isNear(f.Text, t.start, m.Opens) || isNear(f.Text, t.start, m.Start) || m.Start <= t.start && t.start < m.End {
			continue
		}
		moved := t.start
		if moved >= m.End {
			moved += len(broken) - len(f.Text)
		}
		s.Far++
		if types[moved] == f.types[t.start] {
			s.Kept++
		}
	}
	return faults
}

// isNear reports whether two positions are at most two lines apart.
func isNear(text []byte, a, b int) bool {
	between := text[min(a, b):max(a, b)]
	for range 3 {
		_, rest, found := bytes.Cut(between, []byte("\n"))
		if !found {
			return true
		}
		between = rest
	}
	return false
}

// Measure scores mistakes of a kind in some files, until count of them have been invalid or ten times as many have been drawn.
func (s *Score) Measure(rng *rand.Rand, files []*File, kind Kind, count int) {
	enough := s.Files + count
	for i := 0; i < 10*count && s.Files < enough; i++ {
		f := files[rng.IntN(len(files))]
		if m, ok := f.Draw(rng, kind); ok {
			s.Add(f, m)
		}
	}
}

// Without compiles a bundled language with the first of some text taken out of its source.
func Without(name, text string) (*parser.Grammar, error) {
	source, err := grammars.Source(name)
	if err != nil {
		return nil, err
	}
	files, path := grammars.Files(name)
	edited := fstest.MapFS{}
	paths, _ := fs.Glob(files, "*/*.gzl") // only a bad pattern is an error
	for _, path := range paths {
		data, _ := fs.ReadFile(files, path) // it is embedded
		edited[path] = &fstest.MapFile{Data: data}
	}
	edited[path].Data = []byte(strings.Replace(source, text, "", 1))
	r, err := pipeline.Compile(context.Background(), edited, path)
	if err != nil || r.Parser == nil || !strings.Contains(source, text) {
		return nil, fmt.Errorf("%q cannot be taken out of %s", text, name)
	}
	return r.Parser, nil
}

// A Lack sums up how a grammar fares on files that use a rule which it lacks.
type Lack struct {
	Uses, Errors int
	Marked, Kept int // keywords, strings and comments, and how many keep their highlight type
}

// Add scores one file for a grammar that lacks a rule or a label, and returns the errors.
func (l *Lack) Add(f *File, lacking *parser.Grammar, rule string) []*parser.Error {
	tree, _ := f.grammar.Parse(f.Text, parser.Options{}) // it was valid when it was read
	uses := 0
	for n := range tree.Root().Preorder() {
		if n.Kind() == parser.Open && n.Name() == rule {
			uses++
		}
	}
	if uses == 0 {
		return nil
	}
	types, faults := Types(lacking, f.Text)
	l.Uses, l.Errors = l.Uses+uses, l.Errors+len(faults)
	for _, t := range slices.Concat(f.tokens, f.trivia) {
		if t.end > t.start && slices.Contains([]string{"keyword", "string", "comment"}, f.types[t.start]) {
			l.Marked++
			if types[t.start] == f.types[t.start] {
				l.Kept++
			}
		}
	}
	return faults
}
