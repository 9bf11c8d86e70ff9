package automaton

import (
	"context"
	"errors"
)

// ErrLimit says that a Budget ran out.
var ErrLimit = errors.New("the LR automaton is too large")

// MaxSteps is the budget of one automaton. A step is about one lookahead set
// copied or compared. IELR(1) for a programming language takes a few million,
// and canonical LR(1) some tens of millions. The limit is a few seconds and under 2 GiB.
const MaxSteps = 200_000_000

// A Budget counts steps of work, and notices cancellation.
type Budget struct {
	ctx       context.Context
	left      int
	nextCheck int
	err       error
}

// stepsPerCheck is well under a millisecond of work.
const stepsPerCheck = 10_000

// NewBudget allows the given number of steps.
func NewBudget(ctx context.Context, steps int) *Budget {
	return &Budget{ctx: ctx, left: steps, nextCheck: steps}
}

// Spend counts steps, and reports whether work may go on.
func (b *Budget) Spend(steps int) bool {
	b.left -= steps
	switch {
	case b.err != nil:
	case b.left < 0:
		b.err = ErrLimit
	case b.left <= b.nextCheck:
		b.nextCheck, b.err = b.left-stepsPerCheck, b.ctx.Err()
	}
	return b.err == nil
}

// Err returns ErrLimit or the context's error, once Spend has refused.
func (b *Budget) Err() error { return b.err }
