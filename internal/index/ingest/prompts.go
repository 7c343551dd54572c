package ingest

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"time"

	"github.com/cespare/xxhash/v2"

	"lore/internal/store"
	"lore/internal/transcript"
	"lore/internal/transcript/jsonl"
)

// An agent's log of prompts outlives its transcripts. What it has of a session that is not stored
// is imported, as the poorest copy of that session, and gives way to any other.

// promptsRead begins the name of the fact that says how much of an agent's log has been seen.
const promptsRead = "prompts_read "

// readPromptLogs follows a full run, under its lock.
func (ix *Indexer) readPromptLogs() error {
	for _, agent := range ix.Agents {
		log, ok := agent.(transcript.PromptLogger)
		if !ok || !ix.Config.KeepDeleted {
			continue
		}
		info, err := os.Stat(log.PromptLog())
		if err != nil || !info.Mode().IsRegular() {
			continue
		}
		if err := ix.readPromptLog(agent.Name(), log, info.Size()); err != nil {
			return fmt.Errorf("reading %s: %w", log.PromptLog(), err)
		}
	}
	return nil
}

// readPromptLog imports an agent's log, unless it had that size when it was last read.
func (ix *Indexer) readPromptLog(agent string, log transcript.PromptLogger, size int64) error {
	var seen int64
	err := ix.Store.Read(func(tx *store.Tx) (err error) {
		seen, err = tx.Fact(promptsRead + agent)
		return err
	})
	if err != nil || seen == size {
		return err
	}
	_, err = ix.importLocked(func(im *Import) error {
		if err := im.addPrompts(agent, log); err != nil {
			return err
		}
		return im.Tx.SetFact(promptsRead+agent, size)
	})
	return err
}

func (im *Import) addPrompts(agent string, log transcript.PromptLogger) error {
	file, err := jsonl.Open(log.PromptLog(), transcript.Checkpoint{})
	if err != nil {
		return nil //nolint:nilerr // the transcripts matter more, and must not fail for this
	}
	defer file.Close()
	lost, isStored := map[string][]transcript.Message{}, map[string]bool{}
	for line, more := file.Next(); more; line, more = file.Next() {
		session, m, ok := log.ParsePrompt(line.Data)
		if !ok || im.w.ignored.has(m.Dir) {
			continue
		}
		stored, isKnown := isStored[session]
		if session == "" {
			// Older releases name no session, so their prompts go by folder and day.
			session = fmt.Sprintf("prompts-%s-%08x", time.UnixMilli(m.Time).UTC().Format(time.DateOnly), uint32(xxhash.Sum64String(m.Dir)))
			stored, err = im.coversMoment(agent, m.Position)
		} else if !isKnown {
			stored, err = store.Value[bool](im.Tx, "SELECT 1 FROM session WHERE agent = ? AND key = ? AND messages > 0", agent, session)
			isStored[session] = stored
		}
		if err != nil {
			return err
		}
		if !stored {
			m.Seq = int64(len(lost[session]))
			m.UID = fmt.Sprintf("%08x%04x", uint32(xxhash.Sum64String(fmt.Sprint(session, m.Time))), m.Seq)
			lost[session] = append(lost[session], m)
		}
	}
	for _, session := range slices.Sorted(maps.Keys(lost)) {
		prompts := lost[session]
		target, err := im.Open(Origin{Agent: agent, Session: session, Name: "prompts", Length: int64(len(prompts)), Wholeness: PromptsOnly, Dir: prompts[0].Dir})
		if err != nil {
			return err
		}
		if target == nil {
			continue
		}
		if err := target.AddRead(&transcript.Batch{Messages: prompts}); err != nil {
			return err
		}
	}
	return nil
}

// coversMoment reports whether a session, stored or forgotten, was going on then and there.
func (im *Import) coversMoment(agent string, at transcript.Position) (bool, error) {
	const during = " agent = ?1 AND dir = ?2 AND ?3 BETWEEN started_at - 60000 AND ended_at + 60000"
	return store.Value[bool](im.Tx, "SELECT 1 FROM session WHERE messages > 0 AND"+during+" UNION ALL SELECT 1 FROM tombstone WHERE"+during+" LIMIT 1", agent, at.Dir, at.Time)
}
