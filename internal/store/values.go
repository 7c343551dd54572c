package store

import (
	"fmt"
	"reflect"

	"github.com/ncruces/go-sqlite3"
)

// A Row is the current row of a query.
type Row struct{ stmt *sqlite3.Stmt }

// Bytes returns a column without copying it. It is valid until the next statement runs.
func (r Row) Bytes(column int) []byte { return r.stmt.ColumnRawBlob(column) }

// Scan copies the columns into dest, which are pointers to integers, floats, booleans,
// strings or byte slices. NULL reads as the zero value.
func (r Row) Scan(dest ...any) error {
	for i, d := range dest {
		switch d := d.(type) {
		case *int64:
			*d = r.stmt.ColumnInt64(i)
		case *string:
			*d = r.stmt.ColumnText(i)
		case *[]byte:
			*d = r.stmt.ColumnBlob(i, nil)
		case *bool:
			*d = r.stmt.ColumnBool(i)
		case *PackedUID:
			if err := d.scan(r.stmt, i); err != nil {
				return err
			}
		default:
			if err := r.scanNamedType(i, reflect.ValueOf(d).Elem()); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r Row) scanNamedType(column int, into reflect.Value) error {
	switch {
	case into.CanInt():
		into.SetInt(r.stmt.ColumnInt64(column))
	case into.CanUint():
		into.SetUint(uint64(r.stmt.ColumnInt64(column)))
	case into.CanFloat():
		into.SetFloat(r.stmt.ColumnFloat(column))
	case into.Kind() == reflect.String:
		into.SetString(r.stmt.ColumnText(column))
	default:
		return fmt.Errorf("cannot read a column into a %s", into.Type())
	}
	return nil
}

// bindValue takes what [Row.Scan] gives, or a pointer to it, so that one list of a
// struct's fields serves for both reading and writing.
func bindValue(stmt *sqlite3.Stmt, param int, arg any) error {
	switch v := arg.(type) {
	case int64:
		return stmt.BindInt64(param, v)
	case *int64:
		return stmt.BindInt64(param, *v)
	case string:
		return stmt.BindText(param, v)
	case *string:
		return stmt.BindText(param, *v)
	case *bool:
		return stmt.BindBool(param, *v)
	case PackedUID:
		return v.bind(stmt, param)
	}
	switch v := reflect.Indirect(reflect.ValueOf(arg)); {
	case v.CanInt():
		return stmt.BindInt64(param, v.Int())
	case v.CanUint():
		return stmt.BindInt64(param, int64(v.Uint()))
	case v.CanFloat():
		return stmt.BindFloat(param, v.Float())
	case v.Kind() == reflect.Bool:
		return stmt.BindBool(param, v.Bool())
	case v.Kind() == reflect.String:
		return stmt.BindText(param, v.String())
	case v.Kind() == reflect.Slice:
		return stmt.BindBlob(param, v.Bytes())
	default:
		return fmt.Errorf("cannot write a %s to a column", v.Kind())
	}
}
