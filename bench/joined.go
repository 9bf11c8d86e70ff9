package main

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"

	"gzl/grammars"
	"gzl/parser"
)

// joins holds, for the languages whose large texts come from -projects, how to make one valid text of several.
var joins = map[string]func(...[]byte) []byte{
	"c": joinLines, "shell": joinLines, "html": joinLines, "xml": joinXML,
	"yaml":     func(files ...[]byte) []byte { return bytes.Join(files, []byte("\n...\n")) },
	"markdown": func(files ...[]byte) []byte { return bytes.Join(files, []byte("\n\n")) },
}

var xmlProlog = regexp.MustCompile(`(?s)^(\s|<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^>]*>)*`)

func joinXML(files ...[]byte) []byte {
	text := []byte("<joined>\n")
	for _, file := range files {
		text = append(text, xmlProlog.ReplaceAll(file, nil)...)
	}
	return append(text, "</joined>\n"...)
}

// text joins those of the folder's files that leave a text valid.
func (f *folder) text(size int) []byte {
	g, join := must(grammars.Load(f.language)), joins[f.language]
	paths, _ := f.files()
	files := slices.DeleteFunc(readAll(paths), func(file []byte) bool {
		return g.Run(join(file, file), parser.Spans, parser.Options{}, func(*parser.Batch) error { return nil }) != nil
	})
	return join(filling(files, size)...)
}

// A typist types into a text of some size, in a file with an extension.
type typist struct {
	name, extension string
	prepare         func(size int, breaking bool) ([]byte, []edit)
}

// typists lists the languages that have large texts, and then JavaScript as a guest.
func (l *lab) typists() (all []typist) {
	add := func(name, extension string, text func(int) []byte) {
		all = append(all, typist{name, extension, func(size int, breaking bool) ([]byte, []edit) {
			whole := text(size)
			return whole, typing(must(grammars.Load(name)), whole, breaking)
		}})
	}
	for _, lang := range l.languages {
		add(lang.name, lang.extension, lang.text)
	}
	for _, f := range l.folders {
		if joins[f.language] != nil {
			add(f.language, f.extension, f.text)
		}
	}
	guest := l.language("javascript")
	return append(all, guest.within("a fence", ".md", "~~~~~~js\n", "\n~~~~~~\n"), guest.within("a script", ".html", "<script>\n", "\n</script>\n"))
}

// within types into the language's text where that is one region of a host.
func (lang *language) within(region, extension, before, after string) typist {
	return typist{lang.name + " in " + region, extension, func(size int, breaking bool) ([]byte, []edit) {
		text := bytes.ReplaceAll(lang.text(size), []byte("</script"), []byte(`<\/script`))
		edits := typing(lang.grammar(), text, breaking)
		for i := range edits {
			edits[i].start += len(before)
			edits[i].end += len(before)
		}
		return fmt.Appendf(nil, "%s%s%s", before, text, after), edits
	}}
}
