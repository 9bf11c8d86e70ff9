package main

import (
	"cmp"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// An entry is one grammar of the collection, as the collection's own tests describe it.
type entry struct {
	name     string   // its folder within the collection
	grammar  string   // the path of the parser
	starts   []string // to try in turn; "" leaves the choice to the importer
	examples []string // its first set of inputs

	allExamples []string
}

// The sample of one grammar's examples.
const (
	maxExamples     = 40
	maxExampleBytes = 200_000
)

var (
	xmlComment    = regexp.MustCompile(`(?s)<!--.*?-->`)
	parserHeading = regexp.MustCompile(`(?m)^\W*(parser\s+)?grammar\s+\w+\s*;`)
)

// readCollection returns the grammars that have examples.
func readCollection(root string, pick *regexp.Regexp) (entries []entry) {
	found := must(doublestar.Glob(os.DirFS(root), "[a-z]*/**/desc.xml"))
	slices.Sort(found)
	for _, description := range found {
		if name := path.Dir(description); pick.MatchString(name) {
			if e := readEntry(must(filepath.Abs(filepath.Join(root, name)))); e.grammar != "" && len(e.examples) > 0 {
				e.name = name
				entries = append(entries, e)
			}
		}
	}
	return entries
}

func readEntry(folder string) (e entry) {
	settings := func(file, tag string) (values []string) {
		text, _ := os.ReadFile(filepath.Join(folder, file)) // a folder need not have both files
		for _, m := range regexp.MustCompile("<"+tag+`>\s*([^<\s]*)`).FindAllSubmatch(xmlComment.ReplaceAll(text, nil), -1) {
			values = append(values, string(m[1]))
		}
		return values
	}
	setting := func(file, tag string) string { return cmp.Or(settings(file, tag)...) }
	name := cmp.Or(setting("desc.xml", "grammar-name"), setting("pom.xml", "grammarName"))
	for _, file := range must(filepath.Glob(filepath.Join(folder, "*.g4"))) {
		base := filepath.Base(file)
		if parserHeading.Match(must(os.ReadFile(file))) && (e.grammar == "" || base == name+".g4" || base == name+"Parser.g4") {
			e.grammar = file
		}
	}
	if e.grammar == "" {
		return e
	}
	e.starts = []string{setting("desc.xml", "entry-point")}
	start := setting("pom.xml", "entryPoint") // some of these are out of date
	if start != "" && regexp.MustCompile(`(?m)^`+regexp.QuoteMeta(start)+`\b`).Match(must(os.ReadFile(e.grammar))) {
		e.starts = append(e.starts, start)
	}
	e.examples = findExamples(folder, cmp.Or(setting("desc.xml", "inputs"), "examples"))
	e.allExamples = slices.Clone(e.examples)
	for _, inputs := range settings("desc.xml", "inputs") {
		e.allExamples = append(e.allExamples, findExamples(folder, inputs)...)
	}
	slices.Sort(e.allExamples)
	e.allExamples = slices.Compact(e.allExamples)
	return e
}

func findExamples(folder, inputs string) (files []string) {
	if !strings.Contains(inputs, "*") && path.Ext(inputs) == "" {
		inputs += "/**"
	}
	for _, file := range must(doublestar.FilepathGlob(filepath.Join(folder, inputs), doublestar.WithFilesOnly())) {
		errors, _ := os.ReadFile(file + ".errors") // the example is meant to fail if this has a message
		if len(errors) == 0 && !slices.Contains([]string{".errors", ".tree", ".trq"}, filepath.Ext(file)) {
			files = append(files, file)
		}
	}
	slices.Sort(files)
	return files
}

// sample spreads the sample over the examples, and takes the smallest if none of it fits.
func (e entry) sample() (files []string) {
	count, left := min(len(e.examples), maxExamples), int64(maxExampleBytes)
	for i := range count {
		if file := e.examples[i*len(e.examples)/count]; fileSize(file) <= left {
			files, left = append(files, file), left-fileSize(file)
		}
	}
	if files == nil {
		return []string{slices.MinFunc(e.examples, func(a, b string) int { return cmp.Compare(fileSize(a), fileSize(b)) })}
	}
	return files
}

// file returns the path of one of the entry's files in the work folder.
func (e entry) file(extension string) string {
	return filepath.Join(*work, strings.ReplaceAll(e.name, "/", "_")+extension)
}
