package reference

import (
	"slices"
	"strings"
)

// A NamedFile is the scopes and names of one text.
type NamedFile struct {
	Folder string
	Names  []*Name // in order, with those that are Unsure

	in  *input
	top *nameScope
}

// A Name is a token that declares or uses a name.
type Name struct {
	Start, End int
	File       *NamedFile

	own, selector *nameSelector
	node          *node
	text          string
	stands, from  *nameScope // where it is written; where it is declared, or looked up from
	declares      bool
}

type nameScope struct {
	selector *nameSelector // nil for a file's scope that has none
	parent   *nameScope
	children []*nameScope
	dynamic  bool // it holds such a node
}

// Names finds the names of a parse, and puts the declarations in their scopes.
func (p *Parse) Names() *NamedFile {
	f := &NamedFile{in: p.in, top: &nameScope{}}
	f.collect(p.tree(), f.top)
	for _, n := range f.Names {
		n.from = n.startingScope()
	}
	for _, n := range f.Names {
		if n.selector.declares && !n.selector.has("implicit") || n.selector.has("member") {
			n.place()
		}
	}
	var implicit []*Name
	for _, n := range f.Names {
		if n.selector.has("implicit") && !n.selector.has("member") && !n.seesExplicit() {
			implicit = append(implicit, n)
		}
	}
	for _, n := range f.Names {
		if slices.Contains(implicit, n) {
			n.declares = n.earlierIn(f.top) == nil
			if n.declares {
				n.from = f.top
			}
		} else if n.isGlobal() && n.selector.has("assigns") {
			n.declares = n.earlierIn(f.top) == nil
		}
	}
	return f
}

func (f *NamedFile) collect(n *node, scope *nameScope) {
	selector, _ := f.in.winner(f.in.naming.scopes, n)
	switch {
	case selector == nil || selector.has("none"):
	case selector.has("dynamic"):
		for s := scope; s != nil; s = s.parent {
			s.dynamic = true
		}
	case n.parent == nil:
		scope.selector = selector
	case selector.has("outside"):
		scope = scope.around()
	default:
		scope = &nameScope{selector: selector, parent: scope}
		scope.parent.children = append(scope.parent.children, scope)
	}
	for _, child := range n.fromLeftOperand() {
		f.collect(child, scope)
	}
	if n.token == nil || f.in.nameText(n) == "" {
		return
	}
	own, counting := f.in.nameSelectorOf(n)
	if counting == nil || counting.has("none") {
		return
	}
	text := f.in.nameText(n)
	if counting.has("unsure") {
		text = strings.Split(text, ".")[0]
	}
	f.Names = append(f.Names, &Name{Start: n.start, End: n.end, File: f, own: own, selector: counting, node: n, text: text, stands: scope})
}

// around returns the scope around another. Around the file's there is only itself.
func (s *nameScope) around() *nameScope {
	if s.parent == nil {
		return s
	}
	return s.parent
}

// nearest returns the innermost scope of a class, or else the file's.
func (s *nameScope) nearest(class string) *nameScope {
	if s.parent == nil || s.selector.options["as"] == class {
		return s
	}
	return s.parent.nearest(class)
}

func (n *Name) startingScope() *nameScope {
	s := n.stands
	switch {
	case n.selector.has("member", "implicit", "rebinds"):
		return s
	case n.selector.has("inner"):
		if s.parent != nil && s.children != nil {
			s = s.children[len(s.children)-1]
		}
	case n.selector.has("outer"):
		s = s.around()
	}
	if n.selector.has("in") {
		return s.nearest(n.selector.options["in"])
	}
	return s
}

func (n *Name) says(setting string) bool { return slices.Contains(n.File.in.naming.settings, setting) }

// isLike reports whether two tokens are the same name in the same namespace.
func (n *Name) isLike(other *Name) bool {
	a, b := n.text, other.text
	return n.selector.options["as"] == other.selector.options["as"] && (a == b || n.says("ignore_case") && strings.EqualFold(a, b))
}

// rebinding returns the selector of the last use that rebinds the name in a scope, or nil.
func (n *Name) rebinding(s *nameScope) (last *nameSelector) {
	for _, other := range n.File.Names {
		if other.selector.has("rebinds") && other.stands == s && s.parent != nil && other.isLike(n) {
			last = other.selector
		}
	}
	return last
}

// place decides whether a token that @declare matches is a declaration, and in which scope.
func (n *Name) place() {
	if n.selector.has("member") {
		n.declares = true
		return
	}
	for n.rebinding(n.from).has("in") {
		n.from = n.from.parent.nearest(n.rebinding(n.from).options["in"])
	}
	n.declares = n.rebinding(n.from) == nil && (!n.selector.has("assigns") || n.earlierIn(n.from) == nil)
}

// namesakes returns the declarations of the name that a scope of some file has.
func (n *Name) namesakes(f *NamedFile, s *nameScope) (all []*Name) {
	for _, d := range f.Names {
		if d.declares && d.from == s && !d.selector.has("member") && d.isLike(n) {
			all = append(all, d)
		}
	}
	return all
}

// joinedNamesakes adds those of the scopes that a scope joins, the outermost first.
func (n *Name) joinedNamesakes(s *nameScope) []*Name {
	if s.selector.has("joins") && s.parent != nil && s.parent.parent != nil {
		return append(n.joinedNamesakes(s.parent), n.namesakes(n.File, s)...)
	}
	return n.namesakes(n.File, s)
}

func (n *Name) earlierIn(s *nameScope) *Name {
	return first(n.joinedNamesakes(s), func(d *Name) bool { return d.Start < n.Start })
}

func first(names []*Name, suits func(*Name) bool) *Name {
	if i := slices.IndexFunc(names, suits); i >= 0 {
		return names[i]
	}
	return nil
}

// seesExplicit reports whether a declaration makes an implicit one a use, even if the file has no earlier one.
func (n *Name) seesExplicit() bool {
	for _, s := range n.searched() {
		if s.parent != nil && n.visibleIn(s) != nil {
			return true
		}
	}
	return first(n.namesakes(n.File, n.File.top), func(d *Name) bool { return d.selector.has("hoisted") && !d.selector.has("assigns") }) != nil
}

// searched returns the scopes in which the name is looked up, innermost first.
func (n *Name) searched() (all []*nameScope) {
	within := false // of the scope at hand, in one that counts
	for s := n.from; s != nil; {
		isClosed := within && s.selector.has("closed") && s.parent != nil
		if rebinding := n.rebinding(s); rebinding.has("in") && !isClosed {
			s, within = s.parent.nearest(rebinding.options["in"]), false
			continue
		}
		if !isClosed {
			all = append(all, s)
		}
		declared := first(n.File.Names, func(d *Name) bool { return d.declares && d.from == s && !d.selector.has("member") })
		within = within || !s.selector.has("optional") || declared != nil
		s = s.parent
	}
	return all
}

// visibleIn returns the declaration in a scope that the name would mean, or nil.
func (n *Name) visibleIn(s *nameScope) *Name {
	namesakes := n.namesakes(n.File, s)
	var last *Name
	for _, d := range namesakes {
		if d.visibleFrom() <= n.Start {
			last = d
		}
	}
	if last != nil && !last.selector.has("hoisted") {
		return last
	}
	return first(namesakes, func(d *Name) bool { return d.selector.has("hoisted") })
}

func (n *Name) visibleFrom() int {
	for outer := n.node; outer != nil; outer = outer.parent {
		if outer.isCalled(n.selector.options["after"]) {
			end := n.End
			for _, leaf := range outer.tokens() {
				end = max(end, leaf.end)
			}
			return end
		}
	}
	return n.End
}

func (n *Name) isGlobal() bool {
	return n.declares && n.from.parent == nil && !n.selector.has("member")
}

func (n *Name) isShared() bool { return n.isGlobal() && n.selector.has("exported", "nearby") }

func (n *Name) isSeenFrom(f *NamedFile) bool {
	return n.isShared() && f != n.File && (n.selector.has("exported") || f.Folder == n.File.Folder)
}

// inOtherFiles returns the first declaration of the name that its file sees in another.
func (n *Name) inOtherFiles(files []*NamedFile) *Name {
	for _, f := range files {
		if d := first(n.namesakes(f, f.top), func(d *Name) bool { return d.isSeenFrom(n.File) }); d != nil {
			return d
		}
	}
	return nil
}

// Declaration returns what the name means, among some files. That may be itself, or nil.
func (n *Name) Declaration(files []*NamedFile) *Name {
	if n.declares {
		return n
	}
	for _, s := range n.searched() {
		if d := n.visibleIn(s); d != nil {
			return d
		}
	}
	return n.inOtherFiles(files)
}

// Unsure reports whether the token is only perhaps a use.
func (n *Name) Unsure() bool { return n.selector.has("unsure") }

// Kind returns the type and modifiers of a declaration, with dots between them.
func (n *Name) Kind() string { return n.selector.style }

// Colour returns the style of a name to which syntax gives another.
func (n *Name) Colour(syntactic string) string {
	d := n.Declaration(nil)
	if d == nil || d.Kind() == "none" {
		return syntactic
	}
	words := strings.Split(d.Kind(), ".")
	if strings.Split(syntactic, ".")[0] == "function" && (words[0] == "variable" || words[0] == "parameter") {
		return syntactic
	}
	if d == n {
		words = slices.Insert(words, 1, "declaration")
	}
	return strings.Join(words, ".")
}

// Fault returns "undefined", "duplicate" or "unused" if the grammar has the name reported as that, and else "".
func (n *Name) Fault(files []*NamedFile) string {
	d := n.Declaration(files)
	switch {
	case d == nil && n.says("report_undefined") && !n.selector.has("optional", "unsure"):
		return "undefined"
	case d != n:
		return ""
	case n.says("report_duplicate") && n.isDuplicate(files):
		return "duplicate"
	case !n.says("report_unused") || n.isShared() || n.mayBeUsedUnseen() || n.selector.has("optional") || n.text[0] == '_':
		return ""
	case first(n.File.Names, func(use *Name) bool { return !use.selector.declares && use.Declaration(nil) == n }) == nil:
		return "unused"
	}
	return ""
}

func (n *Name) isDuplicate(files []*NamedFile) bool {
	if n.selector.has("shadows", "member") {
		return false
	}
	for _, s := range n.searched()[1:] {
		if first(n.namesakes(n.File, s), func(d *Name) bool { return d.selector.has("unique") }) != nil {
			return true
		}
	}
	return n.joinedNamesakes(n.from)[0] != n || n.isShared() && !n.selector.has("assigns", "implicit") && n.inOtherFiles(files) != nil
}

func (n *Name) mayBeUsedUnseen() bool {
	return n.selector.has("fixed", "member") || n.from.selector.has("fixed") || n.from.dynamic
}

// Renamable reports whether some new name might be safe for a declaration, in a file that stands alone.
func (n *Name) Renamable() bool {
	isFixed := func(s *nameSelector) bool { return s.has("fixed") && !s.has("implicit") }
	stops := func(use *Name) bool {
		return use.Declaration(nil) == n && (use.Unsure() || isFixed(use.own) || isFixed(use.selector))
	}
	return !n.mayBeUsedUnseen() && first(n.File.Names, stops) == nil
}
