// Package importer turns grammars written for bison, ANTLR 4 and pegen into .gzl.
//
// Each notation is read by a .gzl grammar under notations, and translated to a
// draft. A draft ranks every choice that the other tool ranks; the analysis then
// takes out the marks that rank nothing.
package importer

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"gzl/analysis/diag"
	"gzl/parser"
)

//go:generate go run gzl/internal/dev/gzcgen notations/yacc.gzl notations/antlr.gzl notations/pegen.gzl

//go:embed notations/*.gzc
var compiled embed.FS

// A Notation is a kind of grammar file.
type Notation string

// The notations.
const (
	Yacc  Notation = "yacc"
	ANTLR Notation = "antlr"
	Pegen Notation = "pegen"
)

// NotationOf returns the notation that a file's name implies.
func NotationOf(name string) (Notation, bool) {
	switch strings.ToLower(path.Ext(name)) {
	case ".y", ".yy", ".ypp", ".yxx", ".y++", ".yacc", ".bison":
		return Yacc, true
	case ".g4":
		return ANTLR, true
	case ".gram", ".peg", ".pegen":
		return Pegen, true
	}
	return "", false
}

// A Result is an imported grammar.
type Result struct {
	Text   string            // formatted; empty if there are Errors
	Losses []Loss            // in order of place
	Errors []diag.Diagnostic // faults in the files that were read
}

// A Loss is a construct whose meaning the imported grammar does not keep.
type Loss struct {
	Span    diag.Span
	Message string
}

// The limits on a file that is read.
const (
	// MaxFileSize is ten times PostgreSQL's grammar, which is among the largest.
	MaxFileSize = 8 << 20
	// MaxDepth bounds the open nodes of its parse, three or so for each bracket.
	MaxDepth = 600
)

// Import translates a grammar. Only ANTLR takes several files: a lexer, a parser and their imports.
func Import(ctx context.Context, notation Notation, files ...*diag.File) (*Result, error) {
	if len(files) == 0 || len(files) > 1 && notation != ANTLR {
		return nil, errors.New("a grammar is one file, or for ANTLR several")
	}
	var roots []node
	for _, file := range files {
		root, faults, err := parse(notation, file)
		if err != nil || len(faults) > 0 {
			return &Result{Errors: faults}, err
		}
		roots = append(roots, root)
	}
	d := newDraft()
	for _, file := range files {
		if !utf8.ValidString(file.Text) {
			at := strings.IndexRune(file.Text, utf8.RuneError)
			d.lose(diag.Span{File: file, Start: at, End: at + 1}, "the file is not UTF-8; bytes such as this one become U+FFFD")
		}
	}
	switch notation {
	case Yacc:
		y := readYacc(roots[0])
		if len(y.faults) > 0 {
			return &Result{Errors: y.faults}, nil
		}
		y.translate(ctx, d)
	case ANTLR:
		translateANTLR(d, roots)
	case Pegen:
		translatePegen(d, roots[0])
	}
	if len(d.rules) == 0 {
		return &Result{Errors: []diag.Diagnostic{{Code: diag.Syntax, Span: diag.Span{File: files[0]}, Message: "the grammar has no rules"}}}, nil
	}
	result, err := d.finish(ctx)
	if err != nil {
		return nil, err
	}
	slices.SortStableFunc(result.Losses, func(a, b Loss) int {
		if a.Span.File != b.Span.File {
			return slices.Index(files, a.Span.File) - slices.Index(files, b.Span.File)
		}
		return a.Span.Start - b.Span.Start
	})
	result.Losses = slices.Compact(result.Losses)
	return result, nil
}

func parse(notation Notation, file *diag.File) (node, []diag.Diagnostic, error) {
	data, err := compiled.ReadFile("notations/" + string(notation) + ".gzc")
	if err != nil {
		return node{}, nil, fmt.Errorf("no notation is called %q", notation)
	}
	g, err := parser.Load(data)
	if err != nil {
		return node{}, nil, err
	}
	if len(file.Text) > MaxFileSize {
		return node{}, []diag.Diagnostic{{Code: diag.Limit, Span: diag.Span{File: file}, Message: fmt.Sprintf("the file is larger than %d MiB", MaxFileSize>>20)}}, nil
	}
	tree, err := g.Parse([]byte(file.Text), parser.Options{MaxDepth: MaxDepth})
	if fault, ok := errors.AsType[*parser.Error](err); ok {
		d := diag.Diagnostic{Code: diag.Syntax, Span: diag.Span{File: file, Start: int(fault.Start), End: int(fault.End)}, Message: fault.Message}
		if fault.Limit {
			d.Code = diag.Limit
		}
		return node{}, []diag.Diagnostic{d}, nil
	} else if err != nil {
		return node{}, nil, err
	}
	return node{Node: tree.Root(), file: file}, nil, nil
}
