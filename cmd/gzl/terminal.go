package main

import (
	"errors"
	"io/fs"
	"os"
	"runtime"
	"syscall"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"gzl/internal/progress"
)

var (
	colorMode = choice{value: "auto", allowed: []string{"auto", "always", "never"}}
	// statusLine is nil unless a person is watching.
	statusLine *progress.Line
)

func isTerminal(file *os.File) bool {
	return term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb"
}

// useColor applies --color and NO_COLOR to what the command would do by itself.
func useColor(byDefault bool) bool {
	if colorMode.value == "auto" {
		return byDefault && os.Getenv("NO_COLOR") == ""
	}
	return colorMode.value == "always"
}

// attachTerminal sets up the status line. There is none when output goes to a
// pipe, because the program at its other end, a pager say, may own the screen.
func attachTerminal(root *cobra.Command) {
	enableEscapes()
	info, err := os.Stdout.Stat()
	if err != nil || info.Mode()&(fs.ModeNamedPipe|fs.ModeSocket) != 0 || !isTerminal(os.Stderr) {
		return
	}
	statusLine = progress.NewLine(os.Stderr)
	root.SetErr(statusLine.Share(os.Stderr))
	if isTerminal(os.Stdout) {
		root.SetOut(statusLine.Share(os.Stdout))
	}
}

// isClosedPipe reports that the reader of our output has seen enough. On Unix, SIGPIPE usually ends the process first.
func isClosedPipe(err error) bool {
	const brokenPipe, noData = syscall.Errno(109), syscall.Errno(232)
	return errors.Is(err, syscall.EPIPE) || runtime.GOOS == "windows" && (errors.Is(err, brokenPipe) || errors.Is(err, noData))
}
