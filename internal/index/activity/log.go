package activity

import (
	"cmp"
	"math"
	"slices"

	"lore/internal/store"
)

// A Log is the steps of one transcript, stored or not, whose texts are read when asked for.
// It keeps the first error in doing so.
type Log struct {
	Steps []Step
	Texts map[int64]Text       // by seq
	Files map[int64]LoggedFile // by the numbers in the steps
	Err   error

	tx    *store.Tx     // nil if Texts and Files are complete
	moved map[int64]Ref // where the steps are stored that were given another seq
}

// A LoggedFile is a file that a log's steps name.
type LoggedFile struct {
	Path, Relative string
	InProject      bool // that of the session
}

func newLog(tx *store.Tx) *Log {
	return &Log{Texts: map[int64]Text{}, Files: map[int64]LoggedFile{}, tx: tx}
}

// LoadLog returns a source's steps from some hundreds before one seq to some thousands after another.
func LoadLog(tx *store.Tx, source, first, last int64) (*Log, error) {
	var d decoder
	l := newLog(tx)
	return l, tx.Each(`SELECT data FROM activity WHERE source_id = ?1
		AND first_seq >= coalesce((SELECT first_seq FROM activity WHERE source_id = ?1 AND first_seq <= ?2 ORDER BY 1 DESC LIMIT 1 OFFSET 2), 0)
		AND first_seq <= coalesce((SELECT first_seq FROM activity WHERE source_id = ?1 AND first_seq > ?3 ORDER BY 1 LIMIT 1 OFFSET 8), first_seq)
		ORDER BY first_seq`, func(row store.Row) (err error) {
		l.Steps, err = d.appendSteps(l.Steps, source, row.Bytes(0))
		return err
	}, source, first, last)
}

// LoadOpening returns at least a source's first so many steps, and reads no more than it must.
func LoadOpening(tx *store.Tx, source int64, steps int) (*Log, error) {
	var d decoder
	l := newLog(tx)
	return l, tx.Each("SELECT data FROM activity WHERE source_id = ? ORDER BY first_seq LIMIT ?", func(row store.Row) (err error) {
		l.Steps, err = d.appendSteps(l.Steps, source, row.Bytes(0))
		return err
	}, source, int64((steps+stepsPerRow-1)/stepsPerRow))
}

// LoadSessionLog returns all the steps of a session but those in its subagents' files. If its
// transcript is in several parts, as one that began again is, they follow each other.
func LoadSessionLog(tx *store.Tx, session int64) (*Log, error) {
	parts, err := store.Column[int64](tx, `SELECT source.id FROM session CROSS JOIN source ON session_id = session.id
		WHERE session.id = ? AND (source.id = main_source OR NOT is_subagent AND source.messages > 0)
		ORDER BY source.ended_at, source.id = main_source`, session)
	if err != nil || len(parts) == 0 {
		return &Log{}, err
	}
	whole, err := LoadLog(tx, parts[0], 0, math.MaxInt64)
	if err != nil {
		return whole, err
	}
	whole.moved = map[int64]Ref{}
	for i := 1; i < len(parts); i++ {
		if err := whole.appendPart(parts[i], parts[:i]); err != nil {
			return whole, err
		}
	}
	return whole, nil
}

// appendPart adds the steps of a source whose messages the earlier parts lack, with seqs that go on.
func (l *Log) appendPart(source int64, earlier []int64) error {
	part, err := LoadLog(l.tx, source, 0, math.MaxInt64)
	if err != nil {
		return err
	}
	own, err := store.Column[int64](l.tx, `SELECT seq FROM placement WHERE source_id = ?1 AND message_id NOT IN (
		SELECT id FROM message WHERE source_id IN (SELECT value FROM json_each(?2))
		UNION ALL SELECT message_id FROM message_copy WHERE source_id IN (SELECT value FROM json_each(?2))) ORDER BY seq`, source, store.List(earlier))
	if err != nil {
		return err
	}
	for _, step := range part.Steps {
		if _, isOwn := slices.BinarySearch(own, step.Seq); !isOwn {
			continue
		}
		stored := step.Ref()
		if len(l.Steps) > 0 {
			step.Seq = l.Steps[len(l.Steps)-1].Seq + 1
		}
		l.moved[step.Seq] = stored
		l.Steps = append(l.Steps, step)
	}
	return nil
}

// MoveTo has a log that was loaded in one transaction read its texts in another, which sees the same.
func (l *Log) MoveTo(tx *store.Tx) { l.tx = tx }

// At returns the step with a seq, or nil.
func (l *Log) At(seq int64) *Step {
	at, isThere := slices.BinarySearchFunc(l.Steps, seq, func(s Step, seq int64) int { return cmp.Compare(s.Seq, seq) })
	if !isThere {
		return nil
	}
	return &l.Steps[at]
}

// Text returns what a step says.
func (l *Log) Text(s *Step) Text {
	text, isRead := l.Texts[s.Seq]
	if !isRead && l.tx != nil {
		var err error
		text, err = cmp.Or(l.moved[s.Seq], s.Ref()).Text(l.tx)
		l.Texts[s.Seq] = text
		l.Err = cmp.Or(l.Err, err)
	}
	return text
}

// File returns one of a step's files.
func (l *Log) File(s *Step, number int64) LoggedFile {
	file, isRead := l.Files[number]
	if !isRead && l.tx != nil {
		var err error
		file, _, err = store.First(l.tx, `SELECT path, relative_path, project = (SELECT project FROM source JOIN session ON session.id = session_id WHERE source.id = ?)
			FROM file WHERE id = ?`, func(f *LoggedFile) []any { return []any{&f.Path, &f.Relative, &f.InProject} }, s.Source, number)
		l.Files[number] = file
		l.Err = cmp.Or(l.Err, err)
	}
	return file
}

// Threads returns the steps of each thread, the main one's first, if it has any.
func (l *Log) Threads() (threads [][]*Step) {
	byKey := map[string]int{}
	for i := range l.Steps {
		step := &l.Steps[i]
		at, isKnown := byKey[step.Thread]
		if !isKnown {
			at = len(threads)
			byKey[step.Thread] = at
			threads = append(threads, nil)
		}
		threads[at] = append(threads[at], step)
	}
	slices.SortFunc(threads, func(a, b []*Step) int { return cmp.Compare(a[0].Thread, b[0].Thread) })
	return threads
}
