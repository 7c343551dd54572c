package hub

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/cespare/xxhash/v2"

	"lore/internal/index/scope"
	"lore/internal/store"
	"lore/internal/system/config"
	"lore/internal/text/redact"
	"lore/internal/upkeep/hub/depot"
)

// A plan is all that the hub should have from this machine. Making one reads no message.
type plan struct {
	*land
	sessions []*ownSession // the latest first, so that a long push sends those first
	wholes   []whole

	heldBack, tooEarly int // sessions of shared projects

	isKnown    map[int64]bool  // the streams of the sessions that are here, or were forgotten or held back
	goes       map[int64]bool  // the row ids of its sessions
	isWithheld map[string]bool // by a session's id
	settings   *Settings
	keepsAll   bool
}

// An ownSession is a session that was made on this machine.
type ownSession struct {
	Agent, ID, Title string
	row, endedAt     int64
	dir              string
	project          *localProject
	stamp            int64 // differs whenever what may go of it does
}

func (s *ownSession) key() streamKey { return streamKey{s.project.Key, streamOf(s.Agent, s.ID)} }

// A whole is a stream of one parcel.
type whole struct {
	project  depot.Project
	stream   int64
	contents *contents
	sealed   []byte
}

func (w *whole) key() streamKey { return streamKey{w.project.Key, w.stream} }

func (w *whole) stamp() int64 { return stampOf(xxhash.Sum64(w.sealed)) }

func makePlan(tx *store.Tx, cfg *config.Config, s *Settings, sharing *redact.Sharing) (*plan, error) {
	l, err := survey(tx, cfg)
	if err != nil {
		return nil, err
	}
	p := &plan{land: l, isKnown: map[int64]bool{}, goes: map[int64]bool{}, settings: s, keepsAll: cfg.KeepDeleted}
	withheld, err := withheldAnywhere(tx, s)
	if err != nil {
		return nil, err
	}
	if err := p.addSessions(tx, withheld); err != nil {
		return nil, err
	}
	if err := p.addNotes(tx, sharing); err != nil {
		return nil, err
	}
	return p, p.addChoices(tx)
}

func (p *plan) addWhole(project depot.Project, stream int64, c *contents) error {
	sealed, err := depot.Seal(c)
	p.wholes = append(p.wholes, whole{project, stream, c, sealed})
	return err
}

// sessionStamps returns, for each session that was made here, a number that differs whenever its rows do,
// or their owners, or the projects that its folders are of. A fork's also differs when choices does, since it is cut
// by whether its origin goes. Three scans are far quicker than a lookup for each.
func (l *land) sessionStamps(tx *store.Tx, choices uint64) (map[int64]uint64, error) {
	bySource := map[int64]uint64{}
	placeStamps := map[int64]uint64{}
	var id, other int64
	err := tx.Each("SELECT id, dir FROM place", func(row store.Row) error {
		err := row.Scan(&id)
		owner, relative := l.place(string(row.Bytes(1)))
		placeStamps[id] = xxhash.Sum64String(owner + "\n" + relative)
		return err
	})
	if err != nil {
		return nil, err
	}
	// A negative number is a count of copied messages, or says that the source is yet to be made again.
	err = tx.Each(`SELECT source_id, place_id FROM source_place
		UNION ALL SELECT source_id, -count(*) FROM message_copy GROUP BY source_id UNION ALL SELECT source_id, -1 FROM outdated`, func(row store.Row) error {
		err := row.Scan(&id, &other)
		if other < 0 {
			bySource[id] += choices + uint64(other)
		} else {
			bySource[id] += placeStamps[other]
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	stamps := map[int64]uint64{}
	return stamps, tx.Each(`SELECT id, session_id, concat_ws(' ', name, read_to, hex(proof), next_seq, messages, reader_version, own_since, is_withheld)
		FROM source WHERE `+isOwnSource, func(row store.Row) error {
		err := row.Scan(&id, &other)
		stamps[other] += xxhash.Sum64(row.Bytes(2)) ^ bySource[id]
		return err
	})
}

func (p *plan) addSessions(tx *store.Tx, withheld map[int64]bool) error {
	for stream := range withheld {
		p.isKnown[stream] = true
	}
	versions, err := store.Value[string](tx, "SELECT group_concat(version) FROM derivation")
	if err != nil {
		return err
	}
	stamps, err := p.sessionStamps(tx, xxhash.Sum64(fmt.Append(nil, p.settings.Share, withheld)))
	if err != nil {
		return err
	}
	terms := xxhash.Sum64(fmt.Append(nil, cutVersion, redact.Version, versions, p.stamp()))
	err = tx.Each("SELECT agent, key, title, dir, project, started_at, ended_at, id FROM session", func(row store.Row) error {
		var s ownSession
		var path string
		var startedAt scope.Instant
		if err := row.Scan(&s.Agent, &s.ID, &s.Title, &s.dir, &path, &startedAt, &s.endedAt, &s.row); err != nil {
			return err
		}
		stamp, isOwn := stamps[s.row]
		if !isOwn {
			return nil
		}
		stream := streamOf(s.Agent, s.ID)
		p.isKnown[stream], s.project = true, p.projects[path]
		switch since, isShared := p.sharing(p.settings, s.project); {
		case !isShared || p.isIgnored(s.dir) || !isID(s.ID):
		case withheld[stream]:
			p.heldBack++
		case startedAt < since:
			p.tooEarly++
		default:
			s.stamp = stampOf(terms + stamp + xxhash.Sum64String(path+"\n"+s.Title))
			p.sessions, p.goes[s.row] = append(p.sessions, &s), true
		}
		return nil
	})
	slices.SortFunc(p.sessions, func(a, b *ownSession) int { return cmp.Or(cmp.Compare(b.endedAt, a.endedAt), cmp.Compare(a.ID, b.ID)) })
	return err
}

// unwanted returns the streams that the hub must no longer have. A session that is missing here for no
// reason that the user gave, as after the store was lost, stays: the hub may have the only copy.
func (p *plan) unwanted(ledger map[streamKey]sent) (keys []streamKey) {
	isWanted := map[streamKey]bool{}
	for _, s := range p.sessions {
		isWanted[s.key()] = true
	}
	for i := range p.wholes {
		isWanted[p.wholes[i].key()] = true
	}
	for key, s := range ledger {
		if isWanted[key] || !s.isOnHub() {
			continue
		}
		_, isShared := p.sharing(p.settings, p.called(key.project))
		if isLost := isSessionStream(key.stream) && !s.isWithdrawn && !p.isKnown[key.stream] && p.keepsAll && isShared; !isLost {
			keys = append(keys, key)
		}
	}
	return keys
}
