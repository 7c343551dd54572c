package store

import (
	"github.com/google/uuid"
	"github.com/ncruces/go-sqlite3"
)

// A PackedUID is a message's id as the message table has it. Most are UUIDs, which are stored as their 16 bytes
// in place of 36 letters. Any other is stored as text. The view whole_message spells both out, more slowly.
type PackedUID string

func (id PackedUID) bind(stmt *sqlite3.Stmt, param int) error {
	if packed, err := uuid.Parse(string(id)); err == nil && packed.String() == string(id) {
		return stmt.BindBlob(param, packed[:])
	}
	return stmt.BindText(param, string(id))
}

func (id *PackedUID) scan(stmt *sqlite3.Stmt, column int) error {
	if stmt.ColumnType(column) != sqlite3.BLOB {
		*id = PackedUID(stmt.ColumnText(column))
		return nil
	}
	packed, err := uuid.FromBytes(stmt.ColumnRawBlob(column))
	*id = PackedUID(packed.String())
	return err
}
