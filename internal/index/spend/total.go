package spend

import (
	"cmp"
	"encoding/binary"
	"maps"
	"slices"

	"lore/internal/store"
	"lore/internal/transcript"
)

// A report by time or by model need not know whose spending it was. It reads one row for each day, however
// many sessions there were. The row is a list of totals, each of
//
//	uvarint  length of the model's name, then the name
//	uvarints tariff, least and greatest prompt
//	a sum    of the whole day
//	uvarint  length of the sums of its quarters of an hour, then those
//
// and a sum is uvarints: the time of its first response, how long after that its last came, the number of
// responses and of web searches, and the five token counts. Every zone's midnight lies between two quarters.

const quarterMillis = 15 * 60 * 1000

// promptSizes are where some models' rates change. Prompts on the two sides of one are in different totals,
// so that a total nearly always has one price. A size that is missing here costs only time: a report then
// prices that day from its sessions.
var promptSizes = []int64{128_000, 200_000, 256_000, 272_000}

// A Sum is that of some responses.
type Sum struct {
	FirstAt, LastAt        int64
	Responses, WebSearches int64
	Tokens                 transcript.Tokens
}

// Add merges another sum into it.
func (s *Sum) Add(other Sum) {
	if s.Responses == 0 {
		*s = other
		return
	}
	s.FirstAt, s.LastAt = min(s.FirstAt, other.FirstAt), max(s.LastAt, other.LastAt)
	s.Responses += other.Responses
	s.WebSearches += other.WebSearches
	s.Tokens = s.Tokens.Plus(other.Tokens)
}

func (s *Sum) appendTo(data []byte) []byte {
	t := s.Tokens
	return appendNumbers(data, s.FirstAt, s.LastAt-s.FirstAt, s.Responses, s.WebSearches, t.Input, t.Output, t.CacheWrite5m, t.CacheWrite1h, t.CacheRead)
}

func appendNumbers(data []byte, numbers ...int64) []byte {
	for _, n := range numbers {
		data = binary.AppendUvarint(data, uint64(n))
	}
	return data
}

// A Total is what was spent on one model in a day, with prompts of about one size.
type Total struct {
	Sum
	Model                string
	Tariff               transcript.Tariff
	MinPrompt, MaxPrompt int64

	quarters []byte
}

// EachQuarter visits the sums of the total's quarters of an hour, in order.
func (t *Total) EachQuarter(visit func(Sum)) error {
	r := totalReader{data: t.quarters}
	for len(r.data) > 0 {
		visit(r.sum())
	}
	return r.err
}

// AppendTotals decodes a day's row. The totals are valid as long as data is.
func AppendTotals(totals []Total, data []byte) ([]Total, error) {
	r := totalReader{data: data}
	for len(r.data) > 0 {
		t := Total{Model: string(r.bytes())}
		t.Tariff, t.MinPrompt, t.MaxPrompt = transcript.Tariff(r.number()), r.number(), r.number()
		t.Sum, t.quarters = r.sum(), r.bytes()
		totals = append(totals, t)
	}
	return totals, r.err
}

type totalReader struct {
	data []byte
	err  error
}

func (r *totalReader) number() int64 {
	value, size := binary.Uvarint(r.data)
	if size <= 0 {
		r.data, r.err = nil, errDamaged
		return 0
	}
	r.data = r.data[size:]
	return int64(value)
}

func (r *totalReader) bytes() (field []byte) {
	length := uint64(r.number())
	if length > uint64(len(r.data)) {
		r.data, r.err = nil, errDamaged
		return nil
	}
	field, r.data = r.data[:length], r.data[length:]
	return field
}

func (r *totalReader) sum() Sum {
	s := Sum{FirstAt: r.number()}
	s.LastAt, s.Responses, s.WebSearches = s.FirstAt+r.number(), r.number(), r.number()
	s.Tokens = transcript.Tokens{Input: r.number(), Output: r.number(), CacheWrite5m: r.number(), CacheWrite1h: r.number(), CacheRead: r.number()}
	return s
}

// UpdateTotals sums the days whose spending has changed.
func UpdateTotals(tx *store.Tx) error {
	days, err := store.Column[int64](tx, "SELECT day FROM spend_total WHERE data IS NULL")
	if err != nil {
		return err
	}
	for _, day := range days {
		data, err := sumDay(tx, day)
		if err != nil {
			return err
		}
		if len(data) == 0 {
			err = tx.Exec("DELETE FROM spend_total WHERE day = ?", day)
		} else {
			err = tx.Exec("UPDATE spend_total SET data = ? WHERE day = ?", data, day)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

type totalKey struct {
	model  string
	tariff transcript.Tariff
	size   int // among promptSizes
}

type totalBuilder struct {
	Total
	byQuarter map[int64]Sum
}

func (b *totalBuilder) add(r Response) {
	one, prompt := Sum{r.Time, r.Time, 1, r.WebSearches, r.Tokens}, r.Tokens.Prompt()
	if b.Responses == 0 {
		b.MinPrompt, b.byQuarter = prompt, map[int64]Sum{}
	}
	b.MinPrompt, b.MaxPrompt = min(b.MinPrompt, prompt), max(b.MaxPrompt, prompt)
	b.Add(one)
	quarter := b.byQuarter[r.Time/quarterMillis]
	quarter.Add(one)
	b.byQuarter[r.Time/quarterMillis] = quarter
}

func sumDay(tx *store.Tx, day int64) (data []byte, err error) {
	builders := map[totalKey]*totalBuilder{}
	var key totalKey
	err = tx.Each("SELECT model, tariff, packed FROM spend WHERE day = ?", func(row store.Row) error {
		if err := row.Scan(&key.model, &key.tariff); err != nil {
			return err
		}
		return Unpack(row.Bytes(2), func(r Response) {
			if r.IsNothing() {
				return
			}
			key.size, _ = slices.BinarySearch(promptSizes, r.Tokens.Prompt())
			if builders[key] == nil {
				builders[key] = &totalBuilder{}
			}
			builders[key].add(r)
		})
	}, day)
	inOrder := slices.SortedFunc(maps.Keys(builders), func(a, b totalKey) int {
		return cmp.Or(cmp.Compare(a.model, b.model), cmp.Compare(a.tariff, b.tariff), cmp.Compare(a.size, b.size))
	})
	for _, key := range inOrder {
		data = builders[key].appendAs(data, key)
	}
	return data, err
}

func (b *totalBuilder) appendAs(data []byte, key totalKey) []byte {
	var quarters []byte
	for _, quarter := range slices.Sorted(maps.Keys(b.byQuarter)) {
		sum := b.byQuarter[quarter]
		quarters = sum.appendTo(quarters)
	}
	data = append(appendNumbers(data, int64(len(key.model))), key.model...)
	data = b.appendTo(appendNumbers(data, int64(key.tariff), b.MinPrompt, b.MaxPrompt))
	return append(appendNumbers(data, int64(len(quarters))), quarters...)
}
