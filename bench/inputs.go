package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	goparser "go/parser"
	"go/token"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gzl/grammars"
	"gzl/parser"
)

// A language is a bundled grammar with its peer and its inputs. The inputs are for
// reporting: profile on other files, or the figures stop speaking for unseen text.
type language struct {
	name, extension string
	peer            *treeSitter
	root            string                 // of the paths below
	samples         []sample               // the first is small
	globs           []string               // the files that large inputs are joined from
	join            func(...[]byte) []byte // makes one valid text of several
}

type sample struct{ kind, path string }

func (l *lab) describeLanguages() []*language {
	peer := func(pkg string) *treeSitter {
		return &treeSitter{name: pkg[strings.LastIndexByte(pkg, '-')+1:], pkg: filepath.Join(l.npm, pkg)}
	}
	return []*language{{
		name: "go", extension: ".go", peer: peer("tree-sitter-go"), join: joinGo,
		root: filepath.Join(l.goroot, "src"),
		samples: []sample{
			{"small", "container/list/list.go"},
			{"dense", "cmd/compile/internal/test/testdata/arithConst_test.go"},
			{"sparse", "runtime/mgc.go"},
		},
		globs: []string{"go/types/*.go"},
	}, {
		name: "python", extension: ".py", peer: peer("tree-sitter-python"), join: joinLines,
		root:    filepath.Join(l.conda, "lib/python3.13"),
		samples: []sample{{"small", "netrc.py"}, {"dense", "tarfile.py"}, {"sparse", "turtle.py"}},
		globs:   []string{"asyncio/*.py", "email/*.py", "logging/*.py"},
	}, {
		name: "javascript", extension: ".js", peer: peer("tree-sitter-javascript"), join: joinLines,
		root: l.npm,
		samples: []sample{
			{"small", "lodash/debounce.js"},
			{"minified", "vue/dist/vue.min.js"},
			{"sparse", "lodash/lodash.js"},
			{"non-ASCII", "moment/min/locales.js"},
		},
		globs: []string{"vue/dist/vue.js", "moment/moment.js", "lodash/_*.js", "lodash/core.js", "lodash/[a-e]*.js"},
	}, {
		name: "lua", extension: ".lua", peer: peer("@tree-sitter-grammars/tree-sitter-lua"), join: joinLua,
		root:    filepath.Join(l.conda, "share/nvim/runtime/lua/vim"),
		samples: []sample{{"small", "uri.lua"}, {"dense", "filetype/detect.lua"}, {"sparse", "_meta/api.gen.lua"}},
		globs:   []string{"lsp/*.lua", "treesitter/*.lua", "_core/*.lua"},
	}, {
		name: "json", extension: ".json", peer: peer("tree-sitter-json"), join: joinJSON,
		root: l.npm,
		samples: []sample{
			{"small", "vue/package.json"},
			{"minified", "emojibase-data/en/data.json"},
			{"non-ASCII", "emojibase-data/ja/data.json"},
		},
		globs: []string{"*/package.json", "tree-sitter-*/src/node-types.json", "tree-sitter-*/src/grammar.json", "emojibase-data/*/messages.json"},
	}}
}

func (l *lab) language(name string) *language {
	return l.languages[slices.IndexFunc(l.languages, func(lang *language) bool { return lang.name == name })]
}

func (lang *language) grammar() *parser.Grammar { return must(grammars.Load(lang.name)) }

// An input is a named text, read when it is needed.
type input struct {
	name string
	read func() []byte
}

// inputs lists the samples and a large text.
func (lang *language) inputs() (list []input) {
	for _, s := range lang.samples {
		name := fmt.Sprintf("%s, %s: `%s`", lang.name, s.kind, filepath.Base(s.path))
		list = append(list, input{name, func() []byte { return must(os.ReadFile(filepath.Join(lang.root, s.path))) }})
	}
	return append(list, input{lang.name + ", large", func() []byte { return lang.text(megabyte) }})
}

func (lang *language) paths() (paths []string) {
	for _, glob := range lang.globs {
		found := must(filepath.Glob(filepath.Join(lang.root, glob)))
		if len(found) == 0 {
			check(fmt.Errorf("nothing in %s matches %s", lang.root, glob))
		}
		paths = append(paths, found...)
	}
	return paths
}

func readAll(paths []string) (texts [][]byte) {
	for _, path := range paths {
		texts = append(texts, must(os.ReadFile(path)))
	}
	return texts
}

func (lang *language) text(size int) []byte {
	return lang.join(filling(readAll(lang.paths()), size)...)
}

// filling returns whole files, again and again if need be, until no more fit in size bytes.
func filling(files [][]byte, size int) (parts [][]byte) {
	for room, before := size, 0; room != before; {
		before = room
		for _, file := range files {
			if len(file) <= room {
				parts, room = append(parts, file), room-len(file)
			}
		}
	}
	return parts
}

func joinLines(files ...[]byte) []byte { return bytes.Join(files, []byte("\n")) }

// joinGo keeps what follows each file's imports.
func joinGo(files ...[]byte) []byte {
	text := []byte("package joined\n")
	for _, file := range files {
		head := must(goparser.ParseFile(token.NewFileSet(), "", file, goparser.ImportsOnly))
		text = append(text, file[head.End()-head.FileStart:]...)
	}
	return text
}

// joinLua makes each file a block, since it may end with a return.
func joinLua(files ...[]byte) (text []byte) {
	for _, file := range files {
		text = fmt.Appendf(text, "do\n%s\nend\n", file)
	}
	return text
}

func joinJSON(files ...[]byte) []byte {
	return fmt.Appendf(nil, "[%s]\n", bytes.Join(files, []byte(",")))
}

func compactJSON(text []byte) []byte {
	var out bytes.Buffer
	check(json.Compact(&out, text))
	return out.Bytes()
}

// kilobyteOfCode returns the file that is nearest to 1 KB among those of at least that size.
func (lang *language) kilobyteOfCode() []byte {
	files := slices.DeleteFunc(readAll(lang.paths()), func(file []byte) bool { return len(file) < kilobyte })
	return slices.MinFunc(files, func(a, b []byte) int { return len(a) - len(b) })
}

func indentJSON(text []byte) []byte {
	var out bytes.Buffer
	check(json.Indent(&out, text, "", "  "))
	return out.Bytes()
}
