package main

import (
	"bufio"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"gzl/parser"
)

//go:embed Reference.java
var referenceSource []byte

// The answers that are not trees.
const (
	refused = "refused"
	unknown = "unknown" // the other tool failed, or ran out of time
)

// A reference asks ANTLR's interpreter, in one Java process that starts when an answer is not on disk.
type reference struct {
	in  io.Writer
	out *bufio.Reader
}

func (r *reference) tree(grammar, start, text string) string {
	question := grammar + "\t" + start + "\t" + base64.StdEncoding.EncodeToString([]byte(text)) + "\n"
	path := filepath.Join(*work, "answers", fmt.Sprintf("%.12x", sha256.Sum256([]byte(question))))
	if answer, err := os.ReadFile(path); err == nil {
		return string(answer)
	}
	if r.in == nil {
		check(os.MkdirAll(filepath.Dir(path), 0o777))
		source := filepath.Join(*work, "Reference.java")
		check(os.WriteFile(source, referenceSource, 0o666))
		cmd := exec.Command("java", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xss256m", "-Xmx2g", "-cp", *jar, source)
		r.in, r.out, cmd.Stderr = must(cmd.StdinPipe()), bufio.NewReader(must(cmd.StdoutPipe())), os.Stderr
		check(cmd.Start())
	}
	must(io.WriteString(r.in, question))
	answer := strings.TrimSuffix(must(r.out.ReadString('\n')), "\n")
	check(os.WriteFile(path, []byte(answer), 0o666))
	return answer
}

var lineBreaks = strings.NewReplacer("\n", `\n`, "\r", `\r`)

// ourTree writes a text's tree as Reference.java does: by rules, not labels, and without trivia.
func ourTree(g *parser.Grammar, text string) string {
	tree, err := g.Parse([]byte(text), parser.Options{})
	if err != nil {
		return refused
	}
	var out strings.Builder
	var write func(parser.Node)
	write = func(n parser.Node) {
		switch {
		case n.IsTrivia():
		case n.Kind() == parser.Token:
			out.WriteString(" <" + lineBreaks.Replace(string(n.Text())) + ">")
		default:
			out.WriteString(" (" + g.RuleName(n.Rule()))
			for child := range n.Children() {
				write(child)
			}
			out.WriteString(")")
		}
	}
	write(tree.Root())
	return out.String()
}

// firstDifference shows both trees round the place where they part.
func firstDifference(ours, theirs string) string {
	at := 0
	for at < min(len(ours), len(theirs)) && ours[at] == theirs[at] {
		at++
	}
	const context = 100
	show := func(tree string) string { return tree[max(at-context, 0):min(at+context, len(tree))] }
	return fmt.Sprintf("gzl has %q, the other %q", show(ours), show(theirs))
}
