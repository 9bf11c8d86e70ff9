package agreement

import (
	"flag"
	"fmt"
	"io/fs"
	"iter"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"gzl/grammars"
	"gzl/internal/dev/testenv"
	"gzl/parser"
)

var (
	sampleSize = flag.Int("sample", 30, "files of each language to read, picked at random; 0 for all")
	corpora    = map[string][]string{}
)

func init() {
	flag.Func("corpus", "`language=folder` to read in place of the defaults; may be repeated", func(value string) error {
		name, folder, _ := strings.Cut(value, "=")
		if !slices.ContainsFunc(languages, func(l language) bool { return l.name == name }) {
			return fmt.Errorf("no language is called %q", name)
		}
		corpora[name] = append(corpora[name], folder)
		return nil
	})
}

// A language says how to judge a bundled grammar. Each is registered by a file of its own, such as go_test.go.
type language struct {
	name       string
	extensions []string
	start      func(*testing.T) oracle

	// bind starts an oracle whose tokens are the names that a file declares and their uses. Those of one variable share a kind.
	bind func(*testing.T) oracle

	// locate is a command that prints the folder of the default corpus. Without one, that is testdata/NAME.
	locate []string

	// skip matches the files to leave out, although the oracle accepts them.
	skip *regexp.Regexp

	// asBody puts a whole file, for %s, inside a function. It is empty if a file cannot stand there.
	asBody string

	// closer lists the tokens whose loss must be reported, with spaces between, if that is not just "}".
	closer string

	// tokensOnly is set if the oracle is a lexer, which accepts any text.
	tokensOnly bool

	// laxer is the share of mutants that may disagree beyond the usual, where docs/languages.md says why.
	laxer float64
}

var languages []language

func register(l language) { languages = append(languages, l) }

// A trial sets one grammar beside its oracle.
type trial struct {
	language
	grammar *parser.Grammar
	judge   oracle
}

// A source is a file that the oracle accepts.
type source struct {
	path   string
	text   []byte
	tokens []token
}

// eachLanguage runs a subtest for each language, or for those that -corpus names.
func eachLanguage(t *testing.T, test func(*testing.T, trial)) {
	for _, l := range languages {
		if len(corpora) > 0 && corpora[l.name] == nil {
			continue
		}
		t.Run(l.name, func(t *testing.T) { test(t, trial{l, load(t, l.name), l.start(t)}) })
	}
}

func load(t *testing.T, name string) *parser.Grammar {
	t.Helper()
	g, err := grammars.Load(name)
	if err != nil {
		t.Fatal(err)
	}
	return g
}

func (l language) folders(t *testing.T) []string {
	if folders := corpora[l.name]; folders != nil {
		return folders
	}
	if l.locate == nil {
		return []string{filepath.Join("testdata", l.name)}
	}
	testenv.Need(t, l.locate[0])
	return []string{strings.TrimSpace(testenv.Run(t, ".", l.locate[0], l.locate[1:]...))}
}

// paths lists the files to read, the same ones in every run.
func (l language) paths(t *testing.T) []string { return l.pathsIn(t, l.folders(t)) }

func (l language) pathsIn(t *testing.T, folders []string) (paths []string) {
	for _, folder := range folders {
		err := filepath.WalkDir(folder+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
			if err == nil && entry.Type().IsRegular() && slices.Contains(l.extensions, filepath.Ext(path)) {
				paths = append(paths, path)
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	if len(paths) == 0 {
		t.Fatalf("no %s files in %s", l.name, folders)
	}
	if *sampleSize > 0 && len(paths) > *sampleSize {
		rand.New(rand.NewPCG(1, 1)).Shuffle(len(paths), func(i, j int) { paths[i], paths[j] = paths[j], paths[i] })
		paths = paths[:*sampleSize]
	}
	return paths
}

// sources yields the files that the oracle accepts.
func (tr trial) sources(t *testing.T) iter.Seq[source] {
	return func(yield func(source) bool) {
		for _, path := range tr.paths(t) {
			text, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			if tr.skip != nil && tr.skip.Match(text) {
				continue
			}
			if v := tr.judge(text, true); v.Error == "" && !yield(source{path, text, v.Tokens}) {
				return
			}
		}
	}
}

// lineAt returns the number and text of the line that holds an offset, cut to a readable length.
func lineAt(text []byte, offset int) string {
	const reach = 60
	before, after := string(text[:offset]), string(text[offset:min(offset+reach, len(text))])
	line := strings.Count(before, "\n") + 1
	before = before[max(strings.LastIndexByte(before, '\n')+1, offset-reach):]
	after, _, _ = strings.Cut(after, "\n")
	return fmt.Sprintf("%d: %s‸%s", line, strings.TrimLeft(before, " \t"), after)
}
