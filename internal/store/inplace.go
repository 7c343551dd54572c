package store

import (
	"errors"
	"os"
	"path/filepath"
	"slices"

	"github.com/ncruces/go-sqlite3"
)

// An agent's database is large, in use, and may hold credentials beside its transcripts. So it is
// never copied: it is read where it lies, through a connection that cannot write.

var errChangedMeanwhile = errors.New("changed while it was being read")

// ReadInPlace runs fn on a snapshot of another program's database. Only the schema and the named
// tables can be read. It waits only briefly for a lock.
func ReadInPlace(path string, tables []string, fn func(*Tx) error) error {
	path, err := filepath.EvalSymlinks(path) // the log lies beside the real file
	if err != nil {
		return err
	}
	before, err := os.Stat(path)
	if err != nil {
		return err
	}
	if !before.Mode().IsRegular() {
		return errors.New("not a regular file")
	}
	// Even a read-only connection would make a log and its index, and leave them behind. With no
	// log the file is whole, so it is read without locks and checked afterwards.
	unlocked := usesLog(path) && !exists(path+"-wal")
	uri := uriOf(path) + "?mode=ro&_pragma=busy_timeout(200)"
	if unlocked {
		uri += "&immutable=1"
	}
	err = readTables(uri, path, tables, fn)
	if after, statErr := os.Stat(path); unlocked && statErr == nil && (after.Size() != before.Size() || !after.ModTime().Equal(before.ModTime())) {
		return errChangedMeanwhile
	}
	if errors.Is(err, ErrDamaged) {
		return ErrUnreadable // the advice in ErrDamaged is for lore's own
	}
	return err
}

func readTables(uri, path string, tables []string, fn func(*Tx) error) (err error) {
	defer recoverDriverPanic(&err)
	conn, err := sqlite3.Open(uri)
	if err != nil {
		return wrap(path, err)
	}
	defer conn.Close()
	tx := &Tx{conn: conn, path: path, prepared: map[string]*sqlite3.Stmt{}, release: func(*sqlite3.Conn) {}}
	defer tx.Rollback()
	if err := tx.script("PRAGMA temp_store = memory; BEGIN"); err != nil {
		return err
	}
	err = conn.SetAuthorizer(func(action sqlite3.AuthorizerActionCode, name, _, _, _ string) sqlite3.AuthorizerReturnCode {
		if action == sqlite3.AUTH_SELECT || action == sqlite3.AUTH_FUNCTION || action == sqlite3.AUTH_TRANSACTION ||
			action == sqlite3.AUTH_READ && (name == "sqlite_master" || slices.Contains(tables, name)) {
			return sqlite3.AUTH_OK
		}
		return sqlite3.AUTH_DENY
	})
	if err != nil {
		return err
	}
	return fn(tx)
}

// usesLog reports whether a database's header says that it is in WAL mode.
func usesLog(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	const readVersionAt, wal = 19, 2
	var version [1]byte
	_, err = file.ReadAt(version[:], readVersionAt)
	return err == nil && version[0] == wal
}
