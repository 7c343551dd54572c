package ingest_test

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/klauspost/compress/zstd"
	"pgregory.net/rapid"

	"lore/internal/index/archive"
	"lore/internal/index/ingest"
	"lore/internal/index/scope"
	"lore/internal/store"
	"lore/internal/store/storetest"
	"lore/internal/system/config"
	"lore/internal/transcript/agents"
	"lore/internal/upkeep/forget"
	"lore/internal/upkeep/repair"
)

// Every record of the model has a number, which its text tells. A reply's is also its count of tokens.
type records map[int]bool

var numbered = regexp.MustCompile(`(?:prompt|reply)(\d+)x`)

func recordsIn(text string) records {
	found := records{}
	for _, match := range numbered.FindAllStringSubmatch(text, -1) {
		n, _ := strconv.Atoi(match[1])
		found[n] = true
	}
	return found
}

// holdings are the records of each session.
type holdings map[string]records

func (h holdings) add(other holdings) {
	for session, more := range other {
		if h[session] == nil {
			h[session] = records{}
		}
		maps.Copy(h[session], more)
	}
}

func (h holdings) copy() holdings {
	c := holdings{}
	c.add(h)
	return c
}

// A snapshot is a backup of the store or an export, with what it must give back.
type snapshot struct {
	data []byte
	held holdings
}

type world struct {
	t           *rapid.T
	config      *config.Config
	ix          *ingest.Indexer
	root        string
	sessions    []string
	last        int            // record
	authors     map[int]string // the session that each record was first written in
	repairs     int
	fileBackups map[string][][]byte

	storeBackups, exports []snapshot

	// What the store and the archive must have, and what neither may.
	indexed, archived holdings
	forgottenSessions map[string]bool
	forgottenRecords  records
	forgottenTexts    []string // as lore had them; an edit that it never saw is another text
}

func (w *world) must(err error) { w.t.Helper(); ingest.Must(w.t, err) }

func (w *world) open() {
	s, err := store.Open(w.config.StateDir)
	w.must(err)
	w.ix = &ingest.Indexer{Store: s, Config: w.config, Agents: agents.All(w.config)[:1]}
}

func (w *world) path(session string) string { return filepath.Join(w.root, "p", session+".jsonl") }

func (w *world) read(session string) []byte {
	data, _ := os.ReadFile(w.path(session))
	return data
}

func (w *world) write(session string, data []byte) {
	w.must(os.WriteFile(w.path(session), data, 0o600))
}

func pick[T any](w *world, options []T) T {
	if len(options) == 0 {
		w.t.Skip("nothing to pick")
	}
	return options[rapid.IntRange(0, len(options)-1).Draw(w.t, "pick")]
}

func (w *world) anySession() string { return pick(w, w.sessions) }

// talk appends a turn, as a client that is still open does whatever became of its file.
func (w *world) talk(session string) {
	data := w.read(session)
	if len(data) > 0 && !bytes.HasSuffix(data, []byte("\n")) {
		data = append(data, '\n')
	}
	prompt, reply := w.last+1, w.last+2
	w.last += 2
	w.authors[prompt], w.authors[reply] = session, session
	envelope := func(n int) string {
		return fmt.Sprintf(`"uuid":"u%d","sessionId":%q,"cwd":"/w/app","timestamp":%q`, n, session, time.Unix(1772359200+int64(n), 0).UTC().Format(time.RFC3339))
	}
	data = fmt.Appendf(data, `{"type":"user",%s,"message":{"content":"prompt%dx"}}`+"\n", envelope(prompt), prompt)
	data = fmt.Appendf(data, `{"type":"assistant",%s,"message":{"id":"m%d","model":"m","content":[{"type":"text","text":"reply%[2]dx"}],"usage":{"output_tokens":%[2]d}}}`+"\n", envelope(reply), reply)
	w.write(session, data)
}

func (w *world) onDisk() holdings {
	h := holdings{}
	for _, session := range w.sessions {
		h[session] = records{}
		for line := range strings.Lines(string(w.read(session))) {
			if strings.Count(line, "{") == strings.Count(line, "}") {
				maps.Copy(h[session], recordsIn(line))
			}
		}
	}
	return h
}

func (w *world) index() {
	_, err := w.ix.Index(context.Background(), ingest.Options{})
	w.must(err)
	w.must(forget.Finish(context.Background(), w.ix.Store))
	w.indexed.add(w.onDisk())
	w.indexed.add(w.archived)
	w.check()
}

func (w *world) archive() {
	w.index()
	_, err := (&archive.Writer{Store: w.ix.Store, Config: w.config, Agents: w.ix.Agents}).Run(context.Background())
	w.must(err)
	for session, onDisk := range w.onDisk() {
		// A copy of forgotten history is kept out of the archive, with the rest of its file.
		if !w.hasForgotten(onDisk) {
			w.archived.add(holdings{session: onDisk})
		}
	}
	w.check()
}

func (w *world) hasForgotten(some records) bool {
	return slices.ContainsFunc(slices.Collect(maps.Keys(some)), func(n int) bool { return w.forgottenRecords[n] || w.isForgotten(w.authors[n]) })
}

func (w *world) column(query string) []string { return storetest.Column(w.t, w.ix.Store, query) }

func (w *world) stored() records {
	return recordsIn(strings.Join(w.column("SELECT text FROM messages"), " "))
}

func (w *world) inArchive() string {
	packs, err := filepath.Glob(filepath.Join(w.config.StateDir, archive.Folder, "*", "*"))
	w.must(err)
	var all strings.Builder
	for _, name := range packs {
		data, err := os.ReadFile(name)
		w.must(err)
		decoder, err := zstd.NewReader(bytes.NewReader(data), zstd.WithDecoderConcurrency(1))
		w.must(err)
		_, err = io.Copy(&all, decoder)
		decoder.Close()
		w.must(err)
	}
	return all.String()
}

func (w *world) check() {
	texts, packs := w.column("SELECT text FROM messages"), w.inArchive()
	for _, text := range w.forgottenTexts {
		if slices.Contains(texts, text) || strings.Contains(packs, strconv.Quote(text)) {
			w.t.Fatalf("%q was forgotten, and is back", text)
		}
	}
	stored, archived := w.stored(), recordsIn(packs)
	for what, h := range map[string]struct {
		want holdings
		got  records
	}{"store": {w.indexed, stored}, "archive": {w.archived, archived}} {
		for session, want := range h.want {
			for n := range want {
				if !h.got[n] && !w.isForgotten(session) && !w.forgottenRecords[n] && !w.isForgotten(w.authors[n]) {
					w.t.Fatalf("the %s has lost record %d of %s", what, n, session)
				}
			}
		}
	}
	for _, session := range w.column("SELECT key FROM session") {
		if w.isForgotten(session) {
			w.t.Fatalf("%s was forgotten, and is back", session)
		}
	}
	tokens := 0
	for n := range stored {
		if n%2 == 0 && !w.forgottenRecords[n] {
			tokens += n
		}
	}
	if got := w.column("SELECT coalesce(sum(output_tokens), 0) || ' ' || (SELECT coalesce(sum(output), 0) FROM spend) FROM responses")[0]; got != fmt.Sprint(tokens, tokens) {
		w.t.Fatalf("the replies have %d tokens, and the responses and their sums %s", tokens, got)
	}
	if twice := w.column("SELECT message_id FROM messages GROUP BY message_id, text HAVING count(*) > 1"); len(twice) > 0 {
		w.t.Fatalf("stored twice: %q", twice)
	}
}

const conflicted = " (conflicted copy)"

func (w *world) isForgotten(session string) bool {
	return w.forgottenSessions[session] || w.forgottenSessions[strings.TrimSuffix(session, conflicted)]
}

func (w *world) forget() {
	w.index()
	chosen := pick(w, w.column("SELECT key FROM session ORDER BY 1"))
	var plan forget.Plan
	w.must(w.ix.Store.Read(func(tx *store.Tx) error {
		in, err := scope.Filter{Session: chosen}.Resolve(tx)
		w.must(err)
		plan, err = forget.Choose(tx, in, true)
		return err
	}))
	for _, s := range plan.Sessions {
		w.forgottenSessions[s.ID] = true
		texts := w.column("SELECT text FROM messages WHERE session_id = '" + s.ID + "'")
		w.forgottenTexts = append(w.forgottenTexts, texts...)
		maps.Copy(w.forgottenRecords, recordsIn(strings.Join(texts, " ")))
	}
	w.forgottenSessions[chosen] = true
	w.must(plan.Do(context.Background(), w.ix))
	w.check()
}

// replaceStore puts other bytes in the place of lore.db, or with none deletes it.
func (w *world) replaceStore(with snapshot) {
	path := w.ix.Store.Path
	w.must(w.ix.Store.Close())
	for _, suffix := range []string{"", "-wal", "-shm"} {
		w.must(os.RemoveAll(path + suffix))
	}
	if with.data != nil {
		w.must(os.WriteFile(path, with.data, 0o600))
	}
	w.indexed = with.held.copy()
	w.open()
}

func (w *world) addSession(name string, data []byte) {
	if !slices.Contains(w.sessions, name) {
		w.sessions = append(w.sessions, name)
	}
	w.write(name, data)
}

func (w *world) fileActions() map[string]func() {
	return map[string]func(){
		"start": func() {
			w.addSession(fmt.Sprint("s", w.last), nil)
			w.talk(w.sessions[len(w.sessions)-1])
		},
		"talk":   func() { w.talk(w.anySession()) },
		"delete": func() { w.must(os.RemoveAll(w.path(w.anySession()))) },
		"cut": func() {
			session := w.anySession()
			data := w.read(session)
			w.write(session, data[:rapid.IntRange(0, len(data)).Draw(w.t, "length")])
		},
		"begin again": func() {
			session := w.anySession()
			w.write(session, nil)
			w.talk(session)
		},
		"edit": func() {
			session := w.anySession()
			w.write(session, bytes.Replace(w.read(session), []byte(`"text":"`), []byte(`"text":"edited `), 1))
		},
		"back up a file": func() {
			session := w.anySession()
			w.fileBackups[session] = append(w.fileBackups[session], w.read(session))
		},
		"put a file back": func() {
			session := pick(w, slices.Sorted(maps.Keys(w.fileBackups)))
			w.write(session, pick(w, w.fileBackups[session]))
		},
		"fork": func() {
			origin, name := w.anySession(), fmt.Sprint("s", w.last)
			w.addSession(name, bytes.ReplaceAll(w.read(origin), fmt.Appendf(nil, "%q", origin), fmt.Appendf(nil, "%q", name)))
			w.talk(name)
		},
		"conflict": func() {
			origin := strings.TrimSuffix(w.anySession(), conflicted)
			w.addSession(origin+conflicted, w.read(origin))
		},
	}
}

func (w *world) loreActions() map[string]func() {
	ctx := context.Background()
	return map[string]func(){
		"index": w.index, "archive": w.archive, "archive again": w.archive, "forget": w.forget,
		"catch up": func() {
			fresh, err := w.ix.CatchUp(ctx)
			if w.must(err); !fresh.Stale {
				w.indexed.add(w.onDisk())
			}
		},
		"rebuild": func() {
			_, err := w.ix.Index(ctx, ingest.Options{Rebuild: true})
			w.must(err)
			w.index()
		},
		"restore": func() {
			// It may refuse, or have no copy. Either way nothing may be lost.
			_, _ = archive.Beside(w.ix.Store).Restore(archive.Key{Agent: "claude", Session: w.anySession()}, w.ix.Agents[0], "")
		},
		"lose the store": func() { w.replaceStore(snapshot{}) },
		"back up the store": func() {
			w.must(w.ix.Store.Scrub()) // which empties its log
			data, err := os.ReadFile(w.ix.Store.Path)
			w.must(err)
			w.storeBackups = append(w.storeBackups, snapshot{data, w.indexed.copy()})
		},
		"put the store back": func() { w.replaceStore(pick(w, w.storeBackups)) },
		"export": func() {
			w.index()
			w.exports = append(w.exports, snapshot{exportAll(w.t, w.ix), w.indexed.copy()})
		},
		"import": func() {
			export := pick(w, w.exports)
			importAll(w.t, w.ix, export.data)
			w.indexed.add(export.held)
			w.index()
		},
		"repair": func() {
			w.must(w.ix.Store.Close())
			w.repairs++
			w.must(repair.Replace(ctx, w.config.StateDir, time.Unix(int64(w.repairs), 0)))
			w.open()
			_, err := repair.Finish(ctx, w.ix)
			w.must(err)
			w.index()
		},
	}
}

// Whatever happens to transcripts and to the store, in whatever order, nothing that lore has seen is
// lost, nothing counts twice, and nothing that was forgotten returns.
func TestHistoryOnlyGrows(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		home := ingest.TempDir(t)
		w := &world{
			t: t, root: filepath.Join(home, "projects"), fileBackups: map[string][][]byte{}, authors: map[int]string{},
			indexed: holdings{}, archived: holdings{}, forgottenSessions: map[string]bool{}, forgottenRecords: records{},
		}
		w.config = config.Locate(func(name string) string { return map[string]string{"CLAUDE_CONFIG_DIR": home}[name] })
		w.must(os.MkdirAll(filepath.Join(w.root, "p"), 0o700))
		w.open()
		defer func() { _ = w.ix.Store.Close() }()

		// Most steps change a file and then let lore look, so that it meets many states.
		onFiles, byLore := w.fileActions(), w.loreActions()
		do := func(actions map[string]func()) {
			actions[rapid.SampledFrom(slices.Sorted(maps.Keys(actions))).Draw(w.t, "action")]()
		}
		onFiles["start"]()
		w.talk(w.sessions[0])
		t.Repeat(map[string]func(*rapid.T){
			"file":         func(*rapid.T) { do(onFiles) },
			"file, index":  func(*rapid.T) { do(onFiles); w.index() },
			"file, worker": func(*rapid.T) { do(onFiles); w.archive() },
			"lore":         func(*rapid.T) { do(byLore) },
			"lore again":   func(*rapid.T) { do(byLore) },
		})
		w.index()

		// In the end, the archive is enough by itself.
		w.must(os.RemoveAll(w.root))
		w.replaceStore(snapshot{})
		w.index()
	})
}
