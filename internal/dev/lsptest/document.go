package lsptest

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
)

// A Position counts from 0, in the encoding that was agreed.
type Position struct {
	Line      int `json:"line"`
	Character int `json:"character"`
}

// A Range lies between two positions.
type Range struct {
	Start Position `json:"start"`
	End   Position `json:"end"`
}

// A Document is an open document, with its semantic tokens as an editor keeps them.
type Document struct {
	URI      string
	Version  int
	ResultID string
	Data     []uint32

	client *Client
}

// Open opens a document.
func (c *Client) Open(uri, languageID, text string) (*Document, error) {
	item := Object{"uri": uri, "languageId": languageID, "version": 1, "text": text}
	return &Document{URI: uri, Version: 1, client: c}, c.Notify("textDocument/didOpen", Object{"textDocument": item})
}

// Edit replaces a range, or the whole text if at is nil.
func (d *Document) Edit(at *Range, text string) error {
	d.Version++
	return d.client.Notify("textDocument/didChange", Object{
		"textDocument":   Object{"uri": d.URI, "version": d.Version},
		"contentChanges": []Object{{"range": at, "text": text}},
	})
}

// Close closes the document.
func (d *Document) Close() error { return d.client.Notify("textDocument/didClose", d.Params(nil)) }

// Params adds the document to a request's other params, which may be nil.
func (d *Document) Params(others Object) Object {
	params := Object{"textDocument": Object{"uri": d.URI}}
	maps.Copy(params, others)
	return params
}

// RequestTokens asks for a delta, or for all tokens if there is no earlier result.
func (d *Document) RequestTokens() *Pending {
	if d.ResultID == "" {
		return d.client.Request("textDocument/semanticTokens/full", d.Params(nil))
	}
	return d.client.Request("textDocument/semanticTokens/full/delta", d.Params(Object{"previousResultId": d.ResultID}))
}

// RequestRange asks for the tokens in a range.
func (d *Document) RequestRange(at Range) *Pending {
	return d.client.Request("textDocument/semanticTokens/range", d.Params(Object{"range": at}))
}

// Apply takes in the answer to RequestTokens, and reports whether it was a delta.
func (d *Document) Apply(answer json.RawMessage) (delta bool, err error) {
	var result struct {
		ResultID string
		Data     []uint32
		Edits    []struct {
			Start, DeleteCount int
			Data               []uint32
		}
	}
	if len(answer) > 0 {
		if err := json.Unmarshal(answer, &result); err != nil {
			return false, err
		}
	}
	if d.ResultID = result.ResultID; result.Edits == nil {
		d.Data = result.Data
		return false, nil
	}
	for _, e := range slices.Backward(result.Edits) {
		if e.Start+e.DeleteCount > len(d.Data) {
			return true, fmt.Errorf("a delta replaces %d at %d of %d integers", e.DeleteCount, e.Start, len(d.Data))
		}
		d.Data = slices.Replace(d.Data, e.Start, e.Start+e.DeleteCount, e.Data...)
	}
	return true, nil
}

// Sync brings Data up to date, and reports whether a delta did it.
func (d *Document) Sync() (delta bool, err error) {
	answer, err := d.RequestTokens().Wait()
	if err != nil {
		return false, err
	}
	return d.Apply(answer)
}

// A Token is a semantic token at its absolute position.
type Token struct {
	Position
	Length, Type, Modifiers int
}

// Decode turns LSP's relative integers into tokens.
func Decode(data []uint32) []Token {
	var tokens []Token
	var at Position
	for t := range slices.Chunk(data, 5) {
		if t[0] > 0 {
			at = Position{Line: at.Line + int(t[0])}
		}
		at.Character += int(t[1])
		tokens = append(tokens, Token{at, int(t[2]), int(t[3]), int(t[4])})
	}
	return tokens
}
