package store

import (
	"errors"
	"os"
	"sync"

	"github.com/ncruces/go-sqlite3"
)

// Copying the write-ahead log into the database waits twice for the disk, which was a
// fifth of a first index. It is done beside the next transaction, on a second
// connection. The log can start over only when all of it has been copied, so once it is
// long the writer does wait.
const (
	checkpointPages = 256  // 4 MiB
	longLogPages    = 4096 // 64 MiB
)

type checkpointer struct {
	store   *Store
	running sync.Mutex
}

// afterCommit is SQLite's hook, and is told the length of the log. A checkpoint that
// fails loses nothing and is tried again, so its error is dropped, as SQLite's own is.
func (c *checkpointer) afterCommit(conn *sqlite3.Conn, schema string, pages int) error {
	switch {
	case pages >= longLogPages:
		c.running.Lock()
		defer c.running.Unlock()
		_, _, _ = conn.WALCheckpoint(schema, sqlite3.CHECKPOINT_PASSIVE)
	case pages >= checkpointPages && c.running.TryLock():
		go func() {
			defer c.running.Unlock()
			if conn, err := c.store.writers.take(c.store.Path); err == nil {
				_ = conn.Exec("PRAGMA wal_checkpoint(passive)")
				c.store.writers.put(conn)
			}
		}()
	}
	return nil
}

// Sync makes what was committed outlast a power cut. SQLite waits for the disk only at a
// checkpoint, which will do for what can be read from a transcript again. On macOS, [os.File.Sync]
// flushes the drive's cache too.
func (s *Store) Sync() error {
	log, err := os.OpenFile(s.Path+"-wal", os.O_RDWR, 0) // SQLite locks other files
	if err != nil {
		return err
	}
	return errors.Join(log.Sync(), log.Close())
}
