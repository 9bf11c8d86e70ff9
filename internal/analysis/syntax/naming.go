package syntax

// NameOptions lists what may stand in the parentheses of each directive that takes options.
var NameOptions = map[string][]string{
	"@scope":   {"as", "closed", "dynamic", "fixed", "joins", "none", "optional", "outside"},
	"@declare": {"after", "as", "assigns", "exported", "fixed", "hoisted", "implicit", "in", "inner", "member", "nearby", "optional", "outer", "shadows", "unique"},
	"@use":     {"as", "fixed", "in", "none", "optional", "rebinds", "unsure"},
}

// NameSettings lists what @names can say.
var NameSettings = []string{"ignore_case", "normalize", "report_duplicate", "report_undefined", "report_unused"}

type (
	// A Naming is "@scope (options) selectors;", the same with @use, or "@declare type.modifiers (options) selectors;".
	Naming struct {
		Highlight
		Directive Token
		Options   []Option
	}
	// A Names is "@names settings;".
	Names struct {
		Header
		Settings []Token
	}
)

// An Option is a word in the parentheses of a Naming. Only "after", "as" and "in" have a Value.
type Option struct{ Key, Value Token }

func (p *parser) naming(directive Token) *Naming {
	s := &Naming{Directive: directive}
	if directive.Text == "@declare" {
		p.style(&s.Highlight)
	}
	if p.accept("(") {
		for more := true; more; more = p.accept(",") {
			option := Option{Key: p.keyword(NameOptions[directive.Text]...)}
			switch option.Key.Text {
			case "after":
				option.Value = p.operand("a rule or a label", Name)
			case "as", "in":
				option.Value = p.operand("a name", Name)
			}
			s.Options = append(s.Options, option)
		}
		p.expect(")")
	}
	s.Selectors = p.selectors()
	return s
}

func (p *parser) names() *Names {
	s := &Names{}
	for more := true; more; more = p.accept(",") {
		s.Settings = append(s.Settings, p.keyword(NameSettings...))
	}
	return s
}
