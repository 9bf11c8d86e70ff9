// Package tally counts the line breaks and characters of a text. A minified file
// is one line, so both see every byte and must be quick.
package tally

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"unicode/utf8"
)

// Breaks returns how many LF, CRLF and lone CR a text holds, and where its last line starts.
func Breaks(text []byte) (breaks, lastLine int) {
	if breaks = bytes.Count(text, []byte("\n")); breaks > 0 {
		lastLine = bytes.LastIndexByte(text, '\n') + 1
	}
	if returns := bytes.Count(text, []byte("\r")); returns > 0 {
		breaks += returns - bytes.Count(text, []byte("\r\n"))
		lastLine = max(lastLine, bytes.LastIndexByte(text, '\r')+1)
	}
	return breaks, lastLine
}

// Runes returns how many runes start in text, and how many of them take two UTF-16 units.
func Runes(text []byte) (runes, astral int) {
	const high = 0x8080808080808080
	runes = len(text)
	for ; len(text) >= 8; text = text[8:] {
		if w := binary.LittleEndian.Uint64(text); w&high != 0 {
			runes -= bits.OnesCount64(w &^ (w << 1) & high)
			astral += bits.OnesCount64(w & (w << 1) & (w << 2) & (w << 3) & high)
		}
	}
	for _, b := range text {
		if !utf8.RuneStart(b) {
			runes--
		} else if b >= 0xf0 {
			astral++
		}
	}
	return runes, astral
}
