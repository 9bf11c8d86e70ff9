package parser

import (
	"testing"
	"unsafe"
)

// Lookahead keeps no tokens, so the stack is all that grows with nesting.
func TestAFrameTakesEightBytes(t *testing.T) {
	if size := unsafe.Sizeof(slot{}); size > 8 {
		t.Errorf("a slot takes %d bytes", size)
	}
}
