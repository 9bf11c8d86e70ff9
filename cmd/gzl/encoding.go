package main

import (
	"bytes"
	"unicode/utf8"
)

// An encodingCheck notices an input that is not UTF-8. No syntax error
// says so when the odd bytes lie in a comment or a string.
type encodingCheck struct{ failed bool }

// see takes the text at an offset of the input. UTF-16 that holds only ASCII is valid UTF-8, but for its zeros.
func (c *encodingCheck) see(offset int64, text []byte) {
	c.failed = c.failed || !utf8.Valid(text) || offset == 0 && bytes.IndexByte(text[:min(2, len(text))], 0) >= 0
}

func (c *encodingCheck) warn(j job) {
	if c.failed {
		say(j.stderr, "gzl: warning: %s is not UTF-8, so some characters were misread; if it is UTF-16 or Latin-1, save it as UTF-8", j.path)
	}
}
