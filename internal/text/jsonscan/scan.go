// Package jsonscan reads chosen fields out of a JSON value in one pass, without
// allocating and without decoding the rest.
//
// It exists because nine tenths of a transcript are long strings that lore never
// needs: jumping from quote to quote is what makes the first index fast (compare
// with encoding/json by BenchmarkSkip). Structure, numbers and literals are checked
// as strictly as encoding/json checks them. The inside of a string is not, so a
// stray control byte or a broken escape costs one character and not the record.
//
// A value of an unexpected type is skipped and reads as zero, because transcript
// fields change type between releases. The first syntax error stops the scan and is
// returned by [Scanner.Finish].
package jsonscan

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"iter"
	"math"
	"math/bits"
	"strconv"
)

// MaxDepth is how deeply objects and arrays may nest.
const MaxDepth = 1000

// Errors other than a misplaced byte.
var (
	ErrTooDeep = errors.New("nested more than 1,000 levels deep")
	ErrCutOff  = errors.New("JSON is cut off")
)

// A Scanner is a cursor over one JSON value. Each reading method consumes the value
// under the cursor.
type Scanner struct {
	data  []byte
	pos   int
	depth int
	err   error
}

// New returns a Scanner at the start of data.
func New(data []byte) *Scanner { return &Scanner{data: data} }

// Finish reports the first error, or anything but space after the value.
func (s *Scanner) Finish() error {
	s.Peek()
	if s.pos < len(s.data) {
		s.unexpected()
	}
	return s.err
}

// Peek returns the first byte of the next value, or 0 at the end.
func (s *Scanner) Peek() byte {
	for ; s.pos < len(s.data); s.pos++ {
		if c := s.data[s.pos]; c > ' ' || c != ' ' && c != '\t' && c != '\r' && c != '\n' {
			return c
		}
	}
	return 0
}

// Fields yields each key of an object with the cursor on its value. A value that
// the loop's body does not read is skipped. The loop must run to its end.
func (s *Scanner) Fields() iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		for more := s.open('{', '}'); more; more = s.next('}') {
			key := s.key()
			start := s.pos
			if !yield(key) {
				return
			}
			if s.pos == start {
				s.Skip()
			}
		}
	}
}

// Items is [Scanner.Fields] for the elements of an array.
func (s *Scanner) Items() iter.Seq[int] {
	return func(yield func(int) bool) {
		for i, more := 0, s.open('[', ']'); more; i, more = i+1, s.next(']') {
			s.Peek()
			start := s.pos
			if !yield(i) {
				return
			}
			if s.pos == start {
				s.Skip()
			}
		}
	}
}

// Text reads a string without decoding it. It is nil for any other value.
func (s *Scanner) Text() Text {
	if s.Peek() != '"' {
		s.Skip()
		return nil
	}
	return s.text()
}

// Bool reports whether the value is true.
func (s *Scanner) Bool() bool {
	c := s.Peek()
	s.Skip()
	return c == 't'
}

// Float reads a number.
func (s *Scanner) Float() float64 {
	raw := s.Raw()
	if n, ok := smallInteger(raw); ok {
		return float64(n)
	}
	if len(raw) == 0 || raw[0] != '-' && !isDigit(raw[0]) {
		return 0
	}
	f, err := strconv.ParseFloat(string(raw), 64)
	if err != nil {
		return 0
	}
	return f
}

// smallInteger reads the plain digits that nearly every number in a transcript is.
func smallInteger(raw []byte) (n int64, ok bool) {
	const exactDigits = 15
	if len(raw) > exactDigits {
		return 0, false
	}
	for _, c := range raw {
		if !isDigit(c) {
			return 0, false
		}
		n = n*10 + int64(c-'0')
	}
	return n, true
}

// Count reads a number as a count. One that is negative, or so large that sums of
// counts could overflow, reads as zero.
func (s *Scanner) Count() int64 {
	f := s.Float()
	if f < 0 || f > math.MaxUint32*256 {
		return 0
	}
	return int64(f)
}

// Raw returns the value's bytes as written.
func (s *Scanner) Raw() []byte {
	s.Peek()
	start := s.pos
	s.Skip()
	return s.data[start:s.pos]
}

// Skip passes over one value.
func (s *Scanner) Skip() {
	switch s.Peek() {
	case '"':
		s.text()
	case '{':
		for more := s.open('{', '}'); more; more = s.next('}') {
			s.key()
			s.Skip()
		}
	case '[':
		for more := s.open('[', ']'); more; more = s.next(']') {
			s.Skip()
		}
	case 't':
		s.literal("true")
	case 'f':
		s.literal("false")
	case 'n':
		s.literal("null")
	default:
		s.number()
	}
}

// open enters a container and reports whether it has a first member.
func (s *Scanner) open(opener, closer byte) bool {
	if s.Peek() != opener {
		s.Skip()
		return false
	}
	if s.depth == MaxDepth {
		s.fail(ErrTooDeep)
		return false
	}
	s.pos++
	if s.Peek() == closer {
		s.pos++
		return false
	}
	s.depth++
	return true
}

// next moves past a member and reports whether another follows.
func (s *Scanner) next(closer byte) bool {
	switch s.Peek() {
	case ',':
		s.pos++
		return true
	case closer:
		s.pos++
		s.depth--
	default:
		s.unexpected()
	}
	return false
}

// plainEnd returns where the first quote or backslash at or after from is, or the end.
// It looks at eight bytes at a time, which for a key beats calling IndexByte.
func plainEnd(data []byte, from int) int {
	const ones, highBits = 0x0101010101010101, 0x8080808080808080
	for ; from+8 <= len(data); from += 8 {
		eight := binary.LittleEndian.Uint64(data[from:])
		quotes, slashes := eight^ones*'"', eight^ones*'\\'
		if found := ((quotes-ones)&^quotes | (slashes-ones)&^slashes) & highBits; found != 0 {
			return from + bits.TrailingZeros64(found)/8
		}
	}
	for from < len(data) && data[from] != '"' && data[from] != '\\' {
		from++
	}
	return from
}

// key reads a key and its colon.
func (s *Scanner) key() []byte {
	if s.Peek() != '"' {
		s.unexpected()
		return nil
	}
	data := s.data
	end := plainEnd(data, s.pos+1)
	key := data[s.pos+1 : end]
	if end < len(data) && data[end] == '"' {
		s.pos = end + 1
	} else {
		key = []byte(s.text().String())
	}
	if s.Peek() != ':' {
		s.unexpected()
		return nil
	}
	s.pos++
	s.Peek()
	return key
}

func (s *Scanner) text() Text {
	data, start := s.data, s.pos+1
	for from := start; ; {
		i := bytes.IndexByte(data[from:], '"')
		if i < 0 {
			s.fail(ErrCutOff)
			return nil
		}
		quote := from + i
		before := quote - 1
		for data[before] == '\\' {
			before--
		}
		if (quote-before)%2 == 1 {
			s.pos = quote + 1
			return data[start:quote]
		}
		from = quote + 1
	}
}

func (s *Scanner) literal(word string) {
	for i := range len(word) {
		if !s.accept(word[i]) {
			s.unexpected()
			return
		}
	}
}

func (s *Scanner) number() {
	s.accept('-')
	ok := s.accept('0') || s.digits()
	if ok && s.accept('.') {
		ok = s.digits()
	}
	if ok && (s.accept('e') || s.accept('E')) {
		_ = s.accept('+') || s.accept('-')
		ok = s.digits()
	}
	if !ok {
		s.unexpected()
	}
}

func (s *Scanner) accept(c byte) bool {
	if s.pos < len(s.data) && s.data[s.pos] == c {
		s.pos++
		return true
	}
	return false
}

func (s *Scanner) digits() bool {
	start := s.pos
	for s.pos < len(s.data) && isDigit(s.data[s.pos]) {
		s.pos++
	}
	return s.pos > start
}

func isDigit(c byte) bool { return c-'0' <= 9 }

func (s *Scanner) unexpected() {
	if s.pos >= len(s.data) {
		s.fail(ErrCutOff)
		return
	}
	s.fail(fmt.Errorf("not JSON: unexpected %q at byte %d", s.data[s.pos:s.pos+1], s.pos+1))
}

// fail moves the cursor to the end, which ends every loop above it.
func (s *Scanner) fail(err error) {
	if s.err == nil {
		s.err = err
	}
	s.pos = len(s.data)
}
