package main

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"gzl/analysis/diag"
	"gzl/internal/analysis/grammar"
	"gzl/internal/registry"
	"gzl/parser"
)

// writeAs prints a command's result as JSON or as text.
func writeAs(cmd *cobra.Command, format string, result fmt.Stringer) error {
	if format == "json" {
		return writeJSON(cmd.OutOrStdout(), result)
	}
	_, err := io.WriteString(cmd.OutOrStdout(), result.String())
	return err
}

// writeJSON prints the result of a command's --format json.
func writeJSON(to io.Writer, value any) error {
	encoder := json.NewEncoder(to)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}

// faultIf returns errFault if something faulty has been reported.
func faultIf(faulty bool) error {
	if faulty {
		return errFault
	}
	return nil
}

// printErrors writes a line for each syntax error, and reports whether there were any.
func printErrors(j job, list []*parser.Error) bool {
	if len(list) == 0 {
		return false
	}
	var lines strings.Builder
	for _, err := range list {
		say(&lines, "%s:%v", j.path, err)
	}
	_, _ = io.WriteString(j.stderr, lines.String()) // eachPath notices a failed write
	return true
}

// printFaults writes some diagnostics about a file to standard error, and returns errFault if there are any.
func printFaults(stderr io.Writer, path string, faults []diag.Diagnostic) error {
	render(stderr, newRenderer(path, os.Stderr), faults)
	return faultIf(len(faults) > 0)
}

func render(to io.Writer, renderer diag.Renderer, list []diag.Diagnostic) {
	for _, d := range list {
		_, _ = io.WriteString(to, renderer.Render(d)) // eachPath notices a failed write, and after standard error there is nowhere to report to
	}
}

// newRenderer returns a Renderer for text bound for a file, that names files as the user named path.
func newRenderer(path string, to *os.File) diag.Renderer {
	return diag.Renderer{
		Path:  func(name string) string { return displayPath(name, path) },
		Color: useColor(isTerminal(to)),
	}
}

// displayPath turns a path in registry.Files into one like the user's own: absolute, or from the working folder.
// A bundled file is on no disk, and keeps its name.
func displayPath(name, like string) string {
	if name == registry.FSPath(like) {
		return like
	}
	if grammar.IsBundled(name) {
		return name
	}
	absolute := registry.OSPath(name)
	if relative, err := filepath.Rel(registry.OSPath(registry.FSPath(".")), absolute); err == nil && !filepath.IsAbs(like) {
		return relative
	}
	return absolute
}
