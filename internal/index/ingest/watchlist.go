package ingest

import (
	"cmp"
	"encoding/binary"
	"slices"
	"strings"

	"lore/internal/store"
)

// Listing a folder costs as much again as looking at its files, and a history may have more files than
// a query has time for. So each agent has a watch list: the files and folders that a query looks at, with
// the stamps that they had when they were read. It is a run of
//
//	uvarint  length of a folder's path, then the path
//	uvarint  length of its entries, then the entries
//
// and an entry is
//
//	uvarint  length of a file's name, then the name; "." for the folder itself
//	8 bytes  its stamp
//	uvarint  when it was modified, in milliseconds, times two, plus one if it is only a subagent's

const (
	// mostWatched is how many of an agent's files and folders a query looks at. Each takes about 3 µs.
	mostWatched = 4096

	// mostLikely is how many of them, the latest to change, are looked at first.
	mostLikely = 128

	itself = "."
)

// A watched is a file, or a folder itself.
type watched struct {
	folder, name string
	stamp        uint64
	modified     int64 // Unix milliseconds

	// A subagent runs only when its session's own transcript has grown, which is then noticed.
	isSubagents bool
}

func (w watched) isFolder() bool { return w.name == itself }

type watchList struct {
	agent     string
	isPartial bool
	likeliest int
	data      []byte
}

func loadWatchLists(tx *store.Tx) ([]watchList, error) {
	return store.All(tx, "SELECT agent, is_partial, likeliest, data FROM watch_list",
		func(l *watchList) []any { return []any{&l.agent, &l.isPartial, &l.likeliest, &l.data} })
}

// A watchedRun is some entries of one folder, not yet decoded.
type watchedRun struct {
	folder  folderKey
	entries []byte
}

// cutField splits off a length and that many bytes. Damaged data only ends early.
func cutField(data []byte) (field, rest []byte) {
	length, n := binary.Uvarint(data)
	if n <= 0 || length > uint64(len(data)-n) {
		return nil, nil
	}
	return data[n:][:length], data[n:][length:]
}

func runsIn(agent string, data []byte) (runs []watchedRun) {
	for len(data) > 0 {
		var path, entries []byte
		path, data = cutField(data)
		entries, data = cutField(data)
		runs = append(runs, watchedRun{folderKey{agent, string(path)}, entries})
	}
	return runs
}

func (r watchedRun) all(yield func(watched) bool) {
	for data := r.entries; len(data) > 0; {
		name, rest := cutField(data)
		if len(rest) <= 8 {
			return
		}
		code, n := binary.Uvarint(rest[8:])
		if n <= 0 || !yield(watched{r.folder.path, string(name), binary.LittleEndian.Uint64(rest), int64(code >> 1), code&1 == 1}) {
			return
		}
		data = rest[8+n:]
	}
}

// appendRuns makes short runs, so that two cores can share those of a large folder.
func appendRuns(data []byte, all []watched) []byte {
	const longestRun = 256
	slices.SortFunc(all, func(a, b watched) int {
		return cmp.Or(strings.Compare(a.folder, b.folder), strings.Compare(a.name, b.name))
	})
	var entries []byte
	for len(all) > 0 {
		count := 0
		for entries = entries[:0]; count < min(len(all), longestRun) && all[count].folder == all[0].folder; count++ {
			entries = all[count].appendTo(entries)
		}
		data = append(binary.AppendUvarint(data, uint64(len(all[0].folder))), all[0].folder...)
		data = append(binary.AppendUvarint(data, uint64(len(entries))), entries...)
		all = all[count:]
	}
	return data
}

func (w watched) appendTo(data []byte) []byte {
	code := uint64(max(0, w.modified)) << 1
	if w.isSubagents {
		code |= 1
	}
	data = append(binary.AppendUvarint(data, uint64(len(w.name))), w.name...)
	return binary.AppendUvarint(binary.LittleEndian.AppendUint64(data, w.stamp), code)
}

// newWatchList keeps the latest to change, then the folders in which a session may begin, then the
// sessions' own transcripts, and then as many of the rest as there is room for.
func newWatchList(agent string, all []watched) watchList {
	slices.SortFunc(all, func(a, b watched) int {
		return cmp.Or(cmp.Compare(b.modified, a.modified), strings.Compare(a.folder, b.folder), strings.Compare(a.name, b.name))
	})
	likeliest, rest := all[:min(len(all), mostLikely)], all[min(len(all), mostLikely):]
	list := watchList{agent: agent, isPartial: len(all) > mostWatched}
	if list.isPartial {
		slices.SortStableFunc(rest, func(a, b watched) int {
			return cmp.Or(falseFirst(a.isSubagents, b.isSubagents), falseFirst(!a.isFolder(), !b.isFolder()))
		})
		rest = rest[:mostWatched-mostLikely]
	}
	list.data = appendRuns(nil, likeliest)
	list.likeliest = len(list.data)
	list.data = appendRuns(list.data, rest)
	return list
}

// watchedRootsFact has the hash of the roots that the lists cover, or 0 if there are none.
const watchedRootsFact = "watched_roots"

// rootsHash covers the roots that exist.
func (ix *Indexer) rootsHash() int64 {
	var hash uint64
	for _, agent := range ix.Agents {
		for _, root := range agent.Roots() {
			if _, err := statAt(nil, root.Path); !isMissing(err) {
				hash += mix(uint64(scopedHash(agent.Name(), root.Path)))
			}
		}
	}
	return int64(hash | 1)
}

// takeWatchLists voids the lists until the end of a run, since one that is killed may have committed
// folders that they lack. It returns nil if they are void already, as after such a kill.
func (w *writer) takeWatchLists() (map[string]watchList, error) {
	roots, err := w.tx.Fact(watchedRootsFact)
	if err != nil || roots == 0 {
		return nil, err
	}
	lists, err := loadWatchLists(w.tx)
	if err != nil {
		return nil, err
	}
	byAgent := map[string]watchList{}
	for _, list := range lists {
		byAgent[list.agent] = list
	}
	return byAgent, w.tx.SetFact(watchedRootsFact, 0)
}

// saveWatchLists follows the reading of the folders of a survey.
func (w *writer) saveWatchLists(old map[string]watchList, found surveyResult) error {
	switch {
	case found.partial && old == nil:
		return nil
	case !found.partial:
		old = nil
		if err := w.tx.Exec("DELETE FROM watch_list"); err != nil {
			return err
		}
	}
	byAgent := map[string][]*folder{}
	for _, f := range found.all() {
		byAgent[f.agent.Name()] = append(byAgent[f.agent.Name()], f)
	}
	for agent, folders := range byAgent {
		if err := w.saveWatchList(agent, old[agent], folders); err != nil {
			return err
		}
	}
	return w.tx.SetFact(watchedRootsFact, found.roots)
}

func (w *writer) saveWatchList(agent string, old watchList, folders []*folder) error {
	var all []watched
	isListed := set[string]{}
	for _, f := range folders {
		isListed.add(f.path)
		entries, err := w.watchedIn(f)
		if err != nil {
			return err
		}
		all = append(all, entries...)
	}
	for _, run := range runsIn(agent, old.data) {
		if !isListed.has(run.folder.path) {
			all = slices.AppendSeq(all, run.all)
		}
	}
	list := newWatchList(agent, all)
	return w.tx.Exec("INSERT OR REPLACE INTO watch_list (agent, is_partial, likeliest, data) VALUES (?, ?, ?, coalesce(?, x''))",
		agent, list.isPartial || old.isPartial, list.likeliest, list.data)
}

func (w *writer) watchedIn(f *folder) ([]watched, error) {
	if f.missing {
		return nil, nil
	}
	ofSubagents, hasSessions := set[string]{}, f.depth < 2
	err := w.tx.Each("SELECT name, is_subagent FROM source WHERE agent = ? AND folder = ? AND NOT gone", func(row store.Row) error {
		var name string
		var isSubagent bool
		err := row.Scan(&name, &isSubagent)
		if isSubagent {
			ofSubagents.add(name)
		}
		hasSessions = hasSessions || !isSubagent
		return err
	}, f.agent.Name(), f.path)
	const nanosPerMilli = 1e6
	all := []watched{{f.path, itself, uint64(f.stamp), f.changedAt / nanosPerMilli, !hasSessions}}
	for i, file := range f.files {
		all = append(all, watched{f.path, file.Name, file.Stamp, f.modified[i] / nanosPerMilli, !hasSessions || ofSubagents.has(file.Name)})
	}
	return all, err
}
