package hub

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"lore/internal/index/ingest"
	"lore/internal/store"
	"lore/internal/upkeep/hub/depot"
)

// A puller fetches parcels, and stores them some megabytes at a time, so that the index is never
// locked while the network is waited for.
type puller struct {
	*syncer
	projects *land

	tombstones int64            // differs whenever those do
	forgotten  map[int64]bool   // by stream, as are the next two
	persons    map[int64]string // whose each session here is; loaded when first needed
	hasArrived map[int64]bool

	arrivals []arrival
	settled  []depot.Shelf // all on them is among the arrivals or stored, and their marks are to be saved
	bytes    int
}

// An arrival is a parcel that was fetched and found sound. A withdrawal has no contents.
type arrival struct {
	shelf depot.Shelf
	depot.Entry
	sealed []byte
	*contents
}

func (s *syncer) pull(ctx context.Context, shelves []depot.Shelf) error {
	p := &puller{syncer: s, hasArrived: map[int64]bool{}}
	err := s.Store.Read(func(tx *store.Tx) (err error) {
		if p.projects, err = survey(tx, s.Config); err != nil {
			return err
		}
		if p.tombstones, err = ingest.TombstonesStamp(tx); err != nil {
			return err
		}
		p.forgotten, err = forgottenStreams(tx)
		return err
	})
	if err != nil {
		return err
	}
	for _, shelf := range shelves {
		if !p.wants(shelf) {
			continue
		}
		if shelf.Machine.ID == s.settings.MachineID {
			err = p.recoverShelf(ctx, shelf)
		} else {
			err = p.pullShelf(ctx, shelf)
		}
		if err != nil {
			return errors.Join(err, p.flush(ctx))
		}
	}
	return p.flush(ctx)
}

func (p *puller) wants(shelf depot.Shelf) bool {
	if shelf.Project.Key == "" {
		return shelf.Machine.Person == p.settings.Person
	}
	return p.settings.follows(shelf.Project.Key) && !p.projects.ignoresPulled(shelf.Project)
}

// recoverShelf fetches from the machine's own shelf what the ledger does not know that it sent, and the store
// lacks. After a store is lost, the hub may have the only copy of a session or of the notes.
func (p *puller) recoverShelf(ctx context.Context, shelf depot.Shelf) error {
	if p.marks[keyOf(shelf)] == shelf.Mark {
		return nil
	}
	entries, err := p.depot.List(ctx, shelf)
	if err != nil {
		return err
	}
	var ledger map[streamKey]sent
	var recovered map[int64]received
	err = p.Store.Read(func(tx *store.Tx) (err error) {
		if ledger, err = loadSent(tx); err != nil {
			return err
		}
		recovered, err = loadReceived(tx, keyOf(shelf))
		return err
	})
	if err != nil {
		return err
	}
	for stream, chain := range depot.Chains(entries) {
		if len(chain) == 0 || chain[0].After == depot.Withdrawal || chain[len(chain)-1].Number <= ledger[streamKey{shelf.Project.Key, stream}].number {
			continue
		}
		if err := p.loadPersons(); err != nil {
			return err
		}
		if _, isHere := p.persons[stream]; isHere && !recovered[stream].isStored {
			continue
		}
		if _, err := p.pullStream(ctx, shelf, recovered[stream].missing(chain)); err != nil {
			return err
		}
	}
	return nil
}

// markOf also differs when the user has forgotten something here, or taken that back.
func (p *puller) markOf(shelf depot.Shelf) int64 {
	return stampOf(uint64(shelf.Mark + p.tombstones))
}

// received is what the ledger says of another machine's stream.
type received struct {
	number   int64
	isStored bool // its rows have not been forgotten since
}

// folderOf names a stream among the store's sources.
func folderOf(shelf shelfKey, stream int64) string {
	return fmt.Sprintf("hub:%s/%s/%d", shelf.machine, shelf.project, stream)
}

// folderOfReceived is the same in SQL, for a row of hub_received.
const folderOfReceived = "'hub:' || machine || '/' || project || '/' || stream"

func loadReceived(tx *store.Tx, shelf shelfKey) (map[int64]received, error) {
	all := map[int64]received{}
	return all, tx.Each(`SELECT stream, number, parcel NOT NULL OR EXISTS (SELECT 1 FROM source WHERE `+ingest.IsPulled+` AND folder = `+folderOfReceived+`)
		FROM hub_received WHERE machine = ?1 AND project = ?2`, func(row store.Row) error {
		var stream int64
		var r received
		err := row.Scan(&stream, &r.number, &r.isStored)
		all[stream] = r
		return err
	}, shelf.machine, shelf.project)
}

// missing returns the part of a chain that is yet to be stored.
func (r received) missing(chain []depot.Entry) []depot.Entry {
	at := slices.IndexFunc(chain, func(e depot.Entry) bool { return e.Number == r.number })
	switch {
	case len(chain) == 0:
		return nil
	case at < 0 && chain[0].Number < r.number: // the hub is behind, as one that was restored is
		return nil
	case at < 0 || !r.isStored && chain[0].After == depot.Beginning:
		return chain
	}
	return chain[at+1:]
}

func (p *puller) pullShelf(ctx context.Context, shelf depot.Shelf) error {
	if shelf.Mark = p.markOf(shelf); p.marks[keyOf(shelf)] == shelf.Mark {
		return nil
	}
	entries, err := p.depot.List(ctx, shelf)
	if err != nil {
		return err
	}
	ledger, err := readValue(p.Store, func(tx *store.Tx) (map[int64]received, error) { return loadReceived(tx, keyOf(shelf)) })
	if err != nil {
		return err
	}
	chains, listing := depot.Chains(entries), summarise(entries)
	isSettled := true
	for i, stream := range slices.Sorted(maps.Keys(chains)) {
		p.progress(i, len(chains))
		chain := chains[stream]
		isWhole, err := p.pullStream(ctx, shelf, ledger[stream].missing(chain))
		if err != nil {
			return err
		}
		if isLate := len(chain) == 0 || chain[len(chain)-1].Number < listing[stream].last; isLate && isWhole {
			p.report.Waiting++
			isWhole = false
		}
		isSettled = isSettled && isWhole
	}
	if isSettled {
		p.settled = append(p.settled, shelf)
	}
	return nil
}

// pullStream fetches parcels in order, and reports whether it got them all.
func (p *puller) pullStream(ctx context.Context, shelf depot.Shelf, entries []depot.Entry) (isWhole bool, err error) {
	if len(entries) == 0 {
		return true, nil
	}
	if entries[0].After == depot.Withdrawal {
		p.arrivals = append(p.arrivals, arrival{shelf: shelf, Entry: entries[0]})
		return true, nil
	}
	if isWelcome, err := p.isWelcome(shelf, entries[0].Stream); err != nil || !isWelcome {
		return true, err
	}
	for _, entry := range entries {
		if err := ctx.Err(); err != nil {
			return false, err
		}
		a := arrival{shelf: shelf, Entry: entry}
		if a.sealed, err = p.depot.Get(ctx, shelf, entry); errors.Is(err, depot.ErrUnreadable) {
			p.noteProblem(shelf, err)
			return false, nil
		} else if err != nil {
			return false, err
		}
		if a.contents, err = unseal(a.sealed, entry.Stream); errors.Is(err, depot.ErrIncomplete) {
			p.report.Waiting++
			return false, nil
		} else if err != nil {
			p.noteProblem(shelf, err)
			return false, nil
		}
		if err := p.add(ctx, a); err != nil {
			return false, err
		}
	}
	return true, nil
}

// isWelcome keeps out what was forgotten here, what a later lore added, and a session that is here as
// another person's: its prompts would pass for theirs.
func (p *puller) isWelcome(shelf depot.Shelf, stream int64) (bool, error) {
	if isPersonal := shelf.Project.Key == ""; !isSessionStream(stream) || isPersonal {
		return stream == notesStream || stream == choicesStream && isPersonal, nil
	}
	if err := p.loadPersons(); err != nil {
		return false, err
	}
	if person, isHere := p.persons[stream]; p.forgotten[stream] || isHere && person != shelf.Machine.Person {
		return false, nil
	}
	p.persons[stream] = shelf.Machine.Person
	return true, nil
}

func (p *puller) loadPersons() (err error) {
	if p.persons == nil {
		p.persons, err = readValue(p.Store, personsOfStreams)
	}
	return err
}

func personsOfStreams(tx *store.Tx) (map[int64]string, error) {
	persons := map[int64]string{}
	return persons, tx.Each("SELECT agent, key, person FROM session JOIN contributor ON contributor.id = contributor_id", func(row store.Row) error {
		persons[streamOf(string(row.Bytes(0)), string(row.Bytes(1)))] = string(row.Bytes(2))
		return nil
	})
}

func (p *puller) noteProblem(shelf depot.Shelf, err error) {
	const most = 10
	problem := fmt.Sprintf("something that %s sent from %s was left on the hub: %v", shelf.Machine.Person, shelf.Machine.Name, err)
	if len(p.report.Problems) < most && !slices.Contains(p.report.Problems, problem) {
		p.report.Problems = append(p.report.Problems, problem)
	}
}

func (p *puller) add(ctx context.Context, a arrival) error {
	const mostBytes = 16 << 20
	p.arrivals = append(p.arrivals, a)
	p.bytes += a.weight()
	if p.bytes < mostBytes {
		return nil
	}
	return p.flush(ctx)
}

func (p *puller) flush(ctx context.Context) error {
	if len(p.arrivals)+len(p.settled) == 0 {
		return nil
	}
	r := &receiver{settings: p.settings, projects: p.projects, sharing: p.sharing}
	// What was fetched is stored even if time has run out, or a long pull would never get anywhere.
	err := p.Receive(context.WithoutCancel(ctx), func(im *ingest.Import) error {
		r.im = im
		return r.receive(p.arrivals, p.settled)
	})
	if err == nil {
		p.countReceived(r)
	}
	p.arrivals, p.settled, p.bytes = nil, nil, 0
	return err
}

func (p *puller) countReceived(r *receiver) {
	p.report.Removed += r.removed
	for _, a := range p.arrivals {
		if a.contents == nil {
			continue
		}
		p.report.Received.count(a.contents, len(a.sealed))
		if a.Session != nil && !p.hasArrived[a.Stream] {
			p.hasArrived[a.Stream] = true
			p.report.Received.Sessions++
		}
	}
}
