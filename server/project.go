package server

import (
	"context"
	"path"
	"time"

	"go.lsp.dev/protocol"

	"gzl/internal/names"
	"gzl/internal/workspace"
)

// A project is files of one language, with what the client knows each by.
type project struct {
	names.Project
	client  client
	sources map[*names.File]*mappedFile // a closed file gets its positions when they are first needed
	partial bool                        // some files could not be read
}

func (p *project) add(file *names.File, real string, s *mappedFile) {
	p.Project = append(p.Project, names.Member{File: file, Folder: path.Dir(real)})
	p.sources[file] = s
}

func (p *project) addOpen(file *names.File, doc workspace.Document) {
	p.add(file, doc.Real, &mappedFile{fileVersion: versionOf(doc), text: p.client.positionsIn(doc)})
}

func (p *project) location(n names.Name) protocol.Location {
	s := p.sources[n.File]
	if s.text.Document == nil {
		s.text = p.client.positionsOfBytes(n.File.Bytes())
	}
	return s.location(n.Range().Start, n.Range().End)
}

// listingLife is how long the closed files are taken to be unchanged, so that typing does not search the disk.
const listingLife = 2 * time.Second

// projectOf returns an open document with the other files of its language that lie
// within some reach of it. Those on disk are as they were no longer ago than age.
func (r *request) projectOf(ctx context.Context, doc workspace.Document, file *names.File, reach names.Reach, age time.Duration) (*project, error) {
	others, all, err := r.session.workspace.Neighbours(ctx, doc, reach, age)
	p := &project{client: r.client, sources: map[*names.File]*mappedFile{}, partial: !all}
	p.addOpen(file, doc)
	for _, other := range others {
		if other.Open != nil {
			p.addOpen(other.Names, *other.Open)
		} else {
			p.add(other.Names, other.Real, &mappedFile{fileVersion: fileVersion{URI: uriOf(r.snapshot, other.Real)}})
		}
	}
	return p, err
}
