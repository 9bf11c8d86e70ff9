// Package importer turns grammars written for bison, ANTLR 4 and pegen into .gzl.
//
// Each notation is read by a .gzl grammar under notations, and translated to a
// draft. A draft ranks every choice that the other tool ranks; the analysis then
// takes out the marks that rank nothing.
package importer

import (
	"cmp"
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

// Options are the choices that a grammar's files leave open.
type Options struct {
	Start string // the start rule, as the files name it; by default the likeliest

	// Beside reads the file with that name in the folder of another, for ANTLR's imports. It may be nil.
	Beside func(other *diag.File, name string) (*diag.File, error)
}

// Import translates a grammar. Only ANTLR takes several files: a lexer, a parser and their imports.
func Import(ctx context.Context, notation Notation, opts Options, files ...*diag.File) (*Result, error) {
	if len(files) == 0 || len(files) > 1 && notation != ANTLR {
		return nil, errors.New("a grammar is one file, or for ANTLR several")
	}
	d := newDraft()
	d.wantedStart = opts.Start
	var roots []node
	for _, file := range files {
		root, faults, err := d.parse(notation, file)
		if err != nil || len(faults) > 0 {
			return &Result{Errors: faults}, err
		}
		roots = append(roots, root)
	}
	d.language = languageName(strings.TrimSuffix(path.Base(files[0].Path), path.Ext(files[0].Path)))
	switch notation {
	case Yacc:
		y := readYacc(roots[0], opts.Start)
		if len(y.faults) > 0 {
			return &Result{Errors: y.faults}, nil
		}
		y.translate(ctx, d)
	case ANTLR:
		all, faults, err := d.followANTLR(roots, opts.Beside)
		if err != nil || len(faults) > 0 {
			return &Result{Errors: faults}, err
		}
		d.language = languageName(all[0].one("name").text())
		translateANTLR(d, all)
	case Pegen:
		translatePegen(d, roots[0])
	}
	if len(d.rules) == 0 {
		return &Result{Errors: []diag.Diagnostic{{Code: diag.Syntax, Span: diag.Span{File: files[0]}, Message: "the grammar has no rules"}}}, nil
	}
	if d.start == "" {
		return nil, fmt.Errorf("the grammar has no rule called %q to start with", opts.Start)
	}
	result, err := d.finish(ctx)
	if err != nil {
		return nil, err
	}
	slices.SortStableFunc(result.Losses, func(a, b Loss) int { return d.comparePlaces(a.Span, b.Span) })
	result.Losses = slices.Compact(result.Losses)
	return result, nil
}

func (d *draft) comparePlaces(a, b diag.Span) int {
	return cmp.Or(slices.Index(d.files, a.File)-slices.Index(d.files, b.File), a.Start-b.Start)
}

// languageName makes a name for @language of a grammar's or a file's.
func languageName(like string) string {
	name := strings.ToLower(like)
	for _, part := range []string{"parser", "lexer", "grammar"} {
		name = cmp.Or(strings.TrimRight(strings.TrimSuffix(name, part), "_-"), name)
	}
	return validName(name)
}

// parse reads one of the draft's files.
func (d *draft) parse(notation Notation, file *diag.File) (node, []diag.Diagnostic, error) {
	d.files = append(d.files, file)
	if !utf8.ValidString(file.Text) {
		at := strings.IndexRune(file.Text, utf8.RuneError)
		d.lose(diag.Span{File: file, Start: at, End: at + 1}, "the file is not UTF-8; bytes such as this one become U+FFFD")
	}
	root, faults, err := parse(notation, file)
	if !root.present() {
		return root, faults, err
	}
	header := root.header()
	if header != nil && !slices.ContainsFunc(d.headers, func(known []string) bool { return slices.Equal(known, header) }) {
		d.headers = append(d.headers, header)
	}
	return root, nil, nil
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
