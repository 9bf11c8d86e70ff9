package main

import (
	"encoding/xml"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"gzl/internal/importer"
	"gzl/parser"
)

// A bisonReport is a grammar and its tables, as `bison --xml` writes them.
type bisonReport struct {
	Rules  []bisonRule  `xml:"grammar>rules>rule"`
	States []bisonState `xml:"automaton>state"`

	rulesOf map[string][]int
	height  map[string]int    // of a symbol's lowest tree
	parent  map[string][2]int // a rule and a place in it, on a shortest way from the start
}

type bisonRule struct {
	Left  string   `xml:"lhs"`
	Right []string `xml:"rhs>symbol"`
}

type bisonState struct {
	Transitions []bisonAction `xml:"actions>transitions>transition"`
	Errors      []bisonAction `xml:"actions>errors>error"`
	Reductions  []bisonAction `xml:"actions>reductions>reduction"`
	Resolved    []bisonAction `xml:"solved-conflicts>resolution"`
}

type bisonAction struct {
	Symbol  string `xml:"symbol,attr"`
	State   int    `xml:"state,attr"`
	Rule    string `xml:"rule,attr"`
	Enabled string `xml:"enabled,attr"`
}

// sentences are drawn for each grammar.
const sentences = 20_000

func compareWithBison(path string) {
	name := filepath.Join(*work, filepath.Base(path))
	v, imported := bring(importer.Yacc, path, "")
	if imported != nil {
		check(os.WriteFile(name+".gzl", []byte(imported.Grammar.Files[0].Text), 0o666))
	}
	if v.Cause != "" {
		fmt.Printf("%s: %s: %s\n", path, v.Cause, v.Detail)
		return
	}
	c := runBison(path).compare(imported.Parser, sentences)
	for _, difference := range c.differing[:min(len(c.differing), 10)] {
		fmt.Println(difference)
	}
	fmt.Printf("%s: no errors and %d losses, in %.1f s. Of %d sentences that bison parses, %d get another tree. %d more are parsed only by gzl.\n",
		path, len(v.Losses), v.Seconds, c.parsed, len(c.differing), len(c.extra))
}

func runBison(path string) *bisonReport {
	name := filepath.Join(*work, "bison")
	if output, err := exec.Command("bison", "-Wnone", "--report=solved", "--xml="+name+".xml", "-o", name+".c", path).CombinedOutput(); err != nil {
		check(fmt.Errorf("%w: %s", err, output))
	}
	b := &bisonReport{}
	check(xml.Unmarshal(must(os.ReadFile(name+".xml")), b))
	b.prepare()
	return b
}

// A comparison is what became of some random sentences.
type comparison struct {
	parsed    int      // by bison
	differing []string // those that get another tree
	extra     []string // those that only gzl parses
}

func (b *bisonReport) compare(g *parser.Grammar, sentences int) (c comparison) {
	var contested []int // half of the sentences go through a rule that precedence ranks
	for _, state := range b.States {
		for _, resolution := range state.Resolved {
			contested = append(contested, must(strconv.Atoi(resolution.Rule)))
		}
	}
	slices.Sort(contested)
	contested = slices.Compact(contested)
	rng, seen := rand.New(rand.NewPCG(1, 2)), map[string]bool{}
	for i := range sentences {
		rule := 1 + rng.IntN(len(b.Rules)-1)
		if i%2 == 0 && len(contested) > 0 {
			rule = contested[rng.IntN(len(contested))]
		}
		tokens := b.sentence(rng, rule)
		var words []string
		for _, token := range tokens {
			words = append(words, tokenText(token))
		}
		text := strings.Join(words, " ")
		if tokens == nil || seen[text] {
			continue
		}
		seen[text] = true
		ours, theirs := ourTree(g, text), b.parse(tokens)
		if theirs == refused {
			if ours != refused {
				c.extra = append(c.extra, text)
			}
		} else if c.parsed++; ours != theirs {
			c.differing = append(c.differing, text+"\n  "+firstDifference(ours, theirs))
		}
	}
	return c
}

// tokenText returns the text that an imported grammar has for a token.
func tokenText(symbol string) string {
	for len(symbol) > 2 && strings.ContainsRune(`"'`, rune(symbol[0])) && symbol[len(symbol)-1] == symbol[0] {
		symbol = strings.NewReplacer(`\\`, `\`, `\"`, `"`, `\'`, `'`, `\n`, "\n").Replace(symbol[1 : len(symbol)-1])
	}
	return symbol
}

// endless is the height of a symbol that has no tree without `error`.
const endless = 1 << 20

func (b *bisonReport) prepare() {
	b.rulesOf, b.height, b.parent = map[string][]int{}, map[string]int{"error": endless}, map[string][2]int{}
	for i, rule := range b.Rules {
		b.rulesOf[rule.Left], b.height[rule.Left] = append(b.rulesOf[rule.Left], i), endless
	}
	for changed := true; changed; {
		changed = false
		for i, rule := range b.Rules {
			if h := b.ruleHeight(i); h < b.height[rule.Left] {
				b.height[rule.Left], changed = h, true
			}
		}
	}
	for queue := []string{b.Rules[0].Left}; len(queue) > 0; queue = queue[1:] {
		for _, rule := range b.rulesOf[queue[0]] {
			for place, symbol := range b.Rules[rule].Right {
				if _, known := b.parent[symbol]; !known && b.ruleHeight(rule) < endless {
					b.parent[symbol], queue = [2]int{rule, place}, append(queue, symbol)
				}
			}
		}
	}
}

func (b *bisonReport) ruleHeight(rule int) (height int) {
	for _, symbol := range b.Rules[rule].Right {
		height = max(height, b.height[symbol])
	}
	return height + 1
}

// sentence returns random tokens that use a rule, or nil if no sentence does.
func (b *bisonReport) sentence(rng *rand.Rand, rule int) (tokens []string) {
	if _, reached := b.parent[b.Rules[rule].Left]; !reached || b.ruleHeight(rule) >= endless {
		return nil
	}
	tokens = b.derive(rng, b.Rules[rule].Right, 1+rng.IntN(5))
	for at := b.parent[b.Rules[rule].Left]; at[0] != 0; at = b.parent[b.Rules[at[0]].Left] {
		right := b.Rules[at[0]].Right
		tokens = slices.Concat(b.derive(rng, right[:at[1]], 1), tokens, b.derive(rng, right[at[1]+1:], 1))
	}
	return tokens
}

// derive takes any rule down to some depth, and below that only those that lead to an end.
func (b *bisonReport) derive(rng *rand.Rand, symbols []string, depth int) (tokens []string) {
	for _, symbol := range symbols {
		rules := b.rulesOf[symbol]
		if rules == nil {
			tokens = append(tokens, symbol)
			continue
		}
		rule := rules[rng.IntN(len(rules))]
		for b.ruleHeight(rule) >= endless || depth <= 0 && b.ruleHeight(rule) > b.height[symbol] {
			rule = rules[rng.IntN(len(rules))]
		}
		tokens = append(tokens, b.derive(rng, b.Rules[rule].Right, depth-1)...)
	}
	return tokens
}

// maxMovesPerToken ends the run of tables that reduce for ever.
const maxMovesPerToken = 1000

// parse runs bison's tables, and writes the tree as ourTree does.
func (b *bisonReport) parse(tokens []string) string {
	find := func(actions []bisonAction, symbol string) int {
		return slices.IndexFunc(actions, func(a bisonAction) bool { return a.Symbol == symbol && a.Enabled != "false" })
	}
	tokens = append(slices.Clip(tokens), b.Rules[0].Right[1])
	states, trees := []int{0}, []string{}
	for moves := len(tokens) * maxMovesPerToken; len(tokens) > 0; moves-- {
		state := b.States[states[len(states)-1]]
		if at := find(state.Transitions, tokens[0]); at >= 0 {
			states, trees = append(states, state.Transitions[at].State), append(trees, " <"+lineBreaks.Replace(tokenText(tokens[0]))+">")
			tokens = tokens[1:]
			continue
		}
		at := find(state.Reductions, tokens[0])
		if at < 0 {
			at = find(state.Reductions, "$default")
		}
		if at < 0 || find(state.Errors, tokens[0]) >= 0 || moves < 0 {
			return refused
		}
		rule := b.Rules[must(strconv.Atoi(state.Reductions[at].Rule))]
		keep, tree := len(trees)-len(rule.Right), ""
		if !strings.Contains(rule.Left, "@") { // else it stands for an action
			tree = " (" + rule.Left + strings.Join(trees[keep:], "") + ")"
		}
		below := b.States[states[keep]].Transitions
		states, trees = append(states[:keep+1], below[find(below, rule.Left)].State), append(trees[:keep], tree)
	}
	return trees[0]
}
