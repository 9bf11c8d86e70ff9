package main

import (
	"path/filepath"
	"runtime"
	"strings"

	"github.com/spf13/cobra"
)

// resolveParents rewrites the paths of a command line in which ".." follows a link.
// The system takes that from the link's target, whereas package filepath drops the link.
func resolveParents(cmd *cobra.Command, args []string) error {
	for i, arg := range args {
		args[i] = resolveParent(arg)
	}
	for _, name := range []string{"grammar", "output"} {
		if flag := cmd.Flags().Lookup(name); flag != nil {
			if err := flag.Value.Set(resolveParent(flag.Value.String())); err != nil {
				return err
			}
		}
	}
	return nil
}

func resolveParent(path string) string {
	i := strings.LastIndex(path+"/", "/../")
	if i < 0 || runtime.GOOS == "windows" { // Windows drops the link too
		return path
	}
	parent, rest := path[:i+len("/..")], path[i+len("/.."):]
	resolved, err := filepath.EvalSymlinks(parent)
	if err != nil || resolved == filepath.Clean(parent) {
		return path
	}
	return filepath.Join(resolved, rest)
}
