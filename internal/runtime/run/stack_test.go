package run

import (
	"testing"
	"unsafe"
)

// Lookahead keeps no tokens, so the stack is all that grows with nesting.
func TestAFrameTakesEightBytes(t *testing.T) {
	if size := unsafe.Sizeof(slot{}); size != SlotBytes {
		t.Errorf("a slot takes %d bytes", size)
	}
}
