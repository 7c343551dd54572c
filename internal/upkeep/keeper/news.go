package keeper

import (
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/fsnotify/fsnotify"
)

// An audience is those who wait to hear that the store may have changed.
type audience struct {
	mu        sync.Mutex
	listeners map[chan struct{}]bool
	isOver    bool
	writes    *fsnotify.Watcher // nil while nobody listens
}

// Listen returns a channel that is signalled when the database at a path may have changed, and closed when
// the keeper ends. Nothing polls. The caller must call stop.
func (k *Keeper) Listen(database string) (news <-chan struct{}, stop func()) {
	a, listener := &k.audience, make(chan struct{}, 1)
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.isOver {
		close(listener)
		return listener, func() {}
	}
	if len(a.listeners) == 0 {
		a.listeners = map[chan struct{}]bool{}
		a.watchWrites(database)
	}
	a.listeners[listener] = true
	return listener, func() {
		a.mu.Lock()
		defer a.mu.Unlock()
		delete(a.listeners, listener)
		if len(a.listeners) == 0 && a.writes != nil {
			_ = a.writes.Close() // nothing is lost with it
			a.writes = nil
		}
	}
}

// watchWrites is for what other processes store, such as a note. Where the system has no watch to
// spare, that is heard of after the keeper's next look.
func (a *audience) watchWrites(database string) {
	writes, err := fsnotify.NewWatcher()
	if err != nil {
		return
	}
	a.writes = writes
	_ = writes.Add(filepath.Dir(database))
	go func() {
		var settled <-chan time.Time // a commit is seen only a moment after it is written
		for {
			select {
			case event, isOpen := <-writes.Events:
				if !isOpen {
					return
				}
				if event.Has(fsnotify.Write) && strings.HasPrefix(event.Name, database) && !strings.HasSuffix(event.Name, "-shm") {
					settled = time.After(quiet)
				}
			case <-writes.Errors: //nolint:errcheck // whatever was missed, the keeper's next look tells
			case <-settled:
				a.tell()
			}
		}
	}()
}

func (a *audience) tell() {
	a.mu.Lock()
	defer a.mu.Unlock()
	for listener := range a.listeners {
		signal(listener)
	}
}

func (a *audience) dismiss() {
	a.mu.Lock()
	defer a.mu.Unlock()
	for listener := range a.listeners {
		close(listener)
	}
	a.listeners, a.isOver = nil, true
}
