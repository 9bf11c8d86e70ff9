package lr

import (
	"fmt"
	"slices"
	"strings"

	"gzl/internal/analysis/lr/automaton"
)

// dot marks the place of a choice in an example.
const dot = "•"

// wording turns what an automaton.Explainer finds into Findings.
type wording struct {
	*Source
	a       *automaton.Automaton
	written map[string]Example
}

func (w wording) conflict(c automaton.Conflict) Finding {
	f := w.finding(c.State, c.Token, c.Actions, c.Examples...)
	f.Kind, f.Readings = c.Kind, c.Readings
	f.Message = fmt.Sprintf("%s: %s", choiceText(f.Token, f.Moves), map[automaton.Kind]string{
		automaton.Ambiguity: "this is a real ambiguity",
		automaton.Lookahead: "it needs more than one token of lookahead",
		automaton.Merge:     fmt.Sprintf("this is only because %s merged states, and IELR(1) has no such conflict", w.a.Algorithm.Title()),
		automaton.Undecided: "it needs more lookahead or is ambiguous, and neither could be shown",
	}[c.Kind])
	return f
}

func (w wording) change(c automaton.Change) Finding {
	f := w.finding(c.State, c.Token, append([]automaton.Action{c.Right}, c.Instead...), c.Example)
	instead := "fail"
	if len(c.Instead) > 0 {
		instead = moveText(f.Moves[1])
	}
	f.Kind = automaton.Merge
	f.Message = fmt.Sprintf("at %s the parser should %s, but %s merged states, and precedence makes it %s",
		f.Token, moveText(f.Moves[0]), w.a.Algorithm.Title(), instead)
	return f
}

func (w wording) finding(id automaton.StateID, token automaton.Symbol, actions []automaton.Action, examples ...automaton.Example) Finding {
	f := Finding{State: int(id), Token: w.BNF.Names[token], Moves: w.moves(w.a.States[id], token, actions)}
	for _, e := range examples {
		if example := w.example(e); !slices.Contains(f.Examples, example) {
			f.Examples = append(f.Examples, example)
		}
	}
	return f
}

func (w wording) example(e automaton.Example) Example {
	tokens := strings.Join(slices.Concat(w.BNF.Spell(e.Before), []string{dot}, w.BNF.Spell(e.After)), " ")
	example, known := w.written[tokens]
	if !known {
		whole := slices.Concat(e.Before, e.After)
		example = Example{strings.Join(w.BNF.Spell(whole), " "), tokens}
		if w.Write != nil {
			example.Text = w.Write(whole)
		}
		w.written[tokens] = example
	}
	return example
}

func (s *Source) moves(state *automaton.State, token automaton.Symbol, actions []automaton.Action) []Move {
	moves := make([]Move, len(actions))
	for i, action := range actions {
		var item automaton.Item
		if action == automaton.Shift {
			item = state.Core.Shifts(token)[0]
		} else {
			item = s.BNF.LastItem(int(action))
		}
		production, _ := s.BNF.Place(item)
		left := s.BNF.Productions[production].Left
		rule := s.BNF.Names[left]
		if s.BNF.IsPart(left) {
			rule = rule[:strings.LastIndex(rule, partMark)]
		}
		moves[i] = Move{action == automaton.Shift, rule, s.BNF.ItemText(item), s.Span(item)}
	}
	return moves
}

func choiceText(token string, moves []Move) string {
	var texts []string
	for _, move := range moves {
		text := moveText(move)
		if slices.Contains(texts, text) {
			text += " another way"
		}
		texts = append(texts, text)
	}
	return fmt.Sprintf("at %s the parser can %s", token, strings.Join(slices.Compact(texts), " or "))
}

func moveText(move Move) string {
	if move.Shift {
		return "go on in " + move.Rule
	}
	return "finish " + move.Rule
}
