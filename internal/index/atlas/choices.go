package atlas

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"time"

	"lore/internal/store"
	"lore/internal/system/safefile"
	"lore/internal/system/textfile"
)

// The user's merges and splits are in a file, so that they outlive the store, which has a copy. Of two
// choices about the same folders the later stands, so those of any two copies can be put together.

// ChoicesFile is the file's name in lore's folder.
const ChoicesFile = "projects.json"

const choicesVersion = 1

// An Action is what the user did.
type Action string

// The actions.
const (
	Merge Action = "merge"
	Split Action = "split"
)

// A Side names a project by its identity if it has one, and else by a folder.
type Side struct {
	Identity string `json:"identity,omitempty"`
	Folder   string `json:"folder"`
}

func (s Side) key() string { return cmp.Or(s.Identity, s.Folder) }

// A Choice merges a project into another, or splits a folder from its project.
type Choice struct {
	Action Action `json:"action"`
	Side
	Into     Side      `json:"into,omitzero"`
	At       time.Time `json:"at"`
	IsUndone bool      `json:"undone,omitzero"` // a merge that a split took back
}

func (c Choice) key() string {
	return fmt.Sprintf("%s %q %q", c.Action, min(c.Side.key(), c.Into.key()), max(c.Side.key(), c.Into.key()))
}

func (c Choice) check() error {
	if c.Action == Split && c.Folder != "" || c.Action == Merge && c.Side.key() != "" && c.Into.key() != "" {
		return nil
	}
	return errors.New(`a choice needs the "action" split and a "folder", or merge, a "folder" and "into"`)
}

type choicesFile struct {
	Version int      `json:"version"`
	Choices []Choice `json:"choices"`
}

// ReadChoices reads the file in lore's folder. With no file, there are none.
func ReadChoices(stateDir string) ([]Choice, error) {
	path := filepath.Join(stateDir, ChoicesFile)
	text, err := textfile.Read(path)
	if err != nil {
		return nil, err
	}
	var file choicesFile
	err = textfile.DecodeJSON(text, &file)
	if file.Version > choicesVersion {
		return nil, fmt.Errorf("%s %w", path, store.ErrNewer)
	}
	damaged := func(cause error) error {
		return fmt.Errorf("%s, the list of merged and split projects, is damaged (%w); delete it, and lore writes it again from lore.db", path, cause)
	}
	if err != nil {
		return nil, damaged(err)
	}
	for _, choice := range file.Choices {
		if err := choice.check(); err != nil {
			return nil, damaged(err)
		}
	}
	return file.Choices, nil
}

// StoredChoices returns the store's copy, in an order that is the same in every store.
func StoredChoices(tx *store.Tx) (choices []Choice, err error) {
	err = tx.Each("SELECT choice FROM project_choice ORDER BY key", func(row store.Row) error {
		var choice Choice
		err := json.Unmarshal(row.Bytes(0), &choice)
		choices = append(choices, choice)
		return err
	})
	return choices, err
}

// StoreChoices adds choices to the store's copy. [FollowChoices] then puts them in the file.
func StoreChoices(tx *store.Tx, added []Choice) error {
	stored, err := StoredChoices(tx)
	if err != nil || len(added) == 0 {
		return err
	}
	for _, choice := range latestOf(slices.Concat(added, stored)) {
		if err := choice.check(); err != nil {
			return err
		}
		text, err := json.Marshal(choice)
		if err != nil {
			return err
		}
		if err := tx.Exec("INSERT OR REPLACE INTO project_choice (key, choice) VALUES (?, ?)", choice.key(), string(text)); err != nil {
			return err
		}
	}
	return MarkStale(tx)
}

// FollowChoices leaves in both the file and the store all that either has. A file that cannot be read
// is left as it is and does not stop indexing, since the store has its copy. lore project reports it.
func FollowChoices(tx *store.Tx, stateDir string) error {
	inFile, fault := ReadChoices(stateDir)
	if fault != nil {
		return nil //nolint:nilerr // as said above
	}
	if err := StoreChoices(tx, inFile); err != nil {
		return err
	}
	stored, err := StoredChoices(tx)
	if err != nil || slices.Equal(latestOf(stored), latestOf(inFile)) {
		return err
	}
	return writeChoices(stateDir, latestOf(stored))
}

// latestOf keeps the latest choice about each thing, and of equally late ones the first.
func latestOf(choices []Choice) []Choice {
	latest := map[string]Choice{}
	for _, choice := range choices {
		choice.At = choice.At.UTC()
		if other, ok := latest[choice.key()]; !ok || choice.At.After(other.At) {
			latest[choice.key()] = choice
		}
	}
	return slices.SortedFunc(maps.Values(latest), func(a, b Choice) int { return cmp.Or(a.At.Compare(b.At), cmp.Compare(a.key(), b.key())) })
}

func writeChoices(stateDir string, choices []Choice) error {
	return safefile.Write(filepath.Join(stateDir, ChoicesFile), func(w io.Writer) error {
		encoder := json.NewEncoder(w)
		encoder.SetIndent("", "  ")
		return encoder.Encode(choicesFile{choicesVersion, choices})
	})
}

// nextTime returns now, unless a clock was wrong and a choice is as late.
func (d *drawing) nextTime(now time.Time) time.Time {
	now = now.UTC().Truncate(time.Millisecond)
	for _, choice := range d.Choices {
		if !now.After(choice.At) {
			now = choice.At.Add(time.Millisecond)
		}
	}
	return now
}

func (d *drawing) sideOf(clone *folder) Side { return Side{clone.identity, clone.path} }

// Merging returns the choice that merges one project into another, given their paths.
func (a *Atlas) Merging(from, into string, now time.Time) Choice {
	d := a.drawing
	return Choice{Action: Merge, Side: d.sideOf(d.find(from)), Into: d.sideOf(d.find(into)), At: d.nextTime(now)}
}

// Splitting returns the choices that part a known folder from its project. If the user's merges put it
// there, they are undone. It returns none for a folder that is all of its project.
func (a *Atlas) Splitting(path string, now time.Time) (choices []Choice) {
	d := a.drawing
	f, clones := d.find(path), d.clones()
	if f == nil {
		return nil
	}
	isOfFolder := func(side Side) bool {
		c := d.cloneFor(side, clones)
		return c != nil && d.unmerged[c] == d.unmerged[f]
	}
	// A merge put the folder here if it names the folder, or a clone that stands for it.
	standsForAll := f == d.mainOf(f) || !slices.ContainsFunc(clones, func(c *folder) bool { return c != f && !c.isStandIn && d.unmerged[c] == d.unmerged[f] })
	for _, choice := range d.Choices {
		if choice.Action != Merge || choice.IsUndone || isOfFolder(choice.Side) == isOfFolder(choice.Into) {
			continue
		}
		if standsForAll || d.folderNamed(choice.Folder, clones) == f || d.folderNamed(choice.Into.Folder, clones) == f {
			choice.IsUndone, choice.At = true, d.nextTime(now)
			choices = append(choices, choice)
		}
	}
	hasOther := slices.ContainsFunc(clones, func(c *folder) bool { return c != f && !c.isStandIn && d.mainOf(c) == d.mainOf(f) })
	if len(choices) > 0 || !hasOther || f.isStandIn {
		return choices
	}
	return []Choice{{Action: Split, Side: Side{Folder: f.path}, At: d.nextTime(now)}}
}

// Relatives returns a folder's path, and those of the clones of its project.
func (a *Atlas) Relatives(path string) []string {
	d := a.drawing
	f := d.find(path)
	if f == nil {
		return nil
	}
	paths := []string{f.path}
	for _, c := range d.clones() {
		if d.mainOf(c) == d.mainOf(f) {
			paths = append(paths, c.path)
		}
	}
	return paths
}
