package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"gzl/analysis/diag"
	"gzl/internal/analysis/pipeline"
	"gzl/internal/dev/mutate"
	"gzl/internal/importer"
	"gzl/parser"
)

// A verdict is what became of one grammar.
type verdict struct {
	Name      string
	Start     string
	Seconds   float64 // of CPU time, for the import
	Losses    []string
	Cause     string // why it fails; "" if it imports with no errors and parses its examples
	Detail    string
	Compared  int // texts
	Differing int
}

const (
	// maxImportTime is many times what the largest grammar takes.
	maxImportTime = 5 * time.Minute
	// damagedCopies are made of each grammar's examples, in turn.
	damagedCopies = 40
	// maxDamagedBytes keeps the copies to examples that ANTLR's interpreter reads quickly.
	maxDamagedBytes = 5000
	// maxUnknown is how often the interpreter may fail or run out of time before a grammar's longer texts are left out.
	maxUnknown = 2
)

func judgeCollection(entries []entry) {
	var verdicts []verdict
	antlr := &reference{}
	for _, e := range entries {
		v := e.lastVerdict()
		if v.Name == "" || !*kept && (!*failed || v.Cause != "" || v.Differing > 0 && len(v.Losses) == 0) {
			v = judge(e, e.starts[0], antlr)
			if v.Cause != "" && len(e.starts) > 1 && e.starts[1] != v.Start {
				v = judge(e, e.starts[1], antlr)
			}
			check(os.WriteFile(e.file(".json"), must(json.MarshalIndent(v, "", " ")), 0o666))
		}
		if v.Cause != "" || v.Differing > 0 && len(v.Losses) == 0 {
			fmt.Printf("%s (%d losses): %s: %s\n", v.Name, len(v.Losses), cmp.Or(v.Cause, "DIFFERS"), v.Detail)
		}
		verdicts = append(verdicts, v)
	}
	summarise(verdicts)
}

// lastVerdict has no name if the grammar was never judged.
func (e entry) lastVerdict() (v verdict) {
	if last, err := os.ReadFile(e.file(".json")); err == nil {
		check(json.Unmarshal(last, &v))
	}
	return v
}

func readGrammar(path string) (*diag.File, error) {
	text, err := os.ReadFile(path)
	return &diag.File{Path: path, Text: string(text)}, err
}

var errorLoss = regexp.MustCompile(`^the imported grammar has (error\[.*?\])`)

// bring imports a grammar and compiles it. If that fails, the verdict has a cause.
func bring(notation importer.Notation, path, start string) (v verdict, imported *pipeline.Result) {
	ctx, cancel := context.WithTimeout(context.Background(), maxImportTime)
	defer cancel()
	opts := importer.Options{Start: start, Beside: func(other *diag.File, name string) (*diag.File, error) {
		return readGrammar(filepath.Join(filepath.Dir(other.Path), name))
	}}
	var result *importer.Result
	var err error
	v.Seconds = onCPU(func() { result, err = importer.Import(ctx, notation, opts, must(readGrammar(path))) }).Seconds()
	if err != nil {
		return verdict{Cause: "the import fails", Detail: err.Error()}, nil
	}
	if len(result.Errors) > 0 {
		return verdict{Cause: "the files are not read", Detail: result.Errors[0].String()}, nil
	}
	for _, loss := range result.Losses {
		if strings.HasPrefix(loss.Message, "words that ignore case") {
			continue // it is too small to excuse a difference
		}
		line := filepath.Base(loss.Span.String()) + ": " + loss.Message
		v.Losses = append(v.Losses, line)
		if v.Cause == "" && errorLoss.MatchString(loss.Message) {
			v.Cause, v.Detail = errorLoss.FindStringSubmatch(loss.Message)[1], line
		}
	}
	return v, must(pipeline.CompileText(ctx, result.Text))
}

func judge(e entry, start string, antlr *reference) verdict {
	v, imported := bring(importer.ANTLR, e.grammar, start)
	v.Name = e.name
	if imported == nil {
		return v
	}
	check(os.WriteFile(e.file(".gzl"), []byte(imported.Grammar.Files[0].Text), 0o666))
	if v.Cause != "" {
		return v
	}
	v.Start = imported.Grammar.Rules[imported.Grammar.Start].Name
	var texts, small []string
	for _, file := range e.sample() {
		data := must(os.ReadFile(file))
		text := strings.ToValidUTF8(strings.TrimPrefix(string(data), diag.ByteOrderMark), "\uFFFD")
		if _, err := imported.Parser.Parse(data, parser.Options{}); err != nil {
			v.Cause, v.Detail = "an example is refused", fmt.Sprintf("%s: %.200v", file, err)
			if antlr.tree(e.grammar, v.Start, text) == refused {
				v.Cause += ", by ANTLR's interpreter too"
			}
			return v
		}
		texts = append(texts, text)
		if len(text) <= maxDamagedBytes && text != "" {
			small = append(small, text)
		}
	}
	rng := rand.New(rand.NewPCG(1, 2))
	for i := 0; i < damagedCopies && len(small) > 0; i++ {
		texts = append(texts, strings.ToValidUTF8(mutate.Slip(rng, small[i%len(small)]), "\uFFFD"))
	}
	patience := maxUnknown
	slices.SortStableFunc(texts, func(a, b string) int { return len(a) - len(b) })
	for _, text := range texts {
		theirs := antlr.tree(e.grammar, v.Start, text)
		if theirs == unknown {
			patience--
			if patience == 0 {
				break
			}
			continue
		}
		v.Compared++
		if ours := ourTree(imported.Parser, text); ours != theirs {
			v.Differing++
			if v.Detail == "" {
				v.Detail = firstDifference(ours, theirs)
				check(os.WriteFile(e.file(".differs"), []byte(text), 0o666))
			}
		}
	}
	return v
}

func summarise(verdicts []verdict) {
	causes := map[string][]string{}
	var unanswered, passed, lossless, equal, losslessEqual, texts int
	for _, v := range verdicts {
		if v.Cause != "" {
			causes[v.Cause] = append(causes[v.Cause], v.Name)
			continue
		}
		if v.Compared == 0 {
			unanswered++
			continue
		}
		same := 0
		if v.Differing == 0 {
			same = 1
		}
		passed, equal, texts = passed+1, equal+same, texts+v.Compared
		if len(v.Losses) == 0 {
			lossless, losslessEqual = lossless+1, losslessEqual+same
		}
	}
	fmt.Printf("\n%d of %d import with no errors and parse their examples.\n", passed+unanswered, len(verdicts))
	fmt.Printf("On %d texts, ANTLR's interpreter agrees in all with %d of the %d that report no loss, and %d of the other %d. It has no answer for %d.\n",
		texts, losslessEqual, lossless, equal-losslessEqual, passed-lossless, unanswered)
	for _, cause := range slices.Sorted(maps.Keys(causes)) {
		fmt.Printf("%3d %s: %s\n", len(causes[cause]), cause, strings.Join(causes[cause], ", "))
	}
}
