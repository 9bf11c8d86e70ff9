package editing

import "gzl/internal/table"

type tokenPair struct{ Open, Close table.TokenID }

// pairsOf returns the usual brackets of which the grammar has both.
func pairsOf(g *table.Grammar) (pairs []tokenPair) {
	ids := map[string]table.TokenID{}
	for id, token := range g.Tokens {
		ids[token.Text] = table.TokenID(id)
	}
	for _, pair := range []Pair{{"(", ")"}, {"[", "]"}, {"{", "}"}, {"do", "end"}} {
		if ids[pair[0]] != 0 && ids[pair[1]] != 0 {
			pairs = append(pairs, tokenPair{ids[pair[0]], ids[pair[1]]})
		}
	}
	return pairs
}
