package server

import (
	"errors"
	"slices"

	"github.com/go-json-experiment/json/jsontext"
	"go.lsp.dev/protocol"

	"gzl/highlight"
	"gzl/internal/workspace"
)

type didOpenParams struct {
	TextDocument struct {
		URI        string    `json:"uri"`
		LanguageID string    `json:"languageId"`
		Version    int32     `json:"version"`
		Text       textBytes `json:"text"`
	} `json:"textDocument"`
}

// textBytes is a JSON string that is decoded straight into bytes. By way of a string a file would be copied twice more.
type textBytes []byte

func (t *textBytes) UnmarshalJSON(raw []byte) error {
	if kind := jsontext.Value(raw).Kind(); kind != '"' && kind != 'n' {
		return errors.New("the text is not a string")
	}
	*t, _ = jsontext.AppendUnquote(nil, raw) // the decoder has checked all but the UTF-8, which this mends
	return nil
}

// documentParams is the part that all messages about a document share.
type documentParams struct {
	TextDocument struct {
		URI     string `json:"uri"`
		Version int32  `json:"version"`
	} `json:"textDocument"`
}

// didChangeParams stands in for the protocol package's type, which reads a change
// with an invalid range as a replacement of the whole text.
type didChangeParams struct {
	documentParams
	ContentChanges []struct {
		Range *struct {
			Start loosePosition `json:"start"`
			End   loosePosition `json:"end"`
		} `json:"range"`
		Text textBytes `json:"text"`
	} `json:"contentChanges"`
}

type loosePosition struct {
	Line      int `json:"line"`
	Character int `json:"character"`
}

func (p loosePosition) valid() bool { return p.Line >= 0 && p.Character >= 0 }

func (s *session) didOpen(params *didOpenParams) error {
	item := params.TextDocument
	id, err := identify(item.URI, item.LanguageID)
	if err != nil {
		return err
	}
	s.sentColours.forget(id.Key)
	s.workspace.Open(id, item.Version, item.Text)
	s.push(id)
	if doc, open := s.workspace.Document(id.Key); open {
		s.namesChanged(doc)
	}
	return nil
}

func (s *session) didChange(params *didChangeParams) error {
	doc, err := s.find(params.TextDocument.URI)
	if err != nil {
		return err
	}
	// VS Code sends a change once for each registered glob that the document matches.
	if s.client.dynamic && params.TextDocument.Version == doc.Version {
		return nil
	}
	var changes []workspace.Change
	for _, change := range params.ContentChanges {
		r := change.Range
		if r != nil && (!r.Start.valid() || !r.End.valid()) {
			err = errors.New("a change with a negative position was ignored")
			continue
		}
		changes = append(changes, workspace.Change{Text: change.Text, Range: func(current workspace.Document) (start, end int) {
			text := s.client.positionsIn(current)
			if r == nil {
				return 0, text.Len()
			}
			start, end = text.offset(highlight.Position(r.Start)), text.offset(highlight.Position(r.End))
			return min(start, end), max(start, end)
		}})
	}
	s.workspace.Edit(doc.Identity, params.TextDocument.Version, changes)
	s.push(doc.Identity)
	s.namesChanged(doc)
	return err
}

// didSave makes up for a watch that could not be set.
func (s *session) didSave(params *documentParams) error {
	doc, err := s.find(params.TextDocument.URI)
	if err == nil && doc.Kind() == workspace.GrammarFile && doc.Storage == workspace.OnDisk {
		s.workspace.Touch(doc.Real)
	}
	return err
}

func (s *session) didClose(params *documentParams) error {
	doc, err := s.find(params.TextDocument.URI)
	if err != nil {
		return err
	}
	s.workspace.Close(doc.Identity)
	s.sentColours.forget(doc.Key)
	s.namesChanged(doc)
	s.push(doc.Identity)
	return nil
}

// find returns an open document.
func (s *session) find(spelled string) (workspace.Document, error) {
	key, err := canonical(spelled)
	if err != nil {
		return workspace.Document{}, err
	}
	doc, ok := s.workspace.Document(string(key))
	if !ok {
		return doc, failed("%.200s is not open", spelled)
	}
	return doc, nil
}

func (s *session) didChangeWorkspaceFolders(params *protocol.DidChangeWorkspaceFoldersParams) error {
	for _, removed := range params.Event.Removed {
		s.folders = slices.DeleteFunc(s.folders, func(name string) bool { return name == pathOf(removed.URI) })
	}
	for _, added := range params.Event.Added {
		if added.URI.IsFile() {
			s.folders = append(s.folders, pathOf(added.URI))
		}
	}
	s.scan()
	return nil
}

func (s *session) didChangeWatchedFiles(params *protocol.DidChangeWatchedFilesParams) error {
	for _, change := range params.Changes {
		s.workspace.Touch(pathOf(change.URI))
	}
	return nil
}
