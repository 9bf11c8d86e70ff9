// Gzl checks grammars, and parses and colours files with them. See docs/cli.md.
package main

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"

	"gzl/internal/version"
	"gzl/internal/visible"
)

// An exitStatus is an error that has been reported already. Any other error
// that a command returns is printed, and the status is then errTrouble's.
type exitStatus int

const (
	errFault   exitStatus = 1 // a grammar or an input is faulty
	errTrouble exitStatus = 2 // wrong use, or I/O failed
)

func (s exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

// The headings in the list of commands.
const (
	groupGrammars = "grammars"
	groupFiles    = "files"
	groupTools    = "tools"
)

func commands() []*cobra.Command {
	return []*cobra.Command{
		newAnalyzeCommand(),
		newCheckCommand(),
		newCompileCommand(),
		newDocCommand(),
		newFmtCommand(),
		newGenerateCommand(),
		newHighlightCommand(),
		newImportCommand(),
		newInitCommand(),
		newLRCommand(),
		newLSPCommand(),
		newLanguagesCommand(),
		newNamesCommand(),
		newPackageCommand(),
		newParseCommand(),
		newTestCommand(),
	}
}

func main() {
	collectLessWhileSmall()
	_ = os.Unsetenv("PWD") // it may lead through a link, and ".." from there is not the system's
	root := newRootCommand()
	attachTerminal(root)
	os.Exit(int(report(root.ErrOrStderr(), root.Execute())))
}

func newRootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "gzl",
		Short: "Check grammars, and parse and colour files with them",
		Long: `gzl checks grammars, and parses and colours files with them.

It exits with 0 for success, warnings included, 1 for a faulty grammar or
input, and 2 for wrong use or failed I/O. The file name "-" is standard input.`,
		Example: `  gzl init calc                  start a language
  gzl check calc.gzl             find its ambiguities
  gzl highlight sample.calc      colour a file
  gzl parse -l json - < a.txt    print a tree`,
		Version:       describeBuild(),
		SilenceErrors: true,
		SilenceUsage:  true,

		PersistentPreRunE: resolveParents,
	}
	root.SetVersionTemplate("gzl {{.Version}}\n")
	root.SetFlagErrorFunc(usageError)
	root.PersistentFlags().Var(&colorMode, "color", "use colour; auto heeds NO_COLOR")
	colorMode.complete(root, "color")
	root.AddGroup(
		&cobra.Group{ID: groupGrammars, Title: "Writing a grammar:"},
		&cobra.Group{ID: groupFiles, Title: "Using a grammar:"},
		&cobra.Group{ID: groupTools, Title: "Other commands:"},
	)
	root.SetHelpCommandGroupID(groupTools)
	root.SetCompletionCommandGroupID(groupTools)
	for _, cmd := range commands() {
		if validate := cmd.Args; validate != nil {
			cmd.Args = func(cmd *cobra.Command, args []string) error { return usageError(cmd, validate(cmd, args)) }
		}
		root.AddCommand(cmd)
	}
	return root
}

func describeBuild() string {
	text := fmt.Sprintf("%s (%s/%s", version.Number, runtime.GOOS, runtime.GOARCH)
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, setting := range info.Settings {
			if setting.Key == "vcs.revision" {
				text += fmt.Sprintf(", commit %.10s", setting.Value)
			}
		}
	}
	return text + ")"
}

func usageError(cmd *cobra.Command, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%w\nusage: %s\nSee '%s --help'", err, cmd.UseLine(), cmd.CommandPath())
}

// report prints an error unless that has been done, and returns the exit status that it calls for.
func report(stderr io.Writer, err error) exitStatus {
	if status, ok := errors.AsType[exitStatus](err); ok || err == nil || isClosedPipe(err) {
		return status
	}
	if pathErr, ok := err.(*fs.PathError); ok {
		err = fmt.Errorf("%s: %w", pathErr.Path, pathErr.Err) // the name of the system call helps no one
	}
	say(stderr, "gzl: %v", err)
	return errTrouble
}

// say writes a line that may hold a user's text, with its control characters made visible.
func say(to io.Writer, format string, args ...any) {
	_, _ = fmt.Fprintln(to, visible.String(fmt.Sprintf(format, args...))) // there is nowhere left to report to
}
