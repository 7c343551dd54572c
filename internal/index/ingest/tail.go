package ingest

import (
	"maps"
	"os"
	"slices"

	"lore/internal/index/spend"
	"lore/internal/store"
	"lore/internal/system/price"
	"lore/internal/transcript"
	"lore/internal/transcript/jsonl"
)

// A Tail is the usage in a session's transcript after what is stored of it.
type Tail struct {
	Session  int64 // its row, or 0
	Unstored []spend.Unstored
	Context  int64 // the size of the main thread's last prompt, stored or not
	TooLong  bool  // there is more than could be read in a moment
}

// ReadTail reads on from a session's checkpoint, and stores nothing. What is stored of a
// response already, from this transcript or any other, is left out.
func ReadTail(tx *store.Tx, agent transcript.Agent, session, path string) (tail Tail, err error) {
	from, _, err := store.First(tx, `SELECT session.id, read_to, head, proof, state,
			(SELECT input + cache_write_5m + cache_write_1h + cache_read FROM response WHERE source_id = source.id AND thread = '' ORDER BY seq DESC LIMIT 1)
		FROM session LEFT JOIN source ON source.id = coalesce(
			(SELECT id FROM source WHERE session_id = session.id AND NOT gone AND NOT is_subagent AND messages > 0 ORDER BY id <> main_source), main_source)
		WHERE key = ? AND session.agent = ?`, func(c *transcript.Checkpoint) []any {
		return []any{&tail.Session, &c.Offset, &c.Head, &c.Proof, &c.State, &tail.Context}
	}, session, agent.Name())
	info, statErr := os.Stat(path)
	if err != nil || statErr != nil || info.Size() == from.Offset { // a new session has no file yet
		return tail, err
	}
	tail.TooLong = info.Size()-from.Offset >= jsonl.BatchBytes
	if tail.TooLong {
		return tail, nil
	}
	for batch, err := range agent.Read(transcript.Source{Path: path}, from) {
		if err != nil {
			return tail, err
		}
		tail.TooLong = batch.Restart && info.Size() >= jsonl.BatchBytes
		err = tail.add(tx, agent.Name(), batch.Responses)
		return tail, err
	}
	return tail, nil
}

func (t *Tail) add(tx *store.Tx, agent string, responses []transcript.Response) error {
	byKey := map[int64]transcript.Response{}
	for _, r := range responses {
		byKey[scopedHash(agent, r.Key)] = r
		if r.Thread == "" {
			t.Context = r.Tokens.Prompt()
		}
	}
	stored, err := store.All(tx, "SELECT "+responseColumns+" FROM response WHERE key_hash IN (SELECT value FROM json_each(?)) AND payer_id <> 0",
		(*responseRow).fields, store.List(slices.Collect(maps.Keys(byKey))))
	counted := map[int64]transcript.Response{}
	for _, r := range stored {
		counted[r.keyHash] = r.Response
	}
	for key, r := range byKey {
		if before, isBegun := counted[key]; r.Tokens.Exceeds(before.Tokens) {
			t.Unstored = append(t.Unstored, spend.Unstored{
				Request: price.Request{Model: r.Model, Time: r.Time, Tariff: r.Tariff, Prompt: r.Tokens.Prompt()},
				Tokens:  r.Tokens.Minus(before.Tokens), WebSearches: max(0, r.WebSearches-before.WebSearches), IsRest: isBegun,
			})
		}
	}
	return err
}
