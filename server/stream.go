package server

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
)

const (
	// maxMessage caps a message from the client. VS Code sends no file over
	// 50 MiB, and escaping a text for JSON seldom doubles it.
	maxMessage = 256 << 20

	// bufferSize is the size of a pipe's buffer. It caps a header line, and the
	// buffers that are kept between messages.
	bufferSize = 64 << 10

	// trustedLength is how much is allocated on a header's word alone.
	trustedLength = 16 << 20
)

// A stream frames messages. Unlike jsonrpc2's own it survives a body that is
// not JSON, caps a body's length, and does not keep its largest message forever.
type stream struct {
	in      *bufio.Reader
	closer  io.Closer
	body    []byte
	stopped atomic.Bool
	onEnd   func(error) // called with the error that ends the input

	mu      sync.Mutex
	out     *bufio.Writer
	encoded []byte
}

func newStream(in io.ReadCloser, out io.Writer, onEnd func(error)) *stream {
	return &stream{
		in: bufio.NewReaderSize(in, bufferSize), closer: in, body: make([]byte, bufferSize), onEnd: onEnd,
		out: bufio.NewWriterSize(out, bufferSize), encoded: make([]byte, bufferSize),
	}
}

// stop makes the input end before the next message.
func (s *stream) stop() { s.stopped.Store(true) }

func (s *stream) Close() error { return s.closer.Close() }

// Read returns the next message, which is valid until the next call.
func (s *stream) Read(ctx context.Context) (jsonrpc2.Message, int64, error) {
	for {
		body, err := s.readBody()
		if err != nil {
			s.refuse(ctx, err)
			s.onEnd(err)
			return nil, 0, err
		}
		message, err := jsonrpc2.DecodeMessage(body)
		if err == nil {
			return message, int64(len(body)), nil
		}
		s.refuse(ctx, err)
	}
}

// refuse answers a message that could not be read, and so has no id.
func (s *stream) refuse(ctx context.Context, err error) {
	if fault, ok := errors.AsType[*jsonrpc2.Error](err); ok {
		_, _ = s.Write(ctx, jsonrpc2.NewResponse(jsonrpc2.ID{}, nil, fault)) // the next write fails too
	}
}

func (s *stream) readBody() ([]byte, error) {
	if s.stopped.Load() {
		return nil, io.EOF
	}
	length, err := s.readHeader()
	if err != nil {
		return nil, err
	}
	body := bytes.NewBuffer(s.body[:0])
	body.Grow(min(length, trustedLength) + bytes.MinRead)
	if _, err := io.CopyN(body, s.in, int64(length)); err != nil {
		return nil, fmt.Errorf("the input ended inside a message: %w", io.ErrUnexpectedEOF)
	}
	return body.Bytes(), nil
}

// readHeader returns the length of the next body. After a fault in a header
// nothing says where the next message starts, so the session ends.
func (s *stream) readHeader() (int, error) {
	length := -1
	for {
		line, err := s.in.ReadSlice('\n')
		if errors.Is(err, bufio.ErrBufferFull) {
			return 0, jsonrpc2.Errorf(jsonrpc2.ParseError, "a header line is longer than %d bytes", bufferSize)
		} else if err != nil {
			return 0, err
		}
		name, value, isField := strings.Cut(strings.TrimSpace(string(line)), ":")
		switch {
		case name == "" && length >= 0:
			return length, nil
		case !isField:
			return 0, jsonrpc2.Errorf(jsonrpc2.ParseError, "expected a Content-Length header, found %.40q", name)
		case strings.EqualFold(name, "Content-Length"):
			if length, err = parseLength(strings.TrimSpace(value)); err != nil {
				return 0, err
			}
		}
	}
}

func parseLength(value string) (int, error) {
	length, err := strconv.ParseUint(value, 10, 64)
	if length > maxMessage {
		return 0, jsonrpc2.Errorf(jsonrpc2.InvalidRequest, "a message of %.40s bytes passes the limit of %d MiB", value, maxMessage>>20)
	}
	if err != nil {
		return 0, jsonrpc2.Errorf(jsonrpc2.ParseError, "the Content-Length %.40q is not a length", value)
	}
	return int(length), nil
}

func (s *stream) Write(_ context.Context, message jsonrpc2.Message) (int64, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	body := jsonrpc2.AppendMessage(s.encoded[:0], message)
	_, _ = fmt.Fprintf(s.out, "Content-Length: %d\r\n\r\n", len(body)) // Flush reports any failure
	_, _ = s.out.Write(body)
	return int64(len(body)), s.out.Flush()
}

// codec encodes the protocol package's unions.
type codec struct{}

// rawJSON is a result that is already encoded.
type rawJSON []byte

func (codec) Marshal(v any) ([]byte, error) {
	if raw, ok := v.(rawJSON); ok {
		return raw, nil
	}
	return protocol.Marshal(v)
}

func (codec) Unmarshal(data []byte, v any) error { return protocol.Unmarshal(data, v) }
