package ingest

import (
	"context"
	"errors"
	"slices"

	"lore/internal/index/derive"
	"lore/internal/index/dismissal"
	"lore/internal/store"
)

// After an upgrade, a query only lists the sources as outdated, which is quick. A full run then reads
// again those that want it, and makes the other derivations from the stored rows. It commits as it
// goes, so a run that is killed has lost only its last few sources.

// ErrBehind refuses to put an older lore's work in the place of a newer one's.
var ErrBehind = errors.New("a newer lore has indexed this history; upgrade this one, or restart it if it is an MCP server or daemon")

// beginUpgrade tells the store of this lore's newer derivations. A rebuild makes every table again.
func (w *writer) beginUpgrade(rebuild bool) error {
	if rebuild && w.standing.IsBehind() {
		return ErrBehind
	}
	// This comes first, since it needs the text as the last version left it.
	if err := dismissal.TranslateStored(w.tx); err != nil {
		return err
	}
	if !rebuild && len(w.standing.Newer) == 0 {
		return nil
	}
	for _, d := range w.derivations {
		isDue := slices.Contains(w.standing.Newer, d.asVersion()) || rebuild && len(d.tables) > 0
		if !isDue {
			continue
		}
		if err := derive.Begin(w.tx, d.asVersion()); err != nil {
			return err
		}
	}
	if rebuild {
		if err := w.rebuildText(); err != nil {
			return err
		}
	}
	return w.loadStanding()
}

func (w *writer) loadStanding() (err error) {
	w.standing, err = derive.Compare(w.tx, versionsOf(w.derivations))
	return err
}

// sourcesToReread returns the sources that are outdated in a derivation that wants the transcript.
func (w *writer) sourcesToReread() (set[int64], error) {
	sources := set[int64]{}
	for _, d := range w.derivations {
		if !d.wantsTranscript || !w.standing.IsPending(d.name) {
			continue
		}
		ids, err := store.Column[int64](w.tx, "SELECT source_id FROM outdated WHERE derivation = ?", d.name)
		if err != nil {
			return nil, err
		}
		for _, id := range ids {
			sources.add(id)
		}
	}
	return sources, nil
}

// remakeOutdated reports whether it got to the end before ctx did.
func (w *writer) remakeOutdated(ctx context.Context) (finished bool, err error) {
	pending := slices.DeleteFunc(slices.Clone(w.derivations), func(d derivation) bool { return !w.standing.IsPending(d.name) })
	if len(pending) == 0 {
		return true, nil
	}
	tasks, err := derive.Tasks(w.tx)
	if err != nil {
		return false, err
	}
	var sources []int64
	isOutdated := set[derive.Task]{}
	for _, task := range tasks {
		sources = append(sources, task.Source)
		isOutdated.add(task)
	}
	for _, source := range slices.Compact(sources) {
		if ctx.Err() != nil {
			return false, nil //nolint:nilerr // the run commits what it has, and then returns that error
		}
		for _, d := range pending {
			if task := (derive.Task{Source: source, Name: d.name}); isOutdated.has(task) {
				if err := w.remake(d, task); err != nil {
					return false, err
				}
			}
		}
		w.report.Remade++
		if err := w.commitIfDue(); err != nil {
			return false, err
		}
	}
	return true, w.endUpgrade(pending)
}

func (w *writer) remake(d derivation, task derive.Task) error {
	// An import may have given way, at a commit since the tasks were listed.
	messages, isStored, err := store.First(w.tx, "SELECT messages FROM source WHERE id = ?", func(n *int) []any { return []any{n} }, task.Source)
	if err != nil || !isStored {
		return err
	}
	const bytesPerMessage = 200 // about what this much work is worth, toward the next commit
	w.dirty.bytes += bytesPerMessage * (messages + 1)
	if err := w.deleteRows(d.tables, task.Source); err != nil {
		return err
	}
	if d.remake != nil {
		if err := d.remake(w, task.Source); err != nil {
			return err
		}
	}
	return derive.MarkDone(w.tx, task)
}

func (w *writer) endUpgrade(done []derivation) error {
	for _, d := range done {
		if d.finish != nil {
			if err := d.finish(w); err != nil {
				return err
			}
		}
		if err := derive.End(w.tx, d.name); err != nil {
			return err
		}
	}
	return w.loadStanding()
}

// markOutdatedForNewer lists what this transaction wrote as outdated, wherever another lore has a newer
// version than this one.
func (w *writer) markOutdatedForNewer() error {
	for _, v := range w.standing.Older {
		for source := range w.dirty.sources {
			concerns, err := store.Value[bool](w.tx, "SELECT 1 FROM source WHERE id = ?1 AND (?2 = '' OR agent = ?2)", source, v.Agent)
			if err != nil {
				return err
			}
			if !concerns {
				continue
			}
			if err := derive.MarkOutdated(w.tx, v.Name, source); err != nil {
				return err
			}
		}
	}
	return nil
}

// dropDerived removes a source's rows of every derivation, before it is read again or dropped.
func (w *writer) dropDerived(source int64) error {
	for _, d := range w.derivations {
		if err := w.deleteRows(d.tables, source); err != nil {
			return err
		}
		// The others also cover the messages that it shares, which stay as they are.
		isRenewedByReading := d.wantsTranscript || len(d.tables) > 0
		if isRenewedByReading && w.standing.IsPending(d.name) {
			if err := derive.MarkDone(w.tx, derive.Task{Source: source, Name: d.name}); err != nil {
				return err
			}
		}
	}
	return nil
}

func (w *writer) deleteRows(tables []string, source int64) error {
	for _, table := range tables {
		if err := w.tx.Exec("DELETE FROM "+table+" WHERE source_id = ?", source); err != nil {
			return err
		}
	}
	return nil
}
