package price

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"
)

// A Sheet is a file of prices that lore wrote. It is JSON, laid out with a row on each line:
//
//	{"as_of":"2026-12-19","source":"...","checksum":"...","prices":[
//	{"key":"gpt-5-4","model":"gpt-5.4","input":2.5,"output":15},
//	...
//	]}
//
// Hooks and the status line need a few models out of hundreds, so only the first line is decoded
// up front, and a model's rows are found by searching the text for its key. That relies on the
// layout, so the checksum, which covers every line after the first, turns away an edited file.
type Sheet struct {
	AsOf     string `json:"as_of"`
	Source   string `json:"source"`
	Checksum string `json:"checksum"`

	body string // from the end of the first line
}

// A Row is an entry of a sheet. Of a key's rows, the first that fits a day applies.
type Row struct {
	Key string `json:"key"`
	Entry
	AsOf string `json:"as_of,omitempty"` // if it is older than its sheet
}

// MaxSheetMebibytes bounds what every hook has to read. It is room for some 20,000 models.
const MaxSheetMebibytes = 4

const (
	rowStart = "\n" + `{"key":"`
	listEnd  = "]}"
)

func checksum(body string) string { return fmt.Sprintf("%016x", xxhash.Sum64String(body)) }

// FormatSheet returns the text of a sheet. The rows of one key keep their order.
func FormatSheet(asOf, source string, rows []Row) (string, error) {
	rows = slices.Clone(rows)
	slices.SortStableFunc(rows, func(a, b Row) int { return strings.Compare(a.Key, b.Key) })
	lines := make([]string, len(rows))
	for i, row := range rows {
		line, err := json.Marshal(row)
		if err != nil {
			return "", err
		}
		lines[i] = string(line)
	}
	body := "\n" + strings.Join(lines, ",\n") + "\n" + listEnd + "\n"
	header, err := json.Marshal(Sheet{AsOf: asOf, Source: source, Checksum: checksum(body)})
	if err != nil {
		return "", err
	}
	return strings.TrimSuffix(string(header), "}") + `,"prices":[` + body, nil
}

// ParseSheet is the inverse of [FormatSheet].
func ParseSheet(text string) (*Sheet, error) {
	header, _, _ := strings.Cut(text, "\n")
	s := &Sheet{body: text[len(header):]}
	err := json.Unmarshal([]byte(header+listEnd), s)
	if err != nil || s.Checksum != checksum(s.body) {
		return nil, errors.New("was edited or damaged")
	}
	return s, nil
}

// Rows returns every row, with its date. A nil sheet has none.
func (s *Sheet) Rows() []Row { return s.rowsStartingWith(rowStart) }

func (s *Sheet) rowsOf(key string) []Row { return s.rowsStartingWith(rowStart + key + `",`) }

func (s *Sheet) rowsStartingWith(start string) (rows []Row) {
	if s == nil {
		return nil
	}
	rest := s.body
	for {
		i := strings.Index(rest, start)
		if i < 0 {
			return rows
		}
		rest = rest[i+len("\n"):]
		line, _, _ := strings.Cut(rest, "\n")
		row := Row{AsOf: s.AsOf}
		// Only a row from a later lore, in a form that this one does not know, can fail here.
		err := json.Unmarshal([]byte(strings.TrimSuffix(line, ",")), &row)
		if err == nil && row.check() == nil {
			rows = append(rows, row)
		}
	}
}
