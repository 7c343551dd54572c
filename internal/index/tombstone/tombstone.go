// Package tombstone owns the list of forgotten sessions. It is a file of its own, forgotten.json,
// so that what was forgotten stays so when lore.db is deleted or put back from a backup. The store
// has a copy, for queries.
//
// The list holds no text: only ids, folders, times and hashes.
package tombstone

import (
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"lore/internal/store"
	"lore/internal/system/safefile"
	"lore/internal/system/textfile"
)

// FileName is the list's name in lore's folder.
const FileName = "forgotten.json"

const formatVersion = 1

// FileIn returns the list's path, which need not exist.
func FileIn(stateDir string) string { return filepath.Join(stateDir, FileName) }

// A Stone is all that is kept of a forgotten session. Times are Unix milliseconds.
type Stone struct {
	Agent     string `json:"agent"`
	Session   string `json:"session_id"`
	Project   string `json:"project_path"`
	Dir       string `json:"cwd"`
	StartedAt int64  `json:"started_ms"`
	EndedAt   int64  `json:"ended_ms"`

	// Captions has the hashes of the ids of its messages that another transcript gives a title.
	Captions Hashes `json:"captions,omitempty"`

	// Records has the hashes of its messages, responses and paths, by which a copy is known.
	Records Hashes `json:"records,omitempty"`
}

type session struct {
	Agent   string `json:"agent"`
	Session string `json:"session_id"`
}

func (s Stone) session() session { return session{s.Agent, s.Session} }

// Hashes are written as one string of base64, since a session may have thousands.
type Hashes []int64

// MarshalText implements encoding.TextMarshaler.
func (h Hashes) MarshalText() ([]byte, error) {
	data, err := binary.Append(nil, binary.BigEndian, []int64(h))
	return base64.StdEncoding.AppendEncode(nil, data), err
}

// UnmarshalText implements encoding.TextUnmarshaler.
func (h *Hashes) UnmarshalText(text []byte) error {
	const hashBytes = 8
	data, err := base64.StdEncoding.AppendDecode(nil, text)
	if err != nil || len(data)%hashBytes != 0 {
		return errors.New("a list of hashes is damaged")
	}
	*h = make(Hashes, len(data)/hashBytes)
	_, err = binary.Decode(data, binary.BigEndian, []int64(*h))
	return err
}

// A List is the file's content.
type List struct {
	Version   int     `json:"version"`
	Forgotten []Stone `json:"forgotten"`

	// Spared are the sessions that keep whatever they share with forgotten ones: those that had gone on
	// from one, and those whose forgetting was undone, whose tombstones an older store still has.
	Spared []session `json:"spared"`

	path      string
	isChanged bool
}

// Load reads the list in lore's folder. With no file, it is empty.
func Load(stateDir string) (*List, error) {
	l := &List{Version: formatVersion, Forgotten: []Stone{}, Spared: []session{}, path: FileIn(stateDir)}
	file, err := os.Open(l.path)
	if errors.Is(err, os.ErrNotExist) {
		return l, nil
	} else if err != nil {
		return nil, err
	}
	defer file.Close()
	if err := json.NewDecoder(textfile.NewReader(file)).Decode(l); err != nil {
		return nil, fmt.Errorf("%s, the list of forgotten sessions, is damaged (%w); delete it, and lore writes it again from lore.db", l.path, err)
	}
	if l.Version > formatVersion {
		return nil, fmt.Errorf("%s %w", l.path, store.ErrNewer)
	}
	return l, nil
}

// IsChanged reports whether the list differs from its file.
func (l *List) IsChanged() bool { return l.isChanged }

// Save replaces the file.
func (l *List) Save() error {
	return safefile.Write(l.path, func(w io.Writer) error {
		encoder := json.NewEncoder(w)
		encoder.SetIndent("", " ")
		return encoder.Encode(l)
	})
}

// Lift takes away a session's tombstone and those of its copies, and spares them.
func (l *List) Lift(agent, id string) {
	l.Forgotten = slices.DeleteFunc(l.Forgotten, func(s Stone) bool {
		isLifted := s.Agent == agent && (s.Session == id || OriginalOf(s.Session) == id)
		if isLifted {
			l.spare(s.session())
		}
		return isLifted
	})
}

func (l *List) spare(s session) {
	if !slices.Contains(l.Spared, s) {
		l.Spared = append(l.Spared, s)
	}
	l.isChanged = true
}
