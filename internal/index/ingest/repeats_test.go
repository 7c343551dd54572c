package ingest

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"lore/internal/store"
)

func TestARepeatedTextIsStoredOnceAndOutlivesOnlyItsFirstMessage(t *testing.T) {
	root := t.TempDir()
	ix := newIndexer(t, root, false)
	said := strings.Repeat("the same long words ", 5) + "again"
	for _, name := range []string{"a", "b", "c"} {
		write(t, filepath.Join(root, "p", name+".jsonl"), prompt(name, said))
	}
	index(t, ix)
	expect(t, ix, "SELECT count(*) FROM message WHERE own_text <> ''", "1")
	expect(t, ix, texts, said, said, said)

	holder := column(t, ix, "SELECT packed_uid FROM message WHERE own_text <> ''")[0]
	must(t, os.Remove(filepath.Join(root, "p", holder+".jsonl")))
	index(t, ix)
	expect(t, ix, texts, said, said)

	must(t, os.RemoveAll(filepath.Join(root, "p")))
	index(t, ix)
	expect(t, ix, "SELECT count(*) FROM message", "0")
}

func TestEveryKindOfIDComesBackAsItWasWritten(t *testing.T) {
	const id = "0a1b2c3d-4e5f-4a6b-8c7d-00ffe0f1a2b3"
	ids := []string{id, strings.ToUpper(id), strings.ReplaceAll(id, "-", ""), "{" + id + "}", "urn:uuid:" + id, "sixteen letters!"}
	root := t.TempDir()
	ix := newIndexer(t, root, false)
	var lines string
	for _, uid := range ids {
		lines += prompt(uid, "hello")
	}
	write(t, filepath.Join(root, "p", "s.jsonl"), lines)
	index(t, ix)
	expect(t, ix, "SELECT uid FROM whole_message ORDER BY seq", ids...)
	expect(t, ix, "SELECT count(*) FROM message WHERE typeof(packed_uid) = 'blob'", "1")
	must(t, ix.Store.Read(func(tx *store.Tx) error {
		scanned, err := store.Column[store.PackedUID](tx, "SELECT packed_uid FROM message ORDER BY seq")
		if fmt.Sprint(scanned) != fmt.Sprint(ids) {
			t.Errorf("read %v, want %v", scanned, ids)
		}
		return err
	}))
}
