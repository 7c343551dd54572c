package store

import (
	"errors"
	"fmt"

	"github.com/ncruces/go-sqlite3"
)

// Scrub rewrites the database and empties its log, so that nothing deleted lingers in either.
func (s *Store) Scrub() error {
	s.checkpoints.running.Lock()
	defer s.checkpoints.running.Unlock()
	// The copy that it works on may not fit in memory. It has only what is kept.
	conn, err := connect(s.Path, "mode=rw&_pragma=secure_delete(on)&_pragma=temp_store(file)")
	if err != nil {
		return err
	}
	defer conn.Close()
	if err = conn.Exec("VACUUM"); err == nil {
		_, _, err = conn.WALCheckpoint("main", sqlite3.CHECKPOINT_TRUNCATE)
	}
	if errors.Is(err, sqlite3.BUSY) {
		return fmt.Errorf("another program is reading %s, so deleted text is still in its files; close that, and run lore index", s.Path)
	}
	return wrap(s.Path, err)
}
