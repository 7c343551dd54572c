package mcp

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"lore/internal/system/textfile"
)

const (
	// lastAnswers is how long calls may go on after the end of input.
	lastAnswers = 5 * time.Second

	// maxMessage has room for a note of 1 MiB, however it is escaped.
	maxMessage = 16 << 20
)

// Serve answers one client until its input ends or ctx is cancelled, neither of which is an error.
func Serve(ctx context.Context, options Options, in io.Reader, out io.Writer) error {
	messages, feed := io.Pipe()
	s := &stream{out: out, unanswered: map[jsonrpc.ID]bool{}, answered: make(chan struct{}, 1)}
	life, end := context.WithCancel(ctx)
	defer end()
	failure := make(chan error, 1)
	go func() {
		err := s.relay(in, feed)
		s.awaitAnswers()
		failure <- err
		end()
	}()
	err := newServer(life, options).sdk.Run(life, &sdk.IOTransport{Reader: messages, Writer: s, MaxLineLength: -1}) // relay has the limit
	if life.Err() == nil {
		return err
	}
	select {
	case err := <-failure:
		return err
	default:
		return nil
	}
}

// A stream stands between the client and the SDK, which alone would quit at a line that it
// cannot parse, and drop the answers to a script that closes its end after the last request.
type stream struct {
	mu         sync.Mutex
	out        io.Writer
	unanswered map[jsonrpc.ID]bool
	answered   chan struct{}
}

func (s *stream) relay(in io.Reader, feed io.Writer) error {
	for lines := bufio.NewReaderSize(textfile.NewReader(in), 64<<10); ; {
		line, isWhole, readErr := readLine(lines)
		var err error
		line = bytes.TrimSpace(line)
		if !isWhole {
			err = s.refuse(nil, jsonrpc.CodeInvalidRequest, "that line is larger than 16 MiB")
		} else if len(line) > 0 {
			err = s.pass(line, feed)
		}
		if err != nil || errors.Is(readErr, io.EOF) {
			return err
		} else if readErr != nil {
			return readErr
		}
	}
}

// readLine reads to the end of a line, but holds none that is over maxMessage.
func readLine(in *bufio.Reader) (line []byte, isWhole bool, err error) {
	for isWhole, err = true, bufio.ErrBufferFull; errors.Is(err, bufio.ErrBufferFull); {
		var piece []byte
		piece, err = in.ReadSlice('\n')
		piece = bytes.TrimSuffix(piece, []byte("\n"))
		if len(line)+len(piece) > maxMessage {
			isWhole = false
		}
		if isWhole {
			line = append(line, piece...)
		}
	}
	return line, isWhole, err
}

// pass gives a line to the SDK, or tells the client what is wrong with it.
func (s *stream) pass(line []byte, feed io.Writer) error {
	if !json.Valid(line) {
		return s.refuse(nil, jsonrpc.CodeParseError, "that line is not JSON")
	}
	message, err := jsonrpc.DecodeMessage(line)
	if err != nil {
		return s.refuse(idIn(line), jsonrpc.CodeInvalidRequest, "that line is not a single JSON-RPC 2.0 message")
	}
	if request, ok := message.(*jsonrpc.Request); ok && request.IsCall() {
		s.mu.Lock()
		s.unanswered[request.ID] = true
		s.mu.Unlock()
	}
	_, err = feed.Write(append(line, '\n'))
	return err
}

// idIn returns the id of a faulty request, or nil. Without it, the client would go on waiting.
func idIn(line []byte) any {
	var request struct{ ID any }
	_ = json.Unmarshal(line, &request) // it may be no object
	id, _ := jsonrpc.MakeID(request.ID)
	return id.Raw()
}

func (s *stream) refuse(id any, code int64, why string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return json.NewEncoder(s.out).Encode(struct {
		Version string        `json:"jsonrpc"`
		ID      any           `json:"id"`
		Error   jsonrpc.Error `json:"error"`
	}{"2.0", id, jsonrpc.Error{Code: code, Message: why}})
}

// Write takes one whole message.
func (s *stream) Write(data []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	message, _ := jsonrpc.DecodeMessage(data) // the SDK wrote it
	if response, ok := message.(*jsonrpc.Response); ok {
		delete(s.unanswered, response.ID)
		select {
		case s.answered <- struct{}{}:
		default:
		}
	}
	return s.out.Write(data)
}

// Close leaves the output open, since it is the caller's.
func (*stream) Close() error { return nil }

func (s *stream) awaitAnswers() {
	for timeout := time.After(lastAnswers); !s.isIdle(); {
		select {
		case <-s.answered:
		case <-timeout:
			return
		}
	}
}

func (s *stream) isIdle() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.unanswered) == 0
}
