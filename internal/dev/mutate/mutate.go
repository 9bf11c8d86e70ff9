// Package mutate serves tests of the front end. It finds the grammars in the
// repository, and makes the small slips in them that an author would.
package mutate

import (
	"io/fs"
	"math/rand/v2"
	"os"
	"path"
	"strings"
	"testing"

	"gzl/analysis/diag"
	"gzl/internal/analysis/syntax"
)

// Grammars returns every .gzl file under root.
func Grammars(t testing.TB, root string) []*diag.File {
	t.Helper()
	var files []*diag.File
	fsys := os.DirFS(root)
	err := fs.WalkDir(fsys, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && name != "." && (entry.Name() == "node_modules" || strings.HasPrefix(entry.Name(), ".")):
			return fs.SkipDir
		case entry.IsDir() || path.Ext(name) != ".gzl":
			return nil
		}
		text, err := fs.ReadFile(fsys, name)
		files = append(files, &diag.File{Path: name, Text: string(text)})
		return err
	})
	if err != nil || len(files) == 0 {
		t.Fatalf("found %d grammars under %s: %v", len(files), root, err)
	}
	return files
}

// Statements returns the text of each statement in some files.
func Statements(files []*diag.File) []string {
	var texts []string
	for _, source := range files {
		file, _ := syntax.Parse(source)
		for _, statement := range file.Statements {
			texts = append(texts, source.Text[statement.Head().Lead:statement.Head().Span.End])
		}
	}
	return texts
}

var slips = append(strings.Fields(`-> : ; , | / ( ) () < > . ... = & ! ? * + - ?+ *- *( +( *(,) +(/) " ' \ [ ] i in left
	x é 1 "x" "x"i /x/ /[/]/ $eol $never #l %p @start @allow /*c*/ /* //c`), " ", "\t", "\n", "\n\n", "\r\n", "// c\n")

// Slip returns text with one token deleted, inserted, replaced or swapped, or one character deleted.
func Slip(rng *rand.Rand, text string) string {
	file, _ := syntax.Parse(&diag.File{Text: text})
	slip := slips[rng.IntN(len(slips))]
	if len(file.Tokens) < 2 {
		return text + slip
	}
	i := rng.IntN(len(file.Tokens) - 1)
	a, b := file.Tokens[i].Span, file.Tokens[i+1].Span
	switch rng.IntN(6) {
	case 0:
		return text[:a.Start] + text[a.End:]
	case 1:
		return text[:a.Start] + slip + text[a.End:]
	case 2:
		return text[:a.Start] + b.Text() + text[a.End:b.Start] + a.Text() + text[b.End:]
	case 3:
		runes := []rune(text)
		at := rng.IntN(len(runes))
		return string(runes[:at]) + string(runes[at+1:])
	case 4:
		return text[:a.End] + " " + slip + " " + text[a.End:]
	default:
		return text[:a.End] + slip + text[a.End:]
	}
}

// Excerpt returns a few neighbouring statements with up to the given number of slips.
func Excerpt(rng *rand.Rand, statements []string, most int) string {
	first := rng.IntN(len(statements))
	text := strings.Join(statements[first:min(len(statements), first+1+rng.IntN(3))], "\n")
	for range 1 + rng.IntN(most) {
		text = Slip(rng, text)
	}
	return text
}
