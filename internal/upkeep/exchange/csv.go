package exchange

import (
	"encoding/csv"
	"io"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"lore/internal/index/scope"
	"lore/internal/store"
)

// A CSV writes rows of which no cell can become a spreadsheet's formula.
type CSV struct{ out *csv.Writer }

// NewCSV returns a CSV, which must be flushed.
func NewCSV(w io.Writer) *CSV { return &CSV{csv.NewWriter(w)} }

// Header writes the names of the columns.
func (c *CSV) Header(names ...string) error {
	cells := make([]store.Cell, len(names))
	for i, name := range names {
		cells[i] = text(name)
	}
	return c.Row(cells...)
}

// Row writes a row. Text that a spreadsheet would evaluate gets an apostrophe before it.
func (c *CSV) Row(cells ...store.Cell) error {
	record := make([]string, len(cells))
	for i, cell := range cells {
		first, _ := utf8.DecodeRuneInString(strings.TrimLeftFunc(cell.Text, func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) }))
		record[i] = cell.Text
		isFormula := strings.ContainsRune("=+-@＝＋－＠", first) || strings.IndexAny(cell.Text, "\t\r\n") == 0
		if isFormula && !cell.IsNumber {
			record[i] = "'" + cell.Text
		}
	}
	return c.out.Write(record)
}

// Flush writes what is buffered.
func (c *CSV) Flush() error {
	c.out.Flush()
	return c.out.Error()
}

func text(s string) store.Cell { return store.Cell{Text: s} }

func number[T int | int64](n T) store.Cell {
	return store.Cell{Text: strconv.FormatInt(int64(n), 10), IsNumber: true}
}

func instant(at scope.Instant) store.Cell { return text(at.String()) }
