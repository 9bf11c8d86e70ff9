package treeprint

import (
	"bytes"
	"encoding/json"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode"

	"gzl/analysis"
	"gzl/parser"
)

func sums(t *testing.T) *parser.Grammar {
	t.Helper()
	result, err := analysis.CompileText(t.Context(), `@allow space, note in all ... note;
all -> sum *(",");
sum -> .left=sum "+" .right=_atom #add | _atom;
_atom -> text | "(" all ")" #group;
note -> "#" "!"?;
text: /'[^']*'/; space: /\s+/;`)
	if err != nil || result.Parser == nil {
		t.Fatal(err, result)
	}
	return result.Parser
}

// A node holds the fields that trees and events share.
type node struct {
	Event                    string
	Rule, Label, Token, Slot string
	Hidden, Trivia           bool
	Missing, Skipped         bool
	Text                     string
	Children                 []*node
}

// rebuild follows docs/output.md to make a tree from events.
func rebuild(t *testing.T, lines []byte) *node {
	stack := []*node{{}}
	for line := range bytes.Lines(lines) {
		n, top := &node{}, stack[len(stack)-1]
		if err := json.Unmarshal(line, n); err != nil {
			t.Fatalf("%s: %v", line, err)
		}
		event := n.Event
		n.Event = ""
		switch event {
		case "error":
		case "close":
			top.Label, top.Hidden, stack = n.Label, n.Hidden, stack[:len(stack)-1]
		case "wrap":
			first := top.Children[len(top.Children)-1]
			n.Children, n.Slot, first.Slot = []*node{first}, first.Slot, n.Slot
			top.Children[len(top.Children)-1], stack = n, append(stack, n)
		case "open":
			top.Children, stack = append(top.Children, n), append(stack, n)
		default:
			n.Trivia, n.Missing, n.Skipped = event == "trivia", event == "missing", event == "skipped"
			top.Children = append(top.Children, n)
		}
	}
	outer := splice(stack[0])[0].Children
	at := slices.IndexFunc(outer, func(n *node) bool { return n.Rule != "" && !n.Trivia })
	if at < 0 {
		return &node{Rule: "all", Children: outer}
	}
	outer[at].Children = slices.Concat(outer[:at], outer[at].Children, outer[at+1:])
	return outer[at]
}

func splice(n *node) []*node {
	var children []*node
	for _, child := range n.Children {
		children = append(children, splice(child)...)
	}
	if n.Children = children; !n.Hidden {
		return []*node{n}
	}
	for _, child := range children {
		if child.Slot == "" && !child.Trivia {
			child.Slot = n.Slot
		}
	}
	return children
}

func (n *node) text() string {
	text := n.Text
	for _, child := range n.Children {
		text += child.text()
	}
	return text
}

func TestEventsAndTreesAgreeAndGiveBackTheInput(t *testing.T) {
	g, random := sums(t), rand.New(rand.NewPCG(3, 4))
	parts := []string{"'a'", "'a'+", "'\"\\\x1b\u009b\u2028日\xff'", "+", ",", "(", ")", " ", "\r\n", "#", "#!", "?", "\uFEFF"}
	for range 2000 {
		var text []byte
		for range random.IntN(9) {
			text = append(text, parts[random.IntN(len(parts))]...)
		}
		var events, printed bytes.Buffer
		opts := parser.Options{Recover: true}
		tree, err := g.Parse(text, opts)
		if err != nil || g.Run(text, parser.Events, opts, NewEventWriter(&events, g).Batch) != nil || JSON(&printed, g, tree) != nil {
			t.Fatalf("%q: %v", text, err)
		}
		root := &node{}
		if err := json.Unmarshal(printed.Bytes(), root); err != nil {
			t.Fatalf("%s: %v", &printed, err)
		}
		if got := root.text(); got != strings.ToValidUTF8(string(text), "\uFFFD") {
			t.Fatalf("the tree of %q holds %q", text, got)
		}
		if !reflect.DeepEqual(splice(root)[0], rebuild(t, events.Bytes())) {
			t.Fatalf("%q has the tree\n%sand the events\n%s", text, &printed, &events)
		}
		if strings.ContainsFunc(strings.TrimSuffix(printed.String(), "\n"), unicode.IsControl) {
			t.Fatalf("%q holds a control character", &printed)
		}
	}
}

func TestALongLeftRecursion(t *testing.T) {
	const terms = 200_000
	g := sums(t)
	tree, err := g.Parse([]byte("''"+strings.Repeat("+''", terms)), parser.Options{})
	var out strings.Builder
	if err != nil || JSON(&out, g, tree) != nil || strings.Count(out.String(), "]}") != terms+2 {
		t.Errorf("%d nodes, error %v", strings.Count(out.String(), "]}"), err)
	}
}
