package ambiguity

// Budgets count the pairs of parses that are looked at. A step takes well under
// a microsecond, and the same grammar gets the same verdicts on every machine.
const (
	// proofBudget bounds one proof. Most of those for real languages take under a hundred steps.
	proofBudget = 10_000
	// shortSearch finds nearly every ambiguity that has an example of a dozen tokens.
	shortSearch = 500
	// longSearch is spent only when every proof has failed.
	longSearch = 20_000
	// grammarBudget bounds all of those together, so that a large faulty grammar is still checked in a second.
	grammarBudget = 1_500_000

	// maxQuestions bounds the pairs of options that lookahead leaves to compare. Real languages have a few thousand.
	maxQuestions = 100_000

	// summaryBudget bounds the summaries of one grammar, and maxSummaryPairs each one:
	// two rules that need more have stacks that multiply without end. TypeScript's operators need over 10,000.
	summaryBudget   = 600_000
	maxSummaryPairs = 20_000
	// summaryWords lowers summaryBudget for a grammar of over a thousand tokens: each step goes through the words of some sets of them.
	summaryWords = 10_000_000
	// outlineBudget bounds the comparison of two outlines, which stands in for such a summary.
	outlineBudget = 60_000

	// A small grammar gets less: so much for each of its states.
	stepsPerState = 600
	pairsPerState = 10

	// maxDepth is how many nested brackets the finer of the quick proofs goes into.
	maxDepth = 1

	// deepRepeats is how often the second proof lets a frame repeat before it widens.
	deepRepeats = 3

	// maxMeetings is how many meetings one walk tries to write out, and maxAttempts
	// in how many surroundings each: predicates and the lexer can spoil the shortest.
	maxMeetings = 4
	maxAttempts = 8
	// maxTexts bounds the ways to write them that are tried for one pair of options, in the quick steps and again in the slow ones.
	maxTexts = 60
	// attemptCost is what writing and parsing one example counts for, besides the steps that the runtime reports.
	attemptCost = 300
	// runtimeStepCost is what each of those counts for.
	runtimeStepCost = 4
	// maxExample is the most tokens in an example.
	maxExample = 2_000

	// slowOperatorBudget bounds the slow steps on ranked pairs, where all that is at stake is whether an operator is of use.
	slowOperatorBudget = 150_000
	// maxOperatorTries is how many open questions one operator gets before it is taken to be of use.
	maxOperatorTries = 4
)
