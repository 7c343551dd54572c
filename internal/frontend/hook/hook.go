// Package hook is lore's side of Claude Code's hooks. Whatever happens, the agent must come
// to no harm: a hook never fails, scans transcripts, or waits for the store. It reads the last
// commit, leaves indexing to the worker, gives up at a deadline, and tells only the log of errors.
package hook

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"time"

	"lore/internal/frontend/recall"
	"lore/internal/service"
	"lore/internal/service/tally"
	"lore/internal/store"
	"lore/internal/system/config"
	"lore/internal/system/logfile"
	"lore/internal/system/textfile"
)

const (
	// patience is under the 1.5 s after which the client kills a SessionEnd hook.
	patience = 1200 * time.Millisecond

	maxPayload = 4 << 20
)

// An event is the client's payload.
type event struct {
	Name       string `json:"hook_event_name"`
	Session    string `json:"session_id"`
	Transcript string `json:"transcript_path"`
	Dir        string `json:"cwd"`

	Source string `json:"source"` // of a session's start
	Prompt string `json:"prompt"`

	Tool        string          `json:"tool_name"`
	Input       json.RawMessage `json:"tool_input"` // each tool has its own form
	Response    json.RawMessage `json:"tool_response"`
	Error       string          `json:"error"`
	IsInterrupt bool            `json:"is_interrupt"`

	AgentType *string `json:"agent_type"` // empty for a compaction; older clients leave it out
	LastReply string  `json:"last_assistant_message"`
}

// A reply is what the model is told, and what the user is shown.
type reply struct {
	Output  *output `json:"hookSpecificOutput,omitempty"`
	Message string  `json:"systemMessage,omitempty"`
}

type output struct {
	Event   string `json:"hookEventName"`
	Context string `json:"additionalContext"`
}

// A call is one run of a hook.
type call struct {
	event
	config *config.Config
	getenv func(string) string
	reply  reply
}

// Run handles the event on stdin. It may leave work running, so the process must then exit.
func Run(stdin io.Reader, stdout io.Writer, getenv func(string) string) {
	c := &call{config: config.Locate(getenv), getenv: getenv}
	stateDir := c.config.StateDir
	report := func(source string, err error) { logfile.Add(stateDir, "error", source, err.Error()) }
	if err := within(patience, func() error { return c.read(stdin) }); err != nil {
		report("hook", err)
		return
	}
	handler, limit := c.handler()
	if handler == nil {
		return
	}
	err := within(limit, func() (err error) {
		if c.config, err = config.Load(getenv); err != nil { // with its switches unknown, nothing may be done
			return err
		}
		handler()
		return nil
	})
	if err != nil {
		report(c.Name, err)
		return
	}
	if c.reply == (reply{}) {
		return
	}
	encoder := json.NewEncoder(stdout)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(c.reply); err != nil {
		report(c.Name, err)
	}
}

func (c *call) handler() (func(), time.Duration) {
	switch c.Name {
	case "SessionStart":
		return c.sessionStart, 2 * patience
	case "SessionEnd":
		return c.sessionEnd, patience
	case "SubagentStart":
		return c.subagentStart, patience
	case "SubagentStop":
		return c.subagentStop, patience
	case "PostToolUseFailure":
		return c.toolFailed, patience
	case "PostToolUse":
		return c.toolEnded, patience
	case "PreToolUse":
		return c.beforeTool, patience
	case "UserPromptSubmit":
		return c.promptSubmitted, patience
	case "PreCompact": // it reads a whole transcript, before a wait that is far longer
		return c.preCompact, 3 * patience
	}
	return nil, 0
}

// within runs fn, and makes an error of a panic or of taking too long.
func within(limit time.Duration, fn func() error) error {
	done := make(chan error, 1)
	go func() {
		defer func() {
			if cause := recover(); cause != nil {
				done <- fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
			}
		}()
		done <- fn()
	}()
	select {
	case err := <-done:
		return err
	case <-time.After(limit):
		return fmt.Errorf("gave up after %s", limit)
	}
}

func (c *call) read(stdin io.Reader) error {
	limited := &io.LimitedReader{R: stdin, N: maxPayload}
	switch err := json.NewDecoder(textfile.NewReader(limited)).Decode(&c.event); {
	case err != nil && limited.N == 0:
		_, _ = io.Copy(io.Discard, stdin) // or the client's write would fail
		return errors.New("the payload is over 4 MiB, and was passed over")
	case errors.Is(err, io.EOF):
		return errors.New("the payload is empty; Claude Code gives it on standard input")
	case err != nil:
		return fmt.Errorf("the payload is not a hook's JSON: %w", err)
	case c.Name == "":
		return errors.New("the payload has no hook_event_name")
	}
	here, _ := os.Getwd() // a folder that was deleted has no name to go by
	c.Dir = cmp.Or(c.Dir, c.getenv("CLAUDE_PROJECT_DIR"), here)
	return nil
}

// check logs an error. The rest of the hook is still worth doing.
func (c *call) check(err error) {
	if err != nil {
		logfile.Add(c.config.StateDir, "error", c.Name, err.Error())
	}
}

// tell adds to what the model is told, and to the tally.
func (c *call) tell(voice tally.Voice, text string) {
	if text == "" {
		return
	}
	c.count(voice, text)
	if c.reply.Output != nil {
		text = c.reply.Output.Context + "\n" + text
	}
	c.reply.Output = &output{c.Name, text}
}

func (c *call) count(voice tally.Voice, text string) {
	c.check(tally.Add(c.config.StateDir, voice, recall.Length(text)))
}

// tellOnce tells a text unless the session has heard all that it is about. Of hooks that run at
// once, one does.
func (c *call) tellOnce(voice tally.Voice, text string, about ...string) {
	if text != "" && c.noteSaid(about) {
		c.tell(voice, text)
	}
}

func (c *call) peek() service.Peek { return service.Peek{Config: c.config} }

// readStore runs fn if the store can be read at once, and logs any error.
func (c *call) readStore(fn func(*store.Tx) error) { c.check(c.peek().Read(fn)) }
