package registry

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"gzl/analysis/diag"
)

// IgnoreFile is the name of the files that say what a scan skips.
const IgnoreFile = ".gitignore"

// ignore holds the rules of one folder's IgnoreFile. The nil value ignores nothing.
type ignore struct {
	parent *ignore
	dir    string
	rules  []ignoreRule
}

type ignoreRule struct {
	glob                 string
	negated, foldersOnly bool
}

// below returns the rules that hold in a folder with these entries.
func (ig *ignore) below(dir string, entries []fs.DirEntry) *ignore {
	if !slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == IgnoreFile }) {
		return ig
	}
	data, err := fs.ReadFile(Files(nil), path.Join(dir, IgnoreFile))
	if err != nil {
		return ig
	}
	return &ignore{ig, dir, parseIgnore(string(data))}
}

// literalBraces undoes the one thing that doublestar reads and git does not.
var literalBraces = strings.NewReplacer("{", `\{`, "}", `\}`)

func parseIgnore(text string) []ignoreRule {
	var rules []ignoreRule
	for line := range strings.Lines(strings.TrimPrefix(text, diag.ByteOrderMark)) {
		line = strings.TrimRight(line, " \r\n")
		if line == "" || line[0] == '#' {
			continue
		}
		if strings.HasSuffix(line, `\`) {
			line += " "
		}
		var rule ignoreRule
		line, rule.negated = strings.CutPrefix(line, "!")
		line, rule.foldersOnly = strings.CutSuffix(line, "/")
		if !strings.Contains(line, "/") {
			line = "**/" + line
		}
		if strings.HasSuffix(line, "/**") {
			line += "/*" // to git "a/**" is what lies in a, and not a itself
		}
		rule.glob = literalBraces.Replace(strings.TrimPrefix(line, "/"))
		rules = append(rules, rule)
	}
	return rules
}

// matches asks the last rule of the innermost file first.
func (ig *ignore) matches(name string, isDir bool) bool {
	for ; ig != nil; ig = ig.parent {
		rest, ok := Within(ig.dir, name)
		if !ok {
			continue
		}
		for _, rule := range slices.Backward(ig.rules) {
			if (isDir || !rule.foldersOnly) && doublestar.MatchUnvalidated(rule.glob, rest) {
				return !rule.negated
			}
		}
	}
	return false
}
