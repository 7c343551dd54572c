package vault

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"lore/internal/system/safefile"
)

// A hook cannot wait while a sync holds the vault, so it leaves its change in a queue: one file
// for each, named by its time, in lore's own folder. Whoever next takes the vault's lock makes
// those changes first, in order, and removes each file once its change is saved. A change that is
// made again, after a kill in between, does nothing more.

const (
	// QueueFolder is the queue's name in lore's folder.
	QueueFolder = "vault-queue"

	// QueueCommand is the command that calls [Vault.EmptyQueue].
	QueueCommand = "empty-vault-queue"

	// hookWait is how long a hook waits for the lock.
	hookWait = 300 * time.Millisecond
)

// ErrQueued says that a change waits in the queue. The caller should have [QueueCommand] run.
var ErrQueued = errors.New("the vault is in use, so the change is queued")

// A change is what a hook does to the vault. One of the last three fields is set.
type change struct {
	Vault string `json:"vault"`

	Start   *sessionStart `json:"start,omitempty"`
	Harvest *batch        `json:"harvest,omitempty"`
	Tidy    *string       `json:"tidy,omitempty"` // a session's id
}

// apply makes a change. The caller holds the lock.
func (v *Vault) apply(c change) error {
	switch {
	case c.Start != nil:
		_, err := v.startSession(*c.Start, "")
		return err
	case c.Harvest != nil:
		return v.addBatch(*c.Harvest)
	case c.Tidy != nil:
		return v.tidy(*c.Tidy)
	}
	return nil
}

// applyOrQueue makes a change now if the vault is soon free, and else returns [ErrQueued].
func (v *Vault) applyOrQueue(c change) error {
	ctx, cancel := context.WithTimeout(context.Background(), hookWait)
	defer cancel()
	err := safefile.LockedUnless(ctx, v.Root, func() error {
		v.applyQueued()
		return v.apply(c)
	})
	if errors.Is(err, context.DeadlineExceeded) {
		if err := v.enqueue(c); err != nil {
			return err
		}
		return ErrQueued
	}
	if err != nil && c.Harvest != nil { // it is the only copy
		return errors.Join(err, v.enqueue(c))
	}
	return err
}

func (v *Vault) enqueue(c change) error {
	c.Vault = resolved(v.Root)
	data, err := json.Marshal(c)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(v.queue(), 0o700); err != nil {
		return err
	}
	name := fmt.Sprintf("%020d-%d.json", time.Now().UnixNano(), os.Getpid())
	return safefile.CreateAs(filepath.Join(v.queue(), name), data, 0o600)
}

// applyQueued makes the changes that wait for this vault. The caller holds the lock.
func (v *Vault) applyQueued() {
	entries, _ := os.ReadDir(v.queue()) // there is seldom any
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) != ".json" || isHidden(entry.Name()) {
			continue
		}
		path := filepath.Join(v.queue(), entry.Name())
		if err := v.applyFile(path); err != nil {
			v.warnf("the queued change %s: %v", path, err)
		}
	}
}

func (v *Vault) applyFile(path string) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	var c change
	if err := json.Unmarshal(data, &c); err != nil {
		return err
	}
	if c.Vault != resolved(v.Root) {
		return nil
	}
	err = v.apply(c)
	if err != nil && c.Harvest != nil { // it stays for the next try
		return err
	}
	return errors.Join(err, safefile.Remove(path))
}

// EmptyQueue waits for the vault, and makes the queued changes. If another process waits to do
// so already, it leaves them to that.
func (v *Vault) EmptyQueue() error {
	waiting := flock.New(filepath.Join(v.queue(), "waiting.lock"))
	defer waiting.Close()
	isNext, err := waiting.TryLock()
	if err != nil || !isNext {
		return err
	}
	return safefile.Locked(v.Root, func() error {
		// Before the queue is read, so that a change that comes later finds nobody waiting.
		if err := waiting.Unlock(); err != nil {
			return err
		}
		v.applyQueued()
		return nil
	})
}

func (v *Vault) queue() string { return v.inStateDir(QueueFolder) }
