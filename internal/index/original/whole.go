package original

import (
	"cmp"
	"maps"
	"slices"

	"lore/internal/index/ingest"
	"lore/internal/store"
	"lore/internal/text/redact"
	"lore/internal/transcript"
)

// Whole is a message's texts as the index would have them if it cut nothing: redacted, and without
// lore's own output.
type Whole struct {
	Text, Output string
	Options      string // see [transcript.Call]
	Lost         string // why one or both are still as they are stored
}

// Restated is why the text in which a client passed on a subagent's report is left cut.
const Restated = "the rest is a subagent's report, which is a message of its own"

// A wanted message is one whose whole texts are looked for.
type wanted struct {
	ingest.Stored
	whole  *Whole
	places []Placement // that are left to try; the first is the current one
	isDone bool
	why    string // a better reason than that no copy has the message
}

// WholeTexts returns the texts of messages, in the order of their rows. Each source is searched for
// all of its messages at once, and forks only for those that it lacks.
func (f *Finder) WholeTexts(rows []int64) ([]Whole, error) { return f.find(rows, true) }

// AtHand is [Finder.WholeTexts] that gives up on an agent whose transcripts must be read from their start.
func (f *Finder) AtHand(rows []int64) ([]Whole, error) { return f.find(rows, false) }

func (f *Finder) find(rows []int64, mayReadThrough bool) ([]Whole, error) {
	wholes := make([]Whole, len(rows))
	left := make([]*wanted, len(rows))
	for i, row := range rows {
		w, err := loadWanted(f.tx, row)
		if err != nil {
			return nil, err
		}
		wholes[i] = Whole{Text: w.Text, Output: w.Output}
		w.whole, left[i] = &wholes[i], w
	}
	for len(left) > 0 {
		bySource := map[int64][]*wanted{}
		for _, w := range left {
			bySource[w.places[0].Source] = append(bySource[w.places[0].Source], w)
		}
		for _, source := range slices.Sorted(maps.Keys(bySource)) {
			if err := f.searchFor(bySource[source], source, mayReadThrough); err != nil {
				return nil, err
			}
		}
		left = slices.DeleteFunc(left, func(w *wanted) bool { return w.isDone || len(w.places) == 0 })
	}
	return wholes, nil
}

func loadWanted(tx *store.Tx, row int64) (*wanted, error) {
	stored, err := ingest.LoadStored(tx, row)
	if err != nil {
		return nil, err
	}
	own, _, err := store.First(tx, "SELECT "+PlacementColumns+" FROM message WHERE id = ?", (*Placement).Fields, row)
	if err != nil {
		return nil, err
	}
	inForks, err := InForks(tx, row)
	return &wanted{Stored: stored, places: append([]Placement{own}, inForks...)}, err
}

// searchFor tries the current place of each message, which is in that source.
func (f *Finder) searchFor(messages []*wanted, source int64, mayReadThrough bool) error {
	slices.SortFunc(messages, func(a, b *wanted) int { return cmp.Compare(a.places[0].Offset, b.places[0].Offset) })
	lost, err := f.Search(source, func(c *Copy) (bool, error) {
		err := rereadRecords(c, undone(messages))
		if err == nil && mayReadThrough {
			err = readThrough(c, undone(messages))
		}
		return len(undone(messages)) == 0, err
	})
	for _, w := range undone(messages) {
		w.whole.Lost = cmp.Or(w.why, w.whole.Lost, lost)
		w.places = w.places[1:]
	}
	return err
}

func undone(messages []*wanted) []*wanted {
	return slices.DeleteFunc(slices.Clone(messages), func(w *wanted) bool { return w.isDone })
}

// rereadRecords reads only the messages' own lines, if the agent can.
func rereadRecords(c *Copy, messages []*wanted) error {
	rereader, canReread := c.Agent.(transcript.Rereader)
	if !canReread {
		return nil
	}
	lines, err := c.Lines()
	if err != nil {
		return err
	}
	for _, w := range messages {
		at := w.places[0]
		offsets := []int64{at.Offset}
		if w.HasResult() && at.ResultOffset != at.Offset {
			offsets = append(offsets, at.ResultOffset)
		}
		read, err := rereader.Reread(c.path, lines, offsets)
		if err != nil {
			return err
		}
		for i := range read {
			w.take(&read[i])
		}
	}
	return nil
}

// readThrough reads a copy from its start, as far as the last of the messages.
func readThrough(c *Copy, messages []*wanted) error {
	left := len(messages)
	if left == 0 {
		return nil
	}
	byUID := map[string][]*wanted{}
	for _, w := range messages {
		byUID[w.UID] = append(byUID[w.UID], w)
	}
	for m, err := range c.messages() {
		if err != nil {
			return err
		}
		for _, w := range byUID[m.UID] {
			if w.take(m) {
				left--
			}
		}
		if left == 0 {
			break
		}
	}
	return nil
}

// take keeps the texts of m if that is the wanted message, and reports whether they completed it.
func (w *wanted) take(m *transcript.Message) bool {
	if w.isDone {
		return false
	}
	texts, isSame := w.Uncut(*m)
	if !isSame {
		return false
	}
	w.whole.Text, w.whole.Options = texts.Text, redact.Text(m.Call.Options)
	if texts.OutputErr != nil {
		w.why = texts.OutputErr.Error()
		return false
	}
	w.whole.Output, w.whole.Lost, w.isDone = texts.Output, "", true
	if texts.IsRestated {
		w.whole.Lost = Restated
	}
	return true
}
