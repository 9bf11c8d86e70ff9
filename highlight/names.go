package highlight

import (
	"context"

	"gzl/analysis/diag"
	"gzl/internal/names"
	"gzl/parser"
)

// A Name is a token that declares or uses a name, from the byte Start up to End.
type Name struct {
	Start, End int
	Text       string
	// Declaration is the index of the Name that declares it: its own for a declaration, and -1 if the text has none.
	Declaration int
	Kind        parser.Style // that of its declaration
	Fault       diag.Code    // undefined, duplicate or unused, if the grammar asks for that to be reported
}

// Names returns the names of a text in order, as the grammar's @scope, @declare and @use define
// them. Syntax errors are repaired, and other files are not looked at. It fails only if ctx ends.
func Names(ctx context.Context, g *parser.Grammar, text []byte) ([]Name, error) {
	lang := names.Of(g)
	if lang == nil {
		return nil, nil
	}
	file, err := lang.Read(ctx, text)
	if err != nil {
		return nil, err
	}
	var list []Name
	index := map[names.Name]int{}
	for n := range file.All() {
		index[n] = len(list)
		list = append(list, Name{Start: n.Range().Start, End: n.Range().End, Text: n.Text(), Declaration: -1})
	}
	for n, i := range index {
		if d, ok := n.Declaration(); ok {
			list[i].Declaration, list[i].Kind = index[d], d.Kind()
		}
	}
	for _, fault := range (names.Project{{File: file}}).Faults(file) {
		list[index[fault.Name]].Fault = fault.Code
	}
	return list, nil
}
