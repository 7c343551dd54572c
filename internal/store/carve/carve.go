// Package carve reads the rows of a damaged SQLite file, page by page and with no schema.
//
// SQL stops at the first bad page of a table, and cannot start if the schema's is bad. SQLite's own
// recovery extension is not in the pure-Go build, so this follows https://sqlite.org/fileformat.html.
package carve

import (
	"encoding/binary"
	"errors"
	"io"
	"os"
)

// A Value is a column: text or a blob, an integer, or neither.
type Value struct {
	Kind    byte // 't' for text, 'i' for an integer, 'n' for NULL, else '?'
	Text    string
	Integer int64
}

// A Row is a record of any table or index.
type Row struct {
	ID     int64 // its rowid; 0 in an index or a table without one
	Values []Value
}

// Shape gives the kind of each column, by which a table's rows can be told.
func (r Row) Shape() string {
	shape := make([]byte, len(r.Values))
	for i, v := range r.Values {
		shape[i] = v.Kind
	}
	return string(shape)
}

type file struct {
	main, log io.ReaderAt
	pageSize  int
	pages     uint32
	inLog     map[uint32]int64 // where each page's last committed copy lies
}

// Each visits every row that can be read in a database and its write-ahead log. It is given the size
// of a page, since the header that says it may be gone.
func Each(path string, pageSize int, visit func(Row)) error {
	main, err := os.Open(path)
	if err != nil {
		return err
	}
	defer main.Close()
	info, err := main.Stat()
	if err != nil {
		return err
	}
	f := &file{main: main, pageSize: pageSize, pages: uint32((info.Size() + int64(pageSize) - 1) / int64(pageSize)), inLog: map[uint32]int64{}}
	if log, err := os.Open(path + "-wal"); err == nil {
		defer log.Close()
		f.readLog(log)
	} else if !errors.Is(err, os.ErrNotExist) {
		return err
	}
	f.each(visit)
	return nil
}

// readLog takes the frames of the log's current round, up to its last commit.
func (f *file) readLog(log io.ReaderAt) {
	const logHeader, frameHeader = 32, 24
	var header [logHeader]byte
	var frame [frameHeader]byte
	if _, err := log.ReadAt(header[:], 0); err != nil {
		return
	}
	f.log = log
	uncommitted := map[uint32]int64{}
	for at := int64(logHeader); ; at += int64(frameHeader + f.pageSize) {
		if _, err := log.ReadAt(frame[:], at); err != nil || string(frame[8:16]) != string(header[16:24]) {
			return
		}
		pageNumber, pagesAfterCommit := binary.BigEndian.Uint32(frame[:]), binary.BigEndian.Uint32(frame[4:])
		uncommitted[pageNumber] = at + frameHeader
		if pagesAfterCommit != 0 { // only a commit's frame has it
			for number, offset := range uncommitted {
				f.inLog[number] = offset
				if number <= f.pages+uint32(len(uncommitted)) {
					f.pages = max(f.pages, number)
				}
			}
			f.pages = max(f.pages, min(pagesAfterCommit, f.pages+uint32(len(f.inLog))))
			clear(uncommitted)
		}
	}
}

// page returns zeros for what cannot be read.
func (f *file) page(number uint32, into []byte) []byte {
	clear(into)
	if offset, isNewer := f.inLog[number]; isNewer {
		_, _ = f.log.ReadAt(into, offset)
	} else {
		_, _ = f.main.ReadAt(into, int64(number-1)*int64(f.pageSize))
	}
	return into
}

// The kinds of page that hold records.
const (
	indexInterior = 2
	indexLeaf     = 10
	tableLeaf     = 13
)

func (f *file) each(visit func(Row)) {
	buffer := make([]byte, f.pageSize)
	for number := uint32(2); number <= f.pages; number++ { // the first has only the schema
		page := f.page(number, buffer)
		kind, pointers := page[0], page[8:]
		if kind == indexInterior {
			pointers = page[12:]
		} else if kind != indexLeaf && kind != tableLeaf {
			continue
		}
		for i := range min(int(binary.BigEndian.Uint16(page[3:])), len(pointers)/2) {
			start := int(binary.BigEndian.Uint16(pointers[2*i:]))
			if kind == indexInterior {
				start += 4
			}
			if row, ok := f.cell(page[min(start, len(page)):], kind); ok {
				visit(row)
			}
		}
	}
}

func (f *file) cell(data []byte, kind byte) (row Row, ok bool) {
	const largest = 8 << 20 // no row that is worth carving is longer
	size, data := varint(data)
	mostLocal, leastLocal := (f.pageSize-12)*64/255-23, (f.pageSize-12)*32/255-23
	if kind == tableLeaf {
		row.ID, data = varint(data)
		mostLocal = f.pageSize - 35
	}
	if size <= 0 || size > largest {
		return row, false
	}
	local := int(size)
	if local > mostLocal {
		local = leastLocal + (local-leastLocal)%(f.pageSize-4)
		if local > mostLocal {
			local = leastLocal
		}
	}
	if local > len(data) || local < int(size) && local+4 > len(data) {
		return row, false
	}
	payload := data[:local:local]
	for next := data[local:]; len(payload) < int(size); {
		number := binary.BigEndian.Uint32(next)
		if number < 2 || number > f.pages {
			break
		}
		next = f.page(number, make([]byte, f.pageSize))
		payload = append(payload, next[4:min(len(next), 4+int(size)-len(payload))]...)
	}
	row.Values, ok = record(payload)
	return row, ok
}

// record keeps what there is of a last column that was cut short.
func record(payload []byte) (values []Value, ok bool) {
	headerSize, rest := varint(payload)
	if headerSize < int64(len(payload)-len(rest)) || headerSize > int64(len(payload)) {
		return nil, false
	}
	types, body := payload[len(payload)-len(rest):headerSize], payload[headerSize:]
	for len(types) > 0 {
		var serial int64
		serial, types = varint(types)
		v, size := Value{Kind: '?'}, int64(0)
		switch {
		case serial < 0:
			return nil, false
		case serial == 0:
			v.Kind = 'n'
		case serial <= 6:
			v.Kind, size = 'i', [...]int64{0, 1, 2, 3, 4, 6, 8}[serial]
		case serial == 7:
			size = 8
		case serial <= 9:
			v.Kind, v.Integer = 'i', serial-8
		case serial >= 12:
			size = (serial - 12) / 2
			if serial%2 == 1 {
				v.Kind = 't'
			}
		}
		if size > int64(len(body)) && (len(types) > 0 || v.Kind != 't') {
			return nil, false
		}
		content := body[:min(size, int64(len(body)))]
		if v.Kind == 't' {
			v.Text = string(content)
		} else if v.Kind == 'i' && size > 0 {
			v.Integer = int64(int8(content[0]))
			for _, b := range content[1:] {
				v.Integer = v.Integer<<8 | int64(b)
			}
		}
		values, body = append(values, v), body[len(content):]
	}
	return values, true
}

func varint(data []byte) (n int64, rest []byte) {
	for i, b := range data {
		if i == 8 {
			return n<<8 | int64(b), data[9:]
		}
		n = n<<7 | int64(b&0x7f)
		if b < 0x80 {
			return n, data[i+1:]
		}
	}
	return -1, nil
}
