package cursor

import (
	"cmp"
	"encoding/hex"
	"encoding/json"
	"path/filepath"

	"lore/internal/store"
	"lore/internal/transcript"
	"lore/internal/transcript/jsonl"
	"lore/internal/transcript/snapshot"
)

// A store.db has its messages as JSON, among blobs of protobuf that are not read.

var chatTables = []string{"meta", "blobs"}

// jsonBlobs selects those that may be messages. One that is too long to tell is NULL.
func jsonBlobs() string {
	return "SELECT " + snapshot.Data() + " AS record FROM blobs WHERE typeof(data) <> 'null' AND hex(substr(coalesce(record, '{'), 1, 1)) = '7B'"
}

func hasConversation(path string) (has bool) {
	err := store.ReadInPlace(path, chatTables, func(tx *store.Tx) (err error) {
		has, err = store.Value[bool](tx, "SELECT 1 FROM ("+jsonBlobs()+`) WHERE instr(CAST(record AS TEXT), '"role":"user"') LIMIT 1`)
		return err
	})
	return has && err == nil
}

func chatOpener(path string) snapshot.Opener {
	return func(use func(snapshot.Walk) error) error {
		return store.ReadInPlace(path, chatTables, func(tx *store.Tx) error {
			return use(func(sink *snapshot.Sink) error { return walkChat(tx, filepath.Base(filepath.Dir(path)), sink) })
		})
	}
}

type chatFacts struct {
	Name, WorkspacePath string
	CreatedAt           int64
}

func readFacts(tx *store.Tx) (facts chatFacts, err error) {
	value, err := store.Value[string](tx, "SELECT value FROM meta WHERE key = '0'")
	if data, err := hex.DecodeString(value); err == nil {
		_ = snapshot.Decode(data, &facts) // the messages can do without
	}
	return facts, err
}

func walkChat(tx *store.Tx, session string, sink *snapshot.Sink) error {
	if isSetUp, err := store.Value[bool](tx, "SELECT count(*) = 2 FROM sqlite_master WHERE name IN ('meta', 'blobs')"); !isSetUp {
		return err
	}
	facts, err := readFacts(tx)
	if err != nil {
		return err
	}
	c := conversation{session: session, Dir: facts.WorkspacePath, Time: facts.CreatedAt}
	var held []transcript.Message // until their calls' results have been read
	release := func() {
		for _, m := range held {
			sink.Message(m)
		}
		held = nil
	}
	err = tx.Each(jsonBlobs()+" ORDER BY rowid", func(row store.Row) error {
		var r record
		data := row.Bytes(0)
		if len(data) == 0 {
			sink.Problem(jsonl.ErrTooLong)
			return nil
		}
		if err := jsonl.CheckBlocks(data); err != nil {
			sink.Problem(err)
			return nil
		}
		if isMessage := json.Valid(data) && snapshot.Decode(data, &r) == nil && r.Role != ""; !isMessage {
			return nil // the files that the agent saw are blobs too
		}
		if r.Role == "tool" {
			joinResults(held, &r)
			return nil
		}
		release()
		var problem error
		if held, problem = c.read(&r); problem != nil {
			release()
			sink.Problem(problem)
		}
		return nil
	})
	release()
	sink.Whole.Session, sink.Whole.Dir = session, c.Dir
	if name := cmp.Or(facts.Name, untitled); name != untitled {
		sink.Title = transcript.Message{Position: transcript.Position{Time: facts.CreatedAt, Dir: c.Dir}, Text: name}
	}
	return err
}

const untitled = "New Agent"
