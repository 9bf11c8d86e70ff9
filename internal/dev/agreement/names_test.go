package agreement

import (
	"fmt"
	"go/ast"
	goparser "go/parser"
	gotoken "go/token"
	"go/types"
	"math/rand/v2"
	"slices"
	"testing"

	"gzl/internal/names"
)

// TestNames compares which tokens mean one variable, and renames a few.
func TestNames(t *testing.T) {
	eachLanguage(t, func(t *testing.T, tr trial) {
		if tr.bind == nil {
			t.Skip("no oracle for names")
		}
		bind, lang, random := tr.bind(t), names.Of(tr.grammar), rand.New(rand.NewPCG(2, 2))
		var files, total, wrong, renames int
		for s := range tr.sources(t) {
			want := bind(s.text, true)
			file, err := lang.Read(t.Context(), s.text)
			if err != nil || want.Error != "" {
				continue
			}
			files, total = files+1, total+len(want.Tokens)
			for i, offset := range misbound(file, want.Tokens) {
				wrong++
				if i < 2 {
					t.Logf("%s:%s", s.path, lineAt(s.text, offset))
				}
			}
			text, change := renameAtRandom(t, file, random)
			if text == nil {
				continue
			}
			renames++
			if got := bind(text, true); !slices.Equal(partition(got.Tokens), partition(want.Tokens)) {
				t.Errorf("%s: renaming %s changed what a name means %s", s.path, change, got.Error)
			}
		}
		t.Logf("%d files, %d names, %d differ (%.3f%% agree); %d renames", files, total, wrong, 100-100*float64(wrong)/float64(total), renames)
		if wrong*100 > total {
			t.Error("more than 1% of the names differ")
		}
	})
}

// misbound returns where a name is bound otherwise than by the oracle, or only by one of the two.
func misbound(file *names.File, want []token) (offsets []int) {
	variables, declarations := map[int]string{}, map[string]names.Name{}
	for _, tok := range want {
		variables[tok.Start] = tok.Kind
	}
	for _, tok := range want {
		n, ok := file.At(tok.Start)
		if ok {
			n, ok = n.Declaration()
		}
		if _, known := declarations[tok.Kind]; ok && !known && variables[n.Range().Start] == tok.Kind {
			declarations[tok.Kind] = n
		}
		if !ok || declarations[tok.Kind] != n {
			offsets = append(offsets, tok.Start)
		}
	}
	for n := range file.All() { // not every oracle knows labels, which are of the kind constant
		if d, ok := n.Declaration(); ok && d != n && (d.Kind().Type != "constant" || variables[d.Range().Start] != "") && variables[n.Range().Start] == "" {
			offsets = append(offsets, n.Range().Start)
		}
	}
	return offsets
}

// renameAtRandom gives one name the text of another nearby, which is the likeliest to capture, in the first way that is allowed.
func renameAtRandom(t *testing.T, file *names.File, random *rand.Rand) (renamed []byte, change string) {
	const tries, nearby = 10, 30
	all := slices.Collect(file.All())
	for range min(tries, len(all)) {
		i := random.IntN(len(all))
		text := all[min(i+random.IntN(nearby), len(all)-1)].Text()
		list, err := names.Project{{File: file}}.Rename(t.Context(), all[i], text)
		if err == nil && text != all[i].Text() {
			return file.Replace(list, text), all[i].Text() + " to " + text
		}
	}
	return nil, ""
}

// partition gives each token the index of the first of its variable.
func partition(tokens []token) (firsts []int) {
	seen := map[string]int{}
	for i, tok := range tokens {
		if _, ok := seen[tok.Kind]; !ok {
			seen[tok.Kind] = i
		}
		firsts = append(firsts, seen[tok.Kind])
	}
	return firsts
}

// bindGo checks one file by itself. It leaves out members, and packages that are imported without a name.
func bindGo(text []byte, _ bool) (v verdict) {
	set := gotoken.NewFileSet()
	file, err := goparser.ParseFile(set, "", text, goparser.SkipObjectResolution)
	if err != nil {
		return verdict{Error: err.Error()}
	}
	info := &types.Info{Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{}, Scopes: map[ast.Node]*types.Scope{}}
	pkg, _ := (&types.Config{Error: func(error) {}}).Check("p", set, []*ast.File{file}, info) // the rest of the package is missing
	skipped, declared := map[*ast.Ident]bool{file.Name: true}, map[gotoken.Pos]bool{}
	var idents []*ast.Ident
	ast.Inspect(file, func(node ast.Node) bool {
		switch n := node.(type) {
		case *ast.SelectorExpr:
			skipped[n.Sel] = true
		case *ast.KeyValueExpr:
			if key, ok := n.Key.(*ast.Ident); ok && info.Uses[key] == nil {
				skipped[key] = true
			}
		case *ast.Ident:
			idents, declared[n.Pos()] = append(idents, n), true
		}
		return true
	})
	for _, id := range idents {
		object := info.Uses[id]
		if object == nil {
			object = info.Defs[id]
		}
		place := gotoken.NoPos
		if _, defines := info.Defs[id]; object == nil && defines {
			place = id.Pos() // the variable of a type switch
		} else if scope := pkg.Scope().Innermost(id.Pos()); object == nil && scope != nil {
			_, object = scope.LookupParent(id.Name, id.Pos()) // the checker passed over it after an error
		}
		if object != nil && !isMember(object) {
			place = object.Pos()
		}
		if start := set.File(id.Pos()).Offset(id.Pos()); declared[place] && !skipped[id] && id.Name != "_" && id.Name != "." {
			v.Tokens = append(v.Tokens, token{start, start + len(id.Name), fmt.Sprint(place)})
		}
	}
	return v
}

func isMember(object types.Object) bool {
	switch o := object.(type) {
	case *types.Var:
		return o.IsField()
	case *types.Func:
		return o.Signature().Recv() != nil
	}
	return false
}
