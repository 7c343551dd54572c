package ingest

import (
	"cmp"
	"math"

	"lore/internal/index/atlas"
	"lore/internal/index/fulltext"
	"lore/internal/store"
	"lore/internal/system/project"
	"lore/internal/transcript"
)

// tablesOfFiles say what a message did to files. Their rows go with the message.
var tablesOfFiles = []string{"file_touch", "edit"}

type place struct{ dir, branch string }

// A placement is one position of a message: a row of the placement view.
type placement struct {
	messageID, sourceID, seq   int64
	thread                     string
	at, placeID, proseBefore   int64
	recordOffset, resultOffset int64
	owned                      bool
}

const placementColumns = "message_id, source_id, seq, thread, at, place_id, prose_before, record_offset, result_offset, owned"

func (p *placement) fields() []any {
	return []any{&p.messageID, &p.sourceID, &p.seq, &p.thread, &p.at, &p.placeID, &p.proseBefore, &p.recordOffset, &p.resultOffset, &p.owned}
}

// counts reports whether the placement adds to its session's number of messages.
func (p *placement) counts() bool { return p.seq >= 0 && p.thread == "" }

func (p *placement) doc(sessionID int64, isAutomatic bool) fulltext.Doc {
	doc := fulltext.Doc{Time: p.at, Session: uint32(sessionID), Place: uint32(p.placeID), Position: uint32(min(p.proseBefore, math.MaxUint32))}
	if p.thread != "" {
		doc.Flags |= fulltext.InSubagent
	}
	if isAutomatic {
		doc.Flags |= fulltext.Automatic
	}
	return doc
}

func (w *writer) applyMessages(row *sourceRow, b *preparedBatch) error {
	retracted := set[int64]{}
	for _, seq := range b.Retracted {
		retracted.add(seq)
		w.dirty.captions = true
	}
	storedBelow := row.nextSeq
	places := placeFinder{writer: w, sourceID: row.id}
	for i := range b.messages {
		m := &b.messages[i]
		placeID, err := places.find(m.Position)
		if err != nil {
			return err
		}
		p := placement{
			sourceID: row.id, seq: m.Seq, thread: m.Thread, at: m.Time, placeID: placeID,
			recordOffset: m.Offset, resultOffset: m.Call.ResultOffset,
		}
		if m.Seq >= row.nextSeq {
			// Counted even if it is retracted below, since an earlier run that saw
			// only this message would have counted it too.
			p.proseBefore = row.proseBytes
			row.advancePast(m.Message)
		} else {
			replaced, err := w.removeMessage(row, m.Seq)
			if err != nil {
				return err
			}
			p.proseBefore = replaced.proseBefore
			if m.Seq == row.nextSeq-1 && m.Type.IsProse() && replaced.messageID != 0 { // a reply that was still streaming in
				row.proseBytes = p.proseBefore + int64(len(m.Text))
			}
		}
		if retracted.has(m.Seq) || m.Text == "" && m.Type != transcript.Tool {
			m = nil
		} else if err := w.addMessage(row, m, p); err != nil {
			return err
		}
		if err := w.noteStep(p.seq, placeID, m); err != nil {
			return err
		}
	}
	for _, seq := range b.Retracted {
		if seq < storedBelow {
			if _, err := w.removeMessage(row, seq); err != nil {
				return err
			}
			if err := w.noteStep(seq, 0, nil); err != nil {
				return err
			}
		}
	}
	return w.saveSteps(row.id, storedBelow == 0)
}

func (s *sourceRow) advancePast(m *transcript.Message) {
	s.nextSeq, s.branch = m.Seq+1, cmp.Or(m.Branch, s.branch)
	if m.Time != 0 {
		s.startedAt, s.endedAt = min(cmp.Or(s.startedAt, m.Time), m.Time), max(s.endedAt, m.Time)
	}
	if m.Type.IsProse() {
		s.proseBytes += int64(len(m.Text))
	}
}

// addMessage stores a message, or only its placement if it is a copy of a stored one.
func (w *writer) addMessage(row *sourceRow, m *preparedMessage, p placement) error {
	if p.counts() {
		row.messages++
	}
	if err := w.addClues(row, m); err != nil {
		return err
	}
	if err := w.matchFormer(m); err != nil {
		return err
	}
	p.messageID = w.text.NextID()
	added, err := w.insertMessage(m, p)
	if err != nil {
		return err
	}
	if !added {
		return w.addCopy(row, m, p)
	}
	w.dirty.bytes += len(m.Text) + len(m.Call.Output)
	if p.seq >= 0 {
		w.report.Messages++
	}
	if err := w.addTouches(p.messageID, m.touches); err != nil {
		return err
	}
	if err := w.saveEdits(p.messageID, m.written); err != nil {
		return err
	}
	return w.indexMessage(p.messageID, m.Message, p.doc(row.sessionID, row.isAutomatic))
}

// insertMessage reports false if the message is stored already.
func (w *writer) insertMessage(m *preparedMessage, p placement) (bool, error) {
	text, output := w.texts.find(m.Text), w.outputs.find(m.Call.Output)
	isAdded, err := w.insertRow(m, p, text, output)
	if !isAdded {
		return false, err
	}
	if err := w.noteStored(&w.texts, text, p.messageID); err != nil {
		return false, err
	}
	return true, w.noteStored(&w.outputs, output, p.messageID)
}

// insertRow has a statement of its own for what has no call, since binding a text is dear even when it is empty.
func (w *writer) insertRow(m *preparedMessage, p placement, text, output storedText) (bool, error) {
	const (
		insert = `INSERT INTO message (id, uid_hash, content_hash, source_id, seq, thread, at, place_id, prose_before, record_offset, type, packed_uid, own_text, text_in,
			result_offset, tool, action, outcome, call_id, packed_result_uid, spawned, own_output, output_in, verdict) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, `
		unlessHad = ") ON CONFLICT (uid_hash, content_hash) DO NOTHING"
	)
	if m.Type != transcript.Tool && m.Type != transcript.Report {
		return w.tx.Change(insert+"0, '', '', '', '', '', '', '', 0, 0"+unlessHad,
			p.messageID, m.uidHash, m.fingerprint, p.sourceID, p.seq, p.thread, p.at, p.placeID, p.proseBefore, p.recordOffset, m.Type.String(), store.PackedUID(m.UID), text.own, text.in)
	}
	c := &m.Call
	return w.tx.Change(insert+"?, ?, ?, ?, ?, ?, ?, ?, ?, ?"+unlessHad,
		p.messageID, m.uidHash, m.fingerprint, p.sourceID, p.seq, p.thread, p.at, p.placeID, p.proseBefore, p.recordOffset, m.Type.String(), store.PackedUID(m.UID), text.own, text.in,
		p.resultOffset, c.Name, string(c.Action), string(c.Outcome), c.ID, store.PackedUID(c.ResultUID), c.Spawned, output.own, output.in, int64(m.step.Verdict))
}

func (w *writer) indexMessage(id int64, m *transcript.Message, doc fulltext.Doc) error {
	texts := m.SearchTexts()
	if texts != nil {
		doc.Type = uint8(m.Type)
	}
	if m.Call.Action == transcript.Edit || m.Call.Action == transcript.Write {
		doc.Flags |= fulltext.ChangesFile
	}
	return w.text.Add(id, doc, texts...)
}

func (w *writer) addCopy(row *sourceRow, m *preparedMessage, p placement) (err error) {
	var original storedMessage
	if err := w.tx.Each(selectStoredMessages+"WHERE uid_hash = ? AND content_hash = ?", original.scan, m.uidHash, m.fingerprint); err != nil {
		return err
	}
	p.messageID = original.placement.messageID
	if !row.isPulled() {
		if p.messageID, err = w.completeWith(&original, m); err != nil {
			return err
		}
	}
	w.dirty.messages.add(p.messageID)
	w.dirty.sources.add(original.placement.sourceID)
	return w.insertCopy(p)
}

// completeWith gives a stored message what a copy of it has more, and returns its id.
func (w *writer) completeWith(stored *storedMessage, m *preparedMessage) (int64, error) {
	id, err := w.renewText(stored, m)
	if err != nil {
		return 0, err
	}
	if m.Call.Spawned != "" {
		// The first copy may have lacked the ids that tie a report to its call.
		err := w.tx.Exec("UPDATE message SET spawned = ?1, call_id = coalesce(nullif(call_id, ''), ?2) WHERE id = ?3 AND '' IN (spawned, call_id)",
			m.Call.Spawned, m.Call.ID, id)
		if err != nil {
			return 0, err
		}
	}
	if err := w.replacePulledFiles(stored.placement.sourceID, id, m); err != nil {
		return 0, err
	}
	return id, w.saveEdits(id, m.written)
}

// renewText gives a stored message the text of a copy that has better, and returns its id. The copy
// may have the whole output where the first had a preview, or be redacted and cut by newer rules.
func (w *writer) renewText(stored *storedMessage, m *preparedMessage) (int64, error) {
	text, output := stored.Text, stored.Call.Output
	isRenewal := m.isFromTranscript && !w.standing.IsBehind()
	if isRenewal {
		text = m.Text
	}
	if m.Call.Preview != "" || isRenewal && !m.Call.OnlyPreview {
		output = m.Call.Output
	}
	if text != stored.Text || output != stored.Call.Output {
		stored.Text, stored.Call.Output = text, output
		return w.replaceText(stored)
	}
	id := stored.placement.messageID
	if isRenewal && output == m.Call.Output && stored.verdict != m.step.Verdict {
		return id, w.setVerdict(id, m.step.Verdict)
	}
	return id, nil
}

func (w *writer) insertCopy(p placement) error {
	return w.tx.Exec(`INSERT INTO message_copy (message_id, source_id, seq, thread, at, place_id, prose_before, record_offset, result_offset)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)`,
		p.messageID, p.sourceID, p.seq, p.thread, p.at, p.placeID, p.proseBefore, p.recordOffset, p.resultOffset)
}

func (w *writer) deleteCopy(p placement) error {
	return w.tx.Exec("DELETE FROM message_copy WHERE source_id = ? AND seq = ?", p.sourceID, p.seq)
}

// promote moves a message to the place of one of its copies.
func (w *writer) promote(p placement) error {
	if err := w.deleteCopy(p); err != nil {
		return err
	}
	return w.tx.Exec(`UPDATE message SET source_id = ?, seq = ?, thread = ?, at = ?, place_id = ?, prose_before = ?,
		record_offset = ?, result_offset = ? WHERE id = ?`,
		p.sourceID, p.seq, p.thread, p.at, p.placeID, p.proseBefore, p.recordOffset, p.resultOffset, p.messageID)
}

func (w *writer) placementsOf(messageID int64) ([]placement, error) {
	return store.All(w.tx, "SELECT "+placementColumns+" FROM placement WHERE message_id = ?", (*placement).fields, messageID)
}

// removeMessage takes away whatever a source has at seq. The message itself goes only
// with its last placement.
func (w *writer) removeMessage(row *sourceRow, seq int64) (placement, error) {
	p, found, err := store.First(w.tx, "SELECT "+placementColumns+" FROM placement WHERE source_id = ? AND seq = ?", (*placement).fields, row.id, seq)
	if err != nil || !found {
		return p, err
	}
	if p.counts() {
		row.messages--
	}
	if err := atlas.RemoveClues(w.tx, row.id, seq); err != nil {
		return p, err
	}
	all, err := w.placementsOf(p.messageID)
	if err != nil {
		return p, err
	}
	if len(all) == 1 {
		if seq >= 0 {
			w.report.Messages--
		}
		if err := w.tx.Exec("DELETE FROM message WHERE id = ?", p.messageID); err != nil {
			return p, err
		}
		for _, table := range tablesOfFiles {
			if err := w.tx.Exec("DELETE FROM "+table+" WHERE message_id = ?", p.messageID); err != nil {
				return p, err
			}
		}
		return p, w.unindexMessage(p.messageID)
	}
	w.dirty.messages.add(p.messageID)
	var heir placement
	for _, other := range all {
		w.dirty.sources.add(other.sourceID)
		if !other.owned {
			heir = other
		}
	}
	if p.owned {
		return p, w.promote(heir)
	}
	return p, w.deleteCopy(p)
}

// removeAllMessages empties a source. What it shares with no other, which is nearly all, goes at once.
func (w *writer) removeAllMessages(row *sourceRow) error {
	shared, err := store.Column[int64](w.tx, `SELECT seq FROM message_copy WHERE source_id = ?1 UNION ALL
		SELECT seq FROM message WHERE source_id = ?1 AND EXISTS (SELECT 1 FROM message_copy WHERE message_id = message.id)`, row.id)
	if err != nil {
		return err
	}
	for _, seq := range shared {
		if _, err := w.removeMessage(row, seq); err != nil {
			return err
		}
	}
	err = w.tx.Each("SELECT id, seq FROM message WHERE source_id = ?", func(r store.Row) error {
		var id, seq int64
		if err := r.Scan(&id, &seq); err != nil {
			return err
		}
		if seq >= 0 {
			w.report.Messages--
		}
		return w.unindexMessage(id)
	}, row.id)
	if err != nil {
		return err
	}
	for _, table := range tablesOfFiles {
		if err := w.tx.Exec("DELETE FROM "+table+" WHERE message_id IN (SELECT id FROM message WHERE source_id = ?)", row.id); err != nil {
			return err
		}
	}
	return w.tx.Exec("DELETE FROM message WHERE source_id = ?", row.id)
}

// removeMessages takes messages out of a source that stays, and saves its row.
func (w *writer) removeMessages(row *sourceRow, seqs []int64) error {
	for _, seq := range seqs {
		if _, err := w.removeMessage(row, seq); err != nil {
			return err
		}
		if err := w.noteStep(seq, 0, nil); err != nil {
			return err
		}
	}
	if err := w.saveSteps(row.id, false); err != nil {
		return err
	}
	w.dirty.sources.add(row.id)
	return w.saveSource(row)
}

func (w *writer) fileID(path string) (int64, error) {
	if id := w.files[path]; id != 0 {
		return id, nil
	}
	id, err := w.findOrAdd("SELECT id FROM file WHERE path = ?", "INSERT INTO file (path, project, relative_path) VALUES (?1, '', ?1)", path)
	if err != nil {
		return 0, err
	}
	w.files[path] = id
	w.dirty.files[id] = path
	return id, nil
}

func (w *writer) addTouches(messageID int64, touches []Touch) error {
	for _, t := range touches {
		id, err := w.fileID(t.Path)
		if err != nil {
			return err
		}
		err = w.tx.Exec("INSERT OR IGNORE INTO file_touch (message_id, file_id, action, fingerprint) VALUES (?, ?, ?, ?)", messageID, id, string(t.Action), t.Change)
		if err != nil {
			return err
		}
	}
	return nil
}

// A placeFinder numbers the places of one source's records, which seldom change from
// one record to the next.
type placeFinder struct {
	*writer
	sourceID int64
	last     place
	lastID   int64
}

func (f *placeFinder) find(at transcript.Position) (id int64, err error) {
	p := place{at.Dir, at.Branch}
	if f.lastID != 0 && p == f.last {
		return f.lastID, nil
	}
	id = f.places[p]
	if id == 0 {
		id, err = f.findOrAdd("SELECT id FROM place WHERE dir = ? AND branch = ?", "INSERT INTO place (dir, branch) VALUES (?, ?)", p.dir, p.branch)
		if err != nil {
			return 0, err
		}
		f.places[p] = id
		f.dirty.dirs.add(project.Clean(p.dir))
	}
	f.last, f.lastID = p, id
	return id, f.tx.Exec("INSERT OR IGNORE INTO source_place (source_id, place_id) VALUES (?, ?)", f.sourceID, id)
}
