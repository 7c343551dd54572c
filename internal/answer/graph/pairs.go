package graph

import (
	"cmp"
	"maps"
	"slices"

	"lore/internal/answer/top"
	"lore/internal/index/activity"
	"lore/internal/index/scope"
	"lore/internal/store"
)

// MaxFilesForPairs is the most files that a session may touch and still count where all
// pairs are listed or counted. A sweep through a whole tree says nothing of which files
// belong together, and its pairs would outnumber all the others.
const MaxFilesForPairs = 200

// A use is all that one session did to one file.
type use struct {
	file           *activity.File
	reads, edits   int
	last, lastEdit int64
}

type sessionUses struct {
	row  int64
	uses []use
}

// touches is the graph of sessions and files, both ways round.
type touches struct {
	files      *activity.Files
	sessionsOf map[*activity.File][]touchBy
	sessions   []*sessionUses
	slots      map[*activity.File]int // in the session being added
}

type touchBy struct {
	session *sessionUses
	*use
}

func newTouches(files *activity.Files) *touches {
	return &touches{files: files, sessionsOf: map[*activity.File][]touchBy{}, slots: map[*activity.File]int{}}
}

func loadTouches(tx *store.Tx, in *scope.Scope) (*touches, error) {
	files, err := activity.LoadFiles(tx)
	if err != nil {
		return nil, err
	}
	t := newTouches(files)
	return t, activity.Each(tx, in, t.add)
}

func (t *touches) add(s *activity.Session) {
	var uses []use
	t.files.EachTouch(s, func(file *activity.File, step *activity.Step) {
		slot, seen := t.slots[file]
		if !seen {
			slot = len(uses)
			uses = append(uses, use{file: file})
			t.slots[file] = slot
		}
		u := &uses[slot]
		u.last = max(u.last, step.Time)
		if step.Changes() {
			u.edits++
			u.lastEdit = max(u.lastEdit, step.Time)
		} else {
			u.reads++
		}
	})
	own := &sessionUses{s.Row, uses}
	t.sessions = append(t.sessions, own)
	for i := range uses {
		delete(t.slots, uses[i].file)
		t.sessionsOf[uses[i].file] = append(t.sessionsOf[uses[i].file], touchBy{own, &uses[i]})
	}
}

func (t *touches) has(file *activity.File) bool { return len(t.sessionsOf[file]) > 0 }

func (s *sessionUses) isLarge() bool { return len(s.uses) > MaxFilesForPairs }

func (t *touches) largeSessions() (n int) {
	for _, s := range t.sessions {
		if s.isLarge() {
			n++
		}
	}
	return n
}

// eachMeeting visits each file with everything that shares a session with it, itself
// included. All the meetings of one file come together.
func (t *touches) eachMeeting(visit func(own, other *use)) {
	for _, touched := range t.sessionsOf {
		for _, by := range touched {
			for i := 0; i < len(by.session.uses) && !by.session.isLarge(); i++ {
				visit(by.use, &by.session.uses[i])
			}
		}
	}
}

func (t *touches) countPairs() (n int) {
	lastMet := make([]*activity.File, t.files.Count()) // by a file's number
	t.eachMeeting(func(own, other *use) {
		if other.file.Number > own.file.Number && lastMet[other.file.Number] != own.file {
			lastMet[other.file.Number] = own.file
			n++
		}
	})
	return n
}

// A Pair is two files that were touched in the same sessions.
type Pair struct {
	A        string        `json:"file_a"` // sorts before B
	B        string        `json:"file_b"`
	Sessions int           `json:"session_count"`
	LastSeen scope.Instant `json:"last_seen"`
}

// AllPairs returns every pair, the commonest first, and how many sessions were too large.
func AllPairs(tx *store.Tx, in *scope.Scope) (pairs []Pair, leftOut int, err error) {
	t, err := loadTouches(tx, in)
	if err != nil {
		return nil, 0, err
	}
	paths := make([]string, t.files.Count())
	for file := range t.sessionsOf {
		paths[file.Number] = file.FullPath()
	}
	slots := make([]int, len(paths)) // by B's number: its latest pair, plus one
	t.eachMeeting(func(own, other *use) {
		a, b, slot := paths[own.file.Number], paths[other.file.Number], &slots[other.file.Number]
		if a >= b {
			return
		}
		if *slot == 0 || pairs[*slot-1].A != a {
			pairs = append(pairs, Pair{A: a, B: b})
			*slot = len(pairs)
		}
		p := &pairs[*slot-1]
		p.Sessions, p.LastSeen = p.Sessions+1, max(p.LastSeen, scope.Instant(max(own.last, other.last)))
	})
	slices.SortFunc(pairs, func(x, y Pair) int {
		if x.Sessions != y.Sessions {
			return y.Sessions - x.Sessions
		}
		return cmp.Or(cmp.Compare(x.A, y.A), cmp.Compare(x.B, y.B))
	})
	return pairs, t.largeSessions(), nil
}

// A Cooccurrence is the files that were touched in the same sessions as some others.
type Cooccurrence struct {
	Scope      scope.Description        `json:"scope"`
	Files      top.List[*activity.File] `json:"files"` // those that the name matched
	Sessions   int                      `json:"sessions"`
	Neighbours top.List[*Neighbour]     `json:"neighbours"`
}

// A Neighbour is a file with the sessions that it shared.
type Neighbour struct {
	*activity.File
	Sessions int           `json:"session_count"`
	LastSeen scope.Instant `json:"last_seen"`
}

// FindCooccurrence returns the neighbours of the files that a name matches. No session is
// too large for that.
func FindCooccurrence(tx *store.Tx, in *scope.Scope, name, pathHere string, limit top.Limit) (*Cooccurrence, error) {
	t, err := loadTouches(tx, in)
	if err != nil {
		return nil, err
	}
	matched, err := t.files.Match(tx, name, pathHere, t.has)
	if err != nil {
		return nil, err
	}
	return t.cooccurrence(in, matched, limit), nil
}

func (t *touches) cooccurrence(in *scope.Scope, matched map[*activity.File]bool, limit top.Limit) *Cooccurrence {
	c := &Cooccurrence{Scope: in.Describe(), Files: listMatches(matched, limit)}
	neighbours := map[*activity.File]*Neighbour{}
	for _, s := range t.sessions {
		matches, last := 0, int64(0)
		for _, u := range s.uses {
			if matched[u.file] {
				matches, last = matches+1, max(last, u.last)
			}
		}
		c.Sessions += min(1, matches)
		for _, u := range s.uses {
			if matches == 0 || matches == 1 && matched[u.file] {
				continue
			}
			if neighbours[u.file] == nil {
				neighbours[u.file] = &Neighbour{File: u.file}
			}
			n := neighbours[u.file]
			n.Sessions, n.LastSeen = n.Sessions+1, max(n.LastSeen, scope.Instant(max(last, u.last)))
		}
	}
	c.Neighbours = top.Of(slices.Collect(maps.Values(neighbours)), limit.Or(20), func(a, b *Neighbour) int {
		return cmp.Or(b.Sessions-a.Sessions, cmp.Compare(b.LastSeen, a.LastSeen), a.Compare(b.File))
	})
	return c
}

func listMatches(matched map[*activity.File]bool, limit top.Limit) top.List[*activity.File] {
	return top.Of(slices.Collect(maps.Keys(matched)), limit.Or(10), (*activity.File).Compare)
}
