package store_test

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/ncruces/go-sqlite3"

	"lore/internal/store"
)

func TestReadInPlace(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "odd #% name")
	path := filepath.Join(dir, "agent.db")
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	check(os.Mkdir(dir, 0o700))
	owner, err := sqlite3.Open(path)
	check(err)
	check(owner.Exec(`PRAGMA journal_mode = wal; CREATE TABLE said (text); INSERT INTO said VALUES ('hello');
		CREATE TABLE credential (token); INSERT INTO credential VALUES ('secret'); CREATE VIEW part AS SELECT token FROM credential`))
	ask := func(query string) (value string, err error) {
		err = store.ReadInPlace(path, []string{"said", "part"}, func(tx *store.Tx) (err error) {
			value, err = store.Value[string](tx, query)
			return err
		})
		return value, err
	}
	onDisk := func() (all []byte) {
		entries, err := os.ReadDir(dir)
		check(err)
		for _, entry := range entries {
			if all = append(all, entry.Name()...); entry.Name() != "agent.db-shm" { // readers mark their place there
				data, err := os.ReadFile(filepath.Join(dir, entry.Name()))
				check(err)
				all = append(all, data...)
			}
		}
		return all
	}
	for _, state := range []string{"in use", "closed"} {
		before := onDisk()
		if got, err := ask("SELECT text FROM said"); got != "hello" || err != nil {
			t.Errorf("%s: got %q, %v", state, got, err)
		}
		for _, query := range []string{"SELECT token FROM credential", "SELECT count(*) FROM credential", "SELECT * FROM part", "DELETE FROM said"} {
			if _, err := ask(query); !errors.Is(err, sqlite3.AUTH) {
				t.Errorf("%s: %s gave %v", state, query, err)
			}
		}
		if !bytes.Equal(before, onDisk()) {
			t.Errorf("%s: reading changed the folder", state)
		}
		check(owner.Close())
	}
	if store.ReadInPlace(path, nil, func(*store.Tx) error { return os.Truncate(path, 100) }) == nil {
		t.Error("a change under a reader that holds no lock went unnoticed")
	}
}
