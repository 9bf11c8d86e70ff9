package server

import (
	"context"
	"errors"
	"hash/maphash"
	"io"
	"io/fs"
	"path"
	"runtime"
	"sync"
	"time"

	"gzl/analysis/diag"
	"gzl/internal/analysis/pipeline"
	"gzl/internal/registry"
	"gzl/parser"
)

// A digest stands for a file's text. It is zero for a file that cannot be read.
type digest uint64

var digestSeed = maphash.MakeSeed()

func digestOf(text string) digest { return digest(maphash.String(digestSeed, text)) | 1 }

// maxGrammarFile is as much of a .gzl or .gzc file as is read. It lies far above
// the front end's limit, so the message about a huge grammar is the front end's.
const maxGrammarFile = 64 << 20

// readFile reads a grammar file from among the open ones, or else from disk.
func readFile(open registry.Files, real string) (string, digest, error) {
	text, ok := open[real]
	if !ok {
		file, err := open.Open(real)
		if err != nil {
			return "", 0, err
		}
		defer func() { _ = file.Close() }()
		data, err := io.ReadAll(io.LimitReader(file, maxGrammarFile))
		if err != nil {
			return "", 0, err
		}
		text = string(data)
	}
	return text, digestOf(text), nil
}

// sources is the file system of a compilation: it follows links to open buffers,
// and notes what was asked for, found or not.
type sources struct {
	open  registry.Files
	reads map[string]digest // by real path; nil to note nothing
}

func (f sources) Open(name string) (fs.File, error) {
	real := registry.Real(name)
	text, sum, err := readFile(f.open, real)
	if f.reads != nil {
		f.reads[real] = sum
	}
	if err != nil {
		return nil, err
	}
	return registry.OpenText(text)
}

// A build is one version of a grammar on its way through the two stages.
type build struct {
	path   string
	open   registry.Files // the open grammars when it began
	cancel context.CancelFunc
	hurry  func() // lets it skip the queue, once someone waits for it

	compiled chan struct{} // closed once the fields below are set, even if it was cancelled
	result   *pipeline.Result
	reads    map[string]digest
	err      error // the file is unreadable or damaged, or the build was cancelled

	checked chan struct{}    // likewise
	report  *pipeline.Report // nil if it was cancelled
}

// errTwin marks the build of a grammar that is open under two names, as the text
// of the one that was not edited last. Each request compiles that for itself.
var errTwin = errors.New("the file is open under another name too")

func (s *session) twinBuild(doc *document) *build {
	done := make(chan struct{})
	close(done)
	b := &build{path: doc.real, open: s.openGrammars(), hurry: func() {}, compiled: done, checked: done, err: errTwin}
	b.open[doc.real] = doc.source
	return b
}

// slots bound the work on grammars that no open document needs. Each stage has
// its own, so that a long check keeps no other grammar from compiling.
type slots struct{ compile, check chan struct{} }

func newSlots() slots {
	n := max(2, runtime.GOMAXPROCS(0)/2)
	return slots{make(chan struct{}, n), make(chan struct{}, n)}
}

// inSlot runs work once there is room, or at once if it is urgent.
func (s *session) inSlot(ctx context.Context, slot, urgent chan struct{}, work func() error) error {
	if !isClosed(urgent) {
		select {
		case slot <- struct{}{}:
			defer func() { <-slot }()
		case <-urgent:
		case <-ctx.Done():
		}
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	return guard(s.log, work)
}

// rebuild starts a new build of a unit and cancels the one before.
func (s *session) rebuild(u *unit) {
	ctx, cancel := context.WithCancel(s.ctx)
	urgent := make(chan struct{})
	previous := u.build
	b := &build{
		path: u.entry.Path, open: s.openGrammars(), reads: map[string]digest{},
		cancel: cancel, hurry: sync.OnceFunc(func() { close(urgent) }),
		compiled: make(chan struct{}), checked: make(chan struct{}),
	}
	if previous != nil {
		previous.cancel()
	}
	if s.inUse(u) {
		b.hurry()
	}
	u.build, u.compiled = b, false
	s.announceStatus(u)
	s.tasks.spawn(func() {
		defer cancel()
		if previous != nil {
			<-previous.compiled // so a burst of edits costs two compilations
		}
		s.compile(ctx, u, b, urgent)
		s.check(ctx, u, b, urgent)
	})
}

func (s *session) compile(ctx context.Context, u *unit, b *build, urgent chan struct{}) {
	b.err = s.inSlot(ctx, s.slots.compile, urgent, func() (err error) {
		defer s.progress("Compiling " + path.Base(b.path))()
		b.result, err = compileFile(ctx, sources{b.open, b.reads}, b.path)
		return err
	})
	close(b.compiled)
	s.whileCurrent(u, b, func() { s.install(u) })
}

// compileFile compiles a .gzl file or loads a .gzc file, whose Result has only a Parser.
func compileFile(ctx context.Context, fsys fs.FS, name string) (*pipeline.Result, error) {
	if path.Ext(name) != registry.CompiledExt {
		return pipeline.Compile(ctx, fsys, name)
	}
	data, err := fs.ReadFile(fsys, name)
	if err != nil {
		return nil, err
	}
	g, err := parser.Load(data)
	if err != nil {
		return nil, err
	}
	return &pipeline.Result{Parser: g}, nil
}

// checkPatience is how long the compiler's diagnostics wait for the check's.
// Shown at once, they would make each ambiguity blink at every keystroke.
const checkPatience = 250 * time.Millisecond

func (s *session) check(ctx context.Context, u *unit, b *build, urgent chan struct{}) {
	if b.err == nil && b.result.Grammar != nil {
		s.tasks.spawn(func() {
			if sleep(ctx, checkPatience) {
				s.whileCurrent(u, b, func() { s.show(u) })
			}
		})
		err := s.inSlot(ctx, s.slots.check, urgent, func() (err error) {
			defer s.progress("Checking " + path.Base(b.path))()
			if s.opts.beforeCheck != nil {
				s.opts.beforeCheck(ctx, b.path)
			}
			b.report, err = b.result.Check(ctx)
			return err
		})
		if err != nil && ctx.Err() == nil {
			s.warn(registry.OSPath(b.path) + " could not be checked: " + err.Error())
		}
	}
	close(b.checked)
	s.whileCurrent(u, b, func() { s.show(u) })
}

// whileCurrent makes a change unless the build has been replaced or the session has ended.
func (s *session) whileCurrent(u *unit, b *build, change func()) {
	s.update(func() {
		if u.build == b && s.units[b.path] == u && s.ctx.Err() == nil {
			change()
		}
	})
}

// diagnostics returns what is known so far about a build that has compiled.
func (b *build) diagnostics() []diag.Diagnostic {
	switch {
	case b.err != nil:
		return []diag.Diagnostic{{Code: diag.Unsupported, Span: diag.Span{File: &diag.File{Path: b.path}}, Message: b.err.Error()}}
	case isClosed(b.checked) && b.report != nil:
		return b.report.Diagnostics
	default:
		return b.result.Diagnostics
	}
}
