package registry

import (
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gzl/internal/dev/testenv"
	"gzl/parser"
)

// tree writes files, given as name and text in turn, and returns their folder.
func tree(t *testing.T, files ...string) string {
	t.Helper()
	root := Real(FSPath(t.TempDir()))
	for pair := range slices.Chunk(files, 2) {
		name := OSPath(path.Join(root, pair[0]))
		if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(pair[1]), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	return root
}

func relative(root string, names []string) string {
	return strings.ReplaceAll(strings.Join(names, " "), root+"/", "")
}

func entry(name, file string, origin Origin, globs ...string) Entry {
	return Entry{parser.Language{Name: name, Globs: globs}, file, origin}
}

func TestPathsRoundTrip(t *testing.T) {
	for _, c := range []struct {
		abs, name, back string
		windows         bool
	}{
		{"/home/a.gzl", "home/a.gzl", "/home/a.gzl", false},
		{"/", ".", "/", false},
		{"c:/me/a.gzl", "C:/me/a.gzl", "C:/me/a.gzl", true},
		{"C:/", "C:", "C:/", true},
		{"//host/share/a.gzl", "UNC/host/share/a.gzl", "//host/share/a.gzl", true},
	} {
		name := fromAbsolute(c.abs, c.windows)
		if back := toAbsolute(name, c.windows); name != c.name || back != c.back || !fs.ValidPath(name) {
			t.Errorf("%s gave %s and %s, want %s and %s", c.abs, name, back, c.name, c.back)
		}
	}
}

func TestOverlayHidesDisk(t *testing.T) {
	root := tree(t, "a", "disk a", "b", "disk b")
	files := Files{root + "/a": "buffer a"}
	for name, want := range map[string]string{"a": "buffer a", "b": "disk b"} {
		if got, err := fs.ReadFile(files, root+"/"+name); string(got) != want {
			t.Errorf("%s holds %q (%v), want %q", name, got, err, want)
		}
	}
	if _, err := files.Open(FSPath(os.DevNull)); err == nil {
		t.Error("a device was opened")
	}
}

func TestClaiming(t *testing.T) {
	set := NewSet(
		entry("bundled", "", Bundled, "*.json", "*.x", ".config/tool"),
		entry("exact", "", Bundled, "special.x", "*.C"),
		entry("lower", "", Bundled, "*.c", "*.{y,yy}"),
		entry("special", "", Bundled, "special.y", ".vscode/*.y"),
		entry("user", "cfg/u.gzl", User, "*.json", "*.u"),
		entry("deep", "w/a/deep/g.gzl", Workspace, "*.x"),
		entry("far", "w/b/g.gzl", Workspace, "*.x", "../shared/*.s"),
		entry("near", "w/a/g.gzl", Workspace, "*.x", "Makefile"),
		entry("odd", "w/[1]/g.gzl", Workspace, "data/**/*.{d,e}", "./here"),
	)
	for name, want := range map[string]string{
		"w/a/f.x": "near", "w/a/deep/f.x": "deep", "w/b/c/f.x": "far", "z/Makefile": "near",
		"w/f.json": "user", "h/.config/tool": "bundled", "w/shared/f.s": "far", "w/b/shared/f.s": "",
		"w/[1]/data/p/q.e": "odd", "w/1/data/q.e": "", "w/[1]/here": "odd", "w/[1]/p/here": "",
		"f.C": "exact", "f.c": "lower", "OLD.Y": "lower", "special.y": "special", "p/.vscode/f.y": "special", "w/a/special.x": "near",
	} {
		if got, _ := set.Claiming(File{Paths: []string{name}}); got.Name != want {
			t.Errorf("%s is claimed by %q, want %q", name, got.Name, want)
		}
	}
	far, _ := set.Named("far")
	if got := set.Conflicts(far); len(got) != 1 || got[0].Glob != "*.x" || got[0].Other.Name != "deep" {
		t.Errorf("conflicts: %v", got)
	}
}

func TestAGlobForAnyFolderSaysSoOnce(t *testing.T) {
	for _, anchor := range entry("x", "", Bundled, "conf/*.x", "**/conf/*.x").Anchors() {
		if anchor.Glob != "**/conf/*.x" {
			t.Errorf("got %q", anchor.Glob)
		}
	}
}

func TestScanSkipsAndSurvivesLoops(t *testing.T) {
	root := tree(t, "a.gzl", "", "a.gzc", "", "b.gzc", "", "sub/c.gzl", "", ".git/d.gzl", "",
		"node_modules/e.gzl", "", "folder.gzl/f.txt", "")
	outside := tree(t, "g.gzl", "")
	for link, target := range map[string]string{"sub/loop": root, "self": root + "/self", "out": outside, "same.gzl": root + "/a.gzl"} {
		if err := os.Symlink(OSPath(target), OSPath(root+"/"+link)); err != nil {
			t.Skip(err)
		}
	}
	found, _ := Scan(t.Context(), []string{root}, nil)
	got := relative(root, found)
	if want := "a.gzl b.gzc sub/c.gzl " + outside + "/g.gzl"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestIgnoreAgreesWithGit(t *testing.T) {
	files := []string{
		".gitignore", "\uFEFF# note\r\nbuild/\r\n/top.gzl\r\ngen*.gzl\r\n!gen_keep.gzl\r\ndoc/**\r\n!doc/k.gzl\r\nx/**/y\r\n{a,b}.gzl\r\n\\#h.gzl",
		"sub/.gitignore", "!gen1.gzl\nlocal.gzl  \n",
	}
	for _, name := range strings.Fields(`a top gen1 gen_keep local #h {a,b} build/a sub/top sub/gen1 sub/gen2
		sub/local sub/build/a doc/k doc/l doc/m/n x/y/a x/p/q/y/a x/z/a`) {
		files = append(files, name+".gzl", "")
	}
	root := tree(t, files...)
	found, _ := Walk(t.Context(), root, IsGrammar)
	got := relative(root, found)
	if want := "a.gzl doc/k.gzl gen_keep.gzl local.gzl sub/gen1.gzl sub/top.gzl x/z/a.gzl"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	testenv.Need(t, "git")
	var out []byte
	for _, args := range []string{"init -q", "ls-files --others --exclude-per-directory=.gitignore *.gzl"} {
		var err error
		if out, err = exec.Command("git", append([]string{"-C", OSPath(root)}, strings.Fields(args)...)...).Output(); err != nil {
			t.Fatal(err)
		}
	}
	if want := strings.Join(strings.Fields(string(out)), " "); got != want {
		t.Errorf("got %s, but git keeps %s", got, want)
	}
}

func TestFinder(t *testing.T) {
	source := func(name, glob string) string { return "@language " + name + ` "` + glob + `"; s -> "x";` }
	root := tree(t, "up.gzl", source("up", "*.up"), "work/deep/er/low.gzl", source("low", "*.low"),
		"work/broken.gzl", source("broken", "*.broken")+" t -> ((", "work/damaged.gzc", "junk", "work/plain.gzl", `s -> "x";`)
	t.Setenv("GZL_CONFIG_DIR", OSPath(tree(t, "mine/u.gzl", source("mine", "*.mine"), "v.gzl", source("loser", "*.up"))))
	finder := NewFinder(t.Context(), root+"/work")
	for _, name := range []string{"up", "broken", "mine", "low"} {
		byFile, _, _ := finder.Claiming(root + "/work/f." + name)
		byName, _ := finder.Named(name)
		if byFile.Name != name || byName.Path != byFile.Path {
			t.Errorf("%s: by file %v, by name %v", name, byFile, byName)
		}
	}
	if got, _, ok := finder.Claiming(root + "/f.unknown"); ok {
		t.Errorf("an unknown file is claimed by %v", got)
	}
}

func TestTheHomeFolderIsScannedOnlyForAFileThatNothingClaims(t *testing.T) {
	root := tree(t, "deep/low.gzl", `@language low "*.low"; s -> "x";`)
	t.Setenv("HOME", OSPath(root))
	t.Setenv("USERPROFILE", OSPath(root))
	finder := NewFinder(t.Context(), root)
	if _, _, ok := finder.Claiming(root + "/a.json"); !ok || finder.scanned {
		t.Errorf("claimed: %v; scanned: %v", ok, finder.scanned)
	}
	if got, _, _ := finder.Claiming(root + "/a.low"); got.Name != "low" {
		t.Errorf("claimed by %v", got)
	}
}
