package store

import (
	"encoding/hex"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/ncruces/go-sqlite3"
)

// A Cell is one value of a row.
type Cell struct {
	Text             string // a blob in hex
	IsNull, IsNumber bool
}

// ErrNotAQuery is returned for SQL that would do more than read.
var ErrNotAQuery = errors.New("only a query that reads is allowed, such as SELECT")

// onlyReading also refuses ATTACH, and so VACUUM INTO, which a read-only connection allows.
func onlyReading(action sqlite3.AuthorizerActionCode, name, _, _, _ string) sqlite3.AuthorizerReturnCode {
	const readingPragmas = " table_info table_xinfo table_list index_list index_info integrity_check quick_check "
	switch {
	case action == sqlite3.AUTH_SELECT, action == sqlite3.AUTH_READ, action == sqlite3.AUTH_FUNCTION, action == sqlite3.AUTH_RECURSIVE,
		action == sqlite3.AUTH_PRAGMA && strings.Contains(readingPragmas, " "+strings.ToLower(name)+" "),
		// SQLite asks this when it first sets up a table-valued function.
		action == sqlite3.AUTH_UPDATE && name == "sqlite_master":
		return sqlite3.AUTH_OK
	}
	return sqlite3.AUTH_DENY
}

// Query runs one statement that a user wrote, if it only reads. head is given the names
// of the columns, and then row each row, which it must not keep.
func (tx *Tx) Query(query string, head func([]string) error, row func([]Cell) error) (err error) {
	defer recoverDriverPanic(&err)
	if err := tx.conn.SetAuthorizer(onlyReading); err != nil {
		return err
	}
	defer func() { err = errors.Join(plainError(err), tx.conn.SetAuthorizer(nil)) }()
	stmt, rest, err := tx.conn.Prepare(query)
	if err != nil {
		return err
	}
	if stmt == nil {
		return errors.New("there is no statement in that")
	}
	defer stmt.Close()
	if next, _, err := tx.conn.Prepare(strings.TrimLeft(rest, "; \t\r\n")); err != nil || next != nil {
		_ = next.Close()
		return errors.New("give one statement at a time")
	}
	if !stmt.ReadOnly() || stmt.ColumnCount() == 0 {
		return ErrNotAQuery
	}
	names, cells := make([]string, stmt.ColumnCount()), make([]Cell, stmt.ColumnCount())
	for i := range names {
		names[i] = stmt.ColumnName(i)
	}
	if err := head(names); err != nil {
		return err
	}
	for stmt.Step() {
		for i := range cells {
			cells[i] = cellOf(stmt, i)
		}
		if err := row(cells); err != nil {
			return err
		}
	}
	return stmt.Err()
}

func cellOf(stmt *sqlite3.Stmt, column int) Cell {
	switch stmt.ColumnType(column) {
	case sqlite3.NULL:
		return Cell{IsNull: true}
	case sqlite3.INTEGER:
		return Cell{Text: stmt.ColumnText(column), IsNumber: true}
	case sqlite3.FLOAT:
		value := stmt.ColumnFloat(column)
		return Cell{Text: strconv.FormatFloat(value, 'g', 15, 64), IsNumber: !math.IsInf(value, 0)}
	case sqlite3.BLOB:
		return Cell{Text: hex.EncodeToString(stmt.ColumnRawBlob(column))}
	default:
		return Cell{Text: stmt.ColumnText(column)}
	}
}

func plainError(err error) error {
	switch {
	case err == nil:
		return nil
	case errors.Is(err, sqlite3.AUTH), errors.Is(err, sqlite3.READONLY), strings.Contains(err.Error(), "because it is a view"):
		return ErrNotAQuery
	}
	return errors.New(strings.TrimPrefix(err.Error(), "sqlite3: SQL logic error: "))
}

// recoverDriverPanic turns into an error the panic by which the driver says that its memory is used up.
func recoverDriverPanic(err *error) {
	if cause := recover(); cause != nil {
		if !strings.HasPrefix(fmt.Sprint(cause), "sqlite3: ") {
			panic(cause)
		}
		*err = fmt.Errorf("that is too large to read (%v)", cause)
	}
}
