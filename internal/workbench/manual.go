package workbench

// A topic is what hovers and completions say of a part of the notation.
type topic struct{ form, meaning string }

// manual holds the directives, the built-in names, and the signs and words that are hard to guess.
var manual = map[string]topic{
	"@alias":      {`@alias py, python3, "c++";`, "Gives the language other names, for fenced code and for -l."},
	"@branches":   {"@branches if_line, other_branch.line, endif_line;", "Parses the branches of a preprocessor that trivia passes over, each from the parser's state at its opening token."},
	"@compete":    {`@compete "+", "++";`, "Makes a group of tokens: wherever one is a candidate, all are. With $any, the lexer ignores context."},
	"@declare":    {"@declare type.modifier selector;\n@declare function (hoisted, outer) function.name;", "Makes the tokens that the selectors match declare a name of that kind. The options say where it is visible."},
	"@names":      {"@names ignore_case, normalize, report_undefined, report_duplicate, report_unused;", "Says how names are compared, and which faults in them are reported."},
	"@scope":      {"@scope block, function;\n@scope (closed) class;", "Makes the nodes that the selectors match scopes for names."},
	"@use":        {"@use ident;\n@use (none) member.name;", "Makes the tokens that the selectors match uses of a name, unless they declare it."},
	"@editor":     {"@editor comment \"#\";\n@editor brackets \"(\" \")\";", "Corrects what an editor is told of comments, brackets, quotes, indent or outdent. No strings means none."},
	"@embed":      {"@embed script.body javascript;\n@embed fence.line by fence.info;\n@embed paragraph.line \"inline.gzl\" quietly;", "Parses a token, or the children in a slot, as another language: a named one, one that another slot names, or a grammar file. With quietly, its syntax errors are dropped."},
	"@first_line": {"@first_line /#! .* python/;", "Claims a file that no glob claims, if the pattern matches at the start of its first line."},
	"@prefix":     {"@prefix quote_mark;", "Makes a token open a block, which lasts while lines begin with that token. $dedent closes it."},
	"@replace":    {"@replace rule -> \"a\";\n@replace token: /a/;", "Replaces an imported rule or token everywhere."},
	"@tie":        {"@tie first > second;", "When both tokens match the same length of text, the first wins."},
	"@allow":      {"@allow space, comment in rule ... stop;", "Lets tokens or rules stand as trivia between the children of a rule and of every rule below it, until a stop rule is entered."},
	"@assume":     {"@assume rule;", "Accepts that a rule is not proven unambiguous."},
	"@highlight":  {"@highlight type.modifier selector, selector;", "Colours what the selectors match. The innermost match colours a token."},
	"@import":     {`@import "other.gzl";`, "Uses another file's rules, tokens and directives. The path is relative to this file; gzl:NAME is a bundled grammar."},
	"@insert":     {"@insert name after token, token;\n@insert name before $break, token, $eof;\n@insert name for opener;", "Defines an empty token. It stands at each line break after one of some tokens, or where nothing else can go on before one of them, or once for each opener that was read."},
	"@language":   {`@language name "*.glob";`, "Registers the grammar for the files that match a glob."},
	"@precedence": {"@precedence power right > product left > sum left;", "Declares operator levels, tightest first. End an alternative with %name to give it one."},
	"@prefer":     {"@prefer first > second;", "When both tokens are candidates and both match, the first wins whatever their lengths."},
	"@require":    {"@require ll(1);", "Holds the grammar to a class: ll(k), ll(*), lalr1, pgm1, ielr1 or lr1."},
	"@reserve":    {`@reserve ident "if" "else";`, "Keeps a token from matching some words."},
	"@start":      {"@start rule;", "Names the rule that must match the whole input. By default it is the first."},
	"@word":       {"@word ident;", "Says what a word is, so that a keyword does not match the front of a longer one. With $never, words may touch."},

	"|->":  {"rule |-> alternative;", "Adds alternatives to an imported rule, unranked."},
	"/->":  {"rule /-> alternative;", "Adds alternatives to an imported rule, ranked below those that it has."},
	"ends": {`close: /\k<tag>/ ends tag;`, "Drops the innermost capture of that name when the token is read."},

	"$adjacent": {"$adjacent", "Holds if no trivia comes before the next token. It consumes nothing."},
	"$align":    {"$align", "An empty token that opens a block at the column of the next token. $dedent closes it."},
	"$any":      {"$any\n$any<\"(\", \")\">", "Any one token that the rules use where trivia is allowed, but for those in the brackets."},
	"$bol":      {`marker: $bol "---";`, "Lets a token match only at the start of a line."},
	"$margin":   {"$margin", "An empty token that stands where a line starts exactly at the margin of the innermost block."},
	"$break":    {"$break", "Holds if a line break comes before the next token. It consumes nothing."},
	"$dedent":   {"$dedent", "An empty token that closes a block, where a line is indented less than it or lacks its prefix."},
	"$eof":      {"$eof", "Holds at the end of the input. It consumes nothing."},
	"$eol":      {"$eol", "The end of a line that holds a token. Blank lines after it are skipped."},
	"$indent":   {"$indent", "An empty token that opens a block, where a line is indented more than the last."},
	"$never":    {"$never", "Matches nothing. As an argument it drops whatever needs that parameter."},
	"$rest":     {"@precedence sum left > $rest;", "Lets the operators before it extend their operand wherever no other order says."},
}
