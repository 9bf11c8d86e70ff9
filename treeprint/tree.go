package treeprint

import (
	"io"
	"slices"

	"gzl/parser"
)

// Sexp writes a tree as an S-expression on one line.
func Sexp(to io.Writer, tree *parser.Tree) error {
	_, err := io.WriteString(to, tree.String()+"\n")
	return err
}

// JSON writes a tree as a JSON object on one line. The root also lists the syntax errors.
// The leaf with which an embedded language starts holds that one's tree, whose root names the language.
func JSON(to io.Writer, g *parser.Grammar, tree *parser.Tree) error {
	out := &encoder{to: to}
	out.tree(g, tree, "")
	out.raw("\n")
	return out.flush()
}

func (e *encoder) tree(g *parser.Grammar, tree *parser.Tree, language string) {
	// Left recursion makes a tree as deep as its input is long, hence an explicit stack.
	var endOfChildren parser.Node
	for pending := []parser.Node{tree.Root()}; len(pending) > 0 && e.err == nil; {
		node := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		if node == endOfChildren {
			e.raw("]}")
			continue
		}
		if node != tree.Root() {
			e.commaUnlessAfter('[')
		}
		e.begin()
		e.nodeFields(g, node)
		if node.Kind() != parser.Open {
			if guest := node.Guest(); guest != nil {
				e.key("guest")
				e.tree(guest.Grammar(), guest, guest.Root().Language())
			}
			e.raw("}")
			continue
		}
		if node == tree.Root() {
			e.name("language", language)
			e.errors(tree.Errors)
		}
		e.raw(`,"children":[`)
		height := len(pending) + 1
		pending = slices.AppendSeq(append(pending, endOfChildren), node.Children())
		slices.Reverse(pending[height:])
	}
}

func (e *encoder) nodeFields(g *parser.Grammar, node parser.Node) {
	kind := node.Kind()
	switch kind {
	case parser.Open:
		e.name("rule", g.RuleName(node.Rule()))
		e.name("label", node.Label())
	case parser.Skipped:
		e.flag("skipped", true)
	default:
		e.name("token", node.Name())
	}
	if node.Named() {
		e.name("slot", node.Slot())
	}
	e.flag("trivia", kind != parser.Skipped && node.IsTrivia())
	e.flag("missing", kind == parser.Missing)
	start, end := node.Range()
	e.number("start", int64(start))
	e.number("end", int64(end))
	if kind != parser.Open {
		e.text("text", node.Text())
	}
}

func (e *encoder) errors(list []*parser.Error) {
	if len(list) == 0 {
		return
	}
	e.raw(`,"errors":[`)
	for _, err := range list {
		e.commaUnlessAfter('[')
		e.begin()
		e.errorFields(err)
		e.raw("}")
	}
	e.raw("]")
}
