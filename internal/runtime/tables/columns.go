package tables

import (
	"gzl/internal/runtime/network"
	"gzl/internal/runtime/predict"
	"gzl/internal/runtime/store"
	"gzl/internal/table"
)

// A Column picks one of a place's actions. Column 0 is none.
type Column = uint32

// Columns numbers what the scanner can find: each token, the steps below, and
// each token that can be trivia, without and with a line break.
type Columns struct {
	NoToken Column
	Measure Column // the first token of a line is next

	// TriviaStarts has, for each trivium, the tokens that can begin it.
	TriviaStarts []network.TokenSet

	mode         Column // and on, by mode: the last token has popped to this place
	unsealed     Column // lookahead has left a sealed frame
	triviaColumn []Column
	triviaTokens []table.TokenID
}

func newColumns(n *network.Network, sets *predict.Sets) *Columns {
	c := &Columns{NoToken: ColumnOf(n.Stop) + 1, triviaColumn: make([]Column, n.Stop)}
	c.mode = c.NoToken + 1
	c.unsealed = c.mode + Column(network.FirstForced) + Column(len(n.Layout.Forced))
	c.Measure = c.unsealed + 1
	c.addTrivia(table.EOL)
	for _, t := range n.Grammar.Trivia {
		var starts network.TokenSet
		if t.Token == table.None {
			starts = sets.First(sets.Entrance(int32(t.Machine))).Tokens
		} else {
			starts = sets.NewTokenSet()
			starts.Add(t.Token)
		}
		c.TriviaStarts = append(c.TriviaStarts, starts)
		for token := range starts.All() {
			c.addTrivia(token)
		}
	}
	return c
}

func (c *Columns) addTrivia(token table.TokenID) {
	if c.triviaColumn[token] == 0 {
		c.triviaColumn[token] = c.Measure + 1 + 2*Column(len(c.triviaTokens))
		c.triviaTokens = append(c.triviaTokens, token)
	}
}

// ColumnOf returns the column of a token that is not trivia.
func ColumnOf(t table.TokenID) Column { return Column(t) + 1 }

// TokenAt is the inverse of ColumnOf. For any other column it gives a number beyond Stop.
func TokenAt(c Column) table.TokenID { return table.TokenID(c - 1) }

// IsTrivia reports whether a column is that of a trivia token.
func (c *Columns) IsTrivia(col Column) bool { return col > c.Measure }

// TriviaAt returns the trivia token of a column, and whether it holds a line break.
func (c *Columns) TriviaAt(col Column) (token table.TokenID, broke bool) {
	i := col - c.Measure - 1
	return c.triviaTokens[i/2], i%2 == 1
}

// Column returns the column for a match.
func (c *Columns) Column(token table.TokenID, trivia, broke bool) Column {
	if trivia {
		return c.triviaColumn[token] + store.Bit(broke)
	}
	return ColumnOf(token)
}

// NoTokenColumn returns NoToken.
func (c *Columns) NoTokenColumn() Column { return c.NoToken }
