package vector

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"lore/internal/embed"
	"lore/internal/embed/hub"
	"lore/internal/index/fulltext"
	"lore/internal/store"
	"lore/internal/system/config"
)

// Reasons why there is no search by meaning, short of a fault.
var (
	ErrNoModel   = errors.New("there is no embedding model")
	ErrModelGone = errors.New("the embedding model is gone")
	ErrNoVectors = errors.New("nothing has been embedded with this model yet")
)

// An Engine makes and scans vectors. It loads a model when first needed, and again if its files
// change. It is safe for concurrent use.
type Engine struct {
	// Resident keeps the vectors in memory between scans, for a process that makes many.
	Resident bool

	namedDir     string // the folder of the user's own model, if any
	downloadsDir string // holds the folders of those that lore downloads; empty if there is no cache folder
	source       hub.Source

	loading sync.Mutex
	models  map[string]*model

	scanning  sync.RWMutex // filling waits for those who hold it for reading
	caching   sync.Mutex
	cached    map[int64]batch
	cachedFor int64 // when their set was created
}

// New returns an Engine for the configured model.
func New(cfg *config.Config) *Engine {
	e := &Engine{namedDir: cfg.Model, source: hub.Source{Endpoint: cfg.Hub, Token: cfg.HubToken}, models: map[string]*model{}}
	if cfg.CacheDir != "" {
		e.downloadsDir = filepath.Join(cfg.CacheDir, "models")
	}
	return e
}

// IsNamed reports whether the user named a model's folder, which then stands in for any download.
func (e *Engine) IsNamed() bool { return e.namedDir != "" }

// Dir returns the named folder, or else the one that a model is downloaded to.
func (e *Engine) Dir(m hub.Model) string { return cmp.Or(e.namedDir, e.downloadDir(m)) }

func (e *Engine) downloadDir(m hub.Model) string {
	if e.downloadsDir == "" {
		return ""
	}
	return filepath.Join(e.downloadsDir, m.Name())
}

// firstDownloaded returns the model to begin with: the default, unless only another is there.
func (e *Engine) firstDownloaded() hub.Model {
	for _, m := range hub.All() {
		if exists(e.downloadDir(m)) {
			return m
		}
	}
	return hub.Default()
}

// verify checks the sums of a model that lore downloaded. Any other passes.
func (e *Engine) verify(dir string) error {
	for _, m := range hub.All() {
		if dir == e.downloadDir(m) {
			return m.Verify(dir)
		}
	}
	return nil
}

type model struct {
	*embed.Model
	stamp, fingerprint int64
}

func exists(dir string) bool {
	_, err := os.Stat(dir)
	return err == nil
}

// load takes a model's fingerprint from the sets if it can, since that saves reading it.
func (e *Engine) load(dir string, sets []set) (m *model, err error) {
	e.loading.Lock()
	defer e.loading.Unlock()
	stamp := embed.Stamp(dir)
	if m := e.models[dir]; m != nil && m.stamp == stamp {
		return m, nil
	}
	delete(e.models, dir)
	known := slices.IndexFunc(sets, func(s set) bool { return s.dir == dir && s.stamp == stamp })
	if known < 0 {
		if err := e.verify(dir); err != nil {
			return nil, fmt.Errorf("%w; lore embed downloads it again", &embed.Error{Dir: dir, Err: err})
		}
	}
	m = &model{stamp: stamp}
	if m.Model, err = embed.Open(dir); err != nil {
		return nil, err
	}
	if known >= 0 {
		m.fingerprint = sets[known].fingerprint
	} else if m.fingerprint, err = m.Fingerprint(); err != nil {
		return nil, err
	}
	e.models[dir] = m
	return m, nil
}

// current returns the folder of the model to go on with. Only lore embed changes the model, so
// that processes with different environments do not undo each other's work. It may be gone.
func (e *Engine) current(sets []set) string {
	if len(sets) > 0 && (!e.IsNamed() || exists(sets[0].dir)) {
		return sets[0].dir
	}
	if dir := e.Dir(e.firstDownloaded()); e.IsNamed() || exists(dir) {
		return dir
	}
	return ""
}

// loadCurrent prefers the named model, so that what is wrong with it shows. The model's fingerprint
// is taken from verified, if one of those sets has it.
func (e *Engine) loadCurrent(sets, verified []set) (*model, error) {
	switch dir := cmp.Or(e.namedDir, e.current(sets)); {
	case dir == "":
		return nil, ErrNoModel
	case e.namedDir == "" && !exists(dir):
		return nil, fmt.Errorf("%w from %s; name its folder in LORE_MODEL, or run lore embed to download one", ErrModelGone, dir)
	default:
		return e.load(dir, verified)
	}
}

// serving returns the set that answers, with its model: one that was completed if possible.
func (e *Engine) serving(tx *store.Tx) (*set, *model, error) {
	sets, err := loadSets(tx)
	if err != nil {
		return nil, nil, err
	}
	current, err := e.loadCurrent(sets, sets)
	if err != nil {
		return nil, nil, err
	}
	for _, wantsWhole := range []bool{true, false} {
		for i := range sets {
			switch s := &sets[i]; {
			case wantsWhole && s.doneThrough == 0:
			case s.fingerprint == current.fingerprint:
				return s, current, nil
			case wantsWhole:
				// An earlier model that is gone or changed is no fault.
				if earlier, err := e.load(s.dir, sets); err == nil && earlier.fingerprint == s.fingerprint {
					return s, earlier, nil
				}
			}
		}
	}
	return nil, nil, ErrNoVectors
}

const trialQuery = "does this work"

// TryModel runs the model in a folder once.
func (e *Engine) TryModel(dir string) error {
	m, err := e.load(dir, nil)
	if err != nil {
		return err
	}
	_, err = m.Query(trialQuery)
	return err
}

// Try runs the current model once, and scans with it if there is a store. It returns its folder.
func (e *Engine) Try(tx *store.Tx) (dir string, err error) {
	var sets []set
	if tx != nil {
		if sets, err = loadSets(tx); err != nil {
			return "", err
		}
	}
	m, err := e.loadCurrent(sets, nil) // with no stored fingerprint, all of the model is read
	if err != nil {
		return "", err
	}
	if _, err := m.Query(trialQuery); err != nil || tx == nil {
		return m.Dir, err
	}
	index, err := fulltext.NewReader(tx)
	if err != nil {
		return m.Dir, err
	}
	scan, err := e.Scan(tx, index, trialQuery, nil)
	if errors.Is(err, ErrNoVectors) {
		return m.Dir, nil
	}
	if err != nil {
		return m.Dir, err
	}
	return m.Dir, scan.Wait()
}

// HasSet reports whether embedding has ever begun. It touches no model.
func HasSet(tx *store.Tx) (bool, error) {
	return store.Value[bool](tx, "SELECT EXISTS (SELECT 1 FROM vector_set)")
}

// BegunAt returns when embedding with the model used last began, or a time long ago if none did.
func BegunAt(tx *store.Tx) (time.Time, error) {
	at, err := store.Value[int64](tx, "SELECT created_at FROM vector_set ORDER BY turn DESC LIMIT 1")
	return time.UnixMilli(at), err
}

// HasModel reports whether a model is named or has been downloaded.
func (e *Engine) HasModel() bool { return e.current(nil) != "" }

// IsQuick reports whether a scan fits in the time that a hook has: there are vectors, but not too many, and
// the model is a small one.
func (e *Engine) IsQuick(tx *store.Tx) (bool, error) {
	const mostTexts, mostBytes = 25_000, 100 << 20
	sets, err := loadSets(tx)
	if err != nil || len(sets) == 0 {
		return false, err
	}
	texts, err := store.Value[int](tx, "SELECT coalesce(max(id), 0) FROM vector_text")
	if err != nil || texts > mostTexts {
		return false, err
	}
	// A model whose files have changed must be read whole before it is trusted.
	dir := cmp.Or(e.namedDir, sets[0].dir)
	return dir == sets[0].dir && embed.Stamp(dir) == sets[0].stamp && embed.WeightsSize(dir) <= mostBytes, nil
}
