package workbench

// A topic is what hovers and completions say of a part of the notation.
type topic struct{ form, meaning string }

// manual holds the directives and built-in names.
var manual = map[string]topic{
	"@allow":      {"@allow space, comment in rule ... stop;", "Lets tokens or rules stand as trivia between the children of a rule and of every rule below it, until a stop rule is entered."},
	"@assume":     {"@assume rule;", "Accepts that a rule is not proven unambiguous."},
	"@highlight":  {"@highlight type.modifier selector, selector;", "Colours what the selectors match. The innermost match colours a token."},
	"@import":     {`@import "other.gzl";`, "Uses another file's rules, tokens and directives. The path is relative to this file."},
	"@insert":     {"@insert name after token, token;\n@insert name before $break, token, $eof;", "Defines an empty token. It always stands at a line break after one of some tokens, or only where nothing else can go on before one of them."},
	"@language":   {`@language name "*.glob";`, "Registers the grammar for the files that match a glob."},
	"@precedence": {"@precedence power right > product left > sum left;", "Declares operator levels, tightest first. End an alternative with %name to give it one."},
	"@prefer":     {"@prefer first > second;", "When both tokens are candidates and both match, the first wins whatever their lengths."},
	"@require":    {"@require ll(1);", "Holds the grammar to a class: ll(k), ll(*), lalr1, pgm1, ielr1 or lr1."},
	"@reserve":    {`@reserve ident "if" "else";`, "Keeps a token from matching some words."},
	"@start":      {"@start rule;", "Names the rule that must match the whole input. By default it is the first."},
	"@word":       {"@word ident;", "Says what a word is, so that a keyword does not match the front of a longer one."},

	"$break":  {"$break", "Holds if a line break comes before the next token. It consumes nothing."},
	"$dedent": {"$dedent", "An empty token that closes a block, where a line is indented less than it."},
	"$eof":    {"$eof", "Holds at the end of the input. It consumes nothing."},
	"$eol":    {"$eol", "The end of a line that holds a token. Blank lines after it are skipped."},
	"$indent": {"$indent", "An empty token that opens a block, where a line is indented more than the last."},
	"$rest":   {"@precedence sum left > $rest;", "Lets the operators before it extend their operand wherever no other order says."},
	"$never":  {"$never", "Matches nothing. As an argument it drops whatever needs that parameter."},
}
