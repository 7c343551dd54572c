package ingest

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"lore/internal/activity"
	"lore/internal/note"
	"lore/internal/project"
	"lore/internal/store"
	"lore/internal/transcript"
)

// History can also come from another store. Each of its transcripts becomes a source with
// no file, and goes through the same writer as one on disk, so copied history is found and
// charged once across the two. An imported source gives way to a better one of the same
// session and name, whichever came first.

// outranks is an SQL condition: source y makes the imported source x needless. Whole text
// beats previews, and then the longer wins. Two whole imports from different folders both
// stay, as two such files on disk do.
const outranks = `y.name = x.name AND y.next_seq > 0 AND
	iif(x.is_preview, NOT y.is_preview OR y.read_to >= x.read_to,
		NOT y.is_preview AND y.read_to >= x.read_to AND (NOT y.is_imported OR y.folder = x.folder))`

func (w *writer) dropOutranked() error {
	sessions := slices.Collect(maps.Keys(w.dirty.sessions))
	needless, err := store.All(w.tx, "SELECT "+sourceColumns+` FROM source x INDEXED BY source_imported
		WHERE is_imported AND session_id IN (SELECT value FROM json_each(?))
		AND EXISTS (SELECT 1 FROM source y WHERE y.session_id = x.session_id AND y.id <> x.id AND `+outranks+")",
		(*sourceRow).fields, store.List(sessions))
	for i := 0; err == nil && i < len(needless); i++ {
		err = w.dropSource(&needless[i])
	}
	return err
}

// An Import adds history and notes in one transaction: all of them, or none.
type Import struct {
	Notes *note.Book
	Tx    *store.Tx

	w                *writer
	opened, sessions set[int64]
}

// Import runs fill under the index lock, and commits what it added unless it fails. The
// transcripts on disk are read first, so that nothing is stored only to give way to them.
func (ix *Indexer) Import(ctx context.Context, fill func(*Import) error) (err error) {
	if _, err := ix.Index(ctx, Options{}); err != nil {
		return err
	}
	lock, err := ix.waitForLock(ctx)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, lock.Unlock()) }()
	w, err := newWriter(ix.Store, ix.Config)
	if err != nil {
		return err
	}
	defer w.close()
	im := &Import{Notes: note.NewBook(w.tx, w.text), Tx: w.tx, w: w, opened: set[int64]{}, sessions: set[int64]{}}
	return inOrder(
		func() error { return fill(im) },
		func() error { maps.Copy(w.dirty.sessions, im.sessions); return w.commit() })
}

// An Origin describes a transcript that is not on this disk.
type Origin struct {
	Agent, Session string
	Folder, Name   string
	Length         int64 // of two copies of a transcript, the later has the greater
	IsPreview      bool  // its texts are only their beginnings

	Dir, Branch, ClientVersion string
	Subagent, Automatic        bool
	InheritedUntil             int64
	StartedAt, EndedAt         int64
}

// A Target takes the content of one imported transcript.
type Target struct {
	Origin
	im  *Import
	row *sourceRow
}

// Open returns the target for a transcript, or nil if the store has it already.
func (im *Import) Open(o Origin) (*Target, error) {
	w := im.w
	had, err := store.Value[bool](w.tx, `SELECT 1 FROM (SELECT ? AS folder, ? AS name, ? AS read_to, ? AS is_preview) x, session, source y
		WHERE session.agent = ? AND key = ? AND y.session_id = session.id
		AND (`+outranks+" OR (y.folder, y.name, y.is_preview) = (x.folder, x.name, x.is_preview) AND y.read_to >= x.read_to)",
		o.Folder, o.Name, o.Length, o.IsPreview, o.Agent, o.Session)
	if err != nil || had {
		return nil, err
	}
	row, isStored, err := store.First(w.tx, "SELECT "+sourceColumns+" FROM source WHERE agent = ? AND folder = ? AND name = ? AND is_imported",
		(*sourceRow).fields, o.Agent, o.Folder, o.Name)
	if err != nil {
		return nil, err
	}
	if row.isStored = isStored; isStored {
		if im.opened.has(row.id) {
			return nil, fmt.Errorf("the transcript %s/%s is listed twice", o.Folder, o.Name)
		}
		if err := im.clearEarlier(&row, o); err != nil {
			return nil, err
		}
	}
	row.agent, row.folder, row.name, row.gone, row.isImported, row.isPreview, row.Offset = o.Agent, o.Folder, o.Name, true, true, o.IsPreview, o.Length
	row.sourceContent = sourceContent{
		isSubagent: o.Subagent, isAutomatic: o.Automatic, dir: o.Dir, clientVersion: o.ClientVersion, inheritedUntil: o.InheritedUntil,
	}
	if row.sessionID, err = w.findOrAdd(sessionByKey, addSession, o.Agent, o.Session); err != nil {
		return nil, err
	}
	t := &Target{Origin: o, im: im, row: &row}
	if err := w.numberSource(&row); err != nil {
		return nil, err
	}
	w.noteFirstDir(o.Dir, o.Subagent)
	im.opened.add(row.id)
	im.sessions.add(row.sessionID)
	return t, t.save()
}

// clearEarlier empties a shorter import of the same transcript.
func (im *Import) clearEarlier(row *sourceRow, o Origin) error {
	session, err := store.Value[string](im.Tx, "SELECT key FROM session WHERE id = ?", row.sessionID)
	if err == nil && session != o.Session {
		err = fmt.Errorf("the transcript %s/%s is of session %s here, but of %s there", o.Folder, o.Name, session, o.Session)
	}
	if err != nil {
		return err
	}
	return im.w.clearSource(row)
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
	err := inOrder(
		func() error { return w.applyMessages(t.row, b) },
		func() error { return w.applyResponses(t.row, b) },
		func() error { return w.applyDetails(t.row, b.Batch) },
		t.save,
	)
	if err != nil || w.dirty.bytes < commitBytes {
		return err
	}
	// Settling without a commit bounds the memory all the same.
	defer w.forgetChanges()
	return w.settle()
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
			m.contentHash = hash
		}
	}
	return t.apply(prepared)
}

const wholeMessage = " FROM message JOIN source ON source.id = source_id WHERE uid_hash = ? AND at = ? AND NOT is_preview"

// HasWhole reports whether a record is stored from a transcript, and not as a preview.
// Its usage is then stored too.
func (im *Import) HasWhole(agent, uid string, at int64) (bool, error) {
	return store.Value[bool](im.Tx, "SELECT 1"+wholeMessage, scopedHash(agent, uid), at)
}

// A KeptMessage is a message as another store kept it: cut already, and with the hashes
// of what was cut.
type KeptMessage struct {
	transcript.Message
	ContentHash int64
	Touches     []Touch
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
		m.Text, m.Call.Output = clean(m.Text), clean(m.Call.Output)
		if messages[i].ContentHash == 0 {
			messages[i].ContentHash = contentHash(m)
		}
		b.messages = append(b.messages, preparedMessage{m, scopedHash(t.Agent, m.UID), messages[i].ContentHash, messages[i].Touches, activity.StepOf(m)})
	}
	for _, r := range responses {
		b.Responses, b.responseKeys = append(b.Responses, r.Response), append(b.responseKeys, r.KeyHash)
	}
	return t.apply(b)
}

// AddListing adds an entry of an agent's list of sessions, unless one as late is stored.
func (im *Import) AddListing(agent, listedIn string, l transcript.Listing) error {
	had, err := store.Value[bool](im.Tx, "SELECT 1 FROM listing WHERE agent = ? AND session_key = ? AND modified >= ?", agent, l.Session, l.Modified)
	if err != nil || had {
		return err
	}
	return im.w.applySideFiles(agent, listedIn, prepare(agent, &transcript.Batch{Listings: []transcript.Listing{l}}).Batch)
}

// AddLifetime adds an agent's tally, unless one of that date is stored.
func (im *Import) AddLifetime(agent string, life transcript.Lifetime) error {
	had, err := store.Value[bool](im.Tx, "SELECT 1 FROM lifetime WHERE agent = ? AND as_of = ?", agent, life.AsOf)
	if err != nil || had || life.Sessions <= 0 {
		return err
	}
	return im.w.applySideFiles(agent, "", &transcript.Batch{Lifetime: &life})
}

// AddWorkdir adds what another machine knew of a directory's repository, unless git has
// said so here.
func (im *Import) AddWorkdir(dir string, home project.Home) error {
	old, isKnown, err := store.First(im.Tx, "SELECT path, checkout, project, from_git, is_start FROM workdir WHERE path = ?", (*workdirRow).fields, dir)
	if err != nil || old.fromGit {
		return err
	}
	if isKnown {
		err = im.w.moveWorkdir(old, home)
	}
	if err != nil {
		return err
	}
	im.w.dirty.worktrees.add(home.Checkout)
	im.w.dirty.worktrees.add(home.Project)
	return im.Tx.Exec("INSERT OR REPLACE INTO workdir VALUES (?, ?, ?, TRUE, ?)", dir, home.Checkout, home.Project, old.isStart)
}

// AddWorktree adds a worktree that a transcript recorded.
func (im *Import) AddWorktree(tree transcript.Worktree) error { return im.w.addWorktree(tree) }
