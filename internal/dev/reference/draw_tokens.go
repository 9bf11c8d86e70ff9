package reference

import (
	"fmt"
	"slices"
	"strings"
)

// define names a token, and lets the rules use it.
func (d *drawer) define(patterns ...string) string {
	name := fmt.Sprint("t", len(d.tokens))
	if d.uses("default colours", 3) {
		name += d.pick("_number", "_string")
	}
	d.state("%s: %s", name, d.pick(patterns...))
	d.tokens = slices.Insert(d.tokens, d.IntN(len(d.tokens)+1), name)
	return name
}

func (d *drawer) drawTokens() {
	d.tokens = []string{d.pick(`"a"`, `"a"`, `"1"`), d.pick(`"b"`, `"("`, `"-"`), `"+"`}
	if d.uses("overlapping tokens", 1) {
		d.tokens = append(d.tokens, d.pick(`"ab"`, `"++"`, `"+a"`, `"+ "`, `"aa"`, `"é"`))
		for range 1 + d.IntN(2) {
			d.define(`/a+/`, `/[ab]+/`, `/[+b] b*/`, `/a b? | \+\+/`, `/\p{L}+/`, `/[a1] 1*/`, `/(ab)+/`, `/[^ab\s]/`, `"+"`, `"a"`, `"+"`)
		}
	}
	if d.uses("lazy tokens", 1) {
		d.define(`/< .*? >/`, `/< .*? > | a+/`, `/< (\+> | .)*? >/`, `/a+? b?/`, `/< [ab]+? b/`, `/< .*? >/ !/[a>]/`)
	}
	if d.uses("!follow", 1) {
		d.define(`/a+/ !/b/`, `/[ab]+/ !"+"`, `"-" !/[-a]/`, `/1+/ !/\s* \(/`, `/b+/ !/b | a\+/`)
	}
	if d.uses("ignoring case", 1) {
		d.tokens = append(d.tokens, d.pick(`"a"i`, `"ab"i`, `"É"i`))
		if d.oneIn(2) {
			d.define(`/b a?/i`, `"B"i`)
		}
	}
	if d.uses("empty tokens", 3) {
		d.define(`/c*/`, `/a?/`)
	}
	if d.uses("delimited tokens", 1) {
		d.define(`/< (?<tag> a*) < .*? > \k<tag> >/`, `/\+ (?<tag> [ab]) .*? \k<tag>/`, `/< (?<tag> [AB]+) .*? \n \k<tag>/ !/[^\n]/`)
	}
	if d.uses("not after", 1) {
		d.define(`!/\s/ "*"`, `$bol /-+/`, `!"a" /[ab]+/`, `!/[+1]/ /\+ a?/ !/b/`)
	}
	if d.uses("${name}", 1) {
		d.state("part: %s", d.pick(`/a | b+/`, `"a"i`, `"+"`, `/[ab]/ !/1/`))
		d.define(`/${part} 1?/`, `/- ${part}+/`, `/< ${part}/i`, `/[ab1]+/ !/${part}/`)
	}
	d.drawCaptures()
	d.drawTokenRules()
	d.drawEnders()
}

func (d *drawer) drawCaptures() {
	if d.uses("captures", 1) {
		d.state("open: %s", d.pick(`/< (?<name> [ab]+)/`, `/(?<name> 1+) </`, `/< (?<name> [aA]*) </`))
		d.state("shut: %s ends name", d.pick(`/> \k<name>/`, `/\k<name> >/i`, `/> \k<name>/ !/[ab]/`, `">"`))
		d.state(`again: /= \k<name>/`)
		d.brackets = append(d.brackets, "open %s shut", "open %s again? shut")
		d.tokens = append(d.tokens, d.pick("open", "shut", "again"))
	}
	if d.uses("@insert for", 1) {
		d.state(`opener: /@ (?<end> [AB])/`)
		d.state(`closer: %s ends end`, d.pick(`/\k<end>/`, `/\. \k<end>/`))
		d.state("@insert body for opener")
		d.brackets = append(d.brackets, "opener %s body closer", `opener+ %s (body `+d.token()+`* closer)*`, "opener %s (body closer)?")
	}
}

func (d *drawer) drawTokenRules() {
	if d.uses("@tie", 1) {
		first, second := d.define(`/[ab]+/`, `/[+a] a?/`), d.define(`/a+/`, `/[a1+] b*/`)
		order := []string{first, second, d.pick(`"a"`, `"+"`)}
		d.Shuffle(len(order), func(i, j int) { order[i], order[j] = order[j], order[i] })
		d.state("@tie %s", strings.Join(order[:2+d.IntN(2)], " > "))
	}
	if d.uses("@compete", 1) {
		d.state("@compete %s", d.pick("$any", `"+", "++"`, d.tokens[0]+", "+d.tokens[1]+`, "ab"`, "$eof, "+d.token()))
	}
	if d.uses("@reserve", 1) {
		d.state("@reserve %s %s", d.define(`/[a-c]+/`, `/[ab] b*/`), d.pick(`"a"`, `"ab"`, `"a", "b"`, `"ab"i "aa"`))
	}
	if d.uses("@word", 1) {
		word := "$never"
		if !d.oneIn(4) {
			word = d.define(`/[a-z] [a-z+]*/`, `/a+/`, `/[ab] (-? [ab1])*/`)
		}
		d.state("@word %s", word)
	}
	if d.uses("@prefer", 1) {
		d.define(`/[ab1]+/`, `/\+ [ab+]?/`)
		order := d.Perm(len(d.tokens))
		for i := range 1 + d.IntN(2) {
			d.state("@prefer %s > %s", d.tokens[order[i]], d.tokens[order[i+1]])
		}
	}
}

func (d *drawer) drawEnders() {
	if d.uses("$eol", 1) {
		d.enders = append(d.enders, "$eol")
	}
	if d.uses("@insert after", 1) {
		d.state("@insert stop after %s", d.pick(d.token(), d.tokens[0]+", "+d.tokens[1]))
		d.enders = append(d.enders, "stop")
	}
	if d.uses("@insert before", 1) {
		d.state("@insert fill before %s", d.pick("$break, $eof", `$break, ")", $eof`, "$break", d.token()+", $eof"))
		d.enders = append(d.enders, "fill")
	}
}

// allow lets a trivium stand everywhere, or in a scope.
func (d *drawer) allow(trivium string) {
	d.used["trivia"] = true
	d.extras = append(d.extras, trivium)
	if !d.uses("scopes", 1) {
		d.state("@allow %s in top", trivium)
		return
	}
	in, stop := d.pick("top", "top", d.pick(d.rules...)), d.pick(d.rules...)
	if in == stop || in == "top" && stop == d.rules[0] {
		d.state("@allow %s in %s", trivium, stop)
		return
	}
	d.state("@allow %s in %s ... %s", trivium, in, stop)
	if last := d.rules[len(d.rules)-1]; last != stop && last != in && d.oneIn(3) {
		d.state("@allow %s in %s", trivium, last)
	}
}

func (d *drawer) drawTrivia() {
	lines := d.allowed["$eol"] || d.allowed["$indent"]
	breaks := d.allowed["$align"] && !d.allowed["@prefix"] || d.allowed["$break"] || d.allowed["@insert after"] || d.allowed["@insert before"]
	if d.allowed["trivia"] || d.allowed["scopes"] || d.allowed["@word"] || breaks || lines && !d.oneIn(8) {
		switch {
		case lines && !d.oneIn(5):
			d.state(`space: /[ \t]+/`)
		case breaks:
			d.state("space: %s", d.pick(`/[ \n]+/`, `/\s+/`, `/[ \n]/`))
		default:
			d.state("space: %s", d.pick(`" "`, `/[ ]+/`, `/\s+/`))
		}
		d.allow("space")
	}
	if d.uses("trivia", 2) {
		d.state("comment: %s", d.pick(`/# [^\n]*/`, `/\+ b/`, `/# .*? #/`, `/# (?<tag> a*) # .*? \k<tag> #/`))
		d.allow("comment")
	}
	if d.uses("token as trivia", 1) {
		trivium := d.pick(d.token(), `"\n"`, "")
		if trivium == "" {
			trivium = d.define(`/\n/`, `/[ ]+/`, `/-+/`)
		} else if !slices.Contains(d.tokens, trivium) {
			d.tokens = append(d.tokens, trivium)
		}
		d.allow(trivium)
	}
	if d.allowed["trivia rules"] || d.allowed["token starts a trivia rule"] {
		d.drawTriviaRule()
	}
}

func (d *drawer) drawTriviaRule() {
	d.used["trivia rules"] = true
	name, first := d.pick("note", "note", "doc_comment"), `"["`
	if d.uses("token starts a trivia rule", 1) {
		first = d.token()
	}
	d.state("%s -> %s %s", name, first, d.pick(`"]"`, d.token()+`* "]"`, "("+name+` | "1")* "]"`, d.token()+"?", `("1" "]")?`, `"\n"`))
	d.allow(name)
}
