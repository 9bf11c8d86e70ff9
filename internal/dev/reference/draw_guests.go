package reference

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
)

// fences holds the characters that enclose a region and interrupt it, at each depth of guests.
var fences = [][4]string{{"{", "}", "%", "`"}, {"«", "»", "‰", "´"}}

// The tokens of a drawn @branches.
const branchOpening, branchClosing, branchStart, branchEnd = "§", "¶", "‹", "›"

func (d *drawer) hosts() bool {
	return d.depth < len(fences) && (d.allowed["@embed"] || d.allowed["guests by name"] || d.allowed["private guests"] || d.allowed["nested guests"])
}

// drawFence gives the rules a node whose regions take almost any text.
func (d *drawer) drawFence() {
	if !d.hosts() || d.depth == 0 && d.oneIn(3) {
		return
	}
	f := fences[d.depth]
	d.state(`raw: /[^%s\n]+ \n? | \n/`, strings.Join(f[:], ""))
	d.state(`tongue: /[gG] [01] [ ]?/`)
	body := d.pick(
		`.code=raw*`, `.code=(raw | fence)*`, `(.code=raw | "%[1]s" fence)*`, `(.code=raw | "%[1]s" .data=raw* "%[2]s")*`,
		`(.code=raw | "%[1]s" .name=tongue "%[2]s")*`, `.code=_lines`)
	if strings.Contains(body, "%") {
		body = fmt.Sprintf(body, f[2], f[3])
	}
	d.state(`_lines -> raw*`)
	d.state(`fence -> %s "%s" %s "%s"`, d.pick(".name=tongue", ".name=tongue", ".name=tongue*"), f[0], body, f[1])
	d.brackets = append(d.brackets, "%s fence", "fence %s")
	d.fenced = true
	d.regions = append(d.regions, "fence.code")
	if strings.Contains(body, ".data") {
		d.regions = append(d.regions, "fence.data")
	}
}

func (d *drawer) drawEmbeds() {
	if !d.hosts() {
		return
	}
	places := slices.DeleteFunc(slices.Concat(d.slots, d.slots, d.tokens, d.extras), func(s string) bool { return s[0] == '"' || s[0] == '/' })
	for _, slot := range d.slots {
		for _, label := range d.labels {
			places = append(places, label+slot[strings.Index(slot, "."):])
		}
	}
	for i, name := range d.rules[1:] {
		places = append(places, d.rules[i]+"."+name)
	}
	for range flag(d.regions == nil) + d.IntN(2) {
		if len(places) > 0 {
			d.regions = append(d.regions, d.pick(places...))
		}
	}
	for _, region := range d.regions {
		d.used["@embed"] = true
		d.state("@embed %s %s%s", region, d.guestFor(region), d.pick("", " quietly"))
	}
}

// guestFor returns the words that name a region's guest.
func (d *drawer) guestFor(region string) string {
	node, _, _ := strings.Cut(region, ".")
	siblings := slices.DeleteFunc(slices.Clone(d.slots), func(s string) bool { return s == region || !strings.HasPrefix(s, node+".") })
	switch {
	case node == "fence" && d.uses("guests by name", 1):
		d.addGuest("@language g0;\n@alias g1, g0g0, g0g1, g1g0;\n")
		return "by fence.name"
	case len(siblings) > 0 && d.uses("guests by name", 1):
		d.addGuest("@language a;\n@alias ab, b, \"+\", \"1\", \"-\", \"a+\";\n")
		return "by " + d.pick(siblings...)
	case d.uses("private guests", 1):
		return `"` + d.addGuest("") + `"`
	case d.depth == 0 && node == "fence" && !slices.Contains(d.directives, "@language self;") && d.uses("nested guests", 4):
		d.state("@language self")
		return "self"
	case d.oneIn(8):
		return "unknown"
	}
	name := fmt.Sprint("fixed", d.Uint32())
	d.addGuest("@language " + name + ";\n")
	return name
}

// addGuest adds a file, and returns its path. Half the guests take every text, so that their trees show what they were given.
func (d *drawer) addGuest(heading string) string {
	text := d.pick(
		"all -> (word | number | other)*;\nword: /[ab]+/;\nnumber: /[1+]+/;\nother: /[^ab1+]/;\n@highlight tag word;\n",
		"all -> line*;\nline: /[^\\n]+ \\n? | \\n/;\n@highlight link line;\n")
	if d.oneIn(2) || d.depth == 0 && d.allowed["nested guests"] {
		allowed := map[Feature]bool{}
		for _, f := range Features {
			allowed[f] = d.allowed[f] && d.oneIn(2) && f != "@import" && f != "dialects"
		}
		depth := len(fences)
		if d.depth == 0 && d.uses("nested guests", 1) {
			depth = 1
		}
		allowed["empty tokens"] = false // a guest recovers from each error, and one that loops on them is slow to reach its limits
		allowed["selectors"], allowed["@embed"] = true, true
		text = draw(d.Rand, allowed, depth, func(g *Grammar) bool { return !g.Cyclic() && g.AllProductive() }).Source
	}
	path := fmt.Sprintf("guest%d.gzl", d.Uint32())
	d.guests += "// file: " + path + "\n" + heading + text
	return path
}

func (d *drawer) drawBranches() {
	if !d.uses("@branches", 1) {
		return
	}
	opening := "opening"
	d.state(`opening: "%s"`, branchOpening)
	d.state(`closing: "%s"`, branchClosing)
	d.state(`passed: /[^%s%s\n]+ \n? | \n/`, branchStart, branchEnd)
	d.state(`_passed -> passed | "%s" _passed* "%s"`, branchStart, branchEnd)
	d.state(`branch -> "%s" .code=_passed* "%s"%s`, branchStart, branchEnd, d.pick("", "", " closing"))
	if d.oneIn(3) {
		opening = "condition"
		d.state(`condition -> opening "?"?`)
	}
	d.state("@allow %s, closing, branch in top", opening)
	d.state("@branches opening, branch.code, closing%s", d.pick("", "", " quietly"))
}

var linePrefix = regexp.MustCompile(`(?m)^[> ]*`)

// Inhabit returns a sentence with text that is likely to suit its guests: in the place of a region, or as more branches.
func (g *Grammar) Inhabit(rng *rand.Rand, text string) string {
	if reading, _ := g.Read(text); reading.Parses != nil {
		regions := slices.DeleteFunc(reading.Parses[0].Regions(), func(r *Region) bool { return r.Guest == nil || r.IsBranch() })
		if len(regions) > 0 {
			r := regions[rng.IntN(len(regions))]
			start, end := r.Offsets[0], r.Offsets[len(r.Offsets)-1]+1
			inner, prefixes := r.Guest.Sentence(rng, 1+rng.IntN(6)), linePrefix.FindAllString(text[:start], -1)
			if r.Guest != g {
				inner = r.Guest.Inhabit(rng, inner)
			}
			text = text[:start] + strings.ReplaceAll(inner, "\n", "\n"+prefixes[len(prefixes)-1]) + text[end:]
		}
	}
	if slices.ContainsFunc(g.embeds, func(e *embed) bool { return e.opening != nil }) {
		text = addBranches(rng, []rune(text))
	}
	return text
}

// addBranches makes a part of a text conditional, with another branch that begins alike.
func addBranches(rng *rand.Rand, text []rune) string {
	start := rng.IntN(len(text) + 1)
	end := start + rng.IntN(len(text)-start+1)
	other := string(text[start:min(start+1+rng.IntN(8), len(text))])
	switch rng.IntN(4) {
	case 0:
		other = Mutate(rng, other)
	case 1:
		other = addBranches(rng, []rune(other))
	}
	return string(text[:start]) + branchOpening + string(text[start:end]) + branchStart + other + branchEnd + branchClosing + string(text[end:])
}
