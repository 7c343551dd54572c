package vector

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"runtime"
	"time"

	"github.com/gofrs/flock"

	"lore/internal/embed"
	"lore/internal/embed/hub"
	"lore/internal/index/fulltext"
	"lore/internal/store"
)

// A Report says what a fill did.
type Report struct {
	Model     string `json:"model"`
	Dir       string `json:"model_dir"`
	Documents int    `json:"documents"` // that got vectors: messages, notes and the like
	Repeated  int    `json:"repeated"`  // those whose text had vectors already
	Passages  int    `json:"passages"`
	Tokens    int    `json:"tokens"`
}

// The locks, in the store's folder. Whoever fills holds the first; one who was asked to holds
// the second as well, for which the background gives way.
const (
	FillLock  = "embed.lock"
	AskedLock = "embed-asked.lock"
)

func lockOf(s *store.Store, name string) *flock.Flock {
	return flock.New(filepath.Join(filepath.Dir(s.Path), name))
}

// Download fetches a model, unless the user named another or it is there and sound.
func (e *Engine) Download(ctx context.Context, m hub.Model, watcher hub.Watcher) (bool, error) {
	if e.namedDir != "" {
		return false, nil
	}
	if e.downloadsDir == "" {
		return false, errors.New("there is nowhere to keep the embedding model: set HOME, or name a model's folder in LORE_MODEL")
	}
	fetched, err := m.Fetch(ctx, e.source, e.downloadDir(m), watcher)
	if err != nil && ctx.Err() == nil {
		err = fmt.Errorf("%w\nHF_ENDPOINT can name a mirror, HTTPS_PROXY a proxy, or LORE_MODEL a model's folder", err)
	}
	return fetched, err
}

// Begin makes the model in a folder the current one, for the background to go on with.
func (e *Engine) Begin(s *store.Store, dir string) error {
	f := &filler{Engine: e, store: s}
	sets, err := f.readSets()
	if err != nil {
		return err
	}
	if f.model, err = f.load(dir, sets); err != nil {
		return err
	}
	return f.openSet(sets)
}

// Fill embeds all that has no vector yet from the model in a folder, on every core.
func (e *Engine) Fill(ctx context.Context, s *store.Store, dir string, rebuild bool, progress func(done, total int64)) (Report, error) {
	for _, name := range []string{AskedLock, FillLock} {
		lock := lockOf(s, name)
		if _, err := lock.TryLockContext(ctx, 20*time.Millisecond); err != nil {
			return Report{}, err
		}
		defer lock.Close()
	}
	f := &filler{Engine: e, store: s, cores: runtime.GOMAXPROCS(0), progress: progress, rebuild: rebuild, wasAsked: true, mustYield: func() bool { return false }}
	err := f.run(ctx, func([]set) string { return dir })
	return f.report, err
}

// FillQuietly goes on with the current model, if there is one, on half the cores. It stops,
// with no error, once somebody asks for [Engine.Fill] or mustYield says so.
func (e *Engine) FillQuietly(ctx context.Context, s *store.Store, mustYield func() bool) error {
	lock, asked := lockOf(s, FillLock), lockOf(s, AskedLock)
	if locked, err := lock.TryLock(); err != nil || !locked {
		return err
	}
	defer lock.Close()
	f := &filler{Engine: e, store: s, cores: max(1, runtime.GOMAXPROCS(0)/2), progress: func(int64, int64) {}}
	f.mustYield = func() bool {
		isFree, _ := asked.TryRLock()
		if err := asked.Unlock(); err != nil {
			return true
		}
		return ctx.Err() != nil || !isFree || mustYield()
	}
	return f.run(ctx, func(sets []set) string {
		if dir := e.current(sets); e.namedDir != "" || exists(dir) {
			return dir
		}
		return ""
	})
}

type filler struct {
	*Engine
	store             *store.Store
	cores             int
	rebuild, wasAsked bool
	progress          func(done, total int64)
	mustYield         func() bool

	model  *model
	set    set
	report Report
	missed bool // a document is left for next time
}

func (f *filler) readSets() (sets []set, err error) {
	err = f.store.Read(func(tx *store.Tx) (err error) {
		sets, err = loadSets(tx)
		return err
	})
	return sets, err
}

func (f *filler) run(ctx context.Context, choose func([]set) string) error {
	sets, err := f.readSets()
	if err != nil {
		return err
	}
	dir := choose(sets)
	if dir == "" {
		return nil
	}
	if f.model, err = f.load(dir, sets); err != nil {
		return err
	}
	if err := f.openSet(sets); err != nil {
		return err
	}
	var c inventory
	if err := f.store.Read(func(tx *store.Tx) (err error) { c, err = f.set.readInventory(tx); return err }); err != nil {
		return err
	}
	sortByUrgency(c.pending, c.latest)
	titles, err := f.pendingTitles()
	if err != nil {
		return err
	}
	var done int64
	for rest := c.pending; len(rest)+len(titles) > 0; {
		const bytesToACore, titlesToACore = 16 << 10, 50 // about a second's work, and a fifth of that
		n, size := 0, 0
		for ; n < len(rest) && size < f.cores*bytesToACore; n++ {
			size += int(rest[n].Size)
		}
		if err := f.embed(ctx, rest[:n]); err != nil {
			return err
		}
		rest, done = rest[n:], done+int64(size)
		n = min(len(titles), f.cores*titlesToACore)
		if err := f.embedTitles(ctx, titles[:n]); err != nil {
			return err
		}
		titles = titles[n:]
		f.progress(done, c.pendingBytes)
		if len(rest)+len(titles) > 0 && f.mustYield() {
			return nil
		}
	}
	return f.finish(c, len(sets))
}

// openSet finds or makes the model's set, and marks it as the one used last.
func (f *filler) openSet(sets []set) error {
	m := f.model
	f.report.Model, f.report.Dir = filepath.Base(m.Dir), m.Dir
	if len(sets) > 0 && sets[0].fingerprint == m.fingerprint && sets[0].dir == m.Dir && sets[0].stamp == m.stamp && !f.rebuild {
		f.set = sets[0]
		return nil
	}
	scale, err := measureScale(m.Model)
	if err != nil {
		return err
	}
	return f.store.Write(func(tx *store.Tx) error {
		if f.rebuild {
			if err := dropSets(tx, 0); err != nil {
				return err
			}
		}
		err := tx.Exec(`INSERT INTO vector_set (fingerprint, stamp, name, dir, size, unrelated, related, done_through, created_at, turn)
			VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, 0, ?8, (SELECT coalesce(max(turn), 0) + 1 FROM vector_set))
			ON CONFLICT (fingerprint) DO UPDATE SET stamp = ?2, name = ?3, dir = ?4, turn = excluded.turn`,
			m.fingerprint, m.stamp, f.report.Model, m.Dir, m.Size(), scale.unrelated, scale.related, time.Now().UnixMilli())
		if err != nil {
			return err
		}
		if sets, err = loadSets(tx); err != nil {
			return err
		}
		f.set = sets[0]
		return nil
	})
}

// A text is one that some documents share.
type text struct {
	hash     int64
	docs     []uint32
	isNew    bool
	from, to int // its passages, if it is new
}

// embed gives some documents their vectors. No transaction is open while the model runs.
func (f *filler) embed(ctx context.Context, docs []pendingDoc) error {
	var texts []*text
	var passages []embed.Passage
	byHash := map[int64]*text{}
	err := f.store.Read(func(tx *store.Tx) error {
		for _, d := range docs {
			content, err := d.text(tx)
			if err != nil {
				return err
			}
			hash := hashOf(content)
			if byHash[hash] == nil {
				t := &text{hash: hash, from: len(passages)}
				id, err := store.Value[int64](tx, findText, f.set.id, hash)
				if err != nil {
					return err
				}
				if id == 0 {
					passages = append(passages, f.model.Passages(content)...)
					f.report.Repeated-- // below, every document is counted as repeated
					t.isNew = true
				}
				t.to = len(passages)
				byHash[hash] = t
				texts = append(texts, t)
			}
			byHash[hash].docs = append(byHash[hash].docs, d.id)
		}
		return nil
	})
	if err != nil {
		return err
	}
	vectors, err := f.model.Embed(ctx, passages, f.cores, f.waitForScans)
	if err != nil {
		return err
	}
	for _, p := range passages {
		f.report.Tokens += len(p.Tokens)
	}
	f.report.Documents += len(docs)
	f.report.Repeated += len(docs)
	f.report.Passages += len(passages)
	return f.store.Write(func(tx *store.Tx) error { return f.save(tx, texts, passages, vectors) })
}

// waitForScans waits for the scans under way.
func (f *filler) waitForScans() {
	f.scanning.Lock()
	defer f.scanning.Unlock()
}

func (f *filler) save(tx *store.Tx, texts []*text, passages []embed.Passage, vectors [][]float32) error {
	index, err := fulltext.NewReader(tx)
	if err != nil {
		return err
	}
	var b batch
	for _, t := range texts {
		// What was deleted meanwhile must leave no vector.
		var live []uint32
		for _, doc := range t.docs {
			isLive, err := index.Load(doc)
			if err != nil {
				return err
			}
			if isLive {
				live = append(live, doc)
			}
		}
		var id int64
		if t.isNew && len(live) > 0 {
			id, err = tx.Insert("INSERT INTO vector_text (set_id, hash) VALUES (?, ?)", f.set.id, t.hash)
		} else {
			id, err = store.Value[int64](tx, findText, f.set.id, t.hash)
		}
		if err != nil {
			return err
		}
		if id == 0 {
			f.missed = f.missed || len(live) > 0 // its vectors were pruned meanwhile
			continue
		}
		for _, doc := range live {
			b.addLink(doc, uint32(id))
		}
		for i := t.from; i < t.to; i++ {
			b.addPassage(&f.set, uint32(id), passages[i].Start, vectors[i])
		}
	}
	return b.save(tx, &f.set)
}

// finish lets a complete set take over from any other.
func (f *filler) finish(c inventory, sets int) error {
	const deadShare = 8
	isWasteful := c.dead*deadShare > c.embedded || c.dead > 0 && f.wasAsked
	if f.missed || f.set.doneThrough == c.lastID && sets == 1 && !isWasteful {
		return nil
	}
	return f.store.Write(func(tx *store.Tx) error {
		index, err := fulltext.NewReader(tx)
		if err != nil {
			return err
		}
		if isWasteful {
			if err := f.set.prune(tx, index); err != nil {
				return err
			}
		}
		if err := dropSets(tx, f.set.id); err != nil {
			return err
		}
		return tx.Exec("UPDATE vector_set SET done_through = ? WHERE id = ?", c.lastID, f.set.id)
	})
}
