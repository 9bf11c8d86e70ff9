package workspace

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"runtime"
	"slices"
	"sync"
	"time"

	"gzl/analysis/diag"
	"gzl/internal/analysis/pipeline"
	"gzl/internal/registry"
	"gzl/internal/tasks"
	"gzl/parser"
)

// A Build is one version of a grammar on its way through compiling and checking.
// Each stage sets its results once, and then closes its channel.
type Build struct {
	path   string
	open   registry.Files // the open grammars when it began
	cancel context.CancelFunc
	urgent chan struct{}
	hurry  func() // closes urgent, which lets the build skip the queue

	compiled chan struct{} // closed even if it was cancelled
	result   *pipeline.Result
	reads    map[string]digest
	err      error // the file is unreadable or damaged, or the build was cancelled

	checked  chan struct{} // likewise
	report   *pipeline.Report
	checkErr error // why there is no report
}

// ErrSuperseded says that a grammar changed before its check ended.
var ErrSuperseded = errors.New("the grammar has changed")

func newBuild(name string, open registry.Files) *Build {
	b := &Build{
		path: name, open: open, reads: map[string]digest{},
		urgent: make(chan struct{}), compiled: make(chan struct{}), checked: make(chan struct{}),
	}
	b.hurry = sync.OnceFunc(func() { close(b.urgent) })
	return b
}

// Path returns the real path of the grammar.
func (b *Build) Path() string { return b.path }

// Result waits for the compiled grammar, which is partial if it has errors.
func (b *Build) Result(ctx context.Context) (*pipeline.Result, error) {
	b.hurry()
	if err := tasks.WaitFor(ctx, b.compiled); err != nil {
		return nil, err
	}
	if b.err != nil { // most likely a later edit cancelled it
		return compileFile(ctx, sources{open: b.open}, b.path)
	}
	return b.result, nil
}

// Report waits for the verdicts. The error is ErrSuperseded, that of ctx, or says why the check failed.
func (b *Build) Report(ctx context.Context) (*pipeline.Report, error) {
	b.hurry()
	if err := tasks.WaitFor(ctx, b.checked); err != nil {
		return nil, err
	}
	if errors.Is(b.checkErr, context.Canceled) {
		return nil, ErrSuperseded
	}
	return b.report, b.checkErr
}

// ReportSoFar returns the verdicts, or nil if they are not known yet.
func (b *Build) ReportSoFar() *pipeline.Report {
	if !tasks.IsClosed(b.checked) {
		return nil
	}
	return b.report
}

// The codes of the diagnostics that only a workspace gives.
const (
	Unreadable   diag.Code = "unreadable"
	Unchecked    diag.Code = "unchecked"
	GlobConflict diag.Code = "glob-conflict"
)

// diagnostics returns what is known so far about a build that has compiled.
func (b *Build) diagnostics() []diag.Diagnostic {
	wholeFile := diag.Span{File: &diag.File{Path: b.path}}
	switch {
	case errors.Is(b.err, fs.ErrNotExist):
		return nil
	case b.err != nil:
		return []diag.Diagnostic{{Code: Unreadable, Span: wholeFile, Message: b.err.Error()}}
	case !tasks.IsClosed(b.checked) || errors.Is(b.checkErr, context.Canceled):
		return b.result.Diagnostics
	case b.checkErr != nil:
		return append(slices.Clip(b.result.Diagnostics), diag.Diagnostic{Code: Unchecked, Span: wholeFile, Message: b.checkErr.Error()})
	default:
		return b.report.Diagnostics
	}
}

// slots bound the work on grammars that no open document needs. Each stage has
// its own, so that a long check keeps no other grammar from compiling.
type slots struct{ compile, check chan struct{} }

func newSlots() slots {
	n := max(2, runtime.GOMAXPROCS(0)/2)
	return slots{make(chan struct{}, n), make(chan struct{}, n)}
}

// inSlot runs a stage of a build once there is room, or at once if the build is urgent.
func (w *Workspace) inSlot(ctx context.Context, slot chan struct{}, b *Build, stage func() error) error {
	if !tasks.IsClosed(b.urgent) {
		select {
		case slot <- struct{}{}:
			defer func() { <-slot }()
		case <-b.urgent:
		case <-ctx.Done():
		}
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	return w.opts.Tasks.Guard(stage)
}

// rebuild starts a new build of a grammar and cancels the one before.
func (w *Workspace) rebuild(g *Grammar) {
	previous, b := g.Build, newBuild(g.Entry.Path, w.openGrammars())
	ctx, cancel := context.WithCancel(w.ctx)
	b.cancel = cancel
	if previous != nil {
		previous.cancel()
	}
	if w.inUse(g) {
		b.hurry()
	}
	g.Build, g.installed = b, false
	w.announceStatus(g)
	whileCurrent := func(change func(*Grammar)) {
		w.update(func() {
			if g.Build == b && w.grammars[b.path] == g && w.ctx.Err() == nil {
				change(g)
			}
		})
	}
	w.opts.Tasks.Spawn(func() {
		defer cancel()
		if previous != nil {
			<-previous.compiled // so a burst of edits costs two compilations
		}
		w.compile(ctx, b)
		whileCurrent(w.install)
		w.opts.Tasks.Spawn(func() {
			if tasks.Sleep(ctx, checkPatience) {
				whileCurrent(w.show)
			}
		})
		w.check(ctx, b)
		whileCurrent(w.show)
	})
}

// checkPatience is how long the compiler's diagnostics wait for the check's.
// Shown at once, they would make each ambiguity blink at every keystroke.
const checkPatience = 250 * time.Millisecond

// buildApart is for a grammar that is open under two names with different texts. The workspace builds
// the text that was edited last. This builds the other, for one request, and publishes nothing.
func (w *Workspace) buildApart(doc *openDocument) *Build {
	b := newBuild(doc.Real, w.openGrammars())
	b.open[doc.Real] = doc.source
	b.hurry()
	ctx := doc.Current
	w.opts.Tasks.Spawn(func() {
		w.compile(ctx, b)
		w.check(ctx, b)
	})
	return b
}

func (w *Workspace) compile(ctx context.Context, b *Build) {
	defer close(b.compiled)
	b.err = w.inSlot(ctx, w.slots.compile, b, func() (err error) {
		defer w.opts.Listener.Progress("Compiling " + path.Base(b.path))()
		b.result, err = compileFile(ctx, sources{b.open, b.reads}, b.path)
		return err
	})
}

// compileFile compiles a grammar's source, or loads a compiled one, whose Result has only a Parser.
func compileFile(ctx context.Context, fsys fs.FS, name string) (*pipeline.Result, error) {
	data, err := fs.ReadFile(fsys, name)
	if err != nil {
		return nil, err
	}
	if !registry.IsCompiled(name, data) {
		return pipeline.Compile(ctx, fsys, name)
	}
	g, err := parser.Load(data)
	if err != nil {
		return nil, err
	}
	return &pipeline.Result{Parser: g}, nil
}

func (w *Workspace) check(ctx context.Context, b *Build) {
	defer close(b.checked)
	switch {
	case b.err != nil:
		b.checkErr = b.err
		return
	case b.result.Grammar == nil: // it was checked before it was compiled
		b.report = &pipeline.Report{}
		return
	}
	err := w.inSlot(ctx, w.slots.check, b, func() (err error) {
		defer w.opts.Listener.Progress("Checking " + path.Base(b.path))()
		if w.opts.Hooks.BeforeCheck != nil {
			w.opts.Hooks.BeforeCheck(ctx, b.path)
		}
		b.report, err = b.result.Check(ctx)
		return err
	})
	if err != nil {
		b.checkErr = fmt.Errorf("the check of %s did not finish: %w", path.Base(b.path), err)
	}
}
