package incremental

import "sort"

// These methods let a caller change the styles of some tokens, and still send a small Delta.
// They do no parsing, so they must follow Since or AllTokens.

// TokensBefore returns how many tokens start before an offset.
func (d *Document) TokensBefore(offset int) int {
	i, before := d.chunks.find(func(s *sum) bool { return s.bytes > offset })
	c := d.chunks.reader(i).chunk()
	if c == nil {
		return before.tokens
	}
	at, tokens := d.Position(offset), d.tokensOf(before.tokens, before.tokens+c.tokens)
	return before.tokens + sort.Search(len(tokens), func(i int) bool {
		return tokens[i].Line > at.Line || tokens[i].Line == at.Line && tokens[i].Character >= at.Character
	})
}

// Widen returns a Delta with the same effect that also replaces the tokens numbered from i up to j.
func (d *Document) Widen(delta Delta, i, j int) Delta {
	i, j = max(min(i, delta.Index), 0), min(max(j, delta.Index+len(delta.Insert)), d.chunks.total().tokens)
	wide := Delta{Index: i, Delete: j - i + delta.Delete - len(delta.Insert), Insert: d.tokensOf(i, j)}
	if i > 0 {
		wide.Before = d.tokensOf(i-1, i)[0]
	}
	return wide
}
