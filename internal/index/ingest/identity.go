package ingest

import (
	"math"
	"strings"

	"github.com/cespare/xxhash/v2"

	"lore/internal/index/activity"
	"lore/internal/store"
	"lore/internal/text/diff"
	"lore/internal/text/redact"
	"lore/internal/transcript"
)

// Two messages are the same if their ids and their fingerprints both match. Exports carry the
// fingerprint, so it must come out the same on every machine and in every version of lore.

// fingerprint covers what the transcript says of a message, before anything is redacted or cut. It
// leaves out output that was read from beside the transcript: a fork copies the one but not the other.
//
// It keeps only the length of the text and 16 bits about its content. That is enough to tell apart the
// few messages that share an id, and too little to work out a masked secret from the text around it.
func fingerprint(m *transcript.Message) int64 {
	output := m.Call.Output
	if m.Call.Preview != "" {
		output = m.Call.Preview
	}
	var content, length uint64
	add := func(text string) {
		content = mix(content) + xxhash.Sum64String(text)
		length += uint64(len(text))
	}
	add(m.Text)
	add(output)
	for _, file := range m.Files {
		for _, change := range file.Changes {
			add(change.Before)
			add(change.After)
		}
	}
	hash := mix(uint64(m.Type)) + length<<16 + mix(content)&math.MaxUint16
	for _, label := range [...]string{identifyingCallID(m), m.Call.Name, string(m.Call.Outcome)} {
		hash = mix(hash) + xxhash.Sum64String(label)
	}
	return int64(mix(hash) & maxFingerprint)
}

// maxFingerprint leaves 40 bits, so that even the 50,000 calls of one record, which share an id, stay apart.
const maxFingerprint = 1<<40 - 1

// identifyingCallID is empty for a report, since only some records of one name its call.
func identifyingCallID(m *transcript.Message) string {
	if m.Type == transcript.Report {
		return ""
	}
	return m.Call.ID
}

// scopedHash keeps equal ids of different agents apart.
func scopedHash(agent, id string) int64 {
	return int64(mix(xxhash.Sum64String(agent)) ^ xxhash.Sum64String(id))
}

// Format 1 made its fingerprints of the redacted, cut text. A message keeps that one for good if its
// transcript is gone, and so does one from an export of that format. Such a message is known by
// comparing texts.

// formerFingerprintsFact says that the store may have such messages.
const formerFingerprintsFact = "has_former_fingerprints"

// isFormer tells the two kinds apart by size: format 1's have 64 bits, and today's 40.
func isFormer(fingerprint int64) bool { return fingerprint < 0 || fingerprint > maxFingerprint }

// asFormer marks a fingerprint that could only be made of stored text.
func asFormer(fingerprint int64) int64 { return fingerprint | math.MinInt64 }

// matchFormer gives a message and its stored twin one fingerprint, where either has a former one.
func (w *writer) matchFormer(m *preparedMessage) error {
	if isFormer(m.fingerprint) && !w.hasFormer {
		w.hasFormer = true
		if err := w.tx.SetFact(formerFingerprintsFact, 1); err != nil {
			return err
		}
	}
	if !w.hasFormer {
		return nil
	}
	type candidate struct{ id, fingerprint int64 }
	candidates, err := store.All(w.tx, "SELECT id, content_hash FROM message WHERE uid_hash = ?",
		func(c *candidate) []any { return []any{&c.id, &c.fingerprint} }, m.uidHash)
	if err != nil {
		return err
	}
	for _, c := range candidates {
		if c.fingerprint == m.fingerprint {
			return nil
		}
	}
	for _, c := range candidates {
		if !isFormer(c.fingerprint) && !isFormer(m.fingerprint) {
			continue
		}
		isTwin, err := w.isTwin(c.id, m.Message)
		if err != nil {
			return err
		}
		if !isTwin {
			continue
		}
		if isFormer(m.fingerprint) {
			m.fingerprint = c.fingerprint
			return nil
		}
		return w.tx.Exec("UPDATE message SET content_hash = ? WHERE id = ?", m.fingerprint, c.id)
	}
	return nil
}

// isTwin reports whether a stored message with the same id says what m says.
func (w *writer) isTwin(id int64, m *transcript.Message) (bool, error) {
	type texts struct{ text, output string }
	stored, isAlike, err := store.First(w.tx, "SELECT text, output FROM whole_message WHERE id = ? AND type = ? AND call_id = ? AND tool = ? AND outcome = ?",
		func(t *texts) []any { return []any{&t.text, &t.output} }, id, m.Type.String(), m.Call.ID, m.Call.Name, string(m.Call.Outcome))
	if err != nil || !isAlike {
		return false, err
	}
	// A call with an id has one result, though one copy may hold only the preview of it.
	hasOwnID := m.Call.ID != "" && !strings.Contains(m.UID+m.Call.ID, transcript.MadeUpMark)
	// Format 1 kept a subagent's report in the output, and now it is a message of its own.
	if !hasOwnID && m.Call.Action != transcript.Delegate && !couldBeOneText(stored.output, m.Call.Output) {
		return false, nil
	}
	return couldBeOneText(withoutDiff(m.Call.Action, stored.text), withoutDiff(m.Call.Action, m.Text)), nil
}

// withoutDiff leaves out the part of a stored text that lore drew, and each version may draw differently.
func withoutDiff(action transcript.Action, text string) string {
	if action == transcript.Edit || action == transcript.Write {
		return activity.Subject(action, text)
	}
	return text
}

// couldBeOneText reports whether two texts differ only where one of them was masked or cut.
func couldBeOneText(a, b string) bool {
	if a == b {
		return true
	}
	first, second := visibleParts(a), visibleParts(b)
	if len(first) == 1 {
		first, second = second, first
	}
	if len(first) == 1 {
		return false
	}
	if len(second) == 1 {
		return hasPartsInOrder(second[0], first)
	}
	// With gaps in both, any middle could lie in the other's gap.
	startA, startB := first[0], second[0]
	endA, endB := first[len(first)-1], second[len(second)-1]
	return (strings.HasPrefix(startA, startB) || strings.HasPrefix(startB, startA)) && (strings.HasSuffix(endA, endB) || strings.HasSuffix(endB, endA))
}

// visibleParts splits a text at its gaps. A cut may have taken half of a mask with it.
func visibleParts(text string) []string {
	pieces := strings.Split(text, diff.CutMark)
	for i := range pieces[1:] {
		for n := len(redact.Mask) - 1; n > 0; n-- {
			pieces[i] = strings.TrimSuffix(pieces[i], redact.Mask[:n])
			pieces[i+1] = strings.TrimPrefix(pieces[i+1], redact.Mask[len(redact.Mask)-n:])
		}
	}
	return strings.Split(strings.Join(pieces, redact.Mask), redact.Mask)
}

func hasPartsInOrder(text string, parts []string) bool {
	rest, ok := strings.CutPrefix(text, parts[0])
	if !ok {
		return false
	}
	for _, part := range parts[1 : len(parts)-1] {
		if _, rest, ok = strings.Cut(rest, part); !ok {
			return false
		}
	}
	return strings.HasSuffix(rest, parts[len(parts)-1])
}

// recordHashes name a message wherever it is copied to, so that it stays forgotten. The first holds
// under any rules of redaction. The second also knows a copy that is too short to have the call's
// result, or that has a former fingerprint.
func recordHashes(uidHash, fingerprint int64, m *transcript.Message) []int64 {
	id := mix(mix(uint64(uidHash)) + xxhash.Sum64String(identifyingCallID(m)))
	return []int64{int64(id + mix(uint64(fingerprint))), int64(id + xxhash.Sum64String(withoutDiff(m.Call.Action, m.Text)))}
}

// recordColumns are what [scanRecordHashes] reads of a stored message.
const recordColumns = "uid_hash, content_hash, type, call_id, action, text"

// scanRecordHashes returns the [recordHashes] of a row that has recordColumns, followed by more.
func scanRecordHashes(row store.Row, more ...any) ([]int64, error) {
	var uidHash, fingerprint int64
	var typeName string
	var m transcript.Message
	err := row.Scan(append([]any{&uidHash, &fingerprint, &typeName, &m.Call.ID, &m.Call.Action, &m.Text}, more...)...)
	m.Type = transcript.TypeNamed(typeName)
	return recordHashes(uidHash, fingerprint, &m), err
}
