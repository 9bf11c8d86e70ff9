// Package lsptest is a small LSP client for tests and benchmarks. It talks over
// real pipes and shares no code with the server, so it checks the wire.
package lsptest

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"time"

	"go.lsp.dev/jsonrpc2"
)

// Timeout turns a server's silence into an error. It is far above any real wait.
const Timeout = time.Minute

// Object is a JSON object.
type Object = map[string]any

// A Message is a notification or a request from the server, which the client
// answers with null, or else an error that answers no request.
type Message struct {
	Method string
	Params json.RawMessage
	Err    error
}

// A Client is one connection. It is safe for concurrent use.
type Client struct {
	in     io.WriteCloser
	stream jsonrpc2.Stream
	ended  chan struct{}
	wait   func() error
	acks   sync.WaitGroup

	mu      sync.Mutex
	lastID  int64
	pending map[jsonrpc2.ID]*Pending
	log     []Message
	arrived chan struct{} // closed and replaced with each message
}

// New connects to a server's output and input.
func New(out io.Reader, in io.WriteCloser) *Client {
	c := &Client{
		in: in, ended: make(chan struct{}), wait: func() error { return nil },
		pending: map[jsonrpc2.ID]*Pending{}, arrived: make(chan struct{}),
	}
	c.stream = jsonrpc2.NewHeaderStream(struct {
		io.Reader
		io.WriteCloser
	}{out, in})
	go c.read()
	return c
}

// Start runs a server and connects to it.
func Start(cmd *exec.Cmd) (*Client, error) {
	in, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	out, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	c := New(out, in)
	c.wait = sync.OnceValue(cmd.Wait)
	return c, nil
}

func (c *Client) read() {
	defer close(c.ended)
	for {
		message, _, err := c.stream.Read(context.Background())
		if err != nil {
			return
		}
		switch m := message.(type) {
		case *jsonrpc2.Response:
			c.deliver(m)
		case *jsonrpc2.Call:
			c.record(Message{Method: strings.Clone(m.Method()), Params: slices.Clone([]byte(m.Params()))})
			answer := jsonrpc2.NewResponse(m.ID(), jsonrpc2.RawMessage("null"), nil)
			c.acks.Go(func() { _, _ = c.stream.Write(context.Background(), answer) }) // the server may have gone
		case *jsonrpc2.Notification:
			c.record(Message{Method: strings.Clone(m.Method()), Params: slices.Clone([]byte(m.Params()))})
		}
	}
}

func (c *Client) deliver(response *jsonrpc2.Response) {
	c.mu.Lock()
	p := c.pending[response.ID()]
	delete(c.pending, response.ID())
	c.mu.Unlock()
	if p == nil {
		c.record(Message{Err: response.Err()})
		return
	}
	p.result, p.err = json.RawMessage(response.Result()), response.Err()
	close(p.done)
}

func (c *Client) record(m Message) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.log = append(c.log, m)
	close(c.arrived)
	c.arrived = make(chan struct{})
}

// Take returns the messages that Await has not taken, and forgets them.
func (c *Client) Take() []Message {
	c.mu.Lock()
	defer c.mu.Unlock()
	log := c.log
	c.log = nil
	return log
}

// Await takes the first message that has a method and that match accepts, waiting
// for it if need be. match may be nil.
func (c *Client) Await(method string, match func(Message) bool) (Message, error) {
	deadline := time.After(Timeout)
	for ended := false; ; {
		c.mu.Lock()
		arrived := c.arrived
		i := slices.IndexFunc(c.log, func(m Message) bool { return m.Method == method && (match == nil || match(m)) })
		if i >= 0 {
			defer c.mu.Unlock()
			found := c.log[i]
			c.log = slices.Delete(c.log, i, i+1)
			return found, nil
		}
		c.mu.Unlock()
		if ended {
			return Message{}, fmt.Errorf("the server ended without sending the expected %s", method)
		}
		select {
		case <-arrived:
		case <-c.ended:
			ended = true
		case <-deadline:
			return Message{}, fmt.Errorf("the expected %s did not come", method)
		}
	}
}

// A Pending is a request that was sent.
type Pending struct {
	ID     int64
	client *Client
	done   chan struct{}
	result json.RawMessage
	err    error
}

// Request sends a request without waiting for its answer.
func (c *Client) Request(method string, params any) *Pending {
	c.mu.Lock()
	c.lastID++
	p := &Pending{ID: c.lastID, client: c, done: make(chan struct{})}
	id := jsonrpc2.NewNumberID(p.ID)
	c.pending[id] = p
	c.mu.Unlock()
	if err := c.send(params, func(raw jsonrpc2.RawMessage) jsonrpc2.Message { return jsonrpc2.NewCall(id, method, raw) }); err != nil {
		p = &Pending{ID: p.ID, client: c, done: make(chan struct{}), err: err}
		close(p.done)
	}
	return p
}

// Wait returns the result undecoded, so that a benchmark can stop its clock. The
// server's error is a *jsonrpc2.Error.
func (p *Pending) Wait() (json.RawMessage, error) {
	select {
	case <-p.done:
	case <-p.client.ended:
	case <-time.After(Timeout):
	}
	select {
	case <-p.done:
		return p.result, p.err
	default:
		return nil, errors.New("the server gave no answer")
	}
}

// Call sends a request and decodes its result into result, unless that is nil.
func (c *Client) Call(method string, params, result any) error {
	raw, err := c.Request(method, params).Wait()
	if err != nil || result == nil || len(raw) == 0 {
		return err
	}
	return json.Unmarshal(raw, result)
}

// Notify sends a notification.
func (c *Client) Notify(method string, params any) error {
	return c.send(params, func(raw jsonrpc2.RawMessage) jsonrpc2.Message { return jsonrpc2.NewNotification(method, raw) })
}

func (c *Client) send(params any, wrap func(jsonrpc2.RawMessage) jsonrpc2.Message) (err error) {
	var raw []byte
	if params != nil {
		if raw, err = json.Marshal(params); err != nil {
			return err
		}
	}
	_, err = c.stream.Write(context.Background(), wrap(raw))
	return err
}

// Write sends bytes as they are, framed or not.
func (c *Client) Write(data []byte) (int, error) { return c.in.Write(data) }

// Initialize greets the server, and returns its capabilities.
func (c *Client) Initialize(params Object) (Object, error) {
	var result struct{ Capabilities Object }
	if err := c.Call("initialize", params, &result); err != nil {
		return nil, err
	}
	return result.Capabilities, c.Notify("initialized", Object{})
}

// Shutdown ends the session in order, and then does as Close.
func (c *Client) Shutdown() error {
	return errors.Join(c.Call("shutdown", nil, nil), c.Notify("exit", nil), c.Close())
}

// Close ends the server's input and waits for its output to end. If Start ran
// the server, it returns how the process exited.
func (c *Client) Close() error {
	_ = c.in.Close() // it may be closed already
	select {
	case <-c.ended:
		c.acks.Wait()
		return c.wait()
	case <-time.After(Timeout):
		return errors.New("the server did not end")
	}
}
