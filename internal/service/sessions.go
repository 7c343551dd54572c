package service

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"lore/internal/answer/digest"
	"lore/internal/answer/session"
	"lore/internal/answer/top"
	"lore/internal/index/archive"
	"lore/internal/store"
	"lore/internal/transcript"
)

// UsualSessions is the usual length of a list of sessions.
const UsualSessions top.Limit = 20

// Sessions lists sessions, the last active first.
func Sessions() Report[session.Listing] {
	return Report[session.Listing]{build: func(s *Snapshot, limit top.Limit) (session.Listing, error) {
		return session.List(s.Tx, s.In, int(limit.Or(UsualSessions)))
	}}
}

// Conversation is a session's messages, or a part of them.
func Conversation(view session.View) Report[*session.Conversation] {
	return Report[*session.Conversation]{session: view.Session, build: func(s *Snapshot, _ top.Limit) (*session.Conversation, error) {
		return session.Show(s.Tx, view)
	}}
}

// Brief sums a session up for whoever takes it over.
func Brief(id string) Report[*digest.Brief] {
	return Report[*digest.Brief]{session: id, build: func(s *Snapshot, _ top.Limit) (*digest.Brief, error) {
		return digest.BriefOf(s.Tx, id)
	}}
}

// FindSession returns the session with an id, or a unique prefix of one.
func (c *Call) FindSession(ctx context.Context, prefix string) (session.Summary, error) {
	c.askedAbout = prefix
	return find(ctx, c, func(tx *store.Tx) (session.Summary, error) { return session.Find(tx, prefix) })
}

func archiveKey(s session.Summary) archive.Key { return archive.Key{Agent: s.Agent, Session: s.ID} }

// IsArchived reports whether the archive has a copy of a session that the call found.
func (c *Call) IsArchived(s session.Summary) bool { return archive.Beside(c.store).Has(archiveKey(s)) }

// ArchiveDir is the archive's folder, once the store is open.
func (c *Call) ArchiveDir() string { return archive.Beside(c.store).Dir() }

// RestoreSession writes a session's files from the archive: below a folder or, without one, where
// its agent looks for them.
func (c *Call) RestoreSession(s session.Summary, folder string) (archive.Restored, error) {
	restored, err := archive.Beside(c.store).Restore(archiveKey(s), transcript.AgentNamed(c.agents, s.Agent), folder)
	switch {
	case err == nil && restored.IsTorn:
		c.warnf("the archive's copy of session %s is cut short, so the end of it may be missing", s.ShortID)
	case errors.Is(err, archive.ErrNoCopy) && s.IsElsewhere:
		err = fmt.Errorf("session %s was run %s, and its transcript stays there; read it with lore session show %[1]s", s.ShortID, cmp.Or(s.Byline(), "elsewhere"))
	case errors.Is(err, archive.ErrNoCopy) && !s.Gone:
		err = fmt.Errorf("session %s is still on disk, and the archive has no copy of it; lore index --archive makes one", s.ShortID)
	case errors.Is(err, archive.ErrOnlyExtracts):
		err = fmt.Errorf("session %s cannot be put back: %w; --to FOLDER writes its records there", s.ShortID, err)
	case errors.Is(err, archive.ErrNoCopy):
		err = fmt.Errorf("the transcript of session %s is not on disk, and the archive has no copy of it; read it with lore session show %[1]s", s.ShortID)
	}
	return restored, err
}
