// Package treeprint writes parse trees and parse events as text, for programs in any language.
package treeprint

import (
	"io"
	"strconv"
	"unicode/utf8"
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

// key starts a field. A comma goes before any but an object's first.
func (e *encoder) key(name string) {
	if e.buffer[len(e.buffer)-1] != '{' {
		e.raw(",")
	}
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

// text writes a string field. Bytes that are not UTF-8 become U+FFFD. Every
// control character is escaped, and so are those that some readers take for line ends.
func (e *encoder) text(key string, value []byte) {
	const hex = "0123456789abcdef"
	e.key(key)
	out := append(e.buffer, '"')
	for len(value) > 0 {
		r, size := utf8.DecodeRune(value)
		value = value[size:]
		switch {
		case r == '"' || r == '\\':
			out = append(out, '\\', byte(r))
		case ' ' <= r && r < 0x7F:
			out = append(out, byte(r))
		case r == '\n':
			out = append(out, `\n`...)
		case r == '\t':
			out = append(out, `\t`...)
		case r == '\r':
			out = append(out, `\r`...)
		case r <= 0x9F || r == '\u2028' || r == '\u2029':
			out = append(out, '\\', 'u', hex[r>>12], hex[r>>8&15], hex[r>>4&15], hex[r&15])
		default:
			out = utf8.AppendRune(out, r)
		}
	}
	e.buffer = append(out, '"')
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
