package vault

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestTheCatalogSparesReadingAndMissesNoChange(t *testing.T) {
	root, state := t.TempDir(), t.TempDir()
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	pathOf := func(n int) string { return filepath.Join(root, "deferred", fmt.Sprint(n, ".md")) }
	write := func(n int, status string, at time.Time) {
		must(os.WriteFile(pathOf(n), []byte("---\nstatus: "+status+"\n---\nLater.\n"), 0o600))
		must(os.Chtimes(pathOf(n), at, at))
	}
	expect := func(why string, open int) {
		t.Helper()
		v := &Vault{Root: root, StateDir: state, Warn: func(message string) { t.Error(message) }}
		if got := v.Stats().OpenDeferred; got != open {
			t.Errorf("%s: %d are open, want %d", why, got, open)
		}
	}
	must(os.Mkdir(filepath.Join(root, "deferred"), 0o700))
	long, now := time.Now().Add(-time.Hour), time.Now().Add(time.Minute)
	for n := range 40 {
		write(n, "open", long)
	}
	write(40, "open", now)
	expect("at first", 41)

	write(0, "done", long)
	expect("a note of the same size and time is not read again", 41)
	write(0, "done", long.Add(time.Second))
	expect("one of another time is", 40)
	write(40, "done", now)
	expect("so is one that was fresh when it was read", 39)
	must(os.Remove(pathOf(1)))
	expect("a note is deleted", 38)
	must(os.WriteFile((&Vault{Root: root, StateDir: state}).catalogPath(), []byte("damaged"), 0o600))
	expect("the catalog is damaged", 38)
}
