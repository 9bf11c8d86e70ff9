package table

// Naming says which tokens declare and use names, and which nodes are scopes. docs/names.md gives the meaning.
type Naming struct {
	Rules []NameRule

	IgnoreCase, Normalize                          bool
	ReportUndefined, ReportDuplicate, ReportUnused bool
}

// Role is what a NameRule makes of what it matches.
type Role uint8

// The roles.
const (
	Scope Role = iota
	Declare
	Use
)

// Traits is a set of the options of a NameRule that take no operand.
type Traits uint32

// The traits.
const (
	Ignored  Traits = 1 << iota // it is no scope or use after all
	Closed                      // the scopes within this one do not see its names
	Outside                     // what the node holds belongs to the scope around the present one
	Hoisted                     // visible in the whole scope
	Outer                       // declared in the scope around the present one
	Assigns                     // a use, if the scope already has the name
	Shadows                     // no duplicate, if the scope already has the name
	Member                      // in the outline, but in no scope
	Exported                    // visible in the other files of the language
	Nearby                      // visible in the other files of the folder
	Fixed                       // the name, or those of the scope, cannot be renamed
	Optional                    // a name is never reported as undefined or unused; a scope counts only if it has names
	Rebinds                     // the scope's declarations of this name mean the outer one
	Unsure                      // it may be a use or not
	Implicit                    // a use if any declaration is visible, and else declared in the file's scope
	Inner                       // declared in the last scope within the present one
	Joins                       // a declaration in the scope repeats, or assigns to, one in the scope around it
	Dynamic                     // no scope: the node may use or declare any name in the scopes around it
	Unique                      // a declaration that hides it is a duplicate
)

// A NameRule is one selector of an @scope, @declare or @use.
type NameRule struct {
	Selector // its Style is that of a declaration's uses
	Role     Role
	Traits   Traits
	As       NameID // the class of a scope, or the namespace of a name
	In       NameID // the class of scope that a name belongs to
	After    NameID // a declaration is visible after the enclosing node of this name
}

func (c *codec) naming(n *Naming) {
	c.flags(&n.IgnoreCase, &n.ReportUndefined, &n.ReportDuplicate, &n.ReportUnused, &n.Normalize)
	list(c, &n.Rules, func(r *NameRule) {
		c.selector(&r.Selector)
		number(c, &r.Role)
		number(c, &r.Traits)
		number(c, &r.As)
		number(c, &r.In)
		number(c, &r.After)
	})
}

func (v *validator) naming() {
	for _, r := range v.g.Naming.Rules {
		v.selector(&r.Selector)
		v.require(r.Role <= Use && within(v.g.Names, r.As, r.In, r.After), "a rule for names")
	}
}
