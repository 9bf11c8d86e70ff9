package pipeline_test

import (
	"errors"
	"math"
	"syscall"
	"testing"

	"gzl/internal/analysis/lr"
	"gzl/internal/analysis/lr/automaton"
	"gzl/internal/dev/testenv"
	"gzl/parser"
)

func TestATextTooLongForItsOffsets(t *testing.T) {
	testenv.Cap(t, 64)
	size := int64(math.MaxUint32 + 1)
	text, err := syscall.Mmap(-1, 0, int(size), syscall.PROT_READ, syscall.MAP_ANON|syscall.MAP_PRIVATE) // takes no memory
	if err != nil {
		testenv.Lack(t, err)
	}
	defer func() { _ = syscall.Munmap(text) }()
	result, _ := check(t, `s -> "x";`)
	bottomUp, err := lr.NewParser(t.Context(), result.Network, result.Parser, automaton.LALR)
	if err != nil {
		t.Fatal(err)
	}
	_, err = result.Parser.Parse(text[:size/2], parser.Options{})
	for name, err := range map[string]error{"a tree": err, "LR": bottomUp.Run(text, nil)} {
		if fault, ok := errors.AsType[*parser.Error](err); !ok || !fault.Limit {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
