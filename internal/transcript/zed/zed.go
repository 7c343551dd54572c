// Package zed reads the threads of Zed's own agent, from threads.db. Each is one row, with the whole
// thread as JSON that is usually compressed.
package zed

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"iter"
	"path/filepath"
	"runtime"

	"github.com/cespare/xxhash/v2"
	"github.com/klauspost/compress/zstd"

	"lore/internal/store"
	"lore/internal/system/config"
	"lore/internal/transcript"
	"lore/internal/transcript/extract"
	"lore/internal/transcript/snapshot"
)

const databaseFile = "threads.db"

// Agent is the [transcript.Agent] for Zed.
type Agent struct{ roots []transcript.Root }

// New returns an Agent that looks where Zed does.
func New(cfg *config.Config) *Agent {
	var base string
	name := "Zed"
	switch runtime.GOOS {
	case "darwin":
		base = cfg.Place("", "~/Library/Application Support")
	case "windows":
		base = cfg.Place("LOCALAPPDATA", "~/AppData/Local")
	default:
		base, name = cfg.Place("XDG_DATA_HOME", "~/.local/share"), "zed"
	}
	if base == "" {
		return &Agent{}
	}
	return &Agent{[]transcript.Root{{Path: filepath.Join(base, name, "threads"), Flat: true}}}
}

// Name implements [transcript.Agent].
func (*Agent) Name() string { return "zed" }

// Version implements [transcript.Agent].
func (*Agent) Version() int { return 1 }

// ResumeCommand implements [transcript.Agent].
func (*Agent) ResumeCommand(string) []string { return nil }

// Roots implements [transcript.Agent].
func (a *Agent) Roots() []transcript.Root { return a.roots }

// Wants implements [transcript.Agent].
func (*Agent) Wants(name string, isDir bool, _ int) bool {
	return !isDir && extract.IsPartOf(databaseFile, name)
}

func tables() extract.Tables { return extract.Tables{"threads"} }

// Sources implements [transcript.Agent].
func (*Agent) Sources(folder string, _ []transcript.File) ([]transcript.Source, error) {
	return tables().Sources(filepath.Join(folder, databaseFile), func(tx *store.Tx) (map[string]uint64, error) {
		stamps := map[string]uint64{}
		if table, err := extract.TableNamed(tx, "threads"); len(table) == 0 {
			return stamps, err
		}
		return stamps, tx.Each("SELECT id, json_array(summary, updated_at, octet_length(data)) FROM threads", func(row store.Row) error {
			stamps[string(row.Bytes(0))] = xxhash.Sum64(row.Bytes(1))
			return nil
		})
	})
}

// Files implements [transcript.Agent].
func (*Agent) Files(transcript.Source) []string { return nil }

// Extract implements [transcript.Extractor].
func (*Agent) Extract(source transcript.Source, to io.Writer) error {
	return rows().Write(source.Path, to)
}

// Holds implements [transcript.Agent].
func (*Agent) Holds(source transcript.Source, covered transcript.Checkpoint) bool {
	return snapshot.Holds(opener(source.Path), covered)
}

// Read implements [transcript.Agent].
func (*Agent) Read(source transcript.Source, from transcript.Checkpoint) iter.Seq2[*transcript.Batch, error] {
	return snapshot.Follow(opener(source.Path), from)
}

func opener(path string) snapshot.Opener {
	return snapshot.Drafted(func(d *snapshot.Draft) error {
		return rows().Open(path, func(each extract.Each[row]) error {
			return each(func(r *row) error { return readThread(d, r) })
		})
	})
}

// A row is the one record of an extract.
type row struct {
	ID      string       `json:"id"`
	Title   string       `json:"summary"`
	Created string       `json:"created_at"`
	Updated string       `json:"updated_at"`
	Parent  string       `json:"parent_id"`
	Folders string       `json:"folder_paths"` // one to a line
	Data    extract.JSON `json:"data"`
}

func rows() extract.Source[row] {
	return extract.InDatabase(tables(), func(tx *store.Tx, id string, visit func(*row) error) error {
		table, err := extract.TableNamed(tx, "threads")
		if err != nil {
			return err
		}
		var form string
		columns := table.Columns("id", "summary", "created_at", "updated_at", "parent_id", "folder_paths", "data_type") + ", " + extract.Bounded("data")
		r, found, err := store.First(tx, "SELECT "+columns+" FROM threads WHERE id = ?", func(r *row) []any {
			return []any{&r.ID, &r.Title, &r.Created, &r.Updated, &r.Parent, &r.Folders, &form, (*[]byte)(&r.Data)}
		}, id)
		if !found {
			return cmp.Or(err, fs.ErrNotExist)
		}
		if form != "json" {
			if r.Data, err = expand(r.Data); err != nil {
				return err
			}
		}
		return visit(&r)
	})
}

func expand(packed []byte) ([]byte, error) {
	decoder, err := zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxMemory(snapshot.MaxDocument))
	if err != nil {
		return nil, err
	}
	defer decoder.Close()
	data, err := decoder.DecodeAll(packed, nil)
	if err != nil {
		return nil, errors.New("is not whole zstd that expands to at most 256 MiB")
	}
	return data, nil
}
