package keeper

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/fsnotify/fsnotify"

	"lore/internal/index/ingest"
)

// On macOS and the BSDs, watching a folder keeps it open, and every entry of it, whether that matters or not.
const (
	watchesOpenFiles = runtime.GOOS != "linux" && runtime.GOOS != "windows"
	mostOpenFiles    = 5000
)

// A watcher gathers the folders in which something happened. Once it has run out of watches it
// holds none, and reports nothing.
type watcher struct {
	notify *fsnotify.Watcher // nil once it has run out
	news   chan struct{}
	log    func(level, message string)

	opensFiles bool

	mu      sync.Mutex
	matters map[string]func(name string) bool // by folder
	touched map[string]bool
	moved   []string       // watched folders that were renamed, and took the watches below them along
	isLost  bool           // events were dropped
	entries map[string]int // how many each watched folder has, where that costs open files
}

func newWatcher(log func(level, message string)) *watcher {
	w := &watcher{news: make(chan struct{}, 1), log: log, opensFiles: watchesOpenFiles, touched: map[string]bool{}}
	var err error
	if w.notify, err = fsnotify.NewWatcher(); err != nil {
		w.giveUp(err)
	} else {
		go w.listen(w.notify)
	}
	return w
}

func (w *watcher) isPolling() bool { return w.notify == nil }
func (w *watcher) hasNews() bool   { return len(w.news) > 0 }

func (w *watcher) stop() {
	if w.notify != nil {
		_ = w.notify.Close() // nothing is lost with it
	}
	w.notify = nil
}

func (w *watcher) giveUp(why error) {
	w.stop()
	w.log("warning", fmt.Sprintf("cannot watch for changes (%v), so lore polls for them", why))
}

func (w *watcher) listen(notify *fsnotify.Watcher) {
	for {
		select {
		case event, isOpen := <-notify.Events:
			if !isOpen {
				return
			}
			w.note(event)
		case _, isOpen := <-notify.Errors:
			if !isOpen {
				return
			}
			w.mu.Lock()
			w.isLost = true
			w.mu.Unlock()
			signal(w.news)
		}
	}
}

func (w *watcher) note(event fsnotify.Event) {
	w.mu.Lock()
	defer w.mu.Unlock()
	dir := filepath.Dir(event.Name)
	if event.Has(fsnotify.Create | fsnotify.Remove | fsnotify.Rename) {
		delete(w.entries, dir)
	}
	isNews := w.matters[event.Name] != nil && event.Has(fsnotify.Remove|fsnotify.Rename)
	if isNews && event.Has(fsnotify.Rename) {
		w.moved = append(w.moved, event.Name)
	}
	if matters := w.matters[dir]; matters != nil && !isNews {
		isNews = matters(filepath.Base(event.Name)) || event.Has(fsnotify.Create) && isDir(event.Name)
	}
	if isNews {
		w.touched[dir] = true
		signal(w.news)
	}
}

// take returns the folders touched since it was last called, or nil if that may be any.
func (w *watcher) take() []string {
	w.mu.Lock()
	defer w.mu.Unlock()
	touched, isLost := slices.Collect(maps.Keys(w.touched)), w.isLost
	w.touched, w.isLost = map[string]bool{}, false
	if isLost {
		return nil
	}
	return touched
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// nearestFolder returns path or, while that is missing, the folder in which it will show first.
func nearestFolder(path string) string {
	for !isDir(path) && filepath.Dir(path) != path {
		path = filepath.Dir(path)
	}
	return path
}

func anyTouched(watches []ingest.Watch, touched []string) bool {
	return slices.ContainsFunc(watches, func(watch ingest.Watch) bool {
		return slices.Contains(touched, watch.Path)
	})
}

// openFiles returns how many files watching some folders keeps open. It lists only those whose entries have changed.
func (w *watcher) openFiles(folders map[string]func(string) bool) (files int) {
	if !w.opensFiles {
		return 0
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	counted := map[string]int{}
	for path := range folders {
		count, isKnown := w.entries[path]
		if !isKnown {
			entries, _ := os.ReadDir(path) // one that cannot be listed cannot be watched
			count = len(entries)
		}
		counted[path] = count
		files += 1 + count
	}
	w.entries = counted
	return files
}

// follow watches those folders and no others. It reports whether any is new to it.
func (w *watcher) follow(watches []ingest.Watch) (added bool) {
	if w.isPolling() {
		return false
	}
	watched, wanted := map[string]bool{}, map[string]func(string) bool{}
	w.mu.Lock()
	moved := w.moved
	w.moved, added = nil, len(moved) > 0
	w.mu.Unlock()
	for _, path := range w.notify.WatchList() {
		if slices.ContainsFunc(moved, func(dir string) bool { return strings.HasPrefix(path, dir+string(filepath.Separator)) }) {
			_ = w.notify.Remove(path) // it may have gone with its folder
		} else {
			watched[path] = true
		}
	}
	for _, watch := range watches {
		path, matters := watch.Path, watch.Matters
		if !watched[path] && !isDir(path) {
			if w.opensFiles { // the nearest may be the home folder, parts of which need the user's leave
				continue
			}
			path, matters = nearestFolder(path), func(string) bool { return false }
		}
		if other := wanted[path]; other != nil {
			own := matters
			matters = func(name string) bool { return own(name) || other(name) }
		}
		wanted[path] = matters
	}
	if files := w.openFiles(wanted); files > mostOpenFiles {
		w.giveUp(fmt.Errorf("that would keep %d files open", files))
		return false
	}
	w.mu.Lock()
	before := w.matters
	w.matters = wanted
	w.mu.Unlock()
	for path := range watched {
		if wanted[path] == nil {
			_ = w.notify.Remove(path) // it may have gone with its folder
		}
	}
	for path := range wanted {
		if watched[path] {
			continue
		}
		switch err := w.notify.Add(path); {
		case err == nil:
			// A second path to a watched folder is never listed, and is new only once.
			added = added || before[path] == nil
		case !errors.Is(err, os.ErrNotExist) && !errors.Is(err, os.ErrPermission):
			w.giveUp(err)
			return false
		}
	}
	return added
}
