// Package testenv serves tests that run other programs, or that need caps on memory and time.
package testenv

import (
	"os"
	"os/exec"
	"testing"
)

// Need skips the test unless the programs are on PATH. With CI=true it fails, so that no test is lost in silence.
func Need(t testing.TB, programs ...string) {
	t.Helper()
	for _, program := range programs {
		if _, err := exec.LookPath(program); err != nil {
			Lack(t, err)
		}
	}
}

// Lack skips the test because something is not installed. With CI=true it fails.
func Lack(t testing.TB, reason error) {
	t.Helper()
	if os.Getenv("CI") == "true" {
		t.Fatal(reason)
	}
	t.Skip(reason)
}

// Run runs a program in a folder and returns all that it printed. The test ends if the program fails.
func Run(t testing.TB, dir, program string, args ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Dir = dir
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %v\n%s", cmd, err, out)
	}
	return string(out)
}
