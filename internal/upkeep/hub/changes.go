package hub

import (
	"encoding/binary"
	"encoding/json"

	"github.com/cespare/xxhash/v2"

	"lore/internal/transcript"
	"lore/internal/upkeep/exchange"
)

// The ledger has a digest of each row that was sent, so that the next push can send only the others.
// Some rows are expected to change, as a call does that awaits its result. If any other has changed or
// gone, it may be a secret that was taken out, so the stream begins again and the hub loses the old text.

// A row is a transcript's head, a message or a response.
type row struct {
	digest
	size       int
	transcript *transcriptPart
	message    *exchange.MessageRow
	response   *exchange.ResponseRow
}

type digest struct {
	key       uint64 // of its position
	sum       uint32
	mayChange bool
}

const digestSize = 8 + 4 + 1

func encodeDigests(rows []row) []byte {
	data := make([]byte, 0, digestSize*len(rows))
	for _, r := range rows {
		data = binary.LittleEndian.AppendUint64(data, r.key)
		data = binary.LittleEndian.AppendUint32(data, r.sum)
		data = append(data, 0)
		if r.mayChange {
			data[len(data)-1] = 1
		}
	}
	return data
}

func decodeDigests(data []byte) map[uint64]digest {
	digests := make(map[uint64]digest, len(data)/digestSize)
	for ; len(data) >= digestSize; data = data[digestSize:] {
		d := digest{binary.LittleEndian.Uint64(data), binary.LittleEndian.Uint32(data[8:]), data[12] != 0}
		digests[d.key] = d
	}
	return digests
}

// rowOf takes the kind of a row, and its number among those of that kind in its transcript.
func rowOf[T any](t *transcriptPart, kind byte, number int64, value *T) (row, error) {
	text, err := json.Marshal(value)
	position := binary.AppendVarint(append([]byte(t.Name), kind), number)
	return row{digest: digest{xxhash.Sum64(position), uint32(xxhash.Sum64(text)), true}, size: len(text), transcript: t}, err
}

func rowsOf(s *sessionPart) (rows []row, err error) {
	for i := range s.Transcripts {
		t := &s.Transcripts[i]
		head, err := rowOf(t, 'h', 0, &t.transcriptHead)
		if err != nil {
			return nil, err
		}
		rows = append(rows, head)
		for j := range t.Messages {
			m := &t.Messages[j]
			r, err := rowOf(t, 'm', m.Seq, m)
			if err != nil {
				return nil, err
			}
			isStreaming := j == len(t.Messages)-1 && m.Role == transcript.Assistant
			r.message, r.mayChange = m, m.Seq < 0 || m.Outcome == transcript.Pending || isStreaming
			rows = append(rows, r)
		}
		for j := range t.Responses {
			r, err := rowOf(t, 'r', int64(t.Responses[j].Key), &t.Responses[j])
			if err != nil {
				return nil, err
			}
			r.response = &t.Responses[j]
			rows = append(rows, r)
		}
	}
	return rows, nil
}

// changesSince returns the rows that are new or changed, unless the stream must begin again.
func changesSince(sent map[uint64]digest, rows []row) (changes []row, canAppend bool) {
	stillThere := 0
	hasGrown := map[*transcriptPart]bool{}
	for _, r := range rows {
		before, wasSent := sent[r.key]
		isInOrder := r.message != nil && r.message.Seq >= 0
		switch {
		case !wasSent:
			hasGrown[r.transcript] = hasGrown[r.transcript] || isInOrder
			changes = append(changes, r)
			continue
		case isInOrder && hasGrown[r.transcript]: // a message has been put in before it
			return nil, false
		case before.sum != r.sum && !before.mayChange:
			return nil, false
		case before.sum != r.sum:
			changes = append(changes, r)
		}
		stillThere++
	}
	return changes, stillThere == len(sent)
}

// parcelSize is about how much JSON a parcel takes. A search of the hub fetches one for each hit.
const parcelSize = 256 << 10

// split shares some of a session's rows out among parcels.
func split(s *sessionPart, rows []row) (parts []*sessionPart) {
	size := parcelSize
	for _, r := range rows {
		if size >= parcelSize {
			parts, size = append(parts, &sessionPart{Agent: s.Agent, ID: s.ID, Title: s.Title}), 0
		}
		part := parts[len(parts)-1]
		if n := len(part.Transcripts); n == 0 || part.Transcripts[n-1].Name != r.transcript.Name {
			part.Transcripts = append(part.Transcripts, transcriptPart{transcriptHead: r.transcript.transcriptHead})
		}
		t := &part.Transcripts[len(part.Transcripts)-1]
		if r.message != nil {
			t.Messages = append(t.Messages, *r.message)
		} else if r.response != nil {
			t.Responses = append(t.Responses, *r.response)
		}
		size += r.size
	}
	return parts
}
