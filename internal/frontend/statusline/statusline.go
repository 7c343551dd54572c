// Package statusline owns the line under Claude Code's prompt. Like a hook it never fails, scans
// transcripts or waits for the store: it reads the last commit and what the session's own
// transcript has gained since, leaves the rest to the worker, and tells only the log of errors.
package statusline

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"time"

	"lore/internal/answer/cost"
	"lore/internal/service"
	"lore/internal/system/config"
	"lore/internal/system/logfile"
)

const (
	patience   = 500 * time.Millisecond
	maxPayload = 1 << 20

	// workerRest is how far other sessions and subagents may be behind.
	workerRest = time.Minute
)

// Run reads the client's payload, and gives show as much of the status as could be found. It may
// leave work running, so the process must then exit.
func Run(stdin io.Reader, getenv func(string) string, now time.Time, show func(Status)) {
	stateDir := config.Locate(getenv).StateDir
	check := func(err error) {
		if err != nil {
			logfile.Add(stateDir, "error", "statusline", err.Error())
		}
	}
	p, err := within(func() (payload, error) { return readPayload(stdin) })
	check(err)
	cfg, err := within(func() (*config.Config, error) { return config.Load(getenv) })
	check(err)
	if cfg == nil {
		show(p.status(now))
		return
	}
	status, err := within(func() (Status, error) { return withHistory(p, cfg, now) })
	if err != nil {
		check(err)
		status = p.status(now)
	}
	show(status)
	if cfg.IsOn(config.Ingest) && p.Session != "" {
		_, err = within(func() (bool, error) { return true, service.Peek{Config: cfg}.IndexSoon(workerRest) })
		check(err)
	}
}

// within runs fn, and makes an error of a panic or of taking too long.
func within[T any](fn func() (T, error)) (T, error) {
	type result struct {
		value T
		err   error
	}
	done := make(chan result, 1)
	go func() {
		var r result
		defer func() {
			if cause := recover(); cause != nil {
				r.err = fmt.Errorf("panic: %v", cause)
			}
			done <- r
		}()
		r.value, r.err = fn()
	}()
	select {
	case r := <-done:
		return r.value, r.err
	case <-time.After(patience):
		return *new(T), fmt.Errorf("gave up after %s", patience)
	}
}

// readPayload passes over a field of an unexpected form, since the others are still worth showing.
func readPayload(stdin io.Reader) (p payload, err error) {
	err = json.NewDecoder(io.LimitReader(stdin, maxPayload)).Decode(&p)
	if _, isMismatch := errors.AsType[*json.UnmarshalTypeError](err); err == nil || isMismatch || errors.Is(err, io.EOF) {
		return p, nil
	}
	return payload{}, fmt.Errorf("standard input is not Claude Code's status-line JSON: %w", err)
}

func withHistory(p payload, cfg *config.Config, now time.Time) (Status, error) {
	status := p.status(now)
	live := service.LiveSession{ID: p.Session, Transcript: p.Transcript, Dir: p.Dir}
	live.NeedsOwnCost = status.SessionUSD == nil || *status.SessionUSD == 0 // as it may be on resuming
	if limit := status.FiveHour; limit != nil {
		live.BlockResetsAt = int64(limit.ResetsAt)
	}
	spending, err := service.Peek{Config: cfg}.Spending(live, now)
	if err != nil || spending == nil {
		return status, err
	}
	if p.Context.Usage == nil && status.Context == nil && spending.ContextTokens > 0 {
		status.Context = contextOf(spending.ContextTokens, p.Context.Size)
	}
	if spending.Session.Responses > 0 {
		status.SessionUSD = spending.Session.Priced()
	}
	status.Today = &cost.Figures{Sum: spending.Today, Cost: spending.Today.Priced()}
	status.Block = spending.Block
	status.Stale = spending.Stale
	return status, nil
}
