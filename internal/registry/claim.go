package registry

import (
	"bytes"
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/bmatcuk/doublestar/v4"

	"gzl/analysis/diag"
)

// A File is what a language is chosen by.
type File struct {
	Paths []string      // all that it goes by
	Start func() []byte // returns its first MaxFirstLine bytes, or more; it is called only if no glob matches
}

// MaxFirstLine is as much of a first line as is looked at. Linux reads 256 bytes of a "#!" line.
const MaxFirstLine = 512

// Claiming returns the language of a file: by its name, else by its name in any case, else by its first line.
func (s Set) Claiming(file File) (Entry, bool) {
	if e, ok := s.best(file, Entry.match); ok {
		return e, true
	}
	if e, ok := s.best(file, Entry.matchInAnyCase); ok || file.Start == nil {
		return e, ok
	}
	line := sync.OnceValue(func() []byte { return firstLine(file.Start()) })
	return s.best(file, func(e Entry, _ string) (int, bool) { return 0, e.FirstLine != "" && startsWith(line(), e.FirstLine) })
}

// best returns the entry that has most right to a file among those that match: by origin, then the
// one that shares the most folders with it, then the one whose glob spells out the most.
func (s Set) best(file File, match func(e Entry, name string) (spelled int, ok bool)) (best Entry, found bool) {
	var bestShared, bestSpelled int
	for _, e := range s {
		if found && e.Origin != best.Origin {
			break
		}
		for _, name := range file.Paths {
			spelled, ok := match(e, name)
			if !ok {
				continue
			}
			if shared := closeness(e.Path, name); !found || cmp.Or(shared-bestShared, spelled-bestSpelled) > 0 {
				best, found, bestShared, bestSpelled = e, true, shared, spelled
			}
		}
	}
	return best, found
}

// match reports whether one of the entry's globs matches a file, and the most characters that such a glob spells out.
func (e Entry) match(name string) (spelled int, ok bool) {
	for _, glob := range e.Globs {
		if e.globMatches(glob, name) {
			spelled, ok = max(spelled, spelledOut(glob)), true
		}
	}
	return spelled, ok
}

func (e Entry) matchInAnyCase(name string) (spelled int, ok bool) {
	e.Path, e.Globs = strings.ToLower(e.Path), slices.Clone(e.Globs)
	for i, glob := range e.Globs {
		e.Globs[i] = strings.ToLower(glob)
	}
	return e.match(strings.ToLower(name))
}

func (e Entry) globMatches(glob, name string) bool {
	if endsOtherwise(glob, name) {
		return false
	}
	if !strings.Contains(glob, "/") {
		return doublestar.MatchUnvalidated(glob, path.Base(name))
	}
	if !e.hasFolder() {
		return doublestar.MatchUnvalidated("**/"+glob, name)
	}
	dir, glob := e.anchor(glob)
	rest, ok := Within(dir, name)
	return ok && doublestar.MatchUnvalidated(glob, rest)
}

// endsOtherwise reports whether a glob ends with a letter that a name does not end with.
// That rules out nearly all of the hundred globs that each file of a folder is tried against.
func endsOtherwise(glob, name string) bool {
	if glob == "" || name == "" {
		return false
	}
	last := glob[len(glob)-1]
	return 'a' <= last && last <= 'z' && name[len(name)-1] != last
}

// spelledOut counts the characters of a glob that are neither wildcards nor within a choice.
func spelledOut(glob string) int {
	count, depth := 0, 0
	for _, r := range glob {
		switch {
		case r == '{' || r == '[':
			depth++
		case r == '}' || r == ']':
			depth--
		case depth == 0 && r != '*' && r != '?':
			count++
		}
	}
	return count
}

// closeness counts the folders that a grammar shares with a file. Among those
// that share as many, one that stands directly in the last of them comes first.
func closeness(grammarPath, name string) int {
	a, b := strings.Split(path.Dir(grammarPath), "/"), strings.Split(path.Dir(name), "/")
	shared := 0
	for shared < min(len(a), len(b)) && a[shared] == b[shared] {
		shared++
	}
	if shared == len(a) {
		return 2*shared + 1
	}
	return 2 * shared
}

// firstLine ends the line with an LF, however the file does, so that a pattern can ask where a word ends.
func firstLine(start []byte) []byte {
	line := bytes.TrimPrefix(start[:min(len(start), MaxFirstLine)], []byte(diag.ByteOrderMark))
	if end := bytes.IndexAny(line, "\r\n"); end >= 0 {
		line = line[:end]
	}
	return append(slices.Clip(line), '\n')
}

// firstLinePatterns keeps each compiled, since a folder may have thousands of files that no glob claims.
var firstLinePatterns sync.Map

// startsWith reports whether a pattern matches at the start of a line. One that is not valid matches nothing.
func startsWith(line []byte, pattern string) bool {
	compiled, ok := firstLinePatterns.Load(pattern)
	if !ok {
		re, _ := regexp.Compile(`^(?:` + pattern + `)`)
		compiled, _ = firstLinePatterns.LoadOrStore(pattern, re)
	}
	re := compiled.(*regexp.Regexp)
	return re != nil && re.Match(line)
}

// Named returns the language with a name or an alias, in any case. Within one origin a name beats an alias.
func (s Set) Named(name string) (Entry, bool) {
	is := func(other string) bool { return strings.EqualFold(name, other) }
	return s.best(File{Paths: []string{""}}, func(e Entry, _ string) (rank int, ok bool) {
		switch {
		case e.Name == name:
			return 2, true
		case is(e.Name):
			return 1, true
		}
		return 0, slices.ContainsFunc(e.Aliases, is)
	})
}
