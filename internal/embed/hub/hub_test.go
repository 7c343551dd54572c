package hub

import (
	"context"
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

var weights = strings.Repeat("0123456789", 100)

// A mirror is a hub that has no revisions of its small file, and sends its large one on to a CDN.
type mirror struct {
	*testing.T
	model  Model
	source Source
	dir    string

	mu       sync.Mutex
	answers  []http.HandlerFunc // the CDN's next ones; after them it works
	ranges   []string           // that the CDN was asked for
	tokens   []string           // that the hub was given
	pauses   []time.Duration
	progress int64
}

func newMirror(t *testing.T, answers ...http.HandlerFunc) *mirror {
	t.Parallel()
	m := &mirror{T: t, answers: answers, dir: filepath.Join(t.TempDir(), "models", "tiny")}
	pinned := func(name, text string) File {
		return File{name, int64(len(text)), fmt.Sprintf("%x", sha256.Sum256([]byte(text)))}
	}
	m.model = Model{"org/tiny", "abc", []File{pinned("config.json", "{}"), pinned("sub/weights", weights)}}
	cdn := httptest.NewServer(http.HandlerFunc(m.serveWeights))
	t.Cleanup(cdn.Close)
	hub := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		m.mu.Lock()
		defer m.mu.Unlock()
		m.tokens = append(m.tokens, r.Header.Get("Authorization"))
		switch {
		case r.Header.Get("Authorization") == "Bearer expired":
			w.WriteHeader(http.StatusUnauthorized)
		case r.URL.Path == "/org/tiny/resolve/main/config.json":
			fmt.Fprint(w, "{}")
		case r.URL.Path == "/org/tiny/resolve/abc/sub/weights":
			http.Redirect(w, r, cdn.URL, http.StatusFound)
		default:
			http.NotFound(w, r)
		}
	}))
	t.Cleanup(hub.Close)
	m.source = Source{Endpoint: hub.URL + "/", Token: "secret\n"}
	return m
}

func (m *mirror) serveWeights(w http.ResponseWriter, r *http.Request) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if r.Header.Get("Authorization") != "" {
		m.Error("the token followed a redirect")
	}
	m.ranges = append(m.ranges, r.Header.Get("Range"))
	if len(m.answers) == 0 {
		http.ServeContent(w, r, "", time.Time{}, strings.NewReader(weights))
		return
	}
	answer := m.answers[0]
	m.answers = m.answers[1:]
	answer(w, r)
}

func refuse(code int, retryAfter string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Retry-After", retryAfter)
		w.WriteHeader(code)
	}
}

func send(text string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, text) }
}

// cut promises the weights from one offset on, and hangs up at another.
func cut(from, at int) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Length", fmt.Sprint(len(weights)-from))
		if from > 0 {
			w.WriteHeader(http.StatusPartialContent)
		}
		fmt.Fprint(w, weights[from:at])
	}
}

func (m *mirror) fetch(ctx context.Context) (bool, error) {
	return m.model.Fetch(ctx, m.source, m.dir, Watcher{
		Progress: func(done, _ int64) { m.progress = done },
		Waiting:  func(_ error, pause time.Duration) { m.pauses = append(m.pauses, pause) },
	})
}

func (m *mirror) succeeds(ranges ...string) {
	m.Helper()
	fetched, err := m.fetch(m.Context())
	left, _ := os.ReadDir(filepath.Dir(m.dir))
	if !fetched || err != nil || m.model.Verify(m.dir) != nil || m.progress != m.model.Size() || len(left) != 1 {
		m.Fatalf("got %v, %v after %d bytes, and the folders %v", fetched, err, m.progress, left)
	}
	if !slices.Equal(m.ranges, ranges) {
		m.Errorf("the ranges asked for were %q, want %q", m.ranges, ranges)
	}
}

func (m *mirror) fails(ctx context.Context, want string) {
	m.Helper()
	_, err := m.fetch(ctx)
	if _, statErr := os.Stat(m.dir); err == nil || !strings.HasSuffix(err.Error(), want) || statErr == nil {
		m.Fatalf("got %v, want %q and no model", err, want)
	}
}

func TestASoundModelIsFetchedOnceAndADamagedOneAgain(t *testing.T) {
	m := newMirror(t)
	m.succeeds("")
	if fetched, err := m.fetch(t.Context()); fetched || err != nil || !slices.Equal(m.tokens, slices.Repeat([]string{"Bearer secret"}, 3)) {
		t.Fatalf("a second fetch gave %v, %v, and the hub was given %q", fetched, err, m.tokens)
	}
	if err := os.Truncate(filepath.Join(m.dir, "sub", "weights"), 10); err != nil {
		t.Fatal(err)
	}
	m.succeeds("", "")
}

func TestAnExpiredTokenIsLeftOut(t *testing.T) {
	m := newMirror(t)
	m.source.Token = "expired"
	m.succeeds("")
}

func TestABusyServerIsWaitedFor(t *testing.T) {
	m := newMirror(t, refuse(http.StatusTooManyRequests, "2"), refuse(http.StatusBadGateway, ""))
	m.succeeds("", "", "")
	if m.pauses[0] != 2*time.Second {
		t.Errorf("the pauses were %v", m.pauses)
	}
}

func TestACutDownloadGoesOnAsOftenAsItGetsFurther(t *testing.T) {
	m := newMirror(t, cut(0, 100), cut(100, 200), cut(200, 300), cut(300, 400), cut(400, 500), cut(500, 600))
	m.succeeds("", "bytes=100-", "bytes=200-", "bytes=300-", "bytes=400-", "bytes=500-", "bytes=600-")
}

func TestAServerMayIgnoreOrRefuseTheRange(t *testing.T) {
	m := newMirror(t, cut(0, 100), cut(0, 300), refuse(http.StatusRequestedRangeNotSatisfiable, ""))
	m.succeeds("", "bytes=100-", "bytes=300-", "")
}

func TestTheNextRunGoesOnFromWhatThereIs(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	nextYear := time.Now().AddDate(1, 0, 0).UTC().Format(http.TimeFormat)
	m := newMirror(t, cut(0, 100), refuse(http.StatusForbidden, ""), refuse(http.StatusTooManyRequests, "3600"), refuse(http.StatusServiceUnavailable, nextYear),
		func(_ http.ResponseWriter, r *http.Request) { interrupt(); <-r.Context().Done() })
	m.fails(ctx, "403 Forbidden")
	m.fails(ctx, "429 Too Many Requests, and asks for a wait of 1h0m0s")
	m.fails(ctx, "s") // a wait of about a year
	m.fails(ctx, "canceled")
	m.succeeds("", "bytes=100-", "bytes=100-", "bytes=100-", "bytes=100-", "bytes=100-")
}

func TestAServerThatKeepsFailingIsGivenUp(t *testing.T) {
	m := newMirror(t, slices.Repeat([]http.HandlerFunc{refuse(http.StatusInternalServerError, "")}, mostTries)...)
	m.fails(t.Context(), "500 Internal Server Error")
}

func TestWrongBytesAreNotKept(t *testing.T) {
	m := newMirror(t, send(strings.Repeat("x", 1000)), send(weights+weights), send("short"))
	for range 3 {
		m.fails(t.Context(), errWrongSum.Error())
	}
	if err := os.WriteFile(m.dir+".partial/sub/weights", []byte("stale"), 0o600); err != nil {
		t.Fatal(err)
	}
	m.succeeds("", "", "", "bytes=5-", "")
}

func TestWithNoServerThereIsNoWait(t *testing.T) {
	m := newMirror(t)
	gone := httptest.NewServer(nil)
	gone.Close()
	m.source.Endpoint = gone.URL
	if _, err := m.fetch(t.Context()); err == nil || len(m.pauses) > 0 {
		t.Errorf("got %v after the pauses %v", err, m.pauses)
	}
}
