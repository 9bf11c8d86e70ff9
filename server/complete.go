package server

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"gzl/internal/ide"
	"gzl/internal/names"
)

// maxCompletedNames caps a list. The client asks again as the word grows.
const maxCompletedNames = 200

// nameCompletionKinds gives the kind of completion for a highlight type. Any other is a variable.
var nameCompletionKinds = map[string]protocol.CompletionItemKind{
	"namespace": protocol.CompletionItemKindModule, "type": protocol.CompletionItemKindClass, "class": protocol.CompletionItemKindClass,
	"enum": protocol.CompletionItemKindEnum, "interface": protocol.CompletionItemKindInterface, "struct": protocol.CompletionItemKindStruct,
	"typeParameter": protocol.CompletionItemKindTypeParameter, "property": protocol.CompletionItemKindProperty,
	"enumMember": protocol.CompletionItemKindEnumMember, "function": protocol.CompletionItemKindFunction,
	"method": protocol.CompletionItemKindMethod, "macro": protocol.CompletionItemKindFunction, "constant": protocol.CompletionItemKindConstant,
}

func sampleCompletions(ctx context.Context, r *request, params *protocol.CompletionParams) (*protocol.CompletionList, error) {
	text, parsed, err := r.checkpoints(ctx)
	if parsed == nil {
		return nil, err
	}
	offset, list := r.offset(params.Position), &protocol.CompletionList{Items: []protocol.CompletionItem{}}
	if err := r.completeNames(ctx, offset, list); err != nil {
		return nil, err
	}
	for _, keyword := range ide.Keywords(ctx, r.doc.Language.Parser, text, parsed, offset) {
		edit := &protocol.TextEdit{Range: r.byteRange(keyword.Start, offset), NewText: keyword.Text}
		list.Items = append(list.Items, protocol.CompletionItem{Label: keyword.Text, Kind: protocol.CompletionItemKindKeyword, TextEdit: edit})
	}
	return list, ctx.Err()
}

func (r *request) completeNames(ctx context.Context, offset int, list *protocol.CompletionList) error {
	file, err := r.names(ctx)
	if file == nil {
		return err
	}
	p, err := r.wholeProject(ctx, file)
	if err != nil {
		return err
	}
	word := ide.WordAt(file.Text(), offset)
	if n, ok := file.At(offset); ok {
		word = n.Range()
	}
	found, err := p.Complete(ctx, file, word, offset, maxCompletedNames)
	// Names that the word does not fit were left out, so a list is good only while the word grows.
	list.IsIncomplete = len(found) == maxCompletedNames
	slices.SortFunc(found, func(a, b names.Name) int { return strings.Compare(a.Text(), b.Text()) })
	replaced := r.byteRange(word.Start, offset)
	for _, d := range found {
		list.Items = append(list.Items, protocol.CompletionItem{
			Label: d.Text(), Kind: cmp.Or(nameCompletionKinds[d.Kind().Type], protocol.CompletionItemKindVariable),
			Detail: protocol.NewOptional(d.Line()), TextEdit: &protocol.TextEdit{Range: replaced, NewText: d.Text()},
		})
	}
	return err
}
