package server

import (
	"context"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"gzl/analysis/diag"
	"gzl/internal/lists"
	"gzl/internal/markdown"
	"gzl/internal/names"
	"gzl/internal/spelling"
	"gzl/internal/workspace"
)

// A target is the name that a request points at.
type target struct {
	*project
	name, declaration names.Name
	declared          bool
}

// A search says which other files a request needs.
type search uint8

const (
	ownFileOnly search = iota
	forDeclaration
	forUses
	forEdits    // the uses, from the disk as it is now
	forCaptures // all the files, likewise
)

func (s search) otherFiles(name names.Name) bool {
	d, declaredHere := name.Declaration()
	switch {
	case s == ownFileOnly:
		return false
	case !declaredHere || s == forCaptures:
		return true
	case s == forEdits && d.IsGlobal(): // its new name may clash with one of another file
		return true
	}
	return s != forDeclaration && d.Reach() != names.OwnFile
}

// targetAt returns nil where there is no name.
func (r *request) targetAt(ctx context.Context, position protocol.Position, needs search) (*target, error) {
	file, err := r.names(ctx)
	if file == nil {
		return nil, err
	}
	name, ok := file.At(r.offset(position))
	if !ok {
		return nil, nil
	}
	reach, age := names.OwnFile, listingLife
	if needs.otherFiles(name) {
		reach = r.doc.Language.Names().Reach()
	}
	if needs == forEdits || needs == forCaptures {
		age = 0
	}
	p, err := r.projectOf(ctx, r.doc, file, reach, age)
	if err != nil {
		return nil, err
	}
	d, ok := p.Declaration(name)
	return &target{p, name, d, ok}, nil
}

func sampleDefinition(ctx context.Context, r *request, params *protocol.DefinitionParams) ([]protocol.Location, error) {
	t, err := r.targetAt(ctx, params.Position, forDeclaration)
	if t == nil || !t.declared {
		return nil, err
	}
	return []protocol.Location{t.location(t.declaration)}, nil
}

func sampleReferences(ctx context.Context, r *request, params *protocol.ReferenceParams) ([]protocol.Location, error) {
	t, err := r.targetAt(ctx, params.Position, forUses)
	if t == nil || !t.declared {
		return nil, err
	}
	isLeftOut := func(n names.Name) bool { return n == t.declaration && !params.Context.IncludeDeclaration }
	return lists.Map(slices.DeleteFunc(t.References(t.declaration), isLeftOut), t.location), nil
}

func sampleHighlights(ctx context.Context, r *request, params *protocol.DocumentHighlightParams) ([]protocol.DocumentHighlight, error) {
	t, err := r.targetAt(ctx, params.Position, ownFileOnly)
	if t == nil {
		return nil, err
	}
	return lists.Map(t.name.Occurrences(), func(n names.Name) protocol.DocumentHighlight {
		highlight := protocol.DocumentHighlight{Range: t.location(n).Range, Kind: protocol.DocumentHighlightKindRead}
		if n.Writes() {
			highlight.Kind = protocol.DocumentHighlightKindWrite
		}
		return highlight
	}), nil
}

// sampleHover shows a name's declaration. Elsewhere it says how the parser read the token.
func sampleHover(ctx context.Context, r *request, params *protocol.HoverParams) (*protocol.Hover, error) {
	t, err := r.targetAt(ctx, params.Position, forDeclaration)
	if err != nil {
		return nil, err
	}
	if t == nil || !t.declared {
		return parserHover(ctx, r, params)
	}
	d := t.declaration
	text := markdown.Block(r.doc.Entry.Name, strings.Join(append(d.Comments(), d.Line()), "\n"))
	if kind := d.Kind().Type; kind != "" {
		text += "\n" + markdown.Text(kind) + " " + markdown.Code(d.Text())
	}
	return r.client.hover(text, t.location(t.name).Range), nil
}

// renameTarget fails where the files that may use the name are not all known.
func (r *request) renameTarget(ctx context.Context, position protocol.Position, needs search) (*target, error) {
	t, err := r.targetAt(ctx, position, needs)
	if t != nil && t.partial {
		return nil, failed("other files may use %q, and not all of them could be read", t.name.Text())
	}
	return t, err
}

func prepareSampleRename(ctx context.Context, r *request, params *protocol.PrepareRenameParams) (*protocol.Range, error) {
	t, err := r.renameTarget(ctx, params.Position, forEdits)
	if t == nil {
		return nil, err
	}
	if _, err := t.Renamable(t.name); err != nil {
		return nil, failed("%v", err)
	}
	return new(t.location(t.name).Range), nil
}

func sampleRename(ctx context.Context, r *request, params *protocol.RenameParams) (object, error) {
	t, err := r.renameTarget(ctx, params.Position, forEdits)
	if t != nil && t.name.File.MayUse(params.NewName) {
		t, err = r.renameTarget(ctx, params.Position, forCaptures)
	}
	if err != nil {
		return nil, err
	} else if t == nil {
		return nil, failed("there is no name here")
	}
	list, err := t.Rename(ctx, t.name, params.NewName)
	if err != nil {
		return nil, failed("%v", err)
	}
	var files []fileEdits
	for i, n := range list {
		if i == 0 || n.File != list[i-1].File {
			files = append(files, fileEdits{TextDocument: t.sources[n.File].fileVersion})
		}
		last := &files[len(files)-1]
		last.Edits = append(last.Edits, protocol.TextEdit{Range: t.location(n).Range, NewText: params.NewName})
	}
	return r.client.workspaceEdit(files), nil
}

// wholeProject returns the request's document with all the files whose names it can see.
func (r *request) wholeProject(ctx context.Context, file *names.File) (*project, error) {
	return r.projectOf(ctx, r.doc, file, r.doc.Language.Names().Reach(), listingLife)
}

func (r *request) nameDiagnostics(ctx context.Context) ([]protocol.Diagnostic, error) {
	lang, err := r.language(ctx)
	if lang == nil || lang.Names() == nil || !lang.Names().Reports() {
		return nil, err
	}
	file, err := r.names(ctx)
	if file == nil {
		return nil, err
	}
	p, err := r.wholeProject(ctx, file)
	if err != nil {
		return nil, err
	}
	faults := slices.DeleteFunc(p.Faults(file), func(f names.Fault) bool { return p.partial && f.Code == diag.Undefined })
	return convertAll(faults, func(f names.Fault) protocol.Diagnostic {
		d := newDiagnostic(p.location(f.Name).Range, diag.Diagnostic{Code: f.Code, Message: f.Message})
		if f.Code == diag.Duplicate {
			d.RelatedInformation = []protocol.DiagnosticRelatedInformation{{Location: p.location(f.First), Message: "it is also declared here"}}
		}
		return d
	}), nil
}

// searchNames returns the declarations that a query finds in the workspace's files of each language that has a file open.
func (r *request) searchNames(ctx context.Context, query string, most int) (found []protocol.SymbolInformation, err error) {
	searched := map[string]bool{} // by URI
	for _, doc := range r.session.workspace.Samples() {
		if doc.Language.Names() == nil || searched[doc.URI] || doc.Storage == workspace.Elsewhere {
			continue
		}
		file, err := doc.Names(ctx)
		if err != nil {
			return nil, err
		}
		p, err := r.projectOf(ctx, doc, file, names.Workspace, listingLife)
		if err != nil {
			return nil, err
		}
		for _, m := range p.Project {
			searched[string(p.sources[m.File].URI)] = true
			for d := range m.Outline() {
				if len(found) < most && spelling.Abbreviates(query, d.Text()) {
					base := protocol.BaseSymbolInformation{Name: d.Text(), Kind: symbolKind(d.Kind().Type)}
					found = append(found, protocol.SymbolInformation{BaseSymbolInformation: base, Location: p.location(d)})
				}
			}
		}
	}
	return found, nil
}
