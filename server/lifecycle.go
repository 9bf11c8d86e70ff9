package server

import (
	"errors"
	"fmt"
	"os"
	"syscall"
	"time"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"gzl/internal/registry"
	"gzl/internal/tasks"
	"gzl/internal/workspace"
)

// The phases of a session.
const (
	starting = iota // until initialize
	greeted         // until initialized: the server may not call the client yet
	running
	shutDown
)

func (s *session) initialize(raw []byte) (any, error) {
	params, err := decode[protocol.InitializeParams](raw)
	if err != nil {
		return nil, err
	}
	var options settings
	for _, mistake := range options.read(members(params.InitializationOptions)) {
		s.alert(mistake)
	}
	s.settings.Store(&options)
	s.client = describeClient(params.Capabilities, options)
	config := workspace.Options{Encoding: s.client.encoding, Tasks: s.tasks, Listener: s, Hooks: s.opts.hooks}
	if s.opts.UserDir != "" {
		config.UserDir = registry.FSPath(s.opts.UserDir)
	}
	s.workspace = workspace.New(s.ctx, config)
	for _, folder := range firstFolders(params) {
		if folder.IsFile() {
			s.folders = append(s.folders, pathOf(folder))
		}
	}
	s.scan()
	s.phase.Store(greeted)
	if params.ProcessID != nil {
		s.tasks.Spawn(func() { s.followParent(int(*params.ProcessID)) })
	}
	return object{
		"capabilities": s.capabilities(),
		"serverInfo":   object{"name": "gzl", "version": s.opts.Version},
	}, nil
}

func firstFolders(params *protocol.InitializeParams) []uri.URI {
	var list []uri.URI
	folders, _ := params.WorkspaceFolders.Get()
	for _, f := range folders {
		list = append(list, f.URI)
	}
	//nolint:staticcheck // Clients without workspace folders send only these.
	rootURI, rootPath := params.RootURI, params.RootPath
	if len(list) == 0 && rootURI != nil {
		list = append(list, *rootURI)
	}
	if root, _ := rootPath.Get(); len(list) == 0 && root != "" {
		list = append(list, uri.File(root))
	}
	return list
}

func (s *session) initialized(*struct{}) error {
	if !s.phase.CompareAndSwap(greeted, running) {
		return nil
	}
	close(s.ready)
	s.LanguagesChanged()
	if s.client.watches && !workspace.WatchesEveryFolder {
		s.tasks.Spawn(s.registerWatcher)
	}
	return nil
}

// parentInterval is how often the client's process is looked for.
const parentInterval = time.Second

// followParent ends the session when the client's process ends, in case another
// process keeps the pipe open. One that is absent from the start is in another container.
func (s *session) followParent(pid int) {
	if pid <= 0 || !alive(pid) {
		return
	}
	for tasks.Sleep(s.ctx, parentInterval) {
		if !alive(pid) {
			s.end(fmt.Errorf("the client's process %d has ended", pid))
		}
	}
}

func alive(pid int) bool {
	process, err := os.FindProcess(pid)
	if err != nil {
		return false
	}
	defer func() { _ = process.Release() }()
	return !errors.Is(process.Signal(syscall.Signal(0)), os.ErrProcessDone)
}
