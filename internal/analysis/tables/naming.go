package tables

import (
	"slices"

	"gzl/internal/table"
)

// addNaming follows addTokens.
func (b *builder) addNaming() {
	says := func(setting string) bool { return slices.Contains(b.g.NameSettings, setting) }
	naming := table.Naming{
		IgnoreCase: says("ignore_case"), Normalize: says("normalize"), ReportUndefined: says("report_undefined"),
		ReportDuplicate: says("report_duplicate"), ReportUnused: says("report_unused"),
	}
	for _, r := range b.g.NameRules {
		rule := table.NameRule{
			Selector: b.selector(r.Highlight), Role: r.Role, Traits: r.Traits,
			As: b.name(r.As), In: b.name(r.In), After: b.name(r.After),
		}
		naming.Rules = append(naming.Rules, rule)

		// Names only change the colour of a token that has one.
		token := rule.Path[len(rule.Path)-1].Token
		if r.Role != table.Scope && r.Traits&table.Ignored == 0 && token != table.None && b.out.Tokens[token].Default == 0 {
			b.out.Tokens[token].Default = b.style("variable", nil)
		}
	}
	b.out.Naming = naming
}
