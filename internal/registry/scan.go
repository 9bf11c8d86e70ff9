package registry

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
)

// maxFolders ends a scan. The largest source trees have some tens of thousands
// of folders; a scan that passes this has followed a link to the whole disk.
const maxFolders = 200_000

// Scan returns the real paths of the grammars below some folders, sorted. It
// skips what [Walk] skips, a .gzc file that has its source beside it, and the copies
// in a plugin that gzl package wrote, unless their folder is one of the roots. enter,
// unless nil, is called with each folder before it is read. The error says that
// the scan stopped at its limit; what was found until then is still returned.
func Scan(ctx context.Context, roots []string, enter func(dir string)) ([]string, error) {
	var found []string
	err := walk(ctx, roots, enter, func(dir string, entries []fs.DirEntry, rules *ignore) {
		inPlugin := path.Base(dir) == PackageFolder && HasExt(path.Dir(dir), PluginExt)
		if !inPlugin || slices.ContainsFunc(roots, func(root string) bool { return Real(root) == dir }) {
			found = append(found, grammarsIn(dir, entries, rules)...)
		}
	})
	slices.Sort(found)
	return slices.Compact(found), err
}

// Walk returns the files below a folder that are wanted, sorted, with
// their folders' real paths. It skips hidden folders, node_modules and whatever a
// .gitignore in or below root names, and follows links, to each folder once.
func Walk(ctx context.Context, root string, wanted func(name string) bool) ([]string, error) {
	var found []string
	err := walk(ctx, []string{root}, nil, func(dir string, entries []fs.DirEntry, rules *ignore) {
		found = append(found, filesIn(dir, entries, rules, "")...)
	})
	found = slices.DeleteFunc(found, func(name string) bool { return !wanted(name) })
	slices.Sort(found)
	return found, err
}

func walk(ctx context.Context, roots []string, enter func(string), visit func(string, []fs.DirEntry, *ignore)) (err error) {
	type folder struct {
		path  string
		rules *ignore
	}
	var queue []folder
	seen := map[string]bool{}
	add := func(dir string, rules *ignore) {
		switch {
		case seen[dir]:
		case len(seen) >= maxFolders:
			if err == nil {
				err = fmt.Errorf("the search stopped at its limit of %d folders, before %s; name in .gitignore what need not be searched", maxFolders, OSPath(dir))
			}
		default:
			seen[dir] = true
			queue = append(queue, folder{dir, rules})
		}
	}
	for _, root := range roots {
		add(Real(root), nil)
	}
	for ; len(queue) > 0 && ctx.Err() == nil; queue = queue[1:] {
		dir := queue[0].path
		if enter != nil {
			enter(dir)
		}
		entries := readDir(dir)
		rules := queue[0].rules.below(dir, entries)
		visit(dir, entries, rules)
		for _, entry := range entries {
			if entry.Type().IsRegular() || SkipsFolder(entry.Name()) {
				continue
			}
			name := path.Join(dir, entry.Name())
			if !typeOf(name, entry).IsDir() || rules.matches(name, true) {
				continue
			}
			if !entry.IsDir() {
				name = Real(name)
			}
			add(name, rules)
		}
	}
	return err
}

// readDir returns whatever can be read of a folder, in no order.
func readDir(dir string) []fs.DirEntry {
	folder, err := Files(nil).Open(dir)
	if err != nil {
		return nil
	}
	defer func() { _ = folder.Close() }()
	entries, _ := folder.(fs.ReadDirFile).ReadDir(-1)
	return entries
}

// SkipsFolder reports whether scans pass over every folder with this name.
func SkipsFolder(base string) bool {
	return strings.HasPrefix(base, ".") || base == "node_modules"
}

// typeOf returns the type of an entry, or of what it links to.
func typeOf(name string, entry fs.DirEntry) fs.FileMode {
	if entry.Type()&fs.ModeSymlink != 0 {
		if info, err := os.Stat(OSPath(name)); err == nil {
			return info.Mode().Type()
		}
	}
	return entry.Type()
}

func filesIn(dir string, entries []fs.DirEntry, rules *ignore, ext string) []string {
	var found []string
	for _, entry := range entries {
		if ext != "" && !HasExt(entry.Name(), ext) {
			continue
		}
		if name := path.Join(dir, entry.Name()); typeOf(name, entry).IsRegular() && !rules.matches(name, false) {
			found = append(found, name)
		}
	}
	return found
}

// grammarsIn returns the real paths of the grammars among a folder's entries.
func grammarsIn(dir string, entries []fs.DirEntry, rules *ignore) []string {
	found := filesIn(dir, entries, rules, SourceExt)
	for _, name := range filesIn(dir, entries, rules, CompiledExt) {
		if !slices.Contains(found, strings.TrimSuffix(name, path.Ext(name))+SourceExt) {
			found = append(found, name)
		}
	}
	for i, name := range found {
		found[i] = Real(name)
	}
	return found
}
