package store

import (
	"errors"
	"fmt"
	"path/filepath"
	"strconv"
	"syscall"

	"github.com/ncruces/go-sqlite3"
)

// A Tx is a transaction that keeps its statements prepared. It is for one goroutine.
//
// It uses the driver directly: through database/sql, reading a row takes twice as long
// and writing one a third longer.
type Tx struct {
	conn     *sqlite3.Conn // nil once the transaction has ended
	path     string
	prepared map[string]*sqlite3.Stmt
	release  func(*sqlite3.Conn)

	readOf        *Store // set if it only reads, and others can be begun beside it
	changesBefore int64  // on its connection
}

// Commit ends the transaction and keeps its changes.
func (tx *Tx) Commit() error {
	defer tx.Rollback()
	if tx.conn.TotalChanges() != tx.changesBefore {
		err := tx.Exec("INSERT INTO store_fact (name, value) VALUES (?, 1) ON CONFLICT DO UPDATE SET value = value + 1", commitsFact)
		if err != nil {
			return err
		}
	}
	return tx.script("COMMIT")
}

// Rollback ends the transaction, unless it has ended.
func (tx *Tx) Rollback() {
	if tx.conn == nil {
		return
	}
	// These repeat errors that were returned already, or concern changes being dropped.
	for _, stmt := range tx.prepared {
		_ = stmt.Close()
	}
	if !tx.conn.GetAutocommit() {
		_ = tx.conn.Exec("ROLLBACK")
	}
	tx.release(tx.conn)
	tx.conn = nil
}

func (tx *Tx) script(statements string) error { return wrap(tx.path, tx.conn.Exec(statements)) }

func wrap(path string, err error) error {
	if err == nil {
		return nil
	}
	if errors.Is(err, sqlite3.CORRUPT) || errors.Is(err, sqlite3.NOTADB) {
		return fmt.Errorf("%s %w", path, ErrDamaged)
	}
	if errors.Is(err, sqlite3.FULL) || errors.Is(err, sqlite3.IOERR_SHMSIZE) || errors.Is(err, syscall.ENOSPC) {
		return fmt.Errorf("cannot write %s: %w", path, errNoSpace)
	}
	return fmt.Errorf("%s: %w", path, err)
}

// errNoSpace takes the place of SQLite's words, which may be only "disk I/O error".
var errNoSpace = errors.New("no space left on device. What was stored is safe; free some, and try again")

func (tx *Tx) bind(query string, args []any) (stmt *sqlite3.Stmt, err error) {
	stmt = tx.prepared[query]
	if stmt == nil {
		if stmt, _, err = tx.conn.Prepare(query); err != nil {
			return nil, wrap(tx.path, err)
		}
		tx.prepared[query] = stmt
	}
	if stmt.Busy() || stmt.BindCount() != len(args) {
		return nil, errors.New("statement is running, or has the wrong number of arguments: " + query)
	}
	for i, arg := range args {
		if err := bindValue(stmt, i+1, arg); err != nil {
			return nil, wrap(tx.path, err)
		}
	}
	return stmt, nil
}

// ColumnNames returns the names of a query's columns, without running it.
func (tx *Tx) ColumnNames(query string) ([]string, error) {
	stmt, err := tx.bind(query, nil)
	if err != nil {
		return nil, err
	}
	names := make([]string, stmt.ColumnCount())
	for i := range names {
		names[i] = stmt.ColumnName(i)
	}
	return names, nil
}

// Exec runs one statement.
func (tx *Tx) Exec(query string, args ...any) error {
	stmt, err := tx.bind(query, args)
	if err != nil {
		return err
	}
	return wrap(tx.path, stmt.Exec())
}

// Change runs one statement and reports whether it changed any row.
func (tx *Tx) Change(query string, args ...any) (bool, error) {
	err := tx.Exec(query, args...)
	return err == nil && tx.conn.Changes() > 0, err
}

// Insert runs an INSERT and returns the new row's id.
func (tx *Tx) Insert(query string, args ...any) (int64, error) {
	err := tx.Exec(query, args...)
	return tx.conn.LastInsertRowID(), err
}

// Each calls fn for every row of a query. fn must not run the same query.
func (tx *Tx) Each(query string, fn func(Row) error, args ...any) error {
	stmt, err := tx.bind(query, args)
	if err != nil {
		return err
	}
	for stmt.Step() {
		if err := fn(Row{stmt}); err != nil {
			_ = stmt.Reset() // fn's error is the one to report
			return err
		}
	}
	if err := stmt.Err(); err != nil {
		_ = stmt.Reset() // which repeats err
		return wrap(tx.path, err)
	}
	return wrap(tx.path, stmt.Reset())
}

// All returns the rows of a query. fields lists where in a T each column goes.
func All[T any](tx *Tx, query string, fields func(*T) []any, args ...any) ([]T, error) {
	var item *T
	var dest []any
	items := []T{}
	err := tx.Each(query, func(row Row) error {
		if item == nil {
			item = new(T)
			dest = fields(item)
		}
		err := row.Scan(dest...)
		items = append(items, *item)
		return err
	}, args...)
	return items, err
}

// First is [All] for a query that gives at most one row.
func First[T any](tx *Tx, query string, fields func(*T) []any, args ...any) (item T, found bool, err error) {
	err = tx.Each(query, func(row Row) error {
		found = true
		return row.Scan(fields(&item)...)
	}, args...)
	return item, found, err
}

func whole[T any](v *T) []any { return []any{v} }

// Column returns the values of a one-column query.
func Column[T any](tx *Tx, query string, args ...any) ([]T, error) {
	return All(tx, query, whole[T], args...)
}

// Value returns the single value of a query, or the zero value if it gives no row.
func Value[T any](tx *Tx, query string, args ...any) (T, error) {
	value, _, err := First(tx, query, whole[T], args...)
	return value, err
}

// List formats ids as one argument, for "IN (SELECT value FROM json_each(?))".
func List(ids []int64) string {
	list := []byte{'['}
	for i, id := range ids {
		if i > 0 {
			list = append(list, ',')
		}
		list = strconv.AppendInt(list, id, 10)
	}
	return string(append(list, ']'))
}

// Fact returns a number that the store keeps about itself, or 0 if it is not set.
func (tx *Tx) Fact(name string) (int64, error) {
	return Value[int64](tx, "SELECT value FROM store_fact WHERE name = ?", name)
}

// SetFact sets a number that [Tx.Fact] returns.
func (tx *Tx) SetFact(name string, value int64) error {
	return tx.Exec("INSERT OR REPLACE INTO store_fact (name, value) VALUES (?, ?)", name, value)
}

// Dir returns the folder that the store is in, which has lore's caches too.
func (tx *Tx) Dir() string { return filepath.Dir(tx.path) }
