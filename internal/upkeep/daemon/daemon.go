// Package daemon owns lore's HTTP server: its listener, guards and routes, and the other side of
// them, by which a command finds, starts, trusts and stops it (client.go).
//
// One daemon serves a store. It holds a lock in lore's folder for as long as it runs, and says
// beside that where it listens.
package daemon

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"lore/internal/store"
	"lore/internal/system/safefile"
	"lore/internal/upkeep/keeper"
)

// DefaultPort is LocalLore's.
const DefaultPort = 8765

// The daemon's files in lore's folder.
const (
	TokenFile  = "token"
	LockFile   = "daemon.lock"
	RecordFile = "daemon.json"
)

// ErrRunning says that another daemon has the store.
var ErrRunning = errors.New("a daemon is already serving")

const maxBody = 4 << 20

// Options describe a daemon.
type Options struct {
	StateDir, Version string
	Host              string // to listen on; "" for loopback
	Port              int    // 0 for any that is free

	Keeper *keeper.Keeper
	MCP    http.Handler
	Pages  *Gate                                                     // may be nil
	Status func(ctx context.Context, address string) ([]byte, error) // as JSON

	// Listening is called once requests are answered.
	Listening func(*Listener)
}

// A Record says which daemon runs.
type Record struct {
	URL     string `json:"url,omitempty"`
	PID     int    `json:"pid,omitempty"`
	Version string `json:"version,omitempty"`
	Schema  int    `json:"schema_version,omitempty"` // which a daemon of schema 1 does not give
}

// IsOutdated reports whether a daemon is too old to write to the store, once this lore has opened that.
func (r Record) IsOutdated() bool { return r.PID != 0 && r.Schema < store.SchemaVersion() }

// Serve runs until ctx ends or a client stops it, neither of which is an error.
func Serve(ctx context.Context, o Options) error {
	token, err := Token(o.StateDir)
	if err != nil {
		return err
	}
	lock, err := takeLock(ctx, o.StateDir)
	if err != nil {
		return err
	}
	defer lock.Close()
	listener, err := Listen(ctx, o.Host, o.Port)
	if err != nil {
		return err
	}
	defer listener.Close()
	record, _ := json.Marshal(Record{listener.URL(), os.Getpid(), o.Version, store.SchemaVersion()}) // it always encodes
	recordPath := filepath.Join(o.StateDir, RecordFile)
	if err := safefile.ReplaceAs(recordPath, append(record, '\n'), 0o600); err != nil {
		return err
	}
	defer os.Remove(recordPath)

	ctx, stop := context.WithCancel(ctx)
	var keeping sync.WaitGroup
	defer keeping.Wait()
	defer stop()
	keeping.Go(func() { o.Keeper.Run(ctx) })
	o.Listening(listener)
	replaced := make(chan error, 1)
	go func() {
		replaced <- awaitReplacement(ctx, o.StateDir, token)
		stop()
	}()
	err = listener.Serve(ctx, o.routes(token, listener.Addr().String(), stop))
	stop()
	return cmp.Or(<-replaced, err)
}

func takeLock(ctx context.Context, stateDir string) (*flock.Flock, error) {
	// Others take it for an instant, to see whether it is held.
	ctx, cancel := context.WithTimeout(ctx, 500*time.Millisecond)
	defer cancel()
	lock := flock.New(filepath.Join(stateDir, LockFile))
	_, err := lock.TryLockContext(ctx, 10*time.Millisecond)
	if record, isRunning := Find(stateDir); errors.Is(err, context.DeadlineExceeded) && isRunning {
		err = fmt.Errorf("%w %s, at %s (process %d); lore serve stop ends that", ErrRunning, stateDir, record.URL, record.PID)
	}
	return lock, err
}

func (o *Options) routes(token, address string, stop func()) http.Handler {
	guarded := http.NewServeMux()
	guarded.Handle("/mcp", o.MCP)
	guarded.HandleFunc("GET /statusz", func(w http.ResponseWriter, r *http.Request) {
		if status, err := o.Status(r.Context(), address); err != nil {
			refuse(w, http.StatusServiceUnavailable, err.Error())
		} else {
			reply(w, http.StatusOK, string(status))
		}
	})
	guarded.HandleFunc("POST /admin/refresh", func(w http.ResponseWriter, _ *http.Request) {
		o.Keeper.Refresh()
		reply(w, http.StatusAccepted, `{"queued":true}`)
	})
	guarded.HandleFunc("POST /admin/stop", func(w http.ResponseWriter, _ *http.Request) {
		reply(w, http.StatusAccepted, `{"stopping":true}`)
		stop()
	})
	if o.Pages != nil {
		guarded.HandleFunc("POST /admin/web", func(w http.ResponseWriter, _ *http.Request) {
			reply(w, http.StatusOK, `{"path":"`+o.Pages.Invite()+`"}`)
		})
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		isAPI := r.URL.Path == "/mcp" || r.URL.Path == "/statusz" || strings.HasPrefix(r.URL.Path, "/admin/") || strings.HasPrefix(r.URL.Path, "/.well-known/")
		switch {
		case r.URL.Path == "/healthz" && (r.Method == http.MethodGet || r.Method == http.MethodHead):
			prove(w, r, token)
			reply(w, http.StatusOK, `{"status":"ok"}`)
		case hasToken(r, token):
			guarded.ServeHTTP(w, r)
		case o.Pages != nil && !isAPI && r.Method != http.MethodPost:
			o.Pages.ServeHTTP(w, r)
		default:
			w.Header().Set("WWW-Authenticate", "Bearer")
			refuse(w, http.StatusUnauthorized, "unauthorized")
		}
	})
}

func reply(w http.ResponseWriter, status int, body string) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = io.WriteString(w, body) // the client has gone
}

func refuse(w http.ResponseWriter, status int, why string) {
	body, _ := json.Marshal(struct { // a string always encodes
		Error string `json:"error"`
	}{why})
	reply(w, status, string(body))
}

// Serve answers, behind the guards, until ctx ends. It then gives requests a moment to finish.
func (l *Listener) Serve(ctx context.Context, handler http.Handler) error {
	// The timeouts keep a client that stalls from holding a connection for ever. A reply gets the
	// longest, since the time for it includes answering the call.
	server := &http.Server{
		Handler:           l.guard(http.MaxBytesHandler(handler, maxBody)),
		ReadHeaderTimeout: 5 * time.Second, ReadTimeout: 30 * time.Second, WriteTimeout: 2 * time.Minute, IdleTimeout: 2 * time.Minute,
		MaxHeaderBytes: 64 << 10,
		ErrorLog:       log.New(io.Discard, "", 0), // it would repeat what clients sent
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(l) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), 3*time.Second)
	defer cancel()
	if server.Shutdown(grace) != nil {
		return server.Close()
	}
	return nil
}
