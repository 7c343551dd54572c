// Package spend owns the packed list of responses that each row of the spend table carries, and the
// totals of each day (total.go).
//
// A sum cannot say when within its day the money went, or on which prompt, and reading the
// response table row by row is many times slower than unpacking this. A list is in order of
// time, and each response in it is
//
//	varints  time and seq, as differences from the one before; the five token counts; web searches
//	varint   0 for the thread of the one before, else 1 plus the length of the key that follows
package spend

import (
	"encoding/binary"
	"errors"

	"lore/internal/system/price"
	"lore/internal/transcript"
)

// Version rises whenever the same responses would give other rows.
const Version = 1

// DayMillis is the length of the UTC days that are summed.
const DayMillis = 24 * 60 * 60 * 1000

// A Response is what sets one apart from the others of its sum.
type Response struct {
	Time, Seq   int64
	Thread      string
	Tokens      transcript.Tokens
	WebSearches int64
}

// IsNothing reports whether the response used nothing at all, as one in a fork's copy may seem to.
func (r *Response) IsNothing() bool { return r.Tokens == transcript.Tokens{} && r.WebSearches == 0 }

// Unstored is usage that a transcript has and the store lacks: a response, or the rest of one.
type Unstored struct {
	price.Request
	Tokens      transcript.Tokens
	WebSearches int64
	IsRest      bool
}

// A Packer builds a list.
type Packer struct {
	Data []byte
	last Response
}

// Add appends a response.
func (p *Packer) Add(r *Response) {
	t := r.Tokens
	for _, n := range [...]int64{r.Time - p.last.Time, r.Seq - p.last.Seq, t.Input, t.Output, t.CacheWrite5m, t.CacheWrite1h, t.CacheRead, r.WebSearches} {
		p.Data = binary.AppendUvarint(p.Data, uint64(n))
	}
	if r.Thread == p.last.Thread {
		p.Data = append(p.Data, 0)
	} else {
		p.Data = append(binary.AppendUvarint(p.Data, uint64(len(r.Thread)+1)), r.Thread...)
	}
	p.last = *r
}

var errDamaged = errors.New("the record of spending is damaged; run lore index --rebuild")

// Unpack visits the responses of a list.
func Unpack(data []byte, visit func(Response)) error {
	var r Response
	for len(data) > 0 {
		var n [9]int64
		for i := range n {
			value, size := binary.Uvarint(data)
			if size <= 0 {
				return errDamaged
			}
			n[i], data = int64(value), data[size:]
		}
		r.Time, r.Seq, r.WebSearches = r.Time+n[0], r.Seq+n[1], n[7]
		r.Tokens = transcript.Tokens{Input: n[2], Output: n[3], CacheWrite5m: n[4], CacheWrite1h: n[5], CacheRead: n[6]}
		if n[8] != 0 {
			length := uint64(n[8]) - 1
			if length > uint64(len(data)) {
				return errDamaged
			}
			r.Thread, data = string(data[:length]), data[length:]
		}
		visit(r)
	}
	return nil
}
