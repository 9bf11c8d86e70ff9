package reference

import (
	"path"
	"regexp"
	"slices"
	"strings"
)

// RootFile is the name of a source's first file. Each of the others begins at a comment such as "// file: base.gzl".
const RootFile = "grammar.gzl"

var fileMark = regexp.MustCompile(`(?m)^// file: (\S+)$`)

// A project is the files of one source, with the grammars that start at them.
type project struct {
	source
	all      []*statement
	files    []*file
	grammars map[*file]*Grammar // nil while one is being read
}

type file struct {
	span
	path       string
	statements []*statement
}

func splitFiles(text string) []*file {
	files := []*file{{span: span{0, len(text)}, path: RootFile}}
	for _, at := range fileMark.FindAllStringSubmatchIndex(text, -1) {
		files[len(files)-1].end = at[0]
		files = append(files, &file{span: span{at[0], len(text)}, path: text[at[2]:at[3]]})
	}
	return files
}

// Files returns the texts of a source's files by path. Blanks before each make its offsets those of the source.
func Files(text string) map[string]string {
	texts := map[string]string{}
	for _, f := range splitFiles(text) {
		texts[f.path] = strings.Repeat(" ", f.start) + text[f.start:f.end]
	}
	return texts
}

func newProject(text string) *project {
	p := &project{source: source{text: text}, files: splitFiles(text), grammars: map[*file]*Grammar{}}
	p.all = p.statements()
	for _, st := range p.all {
		st.file = p.files[slices.IndexFunc(p.files, func(f *file) bool { return st.start < f.end })]
		st.file.statements = append(st.file.statements, st)
		if st.name[0] == '@' && len(st.words) == 0 {
			failf("%s is empty", st.name)
		}
	}
	return p
}

// grammar returns the grammar that starts at a file.
func (p *project) grammar(root *file) *Grammar {
	g, met := p.grammars[root]
	switch {
	case !met:
		p.grammars[root] = nil
		g = p.newGrammar(root)
		p.grammars[root] = g
	case g == nil:
		failf("%s is its own private guest", root.path)
	}
	return g
}

// language returns the file that has a name or an alias, or nil.
func (p *project) language(name string) *file {
	isName := func(w *expr) bool { return strings.EqualFold(w.text, name) }
	for _, st := range p.all {
		if st.name == "@language" && isName(st.words[0]) || st.name == "@alias" && slices.ContainsFunc(withoutCommas(st.words), isName) {
			return st.file
		}
	}
	return nil
}

// LanguageFile returns the path of the file that has a name or an alias, or "".
func (g *Grammar) LanguageFile(name string) string {
	if f := g.project.language(name); f != nil {
		return f.path
	}
	return ""
}

// Holds reports whether an offset of the source is in one of the grammar's own files, and not in a guest's.
func (g *Grammar) Holds(offset int) bool {
	return slices.ContainsFunc(g.files, func(f *file) bool { return f.start <= offset && offset < f.end })
}

func (p *project) fileNamed(st *statement, relative string) *file {
	at := slices.IndexFunc(p.files, func(f *file) bool { return f.path == path.Join(path.Dir(st.file.path), relative) })
	if at < 0 {
		failf("there is no file %s", relative)
	}
	return p.files[at]
}

func (p *project) imports(f *file) (all []*file) {
	for _, st := range f.statements {
		if st.name == "@import" {
			all = append(all, p.fileNamed(st, st.words[0].text))
		}
	}
	return all
}

// withImports returns a file and all that it leads to, each once and after those that it imports.
func (p *project) withImports(root *file) (order []*file) {
	var met []*file
	var visit func(f *file)
	visit = func(f *file) {
		if slices.Contains(met, f) {
			return
		}
		met = append(met, f)
		for _, imported := range p.imports(f) {
			visit(imported)
		}
		order = append(order, f)
	}
	visit(root)
	return order
}

// startOf returns the name of a file's start rule.
func (p *project) startOf(f *file, importers []*file) string {
	first, dialect := "", false
	for _, st := range f.statements {
		if st.name == "@start" {
			return st.words[0].text
		}
		dialect = dialect || st.replaces || st.extends
		if first == "" && st.body != nil && st.params == nil {
			first = st.name
		}
	}
	if imports := p.imports(f); (first == "" || dialect) && imports != nil && !slices.Contains(importers, f) {
		return p.startOf(imports[0], append(importers, f))
	}
	return first
}

// merge returns the statements of some files as those of one, which has no imports and replaces nothing.
func (p *project) merge(files []*file) (merged []*statement) {
	for _, f := range files {
		imported := p.withImports(f)
		for _, st := range f.statements {
			at := slices.IndexFunc(merged, func(earlier *statement) bool { return earlier.subject() == st.subject() && st.subject() != "" })
			inherited := at >= 0 && merged[at].file != f && slices.Contains(imported, merged[at].file)
			switch {
			case st.extends:
				merged = append(merged, st)
			case inherited && st.name == "@insert":
				longer := *merged[at]
				longer.words = slices.Concat(longer.words, st.words[min(2, len(st.words)):])
				merged[at] = &longer
			case inherited && (st.replaces || st.name[0] == '@'):
				merged = slices.DeleteFunc(merged, func(earlier *statement) bool {
					return earlier.subject() == st.subject() && earlier.file != f && slices.Contains(imported, earlier.file)
				})
				merged = append(merged, st)
			case st.replaces || at >= 0 && !merged[at].extends:
				failf("%s replaces nothing, or is there twice", st.subject())
			default:
				merged = append(merged, st)
			}
		}
	}
	return extendRules(merged)
}

// subject returns what a statement settles, if only one statement can.
func (st *statement) subject() string {
	switch st.name {
	case "@word":
		return st.name
	case "@insert":
		return st.name + " " + st.words[0].text
	case "@embed", "@branches":
		region, _ := st.region()
		return "@embed " + region.name + " " + region.slot
	}
	if st.name[0] == '@' {
		return ""
	}
	return st.name
}

// extendRules joins each "|->" and "/->" to its rule.
func extendRules(all []*statement) []*statement {
	rules := slices.DeleteFunc(slices.Clone(all), func(st *statement) bool { return st.extends })
	for _, st := range all {
		if !st.extends {
			continue
		}
		at := slices.IndexFunc(rules, func(rule *statement) bool { return rule.name == st.name && rule.body != nil })
		if at < 0 || len(rules[at].params) != len(st.params) {
			failf("there is no rule like %s to add to", st.name)
		}
		longer := *rules[at]
		longer.body = &expr{op: st.joinedBy, kids: []*expr{longer.body, st.body.renamed(st.params, longer.params)}}
		rules[at] = &longer
	}
	return rules
}

// renamed copies an expression with other names for its parameters.
func (e *expr) renamed(from, to []string) *expr {
	if e == nil {
		return nil
	}
	c := *e
	if at := slices.Index(from, e.text); at >= 0 && e.op == opName {
		c.text = to[at]
	}
	c.kids, c.sep = nil, e.sep.renamed(from, to)
	for _, kid := range e.kids {
		c.kids = append(c.kids, kid.renamed(from, to))
	}
	return &c
}
