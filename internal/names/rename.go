package names

import (
	"bytes"
	"context"
	"fmt"
	"slices"

	"gzl/internal/pieces"
	"gzl/internal/table"
)

// Renamable returns a name's declaration and uses, or says why no new name would be safe.
func (p Project) Renamable(n Name) ([]Name, error) {
	d, ok := p.Declaration(n)
	if !ok {
		return nil, fmt.Errorf("%q has no declaration that this file can see, so it cannot be renamed", n.Text())
	}
	if d.isFixed() {
		return nil, fmt.Errorf("%q may be used where names are not followed, as in other files or after a dot", n.Text())
	}
	sees := func(m Member) bool { return d.Reach().covers(p.folderOf(d.File), m.Folder) }
	if d.isExposed() || slices.ContainsFunc(p, func(m Member) bool { return m.index.scopes[0].exposed && sees(m) }) {
		return nil, fmt.Errorf("%q is in reach of code that can use names without spelling them", n.Text())
	}
	if use, ok := p.ambiguousUse(d); ok {
		return nil, fmt.Errorf("%q is declared in several files, and any of them may be meant in: %s", n.Text(), use.Line())
	}
	list := p.mentionsOf(d)
	for _, use := range list {
		if use.mention().fixed || use.rule().has(table.Unsure) {
			return nil, fmt.Errorf("%q also means something else, or may, in: %s", n.Text(), use.Line())
		}
	}
	for _, m := range p {
		if m.list.Broken() && (m.File == d.File || sees(m) && m.maySpell(d.Text())) {
			return nil, fmt.Errorf("a syntax error may hide a use of %q; mend it first", n.Text())
		}
	}
	return list, nil
}

// ambiguousUse returns a use in another file that sees both a declaration and a rival, as where each platform has a file of its own.
func (p Project) ambiguousUse(d Name) (Name, bool) {
	if _, hasRival := p.inOtherFile(d); !hasRival || d.Reach() == OwnFile {
		return Name{}, false
	}
	for _, m := range p {
		for use := range m.unboundIn(&m.index.scopes[0], d.mention().key) {
			if _, ok := use.Declaration(); !ok {
				return use, true
			}
		}
	}
	return Name{}, false
}

func (f *File) maySpell(name string) bool {
	return f.lang.folds() || bytes.Contains(f.Bytes(), []byte(name))
}

// Rename returns the names to replace with a new text. It reads the files as they would
// then be, and refuses unless every name in them means what it did.
// Even for a local name, the project must be whole if its file [File.MayUse] the text.
func (p Project) Rename(ctx context.Context, n Name, text string) ([]Name, error) {
	if normal := string(n.File.lang.normal([]byte(text))); normal != text { // Python's Ｎone is None, though only the latter is reserved
		if _, err := p.Rename(ctx, n, normal); err != nil {
			return nil, err
		}
	}
	list, err := p.Renamable(n)
	if err != nil {
		return nil, err
	}
	renamed := map[Name]bool{}
	for _, name := range list {
		renamed[name] = true
	}
	after := slices.Clone(p)
	for i, m := range p {
		if !slices.ContainsFunc(list, func(n Name) bool { return n.File == m.File }) {
			continue
		}
		after[i].File, err = m.lang.Update(ctx, m.File, pieces.Bytes(m.Replace(list, text)), pieces.Unlimited)
		if err != nil {
			return nil, err
		}
	}
	becomes, ok := pair(p, after, renamed, text)
	if !ok {
		return nil, fmt.Errorf("%q cannot be a name here; it may be a reserved word, or not have the form of a name", text)
	}
	for _, m := range p {
		for was := range m.mentions() {
			if !keepsMeaning(p, after, was, becomes) {
				return nil, fmt.Errorf("%q would clash with another name in: %s", text, was.Line())
			}
		}
	}
	return list, nil
}

// Replace returns the text with some names, which are in order, replaced.
func (f *File) Replace(list []Name, with string) []byte {
	var text []byte
	kept := 0
	for _, n := range list {
		if at := n.Range(); n.File == f {
			text, kept = append(append(text, f.Text().Slice(kept, at.Start)...), with...), at.End
		}
	}
	return append(text, f.Text().Slice(kept, f.Text().Len())...)
}

// pair maps each name to what it has become. It reports false unless the files still parse, and have the same names but for the new text.
func pair(before, after Project, renamed map[Name]bool, text string) (map[Name]Name, bool) {
	becomes := map[Name]Name{}
	for i, m := range before {
		was, now := slices.Collect(m.mentions()), slices.Collect(after[i].mentions())
		if len(was) != len(now) || after[i].list.Broken() != m.list.Broken() {
			return nil, false
		}
		shift := 0
		for k, n := range was {
			want := n.Text()
			if renamed[n] {
				want = text
			}
			if now[k].Text() != want || now[k].Range().Start != n.Range().Start+shift || !sameRole(n, now[k]) {
				return nil, false
			}
			becomes[n], shift = now[k], shift+len(want)-len(n.Text())
		}
	}
	return becomes, true
}

// sameRole reports whether the directives treat a renamed token as they did. They do not if its new text is special, like Lua's self.
func sameRole(was, now Name) bool {
	isFixedDeclaration := now.Writes() && now.rule().has(table.Fixed) // allowed, so that Go's name can become Name
	if now.Declares() && was.Declares() && now.isExposed() != was.isExposed() {
		return false
	}
	sameKind := was.Writes() == now.Writes() && was.rule().has(table.Member) == now.rule().has(table.Member)
	return sameKind && (isFixedDeclaration || !now.mention().fixed || was.mention().fixed)
}

func keepsMeaning(before, after Project, was Name, becomes map[Name]Name) bool {
	now := becomes[was]
	meant, declared := before.Declaration(was)
	means, captured := after.Declaration(now)
	if !declared && captured && was.rule().has(table.Unsure) {
		return before.isMember(was)
	}
	if becomes[meant] != means || was.passesNamesake() != now.passesNamesake() {
		return false
	}
	if meant != was {
		return true
	}
	rival, has := after.rival(now)
	earlier, had := before.rival(was)
	return !has || had && becomes[earlier] == rival
}

// isMember reports whether an unsure use with no declaration is known to be no use, like a field in Go's T{size: 1}. A member must have
// its name, and the language must follow names across files: elsewhere it may be a global that nothing declares, like JavaScript's React.
func (p Project) isMember(unsure Name) bool {
	mayHideDeclaration := func(m Member) bool { return m.index.scopes[0].exposed || m.list.Broken() && m.maySpell(unsure.Text()) }
	if unsure.File.lang.Reach() == OwnFile || slices.ContainsFunc(p, mayHideDeclaration) {
		return false
	}
	for _, m := range p {
		for d := range m.Declarations() {
			if d.rule().has(table.Member) && d.mention().text == unsure.mention().text {
				return true
			}
		}
	}
	return false
}

// MayUse reports whether the file has an unsure use of a text that it does not declare. Only the other files can tell what that means.
func (f *File) MayUse(text string) bool {
	text = f.lang.fold(text)
	for n := range f.mentions() {
		if n.rule().has(table.Unsure) && n.mention().text == text {
			if _, declared := n.Declaration(); !declared {
				return true
			}
		}
	}
	return false
}

// rival returns the declaration that another repeats, or one in another file that it hides.
func (p Project) rival(d Name) (Name, bool) {
	first, repeats := p.repeated(d)
	if repeats || !d.IsGlobal() {
		return first, repeats
	}
	return p.inOtherFile(d)
}

// passesNamesake reports whether a declaration that goes to a class of scope passes, on its way there, a scope that has its name.
func (n Name) passesNamesake() (passes bool) {
	class, k := n.rule().In, n.mention().key
	if !n.Writes() || class == 0 {
		return false
	}
	n.File.searchFrom(n.piece, n.part().scopes, n.declaration().writtenIn, k, func(v view) bool {
		if v.class == class || v.scope == &n.File.index.scopes[0] {
			return false
		}
		passes = len(v.declared[k]) > 0
		return !passes
	})
	return passes
}
