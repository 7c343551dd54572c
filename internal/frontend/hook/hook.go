// Package hook is lore's side of an agent's hooks. The agent's adapter says what happened, and words the
// reply, so nothing here knows its events or tools.
//
// Whatever happens, the agent must come to no harm: a hook never fails, scans transcripts, or waits
// for the store. It reads the last commit, leaves indexing to the worker, gives up at a deadline, and
// tells only the log of errors.
package hook

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"strings"
	"time"

	"lore/internal/frontend/recall"
	"lore/internal/service"
	"lore/internal/service/tally"
	"lore/internal/store"
	"lore/internal/system/config"
	"lore/internal/system/logfile"
	"lore/internal/system/textfile"
	"lore/internal/transcript/agents"
	"lore/internal/transcript/hooking"
)

const (
	// patience is under the 1.5 s after which Claude Code kills the hook of a session that ends.
	patience = 1200 * time.Millisecond

	maxPayload = 4 << 20
)

// A call is one run of a hook.
type call struct {
	hooking.Event
	agent      hooking.Adapter
	isBorrowed bool // the agent ran a hook that was set up for another

	config *config.Config
	getenv func(string) string
	reply  hooking.Reply
}

// Run handles the event on stdin, which is that of the named agent or else of Claude Code. It may
// leave work running, so the process must then exit.
func Run(agent string, stdin io.Reader, stdout io.Writer, getenv func(string) string) {
	c := &call{config: config.Locate(getenv), getenv: getenv}
	stateDir := c.config.StateDir
	report := func(source string, err error) { logfile.Add(stateDir, "error", source, err.Error()) }
	if err := within(patience, func() error { return c.hear(agent, stdin) }); err != nil {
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
		if !c.isEcho() {
			handler()
		}
		return nil
	})
	if err == nil && c.reply != (hooking.Reply{}) {
		_, err = stdout.Write(c.agent.Answer(c.Event, c.reply))
	}
	if err != nil {
		report(c.Name, err)
	}
}

func (c *call) handler() (func(), time.Duration) {
	switch c.Kind {
	case hooking.SessionStarted:
		return c.sessionStart, 2 * patience
	case hooking.SessionEnded:
		return c.sessionEnd, patience
	case hooking.TurnEnded:
		return c.indexNow, patience
	case hooking.SubagentStarted:
		return c.subagentStart, patience
	case hooking.SubagentEnded:
		return c.subagentStop, patience
	case hooking.CallEnded:
		return c.judgeCall, patience
	case hooking.Editing:
		return c.warnOfDeadEnds, patience
	case hooking.Prompted:
		return c.promptSubmitted, patience
	case hooking.Compacting: // it reads a whole transcript, before a wait that is far longer
		return c.preCompact, 3 * patience
	case hooking.Compacted:
		return c.keepSummary, patience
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

func readPayload(stdin io.Reader) (payload json.RawMessage, err error) {
	limited := &io.LimitedReader{R: stdin, N: maxPayload}
	switch err := json.NewDecoder(textfile.NewReader(limited)).Decode(&payload); {
	case err != nil && limited.N == 0:
		_, _ = io.Copy(io.Discard, stdin) // or the client's write would fail
		return nil, errors.New("the payload is over 4 MiB, and was passed over")
	case errors.Is(err, io.EOF):
		return nil, errors.New("the payload is empty; the agent gives it on standard input")
	case err != nil:
		return nil, fmt.Errorf("the payload is not a hook's JSON: %w", err)
	}
	return payload, nil
}

func (c *call) hear(agent string, stdin io.Reader) error {
	payload, err := readPayload(stdin)
	if err != nil {
		return err
	}
	if err := c.chooseAgent(agent, payload); err != nil {
		return err
	}
	if c.Event, err = c.agent.Hear(payload); err != nil {
		return err
	}
	here, _ := os.Getwd() // a folder that was deleted has no name to go by
	c.Dir = cmp.Or(c.Dir, c.getenv("CLAUDE_PROJECT_DIR"), here)
	return nil
}

func (c *call) chooseAgent(name string, payload []byte) error {
	adapters := agents.Adapters(c.config)
	var names []string
	for _, adapter := range adapters {
		borrower, borrows := adapter.(hooking.Borrower)
		c.isBorrowed = name == "" && borrows && borrower.Sent(payload, c.getenv)
		if c.isBorrowed || adapter.Name() == name {
			c.agent = adapter
			return nil
		}
		names = append(names, adapter.Name())
	}
	if name != "" {
		return fmt.Errorf("--agent %.40q has no hooks; it must be one of %s", name, strings.Join(names, ", "))
	}
	c.agent = adapters[0] // Claude Code, whose plugin names no agent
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
	if c.reply.Context != "" {
		text = c.reply.Context + "\n" + text
	}
	c.reply.Context = text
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
