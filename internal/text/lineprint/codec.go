package lineprint

import (
	"encoding/binary"
	"errors"
)

// An edit is stored and exported in this form, where a number is a varint and a sum is four bytes,
// the lowest first:
//
//	edit   basis (a byte), 1 if it is blind or else 0 (a byte), the number of removed lines,
//	       those lines, and then pieces to the end
//	piece  4 × its number of lines, plus 1 if it is open at its start and 2 if at its end; its lines
//	line   2 × its size, plus 1 if it is added; its sum

// ErrMalformed is returned for bytes that are no edit.
var ErrMalformed = errors.New("an edit's fingerprints are malformed")

// Encode returns the edit's stored form. The first byte is its basis.
func (e *Edit) Encode() []byte {
	data := []byte{byte(e.Basis), byte(bit(e.IsBlind))}
	data = binary.AppendUvarint(data, uint64(len(e.Removed)))
	for _, p := range e.Removed {
		data = appendLine(data, Line{Print: p})
	}
	for _, piece := range e.Pieces {
		data = binary.AppendUvarint(data, uint64(len(piece.Lines))<<2|bit(piece.IsOpenAtEnd)<<1|bit(piece.IsOpenAtStart))
		for _, line := range piece.Lines {
			data = appendLine(data, line)
		}
	}
	return data
}

func appendLine(data []byte, line Line) []byte {
	data = binary.AppendUvarint(data, uint64(line.Size)<<1|bit(line.IsAdded))
	return binary.LittleEndian.AppendUint32(data, line.Sum)
}

func bit(isSet bool) uint64 {
	if isSet {
		return 1
	}
	return 0
}

// A Decoder reads one edit after another into the same memory.
type Decoder struct {
	edit  Edit
	lines []Line
	rest  []byte
	err   error
}

// Decode returns an edit that is valid until the next call.
func (d *Decoder) Decode(data []byte) (*Edit, error) {
	const headerBytes = 2
	if len(data) < headerBytes || Basis(data[0]) > ClientRecord {
		return nil, ErrMalformed
	}
	d.edit = Edit{Basis: Basis(data[0]), IsBlind: data[1] == 1, Pieces: d.edit.Pieces[:0], Removed: d.edit.Removed[:0]}
	d.lines, d.rest, d.err = d.lines[:0], data[headerBytes:], nil
	for left := d.number(); left > 0 && d.err == nil; left-- {
		d.edit.Removed = append(d.edit.Removed, d.line().Print)
	}
	for len(d.rest) > 0 && d.err == nil {
		header, first := d.number(), len(d.lines)
		for left := header >> 2; left > 0 && d.err == nil; left-- {
			d.lines = append(d.lines, d.line())
		}
		d.edit.Pieces = append(d.edit.Pieces, Piece{Lines: d.lines[first:], IsOpenAtStart: header&1 != 0, IsOpenAtEnd: header&2 != 0})
	}
	return &d.edit, d.err
}

// Decode returns an edit that may be kept.
func Decode(data []byte) (*Edit, error) { return new(Decoder).Decode(data) }

func (d *Decoder) number() uint64 {
	n, size := binary.Uvarint(d.rest)
	if size <= 0 {
		d.err = ErrMalformed
		return 0
	}
	d.rest = d.rest[size:]
	return n
}

func (d *Decoder) line() Line {
	const sumBytes = 4
	header := d.number()
	if len(d.rest) < sumBytes || uint32(header>>1) == 0 {
		d.err = ErrMalformed
		return Line{}
	}
	sum := binary.LittleEndian.Uint32(d.rest)
	d.rest = d.rest[sumBytes:]
	return Line{Print{Size: uint32(header >> 1), Sum: sum}, header&1 == 1}
}
