// Package store owns lore.db: creating and recognising it, its migrations, its
// transactions and the lock that admits one indexer. The schema is in migrations/.
// Queries belong to the packages that need them.
package store

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/gofrs/flock"
	"github.com/ncruces/go-sqlite3"

	"lore/internal/system/safefile"
)

// applicationID marks a database as lore's. It spells "lore".
const applicationID = 0x6c6f7265

const (
	magic      = "SQLite format 3\x00"
	createLock = "create.lock"
	writeLock  = "write.lock"
	indexLock  = "index.lock"
)

// Reasons for refusing a database, which is then left as it was.
var (
	ErrNewer = errors.New("was written by a newer lore; upgrade lore to open it.\n" +
		"If you have, an MCP server or daemon that was running before must be restarted")
	ErrDamaged = errors.New("is damaged. Do not delete it: it may be the only copy of old sessions and notes.\n" +
		"lore doctor --repair sets it aside, and recovers what it can")
	ErrForeign = errors.New("is not lore's database, so lore leaves it alone; move it away, or set LORE_HOME to another folder")
)

// A Store is an open database. It is safe for concurrent use.
type Store struct {
	Path string

	// Connections are made when first needed, so a query that finds nothing new never
	// opens the file for writing.
	readers, writers pool
	checkpoints      checkpointer

	// isLongLived says that a newer lore could migrate the file while it is open.
	isLongLived bool
}

// Open opens the database in dir, creating or migrating it as needed.
func Open(dir string) (*Store, error) {
	s := &Store{Path: PathIn(dir), isLongLived: true}
	s.readers.options = "mode=ro&_pragma=cache_size(-1000)"
	s.writers.options = "mode=rw&_pragma=synchronous(normal)&_pragma=cache_size(-16000)&_pragma=secure_delete(on)" +
		"&_pragma=journal_size_limit(100000000)"
	s.checkpoints.store = s
	s.writers.prepare = func(conn *sqlite3.Conn) { conn.WALHook(s.checkpoints.afterCommit) }
	if err := FinishReplace(dir); err != nil {
		return nil, err
	}
	err := Recognise(s.Path)
	if errors.Is(err, os.ErrNotExist) {
		err = create(s.Path)
	}
	if err != nil {
		return nil, err
	}
	if err := s.migrate(); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

// Peek opens the database in dir for reading only, for one who cannot wait: it creates and
// migrates nothing, and a lock that is not lifted at once is an error.
func Peek(dir string) (*Store, error) {
	s := &Store{Path: PathIn(dir)}
	s.readers.options = "mode=ro&_pragma=busy_timeout(50)"
	if err := Recognise(s.Path); err != nil {
		return nil, err
	}
	return s, nil
}

func connect(path, options string) (*sqlite3.Conn, error) {
	// A message may be 64 MiB, and SQLite holds several copies of it while writing.
	const maxMemory = 1 << 30
	// The driver would create this file readable by all. If it cannot be made, the
	// driver says why.
	if shm, err := os.OpenFile(path+"-shm", os.O_RDONLY|os.O_CREATE, 0o600); err == nil {
		_ = shm.Close()
	}
	uri := uriOf(path) + "?modeof=" + strings.ReplaceAll(url.QueryEscape(path), "+", "%20") +
		"&_pragma=busy_timeout(60000)&_pragma=temp_store(memory)&" + options
	if !strings.Contains(options, "mode=ro") {
		// On macOS, a plain fsync leaves the data in the drive's cache, and a power cut could damage
		// the file. These change how SQLite waits for the disk, and not how often.
		uri += "&_pragma=checkpoint_fullfsync(on)&_pragma=fullfsync(on)"
	}
	conn, err := sqlite3.OpenContext(sqlite3.WithMaxMemory(context.Background(), maxMemory), uri)
	return conn, wrap(path, err)
}

// uriOf puts no slash before a drive's letter, since the driver would take it for part of the path.
func uriOf(path string) string {
	escaped := (&url.URL{Path: filepath.ToSlash(path)}).EscapedPath()
	if strings.HasPrefix(escaped, "/") {
		return "file://" + escaped
	}
	return "file:" + escaped
}

// A pool keeps idle connections of one kind.
type pool struct {
	options string
	prepare func(*sqlite3.Conn) // if set, is given each new connection
	mu      sync.Mutex
	idle    []*sqlite3.Conn
}

func (p *pool) take(path string) (*sqlite3.Conn, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.idle) == 0 {
		conn, err := connect(path, p.options)
		if err != nil {
			return nil, err
		}
		if p.prepare != nil {
			p.prepare(conn)
		}
		return conn, nil
	}
	conn := p.idle[len(p.idle)-1]
	p.idle = p.idle[:len(p.idle)-1]
	return conn, nil
}

func (p *pool) put(conn *sqlite3.Conn) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.idle = append(p.idle, conn)
}

func (p *pool) close() (err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, conn := range p.idle {
		err = errors.Join(err, conn.Close())
	}
	p.idle = nil
	return err
}

func (s *Store) begin(from *pool, statement string) (*Tx, error) {
	conn, err := from.take(s.Path)
	if err != nil {
		return nil, err
	}
	tx := &Tx{conn: conn, path: s.Path, prepared: map[string]*sqlite3.Stmt{}, release: from.put, changesBefore: conn.TotalChanges()}
	if err := tx.script(statement); err != nil {
		tx.Rollback()
		return nil, err
	}
	return tx, nil
}

// Recognise returns nil for lore's own database, and else os.ErrNotExist, [ErrForeign],
// [ErrDamaged], [ErrNewer] or why it cannot tell. It reads the header without SQLite.
func Recognise(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	var header [100]byte
	n, err := io.ReadFull(file, header[:])
	switch {
	case errors.Is(err, io.EOF):
		return os.ErrNotExist // an empty file, as sqlite3 leaves when asked to open a missing one
	case err != nil && n == 0:
		return err
	case !strings.HasPrefix(string(header[:n]), magic) || n < len(header): // nobody else's file has this name and is no database
		return fmt.Errorf("%s %w", path, ErrDamaged)
	case binary.BigEndian.Uint32(header[68:]) != applicationID:
		return fmt.Errorf("%s %w", path, ErrForeign)
	}
	return checkVersion(path, int(binary.BigEndian.Uint32(header[60:])))
}

// create builds the database under another name, so that no process ever sees it
// without its mark.
func create(path string) (err error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return fmt.Errorf("cannot create lore's folder: %w; set LORE_HOME to a writable one", err)
	}
	lock := flock.New(filepath.Join(filepath.Dir(path), createLock))
	if err := lock.Lock(); err != nil {
		return fmt.Errorf("cannot create lore's database: %w; set LORE_HOME to a writable folder", err)
	}
	defer func() { err = errors.Join(err, lock.Unlock()) }()
	if err := Recognise(path); !errors.Is(err, os.ErrNotExist) {
		return err
	}
	draft := path + ".new"
	if err := os.WriteFile(draft, nil, 0o600); err != nil {
		return err
	}
	db, err := connect(draft, fmt.Sprintf("_pragma=page_size(%d)", PageSize))
	if err != nil {
		return err
	}
	err = db.Exec(fmt.Sprintf("PRAGMA application_id = %d; PRAGMA journal_mode = wal", applicationID))
	if err := errors.Join(err, db.Close()); err != nil {
		return wrap(path, err)
	}
	_ = os.Remove(draft + "-shm") // SQLite may have done so
	if err := moveStrays(path); err != nil {
		return err
	}
	return safefile.Rename(draft, path)
}

// Close closes the database. The writer goes last, so that it can fold the
// write-ahead log back into the file.
func (s *Store) Close() error {
	s.checkpoints.running.Lock()
	defer s.checkpoints.running.Unlock()
	return errors.Join(s.readers.close(), s.writers.close())
}

// Read runs fn on a snapshot of the last commit. It never waits for a writer.
func (s *Store) Read(fn func(*Tx) error) error {
	tx, err := s.begin(&s.readers, "BEGIN; PRAGMA schema_version") // which opens the log
	if needsWriting(err) {
		if aloneErr := s.readAlone(fn); !needsWriting(aloneErr) { // else the first error has the cause
			return aloneErr
		}
	}
	if err != nil {
		return err
	}
	defer tx.Rollback()
	if s.isLongLived {
		if _, err := tx.schemaVersion(); err != nil {
			return err
		}
		tx.readOf = s
	}
	return fn(tx)
}

// Write runs fn in a transaction, and commits it unless fn fails.
func (s *Store) Write(fn func(*Tx) error) error {
	tx, err := s.Begin()
	if err != nil {
		return err
	}
	defer tx.Rollback()
	if err := fn(tx); err != nil {
		return err
	}
	return tx.Commit()
}

// Begin starts a write transaction. It checks the schema's version each time, since a
// newer lore may have migrated the file under a long-lived process.
func (s *Store) Begin() (*Tx, error) {
	// The indexer begins again the moment that it commits, so SQLite's own polling could
	// wait for ever. Whoever waits holds this lock, and is therefore next.
	turn := flock.New(filepath.Join(filepath.Dir(s.Path), writeLock))
	if err := turn.Lock(); err != nil {
		return nil, fmt.Errorf("cannot write to lore's folder: %w", err)
	}
	defer turn.Close()
	tx, err := s.begin(&s.writers, "BEGIN IMMEDIATE")
	if err != nil {
		return nil, err
	}
	if _, err := tx.schemaVersion(); err != nil {
		tx.Rollback()
		return nil, err
	}
	return tx, nil
}

// An IndexLock is the right to index. The system releases it if the process dies.
type IndexLock struct{ *flock.Flock }

// IndexLock returns the lock, not yet taken.
func (s *Store) IndexLock() IndexLock {
	return IndexLock{flock.New(filepath.Join(filepath.Dir(s.Path), indexLock))}
}

// Wait takes the lock, waiting for whoever holds it.
func (l IndexLock) Wait(ctx context.Context) error {
	_, err := l.TryLockContext(ctx, 20*time.Millisecond)
	return err
}
