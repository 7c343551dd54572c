package cursor

import (
	"bytes"
	"cmp"
	"encoding/hex"
	"encoding/json"
	"errors"
	"path/filepath"

	"lore/internal/store"
	"lore/internal/transcript"
	"lore/internal/transcript/extract"
	"lore/internal/transcript/jsonl"
	"lore/internal/transcript/snapshot"
)

// A store.db has its messages as JSON, among blobs of protobuf that are not read.

func chatTables() extract.Tables { return extract.Tables{"meta", "blobs"} }

// jsonBlobs selects those that may be messages. One that is too long to tell is NULL.
func jsonBlobs() string {
	return "SELECT " + extract.Bounded("data") + " AS record FROM blobs WHERE typeof(data) <> 'null' AND hex(substr(coalesce(record, '{'), 1, 1)) = '7B'"
}

func hasConversation(path string) bool {
	found := errors.New("found")
	return errors.Is(chatRows().Open(path, func(each extract.Each[chatRow]) error {
		return each(func(row *chatRow) error {
			if bytes.Contains(row.Message, []byte(`"role":"user"`)) {
				return found
			}
			return nil
		})
	}), found)
}

// A chatRow is a record of an extract: first the facts, and then each message.
type chatRow struct {
	Facts   *chatFacts   `json:"facts,omitempty"`
	Message extract.JSON `json:"message,omitempty"` // absent if it is too long
}

func chatRows() extract.Source[chatRow] {
	return extract.InDatabase(chatTables(), func(tx *store.Tx, _ string, visit func(*chatRow) error) error {
		if isSetUp, err := store.Value[bool](tx, "SELECT count(*) = 2 FROM sqlite_master WHERE name IN ('meta', 'blobs')"); !isSetUp {
			return err
		}
		facts, err := readFacts(tx)
		if err != nil {
			return err
		}
		if err := visit(&chatRow{Facts: &facts}); err != nil {
			return err
		}
		return tx.Each(jsonBlobs()+" ORDER BY rowid", func(row store.Row) error { return visit(&chatRow{Message: row.Bytes(0)}) })
	})
}

func chatOpener(path string) snapshot.Opener {
	return func(use func(snapshot.Walk) error) error {
		return chatRows().Open(path, func(each extract.Each[chatRow]) error {
			return use(func(sink *snapshot.Sink) error { return walkChat(each, filepath.Base(filepath.Dir(path)), sink) })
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

func walkChat(each extract.Each[chatRow], session string, sink *snapshot.Sink) error {
	var facts chatFacts
	c := conversation{session: session}
	var held []transcript.Message // until their calls' results have been read
	release := func() {
		for _, m := range held {
			sink.Message(m)
		}
		held = nil
	}
	err := each(func(row *chatRow) error {
		if row.Facts != nil {
			facts = *row.Facts
			c.Dir, c.Time = facts.WorkspacePath, facts.CreatedAt
			return nil
		}
		var r record
		data := row.Message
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
