package reference

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

var (
	ruleHead  = regexp.MustCompile(`^(\w+)(<a, b>)? -> `)
	tokenHead = regexp.MustCompile(`^(\w+): `)
	embedHead = regexp.MustCompile(`^@embed \S+ `)
	insertion = regexp.MustCompile(`^@insert \w+ (after|before) `)
)

// spread writes a grammar's statements as one file, or as a chain of three in which each imports the next.
func (d *drawer) spread(statements []string) string {
	dialect := d.uses("dialects", 1)
	if !dialect && !d.uses("@import", 1) {
		return strings.Join(statements, "\n") + "\n"
	}
	start := "@start " + d.rules[0] + ";"
	if at := slices.IndexFunc(statements, func(s string) bool { return strings.HasPrefix(s, "@start") }); at >= 0 {
		start = statements[at]
		statements = slices.Delete(statements, at, at+1)
	}
	files := [][]string{{`@import "lib/middle.gzl";`}, {`@import "../base.gzl";`}, nil}
	if d.oneIn(4) {
		files[0] = append(files[0], `@import "base.gzl";`)
	}
	if !dialect && d.oneIn(4) {
		files[2] = append(files[2], `@import "`+RootFile+`";`)
	}
	for _, text := range statements {
		home := d.IntN(3)
		switch {
		case strings.Contains(text, `.gzl"`) || strings.HasPrefix(text, "@language"):
			home = 0
		case dialect && ruleHead.MatchString(text) && !d.oneIn(8):
			home = 2
		}
		if dialect && home > 0 && d.oneIn(3) {
			imported, importing := d.change(text)
			importer := d.IntN(home)
			files[importer], text = append(files[importer], importing...), imported
		}
		files[home] = append(files[home], text)
	}
	if d.oneIn(2) || !slices.ContainsFunc(files[0], ruleHead.MatchString) && d.oneIn(2) {
		files[2] = append(files[2], start) // whether the importers start there too is for the manual to say
	} else {
		files[0], files[2] = append(files[0], start), append(files[2], "@start "+d.pick(d.rules...)+";")
	}
	var texts []any
	for _, lines := range files {
		texts = append(texts, strings.Join(lines, "\n"))
	}
	return fmt.Sprintf("%s\n// file: lib/middle.gzl\n%s\n// file: base.gzl\n%s\n", texts...)
}

// change returns what an imported file has in the place of a statement, and what a dialect of it adds.
func (d *drawer) change(text string) (imported string, importing []string) {
	rule, arrow := ruleHead.FindStringSubmatch(text), d.pick("|->", "/->")
	switch {
	case rule != nil && rule[2] != "":
		return text, []string{fmt.Sprintf("%s<x, y> %s %s;", rule[1], arrow, d.pick("x x", d.token()+" x", "y "+d.token()))}
	case rule != nil && d.oneIn(3):
		imported = fmt.Sprintf(`%s -> "z" %s;`, rule[1], d.token()) + d.pick("", "\n"+rule[1]+` |-> "1";`)
		return imported, []string{"@replace " + text + d.pick("", "", "\n"+rule[1]+" "+arrow+" "+d.token()+";")}
	case rule != nil && slices.Contains(d.rules, rule[1]):
		d.current, d.grounded = slices.Index(d.rules, rule[1]), false
		known := len(d.directives)
		added := d.alternatives([]string{d.sequence(1), d.sequence(1)}[d.IntN(2):])
		return text, append(slices.Clone(d.directives[known:]), rule[1]+" "+arrow+" "+added+";")
	case tokenHead.MatchString(text):
		return tokenHead.FindString(text) + d.pick(`"+";`, `/[ab]+/;`, `"z";`), []string{"@replace " + text}
	case strings.HasPrefix(text, "@word"):
		return `@word $never;`, []string{text}
	case embedHead.MatchString(text):
		return embedHead.FindString(text) + "unknown;", []string{text}
	case insertion.MatchString(text):
		return text, []string{insertion.FindString(text) + d.token() + ";"}
	}
	return text, nil
}
