package ingest

import (
	"cmp"
	"fmt"

	"github.com/cespare/xxhash/v2"

	"lore/internal/index/activity"
	"lore/internal/index/edits"
	"lore/internal/store"
	"lore/internal/transcript"
)

// An Origin describes a transcript that is not on this disk.
type Origin struct {
	Agent, Session string
	Folder, Name   string
	Length         int64  // of two copies of a transcript, the later has the greater
	Proof          []byte // with Length, tells copies that differ apart
	Wholeness      Wholeness
	ReaderVersion  int
	Contributor

	Dir, Branch, ClientVersion string
	Subagent, Automatic        bool
	InheritedUntil             int64
	StartedAt, EndedAt         int64
}

// Wholeness says how much of a transcript a copy has. The store keeps these numbers.
type Wholeness int

// The degrees, best first.
const (
	Whole       Wholeness = iota
	Previews              // the beginning of each text
	PromptsOnly           // so its conversation does not count as stored
)

func (o Origin) key() int64 {
	return int64(xxhash.Sum64(fmt.Append(nil, o.Session, o.Length, o.Proof, o.Wholeness)) | 1)
}

func (o Origin) row(importKey int64) *sourceRow {
	return &sourceRow{
		agent: o.Agent, folder: o.Folder, name: o.Name, gone: true, wholeness: o.Wholeness, readerVersion: o.ReaderVersion,
		importKey:  importKey,
		Checkpoint: transcript.Checkpoint{Offset: o.Length, Proof: o.Proof},
		sourceContent: sourceContent{
			isSubagent: o.Subagent, isAutomatic: o.Automatic, dir: o.Dir, clientVersion: o.ClientVersion, inheritedUntil: o.InheritedUntil,
		},
	}
}

// A Target takes the content of one imported transcript.
type Target struct {
	Origin
	im    *Import
	row   *sourceRow
	links []transcript.Link
}

// Open returns the target for a transcript, or nil if the store has it already, its
// project is ignored or it was forgotten.
func (im *Import) Open(o Origin) (*Target, error) {
	w, key := im.w, [2]string{o.Agent, o.Session}
	if im.offered[key] == nil {
		im.offered[key] = &offer{}
	}
	offered := im.offered[key]
	offered.hasMain = offered.hasMain || !o.Subagent && o.Wholeness != PromptsOnly
	if im.w.ignored.has(o.Dir) || w.forgotten.has(o.Agent, o.Session) {
		offered.ignored = offered.ignored || !o.Subagent
		return nil, nil
	}
	row := o.row(o.key())
	// Where this cannot tell, the transcript is stored, and dropped again if it adds nothing.
	had, err := store.Value[bool](w.tx, `SELECT 1 FROM session JOIN source ON session_id = session.id
		WHERE session.agent = ?1 AND key = ?2 AND name = ?3 AND (folder = ?4 AND import_key = ?5
			OR iif(?6, next_seq > 0 AND (NOT is_preview OR read_to >= ?7), import_key = 0 AND read_to = ?7 AND proof = ?8))`,
		o.Agent, o.Session, o.Name, o.Folder, row.importKey, o.Wholeness, o.Length, o.Proof)
	if err != nil || had {
		return nil, err
	}
	t, err := im.addSource(o, row)
	offered.sessionID, offered.sources = row.sessionID, append(offered.sources, row.id)
	return t, err
}

func (im *Import) addSource(o Origin, row *sourceRow) (_ *Target, err error) {
	w := im.w
	if row.sessionID, err = w.findOrAdd(sessionByKey, addSession, o.Agent, o.Session); err != nil {
		return nil, err
	}
	if row.contributorID, err = w.contributorID(o.Contributor, row.isPulled()); err != nil {
		return nil, err
	}
	if err := w.numberSource(row); err != nil {
		return nil, err
	}
	w.noteFirstDir(o.Dir, o.Subagent)
	t := &Target{Origin: o, im: im, row: row}
	return t, t.save()
}

// Recaption adds captions to a transcript that was imported before. They come from other
// files, and so can change while it does not.
func (im *Import) Recaption(o Origin, captions []transcript.Caption) error {
	for _, c := range captions {
		uidHash := scopedHash(o.Agent, c.UID)
		if im.w.forgotten.captions.has(uidHash) {
			continue
		}
		err := im.Tx.Exec(`INSERT INTO caption (source_id, uid_hash, text) SELECT id, ?, ? FROM source WHERE agent = ? AND folder = ? AND name = ? AND import_key = ?
			ON CONFLICT DO UPDATE SET text = max(text, excluded.text)`, uidHash, clean(c.Text), o.Agent, o.Folder, o.Name, o.key())
		if err != nil {
			return err
		}
	}
	return nil
}

// save keeps what the origin says of the whole, where it says anything: it may have
// seen records that left no message.
func (t *Target) save() error {
	row := t.row
	if t.StartedAt != 0 {
		row.startedAt, row.endedAt = t.StartedAt, max(t.EndedAt, row.endedAt)
	}
	if t.Branch != "" {
		row.branch = t.Branch
	}
	t.im.w.dirty.sources.add(row.id)
	return t.im.w.saveSource(row)
}

func (t *Target) apply(b *preparedBatch) error {
	w := t.im.w
	if !t.row.isPulled() {
		b.findClues(transcript.AgentNamed(w.agents, t.Agent))
	}
	t.links = append(t.links, b.Links...)
	b.Links = t.links // they come first, and tell which of the later rows are forgotten
	if err := w.withhold(t.row, t.Session, b); err != nil {
		return err
	}
	if err := w.applyRecords(t.row, b); err != nil {
		return err
	}
	if err := t.save(); err != nil {
		return err
	}
	if w.dirty.bytes < commitBytes {
		return nil
	}
	// An import is one transaction, but flushing as before a commit bounds its memory all the same.
	defer w.resetDirty()
	return w.updateDerived()
}

// AddRead adds what a reader found. A message whose whole text is stored already, as a
// fork's history may be, becomes a copy of that.
func (t *Target) AddRead(b *transcript.Batch) error {
	prepared := prepare(t.Agent, b)
	for i := range prepared.messages {
		m := &prepared.messages[i]
		hash, err := store.Value[int64](t.im.Tx, "SELECT content_hash"+wholeMessage+" AND type = ? AND call_id = ?", m.uidHash, m.Time, m.Type.String(), m.Call.ID)
		if err != nil {
			return err
		}
		if hash != 0 {
			m.fingerprint, m.isFromTranscript = hash, false
		}
	}
	return t.apply(prepared)
}

const wholeMessage = " FROM message JOIN source ON source.id = source_id WHERE uid_hash = ? AND at = ? AND NOT is_preview AND NOT " + IsPulled

// HasWhole reports whether a record is stored from a transcript, and not as a preview.
// Its usage is then stored too.
func (im *Import) HasWhole(agent, uid string, at int64) (bool, error) {
	return store.Value[bool](im.Tx, "SELECT 1"+wholeMessage, scopedHash(agent, uid), at)
}

// A KeptMessage is a message as another store kept it: cut already, and with the hashes
// of what was cut.
type KeptMessage struct {
	transcript.Message
	Fingerprint int64
	Touches     []Touch
	Written     []edits.Written // nil in an export of format 1
}

// A KeptResponse is a response as another store kept it, with only the hash of its key.
type KeptResponse struct {
	transcript.Response
	KeyHash int64
}

// AddKept adds rows of another store, and the small things in details. Their text is
// redacted again, since that store may have known fewer secrets.
func (t *Target) AddKept(messages []KeptMessage, responses []KeptResponse, details transcript.Batch) error {
	b := prepare(t.Agent, &details)
	for i := range messages {
		m := &messages[i].Message
		keptText, written := m.Text, messages[i].Written
		m.Text, m.Call.Output = clean(m.Text), clean(m.Call.Output)
		if written == nil || m.Text != keptText { // see [writer.redactEdits]
			written = writtenAsStored(m, messages[i].Touches)
		}
		b.messages = append(b.messages, preparedMessage{
			Message: m, uidHash: scopedHash(t.Agent, m.UID), fingerprint: cmp.Or(messages[i].Fingerprint, asFormer(fingerprint(m))),
			touches: messages[i].Touches, written: written, step: activity.StepOf(m),
		})
	}
	for _, r := range responses {
		b.Responses, b.responseKeys = append(b.Responses, r.Response), append(b.responseKeys, r.KeyHash)
	}
	return t.apply(b)
}
