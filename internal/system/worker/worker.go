// Package worker owns the detached, low-priority process that indexes for hooks, and
// finishes what a query had no time for. However many ask, one works and at most one more
// waits to see what arrived meanwhile. Each exits when its work is done.
package worker

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"lore/internal/system/safefile"
)

// Flag makes lore index the worker.
const Flag = "background"

// Files in the worker's folder. The first two say something by their times.
const (
	called  = "called"  // a worker was last started then
	pending = "pending" // and has not yet begun to look, nor will before then
	waiting = "waiting.lock"
	working = "working.lock"
)

func folder(stateDir string) (string, error) {
	dir := filepath.Join(stateDir, "worker")
	return dir, os.MkdirAll(dir, 0o700)
}

func isYounger(path string, age time.Duration) bool {
	info, err := os.Stat(path)
	return err == nil && time.Since(info.ModTime()).Abs() < age
}

// Call starts a worker and does not wait for it. It starts none if one is about to look
// anyway, or if one was started within rest.
func Call(stateDir string, rest time.Duration) error { return call(stateDir, rest, 0) }

// longestDelay bounds a wait, in case the clock is put back.
const longestDelay = 2 * time.Second

// CallLater has a worker look in a moment, for what an agent has yet to write.
func CallLater(stateDir string) error { return call(stateDir, 0, longestDelay) }

func call(stateDir string, rest, delay time.Duration) error {
	const startsWithin = 10 * time.Second // or it was killed
	dir, err := folder(stateDir)
	if err != nil {
		return err
	}
	isOurs := false
	err = safefile.Locked(dir, func() error {
		isOurs = !isYounger(filepath.Join(dir, called), rest) && !isYounger(filepath.Join(dir, pending), startsWithin)
		if isOurs {
			err = errors.Join(touch(filepath.Join(dir, called)), touch(filepath.Join(dir, pending)))
		}
		if err != nil || delay == 0 {
			return err
		}
		return os.Chtimes(filepath.Join(dir, pending), time.Time{}, time.Now().Add(delay))
	})
	if err != nil || !isOurs {
		return err
	}
	pid, err := Detach("index", "--"+Flag)
	if err == nil {
		lowerPriority(pid)
	}
	return err
}

func touch(path string) error { return os.WriteFile(path, []byte("\n"), 0o600) }

// WasCalled reports whether a worker was started within that time.
func WasCalled(stateDir string, within time.Duration) bool {
	return isYounger(filepath.Join(stateDir, "worker", called), within)
}

// Detach starts lore to outlive this process.
func Detach(args ...string) (pid int, err error) {
	self, err := os.Executable()
	if err != nil {
		return 0, err
	}
	cmd := exec.Command(self, args...)
	cmd.SysProcAttr = detached()
	if err := cmd.Start(); err != nil {
		return 0, err
	}
	go func() { _ = cmd.Wait() }() // so that a long-lived caller collects no zombies
	return cmd.Process.Pid, nil
}

// Work is the worker's side. It runs fn after the worker before it, unless another waits to.
func Work(stateDir string, fn func() error) error {
	dir, err := folder(stateDir)
	if err != nil {
		return err
	}
	next, turn := flock.New(filepath.Join(dir, waiting)), flock.New(filepath.Join(dir, working))
	defer next.Close()
	defer turn.Close()
	if isNext, err := next.TryLock(); err != nil || !isNext {
		return err
	}
	if err := turn.Lock(); err != nil {
		return err
	}
	if err := next.Unlock(); err != nil {
		return err
	}
	if err := takeCall(dir); err != nil {
		return err
	}
	return fn()
}

// takeCall waits until the pending call is due, which a later one may put off.
func takeCall(dir string) error {
	for {
		var wait time.Duration
		err := safefile.Locked(dir, func() error {
			info, err := os.Stat(filepath.Join(dir, pending))
			if errors.Is(err, fs.ErrNotExist) {
				return nil
			}
			if err != nil {
				return err
			}
			if wait = time.Until(info.ModTime()); wait > 0 && wait <= longestDelay {
				return nil
			}
			wait = 0
			return os.Remove(filepath.Join(dir, pending))
		})
		if err != nil || wait == 0 {
			return err
		}
		time.Sleep(wait)
	}
}

// IsAwaited reports whether another worker has been called, or the folder deleted.
func IsAwaited(stateDir string) bool {
	_, pendingErr := os.Stat(filepath.Join(stateDir, "worker", pending))
	_, folderErr := os.Stat(filepath.Join(stateDir, "worker"))
	return pendingErr == nil || folderErr != nil
}
