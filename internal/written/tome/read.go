package tome

import (
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"lore/internal/text/list"
)

// Each gives visit the entries in one of the shelf's files, oldest first. Of a damaged tome, it
// gives those before the damage.
func (s Shelf) Each(path string, visit func(*Entry) error) error {
	if err := s.refuseLinks(path); err != nil {
		return err
	}
	return withFile(path, func(f file) error {
		_, err := f.scan(func(e *Entry, _ json.RawMessage) error { return visit(e) })
		return err
	})
}

// A Summary is a tome in a list.
type Summary struct {
	Name    string `json:"name"`
	Entries int    `json:"entryCount"`
	Last    *Entry `json:"-"` // nil if it is empty
}

// Summarise counts the entries in one of the shelf's files.
func (s Shelf) Summarise(path string) (Summary, error) {
	summary := Summary{Name: NameOf(path)}
	err := s.Each(path, func(e *Entry) error {
		summary.Entries++
		summary.Last = e
		return nil
	})
	return summary, err
}

// List returns the tomes that can be read, and what is wrong with the others.
func (s Shelf) List() (tomes []Summary, damaged []error, err error) {
	paths, err := s.Paths()
	tomes = []Summary{}
	for _, path := range paths {
		if summary, err := s.Summarise(path); err != nil {
			damaged = append(damaged, err)
		} else {
			tomes = append(tomes, summary)
		}
	}
	return tomes, damaged, err
}

// Tags returns the distinct tags of a tome, sorted.
func (s Shelf) Tags(name string) ([]string, error) {
	path, err := s.existing(name)
	if err != nil {
		return nil, err
	}
	found := map[string]bool{}
	err = s.Each(path, func(e *Entry) error {
		for _, tag := range e.Tags {
			found[tag] = true
		}
		return nil
	})
	tags := slices.AppendSeq([]string{}, maps.Keys(found))
	slices.Sort(tags)
	return tags, err
}

// A Filter picks entries. Empty fields pick all.
type Filter struct {
	Types, Tags []string // any of them; tags are exact, but for stray quotes, brackets and #
	Since       time.Time
	SinceText   string // compared with the timestamp as text, so that any prefix of one works
	Last        int    // of those that the rest leave
}

func (f Filter) picks(e *Entry) bool {
	switch {
	case len(f.Types) > 0 && !slices.Contains(f.Types, e.Type):
		return false
	case e.Timestamp < f.SinceText:
		return false
	case !f.Since.IsZero() && e.Time().Before(f.Since):
		return false
	case len(f.Tags) == 0:
		return true
	}
	wanted := list.Tidy(f.Tags)
	return slices.ContainsFunc(list.Tidy(e.Tags), func(tag string) bool { return slices.Contains(wanted, tag) })
}

// Select gives visit the entries of a tome that a filter picks, oldest first, and returns how many
// the tome has in all. Of a damaged tome it gives none.
func (s Shelf) Select(name string, filter Filter, visit func(*Entry) error) (total int, err error) {
	path, err := s.existing(name)
	if err != nil {
		return 0, err
	}
	err = withFile(path, func(f file) error {
		left := 0 // of the picked entries
		l, err := f.scan(func(e *Entry, _ json.RawMessage) error {
			if filter.picks(e) {
				left++
			}
			return nil
		})
		if err != nil {
			return err
		}
		total = l.entries
		_, err = f.scan(func(e *Entry, _ json.RawMessage) error {
			if !filter.picks(e) {
				return nil
			}
			left--
			if filter.Last > 0 && left >= filter.Last {
				return nil
			}
			return visit(e)
		})
		return err
	})
	return total, err
}

// Entries is [Shelf.Select] for a caller that must hold them all, and so refuses very many.
func (s Shelf) Entries(name string, filter Filter) (entries []*Entry, err error) {
	const most, perEntry = 32 << 20, 100 // bytes; an entry has its id and time too
	size := 0
	_, err = s.Select(name, filter, func(e *Entry) error {
		size += perEntry + len(e.Content) + len(strings.Join(e.Tags, " "))
		if size > most {
			return errors.New("those entries come to more than 32 MiB; ask for the last few, or for some by type or tag")
		}
		entries = append(entries, e)
		return nil
	})
	return entries, err
}
