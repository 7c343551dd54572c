package archive

import (
	"errors"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"lore/internal/store"
	"lore/internal/transcript/jsonl"
)

// This file tells what the archive holds, so that a store which lacks some of it can catch up.

// A Copy is one copy of a transcript.
type Copy struct {
	Key
	Path      string // where it lay
	Size      int64
	IsEarlier bool // another file took its place

	file file
}

func (p *pack) transcripts() (copies []Copy) {
	for _, f := range p.files {
		if first := f[0]; first.isOfTranscript() {
			copies = append(copies, Copy{Key: Key{first.Agent, first.Session}, Path: first.full(), Size: f.size(), IsEarlier: !p.isLatest(f), file: f})
		}
	}
	return copies
}

// Begins reports whether a file on disk begins with all of the copy.
func (c Copy) Begins(path string) bool {
	disk, _, err := jsonl.OpenRegular(path)
	if err != nil {
		return false
	}
	defer disk.Close()
	return beginsWith(disk, c.file)
}

// CopiesOf returns a session's copies of the transcripts with a file name, latest first.
func (a Archive) CopiesOf(key Key, name string) ([]Copy, error) {
	p, err := a.open(key)
	if err != nil {
		return nil, err
	}
	defer p.Close()
	copies := slices.DeleteFunc(p.transcripts(), func(c Copy) bool { return path.Base(c.file[0].Path) != name })
	if len(copies) == 0 {
		return nil, ErrNoCopy
	}
	slices.Reverse(copies)
	return copies, nil
}

// StampFact names the store's fact that has the archive's [Archive.Stamp] as of its last look.
const StampFact = "archive_stamp"

// Stamp changes when a pack is added, written or removed. It is cheap enough for every query.
func (a Archive) Stamp() (stamp int64) {
	agents, _ := os.ReadDir(a.Dir()) // with no folder, there are no packs
	for _, agent := range agents {
		if info, err := agent.Info(); err == nil && info.IsDir() {
			stamp += info.ModTime().UnixNano()
		}
	}
	return stamp
}

// A Pack is a session's file in the archive.
type Pack struct {
	Key
	Path   string
	Size   int64
	Copies []Copy // the copies of one transcript are oldest first
	Err    error  // if it cannot be read
}

// Unindexed returns the packs that may hold what a store does not: all of them for a new store, and
// those written since for one that was put back from a backup.
func (a Archive) Unindexed(tx *store.Tx) ([]Pack, error) {
	indexedSize := map[string]int64{}
	err := tx.Each("SELECT agent, session_key, bytes FROM archived WHERE is_indexed", func(row store.Row) error {
		var key Key
		var size int64
		err := row.Scan(&key.Agent, &key.Session, &size)
		indexedSize[a.pathOf(key)] = size
		return err
	})
	if err != nil {
		return nil, err
	}
	var packs []Pack
	agents, _ := os.ReadDir(a.Dir()) // with no folder, there are no packs
	for _, agent := range agents {
		if !agent.IsDir() {
			continue
		}
		folder := filepath.Join(a.Dir(), agent.Name())
		entries, err := os.ReadDir(folder)
		if err != nil {
			packs = append(packs, Pack{Path: folder, Err: err})
		}
		for _, entry := range entries {
			name := filepath.Join(folder, entry.Name())
			info, err := entry.Info()
			if err != nil || !info.Mode().IsRegular() || !strings.HasSuffix(name, ".zst") || info.Size() == indexedSize[name] {
				continue
			}
			if p, ok := a.describe(name, info.Size()); ok {
				packs = append(packs, p)
			}
		}
	}
	return packs, nil
}

// describe reports false for a pack that has just gone, or is just being begun.
func (a Archive) describe(name string, size int64) (Pack, bool) {
	described := Pack{Path: name, Size: size}
	p, err := openPack(name, os.O_RDONLY)
	if err != nil {
		described.Err = err
		return described, !errors.Is(err, os.ErrNotExist)
	}
	defer p.Close()
	if len(p.files) == 0 {
		described.Key = Key{filepath.Base(filepath.Dir(name)), strings.TrimSuffix(filepath.Base(name), ".zst")}
		described.Err = p.damaged()
		return described, !a.IsBeingWritten()
	}
	described.Key = Key{p.files[0][0].Agent, p.files[0][0].Session}
	described.Copies = p.transcripts()
	if expected := a.pathOf(described.Key); name != expected {
		described.Err = errors.New("holds the session whose file is " + filepath.Base(expected) + "; give it that name, or delete it")
	}
	return described, true
}

// MarkIndexed notes that the store has all that a pack holds.
// If that is nothing, since its session began in an ignored folder, forget needs to know the folder.
func (p *Pack) MarkIndexed(tx *store.Tx, ignoredDir string) error {
	return tx.Exec(`INSERT INTO archived (agent, session_key, digest, bytes, is_indexed, ignored_dir) VALUES (?1, ?2, 0, ?3, TRUE, ?4)
		ON CONFLICT DO UPDATE SET digest = 0, bytes = ?3, is_indexed = TRUE, ignored_dir = ?4`, p.Agent, p.Session, p.Size, ignoredDir)
}

// NoteRenamed notes that a session's transcript is now another session's, so that its pack is not
// left behind when that is forgotten.
func NoteRenamed(tx *store.Tx, from Key, to string) error {
	return tx.Exec("UPDATE archived SET renamed_to = ?3 WHERE agent = ?1 AND ?2 IN (session_key, renamed_to) AND session_key <> ?3", from.Agent, from.Session, to)
}

// FormerIDs returns the ids under which the archive has a session that was since renamed.
func FormerIDs(tx *store.Tx, key Key) ([]string, error) {
	return store.Column[string](tx, `SELECT session_key FROM archived WHERE agent = ?1 AND renamed_to = ?2
		AND NOT EXISTS (SELECT 1 FROM session WHERE agent = ?1 AND key = session_key)`, key.Agent, key.Session)
}
