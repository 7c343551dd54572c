package note

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"lore/internal/store"
)

// A field is a part of a note that is edited, and so merged, by itself.
type field struct {
	name string
	get  func(*Note) string
	copy func(to, from *Note)
}

func (f field) hash(n *Note) string {
	return fmt.Sprintf("%016x", xxhash.Sum64String(n.UUID+f.get(n)))[:10]
}

func fields() []field {
	return []field{
		{"title", func(n *Note) string { return n.Title }, func(to, from *Note) { to.Title = from.Title }},
		{"body", func(n *Note) string { return string(n.Body) }, func(to, from *Note) { to.Body = from.Body }},
		{"tags", func(n *Note) string { return string(n.Tags) }, func(to, from *Note) { to.Tags = from.Tags }},
		{"type", func(n *Note) string { return n.Type }, func(to, from *Note) { to.Type = from.Type }},
		{"session", func(n *Note) string { return string(n.SessionID) }, func(to, from *Note) { to.SessionID = from.SessionID }},
		{"file", func(n *Note) string { return string(n.FilePath) }, func(to, from *Note) { to.FilePath = from.FilePath }},
		{
			"project",
			func(n *Note) string { return string(n.ProjectName + "\n" + n.ProjectPath) },
			func(to, from *Note) { to.ProjectName, to.ProjectPath = from.ProjectName, from.ProjectPath },
		},
	}
}

// A History has the versions of each field of a note, by the field's name. It tells an edit from an
// old copy without a clock, which two machines do not share, and it holds no text.
type History map[string]Versions

// Versions name the values that a field has had, the present one last. Each is a hash of the value,
// with a count after it if the field has had that value before. A version keeps its name when a hub
// rewrites the paths in its value.
type Versions []string

// unknownPast stands for the values from before a history was kept.
const unknownPast = "?"

func (v Versions) present() string { return v[len(v)-1] }

// covers reports whether v has seen the present value of other, and so is that or an edit of it.
func (v Versions) covers(other Versions) bool {
	isOriginal := len(other) == 1
	return slices.Contains(v, other.present()) || isOriginal && slices.Contains(v, unknownPast)
}

// joined returns the versions of both, with v's present one. Their order does not depend on which
// store joins them.
func (v Versions) joined(other Versions) Versions {
	past := slices.DeleteFunc(slices.Concat(v, other), func(version string) bool { return version == v.present() })
	slices.Sort(past)
	return append(slices.Compact(past), v.present())
}

// then returns the versions after an edit to the value with a hash.
func (v Versions) then(hash string) Versions {
	version := hash
	for count := 2; slices.Contains(v, version); count++ {
		version = fmt.Sprint(hash, ".", count)
	}
	return Versions{version}.joined(v)
}

// outliving returns the history of a note that stays though another store deleted it. The values
// that were deleted there are in its past, so that an old export does not bring them back.
func (h History) outliving(deleted History) History {
	next := History{}
	for name, versions := range h {
		next[name] = versions.joined(deleted[name])
		if len(next[name]) > len(versions) && slices.Contains(deleted[name], versions.present()) {
			hash, _, _ := strings.Cut(versions.present(), ".")
			next[name] = next[name].then(hash)
		}
	}
	return next
}

// upTo returns the history with a note's values as the present ones, and whether any of them is an
// edit that the history did not have. For a note with no history, its times tell if it has a past.
func (h History) upTo(n *Note) (next History, isEdited bool) {
	next = History{}
	for _, f := range fields() {
		hash := f.hash(n)
		versions := h[f.name]
		switch {
		case len(versions) == 0 && n.UpdatedAt == n.CreatedAt:
			versions = Versions{hash}
		case len(versions) == 0:
			versions = Versions{unknownPast, hash}
		case !strings.HasPrefix(versions.present(), hash):
			versions, isEdited = versions.then(hash), true
		}
		next[f.name] = versions
	}
	return next, isEdited
}

// after returns a whole history with a new version of each field that an edit changed.
func (h History) after(before, edited *Note) History {
	next := maps.Clone(h)
	for _, f := range fields() {
		if f.get(before) != f.get(edited) {
			next[f.name] = h[f.name].then(f.hash(edited))
		}
	}
	return next
}

// presents names the present value of every field.
func (h History) presents() string {
	var names strings.Builder
	for _, f := range fields() {
		names.WriteString(h[f.name].present() + " ")
	}
	return names.String()
}

// IsWhole reports whether the history has every field.
func (h History) IsWhole() bool {
	return !slices.ContainsFunc(fields(), func(f field) bool { return len(h[f.name]) == 0 })
}

// covers reports whether h has seen every present value of a whole history.
func (h History) covers(other History) bool {
	return !slices.ContainsFunc(fields(), func(f field) bool { return !h[f.name].covers(other[f.name]) })
}

// An Exported note carries its history, so that another store can merge it.
type Exported struct {
	Note
	History History `json:"versions,omitempty"`
}

// A Deletion is what is left of a note: enough to know it again, and an edit that it had not seen.
type Deletion struct {
	UUID      string  `json:"uuid"`
	DeletedAt Time    `json:"deleted_at"`
	History   History `json:"versions"`
}

// loadHistory returns what is stored for a note, whose DeletedAt is 0 unless it was deleted.
func loadHistory(tx *store.Tx, uuid string) (Deletion, error) {
	all, err := selectHistories(tx, "uuid = ?", uuid)
	if err != nil || len(all) == 0 {
		return Deletion{UUID: uuid}, err
	}
	return all[0], nil
}

func selectHistories(tx *store.Tx, condition string, args ...any) (all []Deletion, err error) {
	err = tx.Each("SELECT uuid, deleted_at, versions FROM note_history WHERE "+condition+" ORDER BY uuid", func(row store.Row) error {
		var d Deletion
		var versions []byte
		if err := row.Scan(&d.UUID, &d.DeletedAt, &versions); err != nil {
			return err
		}
		err := json.Unmarshal(versions, &d.History)
		all = append(all, d)
		return err
	}, args...)
	return all, err
}

func (b *Book) saveHistory(uuid string, deletedAt Time, h History) error {
	versions, err := json.Marshal(h)
	if err != nil {
		return err
	}
	return b.tx.Exec("INSERT OR REPLACE INTO note_history (uuid, deleted_at, versions) VALUES (?, ?, ?)", uuid, deletedAt, string(versions))
}

// WithHistory returns a stored note as an export has it.
func WithHistory(tx *store.Tx, n Note) (Exported, error) {
	stored, err := loadHistory(tx, n.UUID)
	if !stored.History.IsWhole() {
		stored.History, _ = stored.History.upTo(&n)
	}
	return Exported{n, stored.History}, err
}

// Deletions returns those of every note that was deleted, here or in a store that was imported.
func Deletions(tx *store.Tx) ([]Deletion, error) { return selectHistories(tx, "deleted_at <> 0") }
