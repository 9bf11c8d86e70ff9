package agreement

import (
	"testing"

	"gzl/internal/dev/testenv"
)

func init() {
	register(language{
		name:       "shell",
		extensions: []string{".sh", ".bash"},
		start:      startShell,
		asBody:     "f() {\n:\n%s\n}\n",
		closer:     "} fi",
		laxer:      0.12,
	})
}

func startShell(t *testing.T) oracle {
	testenv.Need(t, "bash")
	return startOracle(t, "go", "run", "-C", "testdata/shelljudge", ".")
}
