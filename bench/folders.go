package main

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"gzl/grammars"
	"gzl/parser"
)

// A folder is real files of one language, none of which either side has seen.
type folder struct {
	language  string
	extension string
	target    float64
	peer      *treeSitter
	root      string // "" if -projects has none for it
}

// folderBytes is how much of a folder is read: the least for which the target holds.
const folderBytes = 3 * megabyte

// describeFolders lists the bundled languages that tree-sitter's makers have a grammar for.
func (l *lab) describeFolders() []*folder {
	const programming, markup = 15, 10
	peer := func(name, pkg, dir string, queries ...string) *treeSitter {
		return &treeSitter{name: name, pkg: filepath.Join(l.npm, pkg, dir), queries: queries}
	}
	shared := func(name string, target float64) *folder {
		lang := l.language(name)
		return &folder{name, lang.extension, target, lang.peer, lang.root}
	}
	typeScript := []string{"../queries/highlights.scm", "../../tree-sitter-javascript/queries/highlights.scm"}
	folders := []*folder{
		shared("go", programming), shared("python", programming), shared("javascript", programming), shared("lua", programming),
		{"typescript", ".ts", programming, peer("typescript", "tree-sitter-typescript", "typescript", typeScript...), ""},
		{"tsx", ".tsx", programming, peer("tsx", "tree-sitter-typescript", "tsx", typeScript...), ""},
		{"rust", ".rs", programming, peer("rust", "tree-sitter-rust", ""), ""},
		{"java", ".java", programming, peer("java", "tree-sitter-java", ""), ""},
		{"c", ".c", programming, peer("c", "tree-sitter-c", ""), ""},
		{"shell", ".sh", programming, peer("bash", "tree-sitter-bash", ""), ""},
		shared("json", markup),
		{"css", ".css", markup, peer("css", "tree-sitter-css", ""), ""},
		{"html", ".html", markup, peer("html", "tree-sitter-html", "", withInjections...), ""},
		{"xml", ".xml", markup, peer("xml", "@tree-sitter-grammars/tree-sitter-xml", "xml", "../queries/xml/highlights.scm"), ""},
		{"yaml", ".yml", markup, peer("yaml", "@tree-sitter-grammars/tree-sitter-yaml", ""), ""},
		{"toml", ".toml", markup, peer("toml", "@tree-sitter-grammars/tree-sitter-toml", ""), ""},
		{"markdown", ".md", markup, peer("markdown", markdownPackage, "tree-sitter-markdown", withInjections...), ""},
	}
	for _, f := range folders {
		if root := filepath.Join(*projects, f.language); *projects != "" && isFolder(root) {
			f.root = must(filepath.Abs(root))
		}
	}
	return slices.DeleteFunc(folders, func(f *folder) bool { return f.root == "" })
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// maxFileBytes leaves out generated files, any one of which would outweigh the rest.
const maxFileBytes = 200 * kilobyte

// files returns an even sample of the folder's files, with their total size. Test data is left out, since much of it is broken on purpose.
func (f *folder) files() (paths []string, size int) {
	var all []string
	var sizes []int
	total := 0
	check(filepath.WalkDir(must(filepath.EvalSymlinks(f.root)), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && entry.Name() == "testdata" {
			return fs.SkipDir
		}
		if err == nil && entry.Type().IsRegular() && filepath.Ext(path) == f.extension {
			if n := int(must(entry.Info()).Size()); n <= maxFileBytes {
				all, sizes, total = append(all, path), append(sizes, n), total+n
			}
		}
		return err
	}))
	for i := 0; i < len(all); i += max(total/folderBytes, 1) {
		paths, size = append(paths, all[i]), size+sizes[i]
	}
	if len(paths) == 0 {
		check(fmt.Errorf("%s has no %s file", f.root, f.extension))
	}
	return paths, size
}

func (l *lab) realFolders() *table {
	t := newTable("Real folders, each file read once", "Language", "Files", "MB", "tree-sitter, ms", "gzl, ms", "Times as fast",
		"Files with no error: tree-sitter, %", "gzl, %")
	for _, f := range l.folders {
		t.add(f.language, func() cells {
			paths, size := f.files()
			peer := func() time.Duration { return execute(f.peer.command(paths...)) }
			d := race(peer, l.gzlTrial(append([]string{"highlight", "--format", "tokens", "-l", f.language}, paths...)...))
			g := must(grammars.Load(f.language))
			parsed := len(slices.DeleteFunc(readAll(paths), func(text []byte) bool { return g.Run(text, parser.Spans, parser.Options{}, nil) != nil }))
			share := func(n int) string { return fmt.Sprintf("%.1f", 100*ratio(n, len(paths))) }
			return cells{
				fmt.Sprint(len(paths)), number(ratio(size, megabyte)), ms(d[0]), ms(d[1]), atLeast(ratio(d[0], d[1]), f.target),
				share(strings.Count(output(f.peer.command(paths...)), "ok")), share(parsed),
			}
		})
	}
	return t
}

func (l *lab) unseenTrees() *table {
	t := newTable("Whole trees of unseen files", "Language", "tree-sitter, MB/s", "gzl, MB/s", "Times as fast")
	for _, f := range l.folders[:len(l.languages)-1] {
		t.add(f.language, func() cells {
			paths, size := f.files()
			texts, compiled := readAll(paths), must(grammars.Load(f.language)).Encode()
			peer := func() (total time.Duration) {
				for _, text := range texts {
					total += f.peer.once("parse", text)
				}
				return total
			}
			d := race(peer, onCPU(1, func() {
				g := must(parser.Load(compiled))
				for _, text := range texts {
					must(g.Parse(text, parser.Options{Recover: true}))
				}
			}))
			return cells{speed(size, d[0]), speed(size, d[1]), atLeast(ratio(d[0], d[1]), 6)}
		})
	}
	return t
}

func (l *lab) oneSmallFile() *table {
	t := newTable("One 4 KB file, as a process", "Language", "An empty Go program, ms", "gzl, ms", "Times as long")
	for _, f := range l.folders {
		t.add(f.language, func() cells {
			paths, _ := f.files()
			distance := func(text []byte) int { return max(len(text)-4*kilobyte, 4*kilobyte-len(text)) }
			text := slices.MinFunc(readAll(paths), func(a, b []byte) int { return distance(a) - distance(b) })
			empty := func() time.Duration { return execute(command("", l.empty)) }
			d := race(empty, l.gzlTrial("highlight", "--format", "tokens", l.file("small"+f.extension, text)))
			return cells{ms(d[0]), ms(d[1]), atMost(ratio(d[1], d[0]), 2.5)}
		})
	}
	return t
}
