package hub

import (
	"context"
	"fmt"
	"time"

	"lore/internal/store"
	"lore/internal/upkeep/hub/depot"
)

// A pusher gathers parcels, and sends them a few megabytes at a time. The ledger follows each sending.
type pusher struct {
	*syncer
	ledger  map[streamKey]sent
	pending map[string]*load // by project
	bytes   int
}

// A load is what is to be put on one shelf, and then in the ledger.
type load struct {
	project depot.Project
	parcels []depot.Parcel
	lines   []line
	sent    Traffic
	gone    int
}

type line struct {
	key streamKey
	sent
	contents []byte
}

func (s *syncer) push(ctx context.Context, shelves []depot.Shelf) error {
	p := &pusher{syncer: s, pending: map[string]*load{}}
	if err := p.reconcile(ctx, shelves); err != nil {
		return err
	}
	if err := countTurns(s.Store); err != nil {
		return err
	}
	plan, err := readValue(s.Store, func(tx *store.Tx) (*plan, error) { return makePlan(tx, s.Config, s.settings, s.sharing) })
	if err != nil {
		return err
	}
	// What must go goes first, in case there is no time for the rest.
	for _, key := range plan.unwanted(p.ledger) {
		p.withdraw(p.projectOf(key.project, shelves), key, stampOf(0))
	}
	for i := range plan.wholes {
		p.addWhole(&plan.wholes[i])
	}
	if err := p.flush(ctx); err != nil {
		return err
	}
	for i, session := range plan.sessions {
		if p.ledger[session.key()].stamp == session.stamp {
			continue
		}
		s.progress(i, len(plan.sessions))
		if err := p.addSession(ctx, plan, session); err != nil {
			return err
		}
	}
	return p.flush(ctx)
}

// projectOf names a shelf on which there is only something to withdraw.
func (p *pusher) projectOf(key string, shelves []depot.Shelf) depot.Project {
	for _, shelf := range shelves {
		if keyOf(shelf) == (shelfKey{p.settings.MachineID, key}) {
			return shelf.Project
		}
	}
	return projectCalled(key)
}

// reconcile loads the ledger, and marks as astray each stream that the hub does not have just as it says.
func (p *pusher) reconcile(ctx context.Context, shelves []depot.Shelf) (err error) {
	if p.ledger, err = readValue(p.Store, loadSent); err != nil {
		return err
	}
	strays := map[streamKey]sent{}
	isAsItWas := map[string]bool{}
	isListed := map[streamKey]bool{}
	var changed []depot.Shelf
	for _, shelf := range shelves {
		if shelf.Machine.ID != p.settings.MachineID {
			continue
		}
		if isAsItWas[shelf.Project.Key] = p.marks[keyOf(shelf)] == shelf.Mark; isAsItWas[shelf.Project.Key] {
			continue
		}
		entries, err := p.depot.List(ctx, shelf)
		if err != nil {
			return err
		}
		changed = append(changed, shelf)
		for stream, onHub := range summarise(entries) {
			key := streamKey{shelf.Project.Key, stream}
			isListed[key] = true
			if known, isKnown := p.ledger[key]; !onHub.isWhole || onHub.last != known.number {
				strays[key] = sent{number: max(known.number, onHub.last), isWithdrawn: known.isWithdrawn || !isKnown && onHub.isWithdrawn, stamp: astray}
			}
		}
	}
	for key, known := range p.ledger {
		if !isAsItWas[key.project] && !isListed[key] && known.stamp != astray && known.number != 0 {
			strays[key] = sent{number: known.number, isWithdrawn: known.isWithdrawn, stamp: astray}
		}
	}
	if len(changed)+len(strays) == 0 {
		return nil
	}
	return p.Store.Write(func(tx *store.Tx) error {
		for key, stray := range strays {
			p.ledger[key] = stray
			if err := markAstray(tx, key, stray); err != nil {
				return err
			}
		}
		for _, shelf := range changed {
			if err := saveMark(tx, shelf, shelf.Mark); err != nil {
				return err
			}
		}
		return nil
	})
}

// A listed is a stream as a shelf has it.
type listed struct {
	last        int64
	isWhole     bool // it has one chain, and nothing else
	isWithdrawn bool
}

func summarise(entries []depot.Entry) map[int64]listed {
	counts, streams := map[int64]int{}, map[int64]listed{}
	chains := depot.Chains(entries)
	for _, e := range entries {
		counts[e.Stream]++
		chain := chains[e.Stream]
		streams[e.Stream] = listed{max(streams[e.Stream].last, e.Number), counts[e.Stream] == len(chain), len(chain) > 0 && chain[0].After == depot.Withdrawal}
	}
	return streams
}

func (p *pusher) loadFor(project depot.Project) *load {
	if p.pending[project.Key] == nil {
		p.pending[project.Key] = &load{project: project}
	}
	return p.pending[project.Key]
}

// nextNumber goes by the clock as well, so that it is above any that a lost ledger or a lost hub knew.
func nextNumber(last int64) int64 { return max(last+1, time.Now().UnixMilli()) }

func (p *pusher) withdraw(project depot.Project, key streamKey, stamp int64) {
	l, before := p.loadFor(project), p.ledger[key]
	number := nextNumber(before.number)
	l.parcels = append(l.parcels, depot.Parcel{Entry: depot.Entry{Stream: key.stream, Number: number, After: depot.Withdrawal}})
	l.lines = append(l.lines, line{key: key, sent: sent{number, true, stamp}})
	if isSessionStream(key.stream) && !before.isWithdrawn {
		l.gone++
	}
}

func (p *pusher) add(l *load, entry depot.Entry, c *contents, sealed []byte) {
	parcel := depot.Parcel{Entry: entry, Data: sealed}
	if _, isSearched := p.depot.(depot.Searcher); isSearched && l.project.Key != "" {
		parcel.Passages = passagesOf(c)
	}
	l.parcels = append(l.parcels, parcel)
	l.sent.count(c, len(sealed))
	p.bytes += len(sealed)
}

func (p *pusher) addWhole(w *whole) {
	before := p.ledger[w.key()]
	if before.stamp == w.stamp() {
		return
	}
	l, number := p.loadFor(w.project), nextNumber(before.number)
	p.add(l, depot.Entry{Stream: w.stream, Number: number, After: depot.Beginning}, w.contents, w.sealed)
	l.lines = append(l.lines, line{w.key(), sent{number: number, stamp: w.stamp()}, w.sealed})
}

func (p *pusher) addSession(ctx context.Context, of *plan, s *ownSession) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	var part *sessionPart
	var digests []byte
	err := p.Store.Read(func(tx *store.Tx) (err error) {
		if digests, err = sentContents(tx, s.key()); err != nil {
			return err
		}
		part, _, err = of.cutSession(tx, s, p.sharing)
		return err
	})
	if err != nil {
		return err
	}
	rows, err := rowsOf(part)
	if err != nil {
		return err
	}
	if err := p.addRows(s, part, rows, digests); err != nil {
		return err
	}
	const mostBytes, mostLines = 1 << 20, 500
	if p.bytes < mostBytes && len(p.loadFor(s.project.Project).lines) < mostLines {
		return nil
	}
	return p.flush(ctx)
}

func (p *pusher) addRows(s *ownSession, part *sessionPart, rows []row, digests []byte) error {
	l, before := p.loadFor(s.project.Project), p.ledger[s.key()]
	if len(rows) == 0 {
		if before.isOnHub() {
			p.withdraw(l.project, s.key(), s.stamp)
		} else {
			l.lines = append(l.lines, line{key: s.key(), sent: sent{before.number, true, s.stamp}})
		}
		return nil
	}
	toSend, after, last := rows, int64(depot.Beginning), before.number
	if before.isOnHub() && before.stamp != astray {
		if changes, canAppend := changesSince(decodeDigests(digests), rows); canAppend {
			toSend, after = changes, last
		}
	}
	for _, piece := range split(part, toSend) {
		c := &contents{Session: piece}
		sealed, err := depot.Seal(c)
		if err != nil {
			return fmt.Errorf("session %s: %w", s.ID, err)
		}
		last = nextNumber(last)
		p.add(l, depot.Entry{Stream: s.key().stream, Number: last, After: after}, c, sealed)
		after = last
	}
	if len(toSend) > 0 {
		l.sent.Sessions++
	}
	l.lines = append(l.lines, line{s.key(), sent{number: last, stamp: s.stamp}, encodeDigests(rows)})
	return nil
}

func (p *pusher) flush(ctx context.Context) error {
	for key, l := range p.pending {
		if len(l.parcels) > 0 {
			if err := p.depot.Put(ctx, l.project, l.parcels); err != nil {
				return err
			}
		}
		if err := p.Store.Write(func(tx *store.Tx) error { return l.record(tx, p.settings.MachineID) }); err != nil {
			return err
		}
		p.report.Sent.add(l.sent)
		p.report.Withdrawn += l.gone
		delete(p.pending, key)
	}
	p.bytes = 0
	return nil
}

// record also has the next sync list the shelf, which might be put back to just what its mark last stood for.
func (l *load) record(tx *store.Tx, machineID string) error {
	if err := tx.Exec("UPDATE hub_shelf SET mark = ? WHERE machine = ? AND project = ?", unseen, machineID, l.project.Key); err != nil {
		return err
	}
	for _, line := range l.lines {
		if err := saveSent(tx, line.key, line.sent, line.contents); err != nil {
			return err
		}
	}
	return nil
}
