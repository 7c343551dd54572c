package ingest

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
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

	holder := column(t, ix, "SELECT uid FROM message WHERE own_text <> ''")[0]
	must(t, os.Remove(filepath.Join(root, "p", holder+".jsonl")))
	index(t, ix)
	expect(t, ix, texts, said, said)

	must(t, os.RemoveAll(filepath.Join(root, "p")))
	index(t, ix)
	expect(t, ix, "SELECT count(*) FROM message", "0")
}
