// Package treeprint writes parse trees and parse events as text, for programs in any language.
package treeprint

import (
	"io"
	"strconv"

	"gzl/internal/runtime/output"
)

// flushSize is how much output gathers between writes: the capacity of a pipe on Linux.
const flushSize = 64 << 10

// An encoder writes JSON objects field by field, with no allocation.
type encoder struct {
	to     io.Writer
	buffer []byte
	err    error
}

func (e *encoder) raw(text string) { e.buffer = append(e.buffer, text...) }

// commaUnlessAfter goes before each member of an object or an array, and writes nothing before the first.
func (e *encoder) commaUnlessAfter(opening byte) {
	if e.buffer[len(e.buffer)-1] != opening {
		e.raw(",")
	}
}

// key starts a field.
func (e *encoder) key(name string) {
	e.commaUnlessAfter('{')
	e.buffer = append(append(append(e.buffer, '"'), name...), '"', ':')
}

// name writes a field, unless its value is empty.
func (e *encoder) name(key, value string) {
	if value != "" {
		e.text(key, []byte(value))
	}
}

func (e *encoder) number(key string, value int64) {
	e.key(key)
	e.buffer = strconv.AppendInt(e.buffer, value, 10)
}

// flag writes a field, unless its value is false.
func (e *encoder) flag(key string, value bool) {
	if value {
		e.key(key)
		e.raw("true")
	}
}

func (e *encoder) text(key string, value []byte) {
	e.key(key)
	e.buffer = output.AppendJSON(e.buffer, value)
}

// begin starts an object. It is the one place where a full buffer is written out.
func (e *encoder) begin() {
	if len(e.buffer) >= flushSize {
		_ = e.flush() // the error is kept for the last flush
	}
	e.raw("{")
}

func (e *encoder) flush() error {
	if e.err == nil && len(e.buffer) > 0 {
		_, e.err = e.to.Write(e.buffer)
	}
	e.buffer = e.buffer[:0]
	return e.err
}
