package diagram

import (
	"encoding/xml"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"gzl/analysis/diag"
	"gzl/internal/analysis/grammar"
)

// A picture is an SVG as encoding/xml reads it.
type picture struct {
	width, height int
	boxes         []drawnBox
	notes, links  []string
	tracks        [][]point // the corners of each unbroken line
}

type (
	point    struct{ x, y int }
	drawnBox struct {
		class, text         string
		x, y, width, height int
	}
)

func (p picture) texts() (texts []string) {
	for _, b := range p.boxes {
		texts = append(texts, b.text)
	}
	return texts
}

var svgElements = []string{"svg", "g", "a", "rect", "path", "text", "tspan", "title"}

// readPicture fails unless svg is well-formed, made of our own elements, and tidily laid out.
func readPicture(t *testing.T, svg string) picture {
	t.Helper()
	var p picture
	var text *string
	for decoder := xml.NewDecoder(strings.NewReader(svg)); ; {
		token, err := decoder.Token()
		if err == io.EOF {
			p.checkBoxes(t)
			return p
		} else if err != nil {
			t.Fatalf("%v in %s", err, svg)
		}
		switch token := token.(type) {
		case xml.StartElement:
			if in := p.add(t, token); in != nil {
				text = in
			}
		case xml.EndElement:
			if token.Name.Local == "text" {
				text = nil
			}
		case xml.CharData:
			if text != nil {
				*text += string(token)
			}
		}
	}
}

// add records an element, and returns where its text belongs.
func (p *picture) add(t *testing.T, e xml.StartElement) *string {
	if !slices.Contains(svgElements, e.Name.Local) {
		t.Fatalf("foreign element <%s>", e.Name.Local)
	}
	attr := map[string]string{}
	for _, a := range e.Attr {
		if attr[a.Name.Local] = a.Value; a.Name.Local == "style" || strings.HasPrefix(a.Name.Local, "on") {
			t.Fatalf("foreign attribute %s", a.Name.Local)
		}
	}
	number := func(name string) int {
		n, _ := strconv.Atoi(attr[name])
		return n
	}
	name, class := e.Name.Local, attr["class"]
	switch {
	case name == "svg":
		p.width, p.height = number("width"), number("height")
	case name == "a":
		p.links = append(p.links, attr["href"])
	case name == "g":
		p.boxes = append(p.boxes, drawnBox{class: class})
	case name == "rect" && class == "":
		b := &p.boxes[len(p.boxes)-1]
		b.x, b.y, b.width, b.height = number("x"), number("y"), number("width"), number("height")
	case class == "track":
		p.tracks = append(p.tracks, trace(attr["d"])...)
	case class == "note":
		p.notes = append(p.notes, "")
		return &p.notes[len(p.notes)-1]
	case name == "text":
		return &p.boxes[len(p.boxes)-1].text
	}
	return nil
}

var pathCommand = regexp.MustCompile(`([A-Za-z])([^A-Za-z]*)`)

func trace(path string) (lines [][]point) {
	var at point
	for _, command := range pathCommand.FindAllStringSubmatch(path, -1) {
		var n []int
		for _, field := range strings.Fields(command[2]) {
			value, _ := strconv.Atoi(field)
			n = append(n, value)
		}
		switch command[1] {
		case "M":
			at, lines = point{n[0], n[1]}, append(lines, nil)
		case "m":
			at, lines = point{at.x + n[0], at.y + n[1]}, append(lines, nil)
		case "a":
			at = point{at.x + n[5], at.y + n[6]}
		case "H":
			at.x = n[0]
		case "h":
			at.x += n[0]
		case "V":
			at.y = n[0]
		case "v":
			at.y += n[0]
		}
		lines[len(lines)-1] = append(lines[len(lines)-1], at)
	}
	return lines
}

// checkBoxes requires that all lies within the picture, and that no box is overlapped or run through.
func (p picture) checkBoxes(t *testing.T) {
	t.Helper()
	overlaps := func(b drawnBox, from, to point) bool {
		return min(from.x, to.x) < b.x+b.width && b.x < max(from.x, to.x) && min(from.y, to.y) < b.y+b.height && b.y < max(from.y, to.y)
	}
	for i, b := range p.boxes {
		if b.x < 0 || b.y < 0 || b.x+b.width > p.width || b.y+b.height > p.height {
			t.Fatalf("%+v lies outside %dx%d", b, p.width, p.height)
		}
		for _, other := range p.boxes[:i] {
			if overlaps(b, point{other.x, other.y}, point{other.x + other.width, other.y + other.height}) {
				t.Fatalf("%+v overlaps %+v", b, other)
			}
		}
	}
	for _, line := range p.tracks {
		for i, at := range line {
			if at.x < 0 || at.y < 0 || at.x > p.width || at.y > p.height {
				t.Fatalf("the track %v leaves %dx%d", line, p.width, p.height)
			}
			if j := slices.IndexFunc(p.boxes, func(b drawnBox) bool { return i > 0 && overlaps(b, line[i-1], at) }); j >= 0 {
				t.Fatalf("the track %v runs through %+v", line, p.boxes[j])
			}
		}
	}
}

func load(t *testing.T, text string) *grammar.Grammar {
	t.Helper()
	g, found := grammar.FromText(text)
	if diag.HasErrors(found) {
		t.Fatalf("%s: %v", text, found)
	}
	return g
}

func expect[T any](t *testing.T, what string, got T, want string) {
	t.Helper()
	if fmt.Sprint(got) != want {
		t.Errorf("%s:\n got %v\nwant %s", what, got, want)
	}
}

func TestShorten(t *testing.T) {
	for text, want := range map[string]string{
		"a\tb\r\n\x00\u202e\uffff": `a\tb\r\n\x00\u202e\uffff`,
		"\xff":                     "\ufffd",
		strings.Repeat("x", 48):    strings.Repeat("x", 48),
		strings.Repeat("x", 49):    strings.Repeat("x", 47) + "…",
		strings.Repeat("語", 25):    strings.Repeat("語", 23) + "…",
	} {
		expect(t, text, shorten(text), want)
	}
}
