package tables

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"gzl/internal/runtime/lex"
	"gzl/internal/runtime/network"
	"gzl/internal/runtime/predict"
	"gzl/internal/table"
	"gzl/internal/table/editing"
)

// A Vocabulary is what going on after an error needs to know about a grammar. Each function works out its answer once.
type Vocabulary struct {
	Loose  *lex.State // among the tokens that make sense out of context
	Atoms  []Atom
	Trivia network.TokenSet // those that can begin trivia

	// Some rules enclose free text, as a string does. These are their first and last tokens, and the tokens of such text.
	Opens, Closes, Text network.TokenSet
	quotes              network.TokenSet // those of Closes that are quotation marks

	Enclosures []Enclosure
	Pairs      func() []editing.Pair
	Clauses    func() []string // words that go on with a block, as "else" does
	Phrases    func() []Phrase
	Endings    func() *Endings

	spellings []string
	uses      []int // by token: how many shifts take it
}

// An Atom is a rule where trivia stops, such as a string, or one that is trivia. Out of context it counts as one token.
type Atom struct {
	Machine table.MachineID
	First   network.TokenSet
}

// An Enclosure is a token that holds free text between markers, as a string or a block comment does.
type Enclosure struct {
	Token  table.TokenID
	Starts string // the characters that it can begin with
	Closer string
}

// A Phrase is a rule, with the tokens that can begin it.
type Phrase struct {
	Name     string
	First    network.TokenSet
	Size     int  // how many those are
	Callers  int  // how many rules use it
	IsShared bool // other phrases have its name, as the uses of a rule with parameters do
}

// Operators is the name of the Phrase for the tokens that extend a left operand.
const Operators = "operator"

func (t *Tables) newVocabulary() *Vocabulary {
	net := t.Net
	v := &Vocabulary{
		Opens: net.NewTokenSet(), Closes: net.NewTokenSet(), Text: net.NewTokenSet(), quotes: net.NewTokenSet(),
		Trivia:    net.NewTokenSet(),
		spellings: editing.Spellings(net.Grammar),
		uses:      make([]int, net.Stop+1),
		Pairs:     t.Pairs,
		Clauses:   sync.OnceValue(func() []string { return editing.Clauses(net.Grammar) }),
		Phrases:   sync.OnceValue(t.phrases),
	}
	v.Endings = sync.OnceValue(func() *Endings { return t.newEndings(v) })
	v.findEnclosures(net)
	f := t.lock()
	defer f.unlock()
	f.findLooseTokens(v)
	for machine := range net.Grammar.Machines {
		f.findEnclosingRule(v, int32(machine))
	}
	v.sortMarkers(net)
	return v
}

func (v *Vocabulary) findEnclosures(net *network.Network) {
	for id := range net.Stop {
		if t := &net.Tokens[id]; t.Text != "" || t.Recall != nil {
			continue
		}
		for _, closer := range editing.Closers(net.Grammar, id) {
			if closer == "" {
				v.Text.Add(id)
			} else {
				v.Enclosures = append(v.Enclosures, Enclosure{id, editing.FirstMarks(net.Grammar, id), closer})
			}
		}
	}
}

func (f *filler) findLooseTokens(v *Vocabulary) {
	net, loose := f.Net, f.Net.NewTokenSet()
	addAtom := func(machine table.MachineID) {
		if !slices.ContainsFunc(v.Atoms, func(a Atom) bool { return a.Machine == machine }) {
			first := f.sets.First(f.sets.Entrance(int32(machine))).Tokens
			v.Atoms = append(v.Atoms, Atom{machine, first})
			loose.AddAll(first)
		}
	}
	for i, trivium := range net.Grammar.Trivia {
		loose.AddAll(f.Columns.TriviaStarts[i])
		v.Trivia.AddAll(f.Columns.TriviaStarts[i])
		if trivium.Token == table.None {
			addAtom(trivium.Machine)
		}
	}
	for i := range net.Tokens {
		for _, word := range net.Tokens[i].Reserved {
			loose.Add(word) // even if no rule uses it yet
		}
	}
	for _, s := range net.Grammar.States {
		for _, o := range s.Options {
			switch {
			case o.Kind == table.Shift:
				v.uses[o.Symbol]++
				t := &net.Tokens[o.Symbol]
				isLetter := t.Word && len(t.Text) == 1 // out of its context, that is a name
				if !isLetter && !v.Text.Has(table.TokenID(o.Symbol)) && (s.Scope != 0 || len(net.Grammar.Trivia) == 0 && t.Text != "") {
					loose.Add(table.TokenID(o.Symbol))
				}
			case o.Kind == table.Call && s.Scope != 0 && net.States[net.Canonical(net.Grammar.Machines[o.Symbol].Start)].Scope == 0:
				addAtom(table.MachineID(o.Symbol))
			}
		}
	}
	v.Loose = f.lexerStart(lexerKey{tokens: loose})
}

// findEnclosingRule notes the markers of a machine whose first token leads to free text that must be ended.
func (f *filler) findEnclosingRule(v *Vocabulary, machine int32) {
	net := f.Net
	for _, move := range f.sets.First(f.sets.Entrance(machine)).Moves {
		inside := net.Canonical(move.To)
		if move.Kind != table.Shift || net.States[inside].Scope != 0 {
			continue
		}
		if first := f.sets.First(predict.Whole(inside)); first.Nullable() || !first.Tokens.Meets(v.Text) {
			continue
		}
		for _, state := range net.StatesOf(inside) {
			for _, o := range net.States[state].Options {
				if closer := table.TokenID(o.Symbol); o.Kind == table.Shift && net.Final(o.To) && !v.Text.Has(closer) && net.HasText(closer) && closer != table.EOL {
					v.Opens.Add(table.TokenID(move.Symbol))
					v.Closes.Add(closer)
				}
			}
		}
	}
}

// sortMarkers finds the quotes among the closers, and drops the openers that are ordinary punctuation elsewhere.
func (v *Vocabulary) sortMarkers(net *network.Network) {
	for closer := range v.Closes.All() {
		if text, _ := editing.Spell(net.Grammar, net.Tokens[closer].Pattern); strings.ContainsFunc(text, editing.IsQuoteMark) {
			v.quotes.Add(closer)
		}
	}
	for _, s := range net.Grammar.States {
		for _, o := range s.Options {
			if o.Kind == table.Shift && s.Scope != 0 && !net.Final(o.To) {
				v.Opens.Remove(table.TokenID(o.Symbol))
			}
		}
	}
}

// InQuotes reports whether some candidates are those within a quoted string. It is cheap outside strings.
func (t *Tables) InQuotes(c *Candidates) bool {
	return c.Follow.Trivia == 0 && len(t.Net.Grammar.Trivia) > 0 && t.Vocabulary().Encloses(c) && c.Tokens.Meets(t.Vocabulary().quotes)
}

// Encloses reports whether some candidates are those within a string, or another rule of free text that must be closed.
func (v *Vocabulary) Encloses(c *Candidates) bool {
	return c != nil && c.Follow.Trivia == 0 && c.Tokens.Meets(v.Text) && c.Tokens.Meets(v.Closes)
}

// Spelling returns the text of a token, or "" if it has several or none.
func (v *Vocabulary) Spelling(token table.TokenID) string {
	if token < 0 || int(token) >= len(v.spellings) {
		return ""
	}
	return v.spellings[token]
}

// SortByUse puts the tokens that the grammar uses most first: they are the likeliest to be missing.
func (v *Vocabulary) SortByUse(tokens []table.TokenID) {
	slices.SortStableFunc(tokens, func(a, b table.TokenID) int { return cmp.Compare(v.uses[b], v.uses[a]) })
}

// phrases lists the machines that must read something, and then the operators.
func (t *Tables) phrases() (phrases []Phrase) {
	f := t.lock()
	defer f.unlock()
	g, operators := t.Net.Grammar, t.Net.NewTokenSet()
	newPhrase := func(name string, first network.TokenSet, callers int) Phrase {
		p := Phrase{Name: name, First: t.Net.NewTokenSet(), Callers: callers}
		for token := range first.All() {
			if t.Net.HasText(token) {
				p.First.Add(token)
				p.Size++
			}
		}
		return p
	}
	callers := make([][]table.RuleID, len(g.Rules))
	for _, s := range g.States {
		for _, o := range s.Options {
			if o.Kind == table.Wrap {
				operators.AddAll(f.sets.First(predict.Whole(o.To)).Tokens)
			}
			if o.Kind != table.Call {
				continue
			}
			if rule := g.Machines[o.Symbol].Rule; rule != table.None && !slices.Contains(callers[rule], s.Rule) {
				callers[rule] = append(callers[rule], s.Rule)
			}
		}
	}
	for _, machine := range g.Machines {
		if first := f.sets.First(predict.Whole(machine.Start)); machine.Rule != table.None && len(first.Empty) == 0 {
			phrases = append(phrases, newPhrase(g.Names[g.Rules[machine.Rule].Name].Text, first.Tokens, len(callers[machine.Rule])))
		}
	}
	uses := map[string]int{}
	for _, p := range phrases {
		uses[p.Name]++
	}
	for i, p := range phrases {
		phrases[i].IsShared = uses[p.Name] > 1
	}
	return append(phrases, newPhrase(Operators, operators, 0))
}
