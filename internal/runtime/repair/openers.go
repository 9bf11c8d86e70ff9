package repair

import (
	"bytes"
	"unicode/utf8"

	"gzl/internal/table/editing"
)

// An opened is a string, an interpolation, or a bracket within one, that a line has opened.
type opened struct {
	editing.Markers
	isString  bool
	holdsCode bool // it is a string that may have interpolations
}

// A quoteAt is a quote, and where it stands.
type quoteAt struct {
	text string
	pos  int
}

// leftOpen returns what is open at the end of a line, outermost first, if it starts in code, and the quote of its first string.
// Unlike a count of markers, it knows that strings and interpolations nest, and that a comment ends the line.
func (d *doubter) leftOpen(line, end int) (open []opened, first quoteAt) {
	for pos := line; pos < end; {
		if d.text[pos] <= ' ' || d.text[pos] < utf8.RuneSelf && isWordRune(rune(d.text[pos])) {
			pos++
			continue
		}
		var top opened
		if len(open) > 0 {
			top = open[len(open)-1]
		}
		rest, step := d.text[pos:end], 1
		next, opens := d.openerAt(rest, top)
		switch {
		case startsWith(rest, escape):
			step = 2
		case startsWith(rest, top.Pair[1]):
			open, step = open[:len(open)-1], len(top.Pair[1])
		case opens:
			if next.isString && first.text == "" {
				first = quoteAt{next.Pair[0], pos}
			}
			open, step = append(open, next), len(next.Pair[0])
		case top.isString:
		case len(open) == 0 && (pos == line || d.text[pos-1] <= ' ') && startsWith(rest, d.tables.LineComment()):
			return nil, first
		case rest[0] < utf8.RuneSelf && editing.IsQuoteMark(rune(rest[0])):
			step += bytes.IndexByte(rest[1:], rest[0]) + 1
		}
		pos += step
	}
	return open, first
}

// openerAt returns what some text opens within something else, if anything.
func (d *doubter) openerAt(text []byte, within opened) (opened, bool) {
	all := d.tables.Spanning()
	for i, markers := range all {
		switch {
		case !startsWith(text, markers.Pair[0]):
		case markers.Interpolates && (!within.isString || within.holdsCode):
			return opened{Markers: markers}, true
		case markers.Pair[0] == markers.Pair[1] && !within.isString:
			return opened{Markers: markers, isString: true, holdsCode: i+1 < len(all) && all[i+1].Interpolates}, true
		}
	}
	if opener := within.Pair[0]; !within.isString && opener != "" && text[0] == opener[len(opener)-1] {
		return opened{Markers: editing.Markers{Pair: editing.Pair{string(text[0]), within.Pair[1]}}}, true
	}
	return opened{}, false
}

func startsWith(text []byte, marker string) bool {
	return marker != "" && bytes.HasPrefix(text, []byte(marker))
}
