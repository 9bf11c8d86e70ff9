package main

import (
	"bytes"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"gzl/internal/atomicfile"
)

// An outFile is the file that a command writes, as its flags give it.
type outFile struct {
	path  string
	force bool

	// derived reports whether an old file is one that the command makes, and that nobody edits. It may be nil.
	derived func(old []byte) bool
}

func addOutFile(cmd *cobra.Command, usage string) *outFile {
	out := &outFile{}
	cmd.Flags().StringVarP(&out.path, "output", "o", "", usage)
	out.addForceFlag(cmd)
	return out
}

func (out *outFile) addForceFlag(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&out.force, "force", false, "replace the file even if its text would be lost")
}

// write replaces the file, unless that loses a text. With no path, or "-", it writes to standard output.
func (out *outFile) write(cmd *cobra.Command, data []byte, inputs ...string) error {
	if out.path == "" || out.path == stdinPath {
		_, err := cmd.OutOrStdout().Write(data)
		return err
	}
	if err := out.mayReplace(data, inputs); err != nil {
		return err
	}
	return atomicfile.Write(out.path, data)
}

// mayReplace never allows one of the command's inputs, under any name.
func (out *outFile) mayReplace(data []byte, inputs []string) error {
	target, err := os.Stat(out.path)
	if isFile := err == nil && target.Mode().IsRegular(); !isFile {
		return nil
	}
	for _, input := range inputs {
		info, err := os.Stat(input)
		if input == stdinPath {
			info, err = os.Stdin.Stat()
		}
		if err == nil && os.SameFile(info, target) {
			return fmt.Errorf("writing %s would replace the input %s; nothing was written", out.path, input)
		}
	}
	if out.force {
		return nil
	}
	old, err := readStart(out.path, int64(len(data))+1)
	if err != nil || len(old) == 0 || bytes.Equal(old, data) || out.derived != nil && out.derived(old) {
		return err
	}
	return fmt.Errorf("%s is there already, with another text; nothing was written. --force replaces it", out.path)
}
