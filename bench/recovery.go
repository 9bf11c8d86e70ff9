package main

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"

	"gzl/grammars"
	"gzl/internal/dev/mistake"
	"gzl/parser"
)

func (l *lab) recovery() *table {
	t := newTable("Recovery from one wrong token", "Language", "Broken files",
		"Far tokens kept: tree-sitter, %", "gzl, %", "One diagnostic, %", "One, or a complete repair, %")
	for _, lang := range l.languages {
		t.add(lang.name, func() cells {
			s := breakFiles(lang, 100**rounds)
			return cells{
				fmt.Sprint(s.files), percent(s.theirsKept, s.far), percentAtLeast(s.oursKept, s.far, 99.9),
				percent(s.single, s.files), percentAtLeast(s.mended, s.files, 98.5),
			}
		})
	}
	return t
}

// mistaken lists the languages of -projects that mistakes are made in too.
var mistaken = []string{"shell", "c", "rust", "java", "typescript", "css"}

// A sitting is one language's scores, by kind of mistake.
type sitting struct {
	language string
	scores   func() []mistake.Score
}

func (l *lab) sittings() (list []sitting) {
	add := func(name string, texts func() [][]byte) {
		list = append(list, sitting{name, sync.OnceValue(func() []mistake.Score {
			files, scores := readToBreak(must(grammars.Load(name)), texts()), make([]mistake.Score, len(mistake.Kinds))
			for i, kind := range mistake.Kinds {
				scores[i].Measure(seeded(), files, kind, 20**rounds)
			}
			return scores
		})})
	}
	for _, lang := range l.languages {
		add(lang.name, func() [][]byte { return textsToBreak(lang) })
	}
	for _, f := range l.folders {
		if slices.Contains(mistaken, f.language) {
			add(f.language, func() [][]byte {
				paths, _ := f.files()
				return slices.DeleteFunc(readAll(paths), isUnfitToBreak)
			})
		}
	}
	return list
}

// mistakes returns one set of scores, summed by kind and by language.
func (l *lab) mistakes() (byKind, byLanguage *table) {
	columns := []string{"Broken files", "One error, %", "One, on the mistake's line, %", "Far tokens kept, %"}
	row := func(scores []mistake.Score) cells {
		s := mistake.Sum(scores)
		return cells{fmt.Sprint(s.Files), percent(s.Single, s.Files), percentAtLeast(s.OnTheLine, s.Files, 95), percentAtLeast(s.Kept, s.Far, 99.9)}
	}
	sittings := l.sittings()
	byKind = newTable("Recovery from people's mistakes", append([]string{"Mistake"}, columns...)...)
	for i, kind := range mistake.Kinds {
		byKind.add(string(kind), func() cells {
			var scores []mistake.Score
			for _, s := range sittings {
				scores = append(scores, s.scores()[i])
			}
			return row(scores)
		})
	}
	byLanguage = newTable("Recovery from people's mistakes, by language", append([]string{"Language"}, columns...)...)
	for _, s := range sittings {
		byLanguage.add(s.language, func() cells { return row(s.scores()) })
	}
	return byKind, byLanguage
}

func (l *lab) missingRules() *table {
	t := newTable("Recovery from a rule that is taken out", "Rule", "Uses", "Errors for each use", "Keywords, strings and comments kept, %")
	for _, c := range []struct{ language, rule, source string }{
		{"python", "try", "| try "}, {"python", "with", "| with "}, {"python", "while", "| while "},
		{"go", "switch", "| switch "}, {"go", "for", "| for "},
		{"lua", "if", " | if"}, {"lua", "for", " | for"},
	} {
		t.add(fmt.Sprintf("%s, `%s`", c.language, c.rule), func() cells {
			var lack mistake.Lack
			lacking := must(mistake.Without(c.language, c.source))
			lang := l.language(c.language)
			for _, f := range readToBreak(lang.grammar(), textsToBreak(lang)) {
				lack.Add(f, lacking, c.rule)
			}
			return cells{fmt.Sprint(lack.Uses), atMost(ratio(lack.Errors, lack.Uses), 2), percent(lack.Kept, lack.Marked)}
		})
	}
	return t
}

// readToBreak keeps the valid ones of some texts.
func readToBreak(g *parser.Grammar, texts [][]byte) (files []*mistake.File) {
	for _, text := range texts {
		if f := mistake.Read(g, text); f != nil {
			files = append(files, f)
		}
	}
	return files
}

func percent(part, whole int) string { return fmt.Sprintf("%.2f", 100*ratio(part, whole)) }

func percentAtLeast(part, whole int, target float64) string {
	return judged(percent(part, whole), 100*ratio(part, whole) >= target, "≥", target)
}

// A score counts broken files, and their tokens that lie far from the damage.
type score struct {
	files, single, mended     int
	far, oursKept, theirsKept int
}

// A specimen is a valid file, with each side's type for each of its bytes.
type specimen struct {
	text   []byte
	tokens []extent
	ours   []string
	theirs []int64
}

// textsToBreak returns a language's files of 2 to 40 KB.
func textsToBreak(lang *language) (texts [][]byte) {
	for _, text := range readAll(lang.paths()) {
		if lang.name == "json" {
			text = indentJSON(text) // a minified file has no far lines
		}
		if !isUnfitToBreak(text) {
			texts = append(texts, text)
		}
	}
	return texts
}

func isUnfitToBreak(text []byte) bool { return len(text) < 2*kilobyte || len(text) > 40*kilobyte }

// breakFiles damages real files, until count of the results are invalid.
func breakFiles(lang *language, count int) (s score) {
	g, rng := lang.grammar(), seeded()
	var specimens []specimen
	for _, text := range textsToBreak(lang) {
		types, _ := mistake.Types(g, text)
		specimens = append(specimens, specimen{text, tokensOf(g, text), types, lang.peer.captures(text)})
	}
	for s.files < count {
		sp := oneOf(rng, specimens)
		s.add(lang, sp, sp.damage(rng))
	}
	return s
}

// damage deletes a token, or puts another of the file's before it or in its place.
func (sp specimen) damage(rng *rand.Rand) edit {
	at, other := oneOf(rng, sp.tokens), oneOf(rng, sp.tokens)
	word := string(sp.text[other.start:other.end])
	if at.start > 0 && sp.text[at.start-1] > ' ' {
		word = " " + word // so that two tokens do not become one
	}
	return oneOf(rng, []edit{{at.start, at.end, ""}, {at.start, at.start, word + " "}, {at.start, at.end, word + " "}})
}

func (s *score) add(lang *language, sp specimen, e edit) {
	broken := e.apply(sp.text)
	ours, faults := mistake.Types(lang.grammar(), broken)
	if len(faults) == 0 {
		return
	}
	s.files++
	s.single += count(len(faults) == 1)
	s.mended += count(len(faults) == 1 || repaired(lang.grammar(), broken, faults))
	theirs, near := lang.peer.captures(broken), nearLines(sp.text, e)
	for _, t := range sp.tokens {
		moved := t.start
		if t.start >= near.end {
			moved += len(broken) - len(sp.text)
		} else if t.end > near.start {
			continue
		}
		s.far++
		s.oursKept += count(ours[moved] == sp.ours[t.start])
		s.theirsKept += count(theirs[moved] == sp.theirs[t.start])
	}
}

func count(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

// nearLines returns the lines of an edit, with two more on each side.
func nearLines(text []byte, e edit) extent {
	start, end := e.start, e.end
	for range 3 {
		start = bytes.LastIndexByte(text[:max(start, 0)], '\n')
		_, rest, _ := bytes.Cut(text[end:], []byte("\n"))
		end = len(text) - len(rest)
	}
	return extent{start + 1, end}
}

// repaired reports whether every error has a repair, and applying them all gives a valid text.
func repaired(g *parser.Grammar, text []byte, faults []*parser.Error) bool {
	for _, fault := range slices.Backward(faults) {
		if len(fault.Repair) == 0 {
			return false
		}
		for _, r := range slices.Backward(fault.Repair) {
			text = edit{int(r.Start), int(r.End), r.Text}.apply(text)
		}
	}
	return g.Run(text, parser.Spans, parser.Options{}, discard) == nil
}
