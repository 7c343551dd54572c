package hub

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"lore/internal/store"
	"lore/internal/system/project"
	"lore/internal/system/samepath"
	"lore/internal/text/diff"
	"lore/internal/text/redact"
	"lore/internal/transcript"
	"lore/internal/upkeep/exchange"
)

// This file decides which of a shared session's rows may leave the machine, and in what form.

// cutVersion rises whenever the same session would be cut differently.
const cutVersion = 1

// isOwnSource is an SQL condition on a source: its history was made on this machine.
const isOwnSource = "contributor_id = 0"

// A cutter cuts one session.
type cutter struct {
	*plan
	owners   []string // its project, and that of its folder if the folder holds another repository now
	userHome string   // what "~" meant in it
	beside   string   // the folder that its checkout is in
	barred   []string // the folders of forgotten projects, but for any that it lies in
	mask     func(string) string

	// A title or a summary retells other messages, so it stays if they may be some that stay.
	mayRetell      bool // of the transcript so far
	titleMayRetell bool

	leftOut int
}

func (p *plan) newCutter(s *ownSession) *cutter {
	dir := project.Clean(s.dir)
	folderOwner, relative := p.place(dir)
	c := &cutter{
		plan: p, owners: []string{s.project.path, folderOwner}, userHome: cmp.Or(samepath.UserHomeOf(dir), p.home),
		beside: path.Dir(path.Clean(strings.TrimSuffix(dir, relative))), mask: func(text string) string { return text },
	}
	c.barred = slices.DeleteFunc(slices.Clone(p.forgotten), func(folder string) bool { return isIn(dir, folder) })
	return c
}

// cutSession returns all of a session that may go. With no sharing, its texts are not masked, which is
// much quicker and serves for counting. It also returns how many messages tell of other places, and stay.
func (p *plan) cutSession(tx *store.Tx, s *ownSession, sharing *redact.Sharing) (part *sessionPart, leftOut int, err error) {
	c := p.newCutter(s)
	if sharing != nil {
		c.mask = sharing.HomeMask(s.dir)
	}
	type source struct {
		id   int64
		path string
		transcriptHead
	}
	// The id is looked up again, since the session may have gone and another have taken it.
	sources, err := store.All(tx, `SELECT id, folder || '/' || name || ' ' || import_key, dir, client_version, is_subagent, is_automatic, is_preview, inherited_until
		FROM source WHERE session_id = (SELECT id FROM session WHERE agent = ? AND key = ? AND project = ?) AND `+isOwnSource+" ORDER BY is_subagent, started_at, 2",
		func(r *source) []any {
			return []any{&r.id, &r.path, &r.Dir, &r.Version, &r.IsSubagent, &r.IsAutomatic, &r.Wholeness, &r.InheritedUntil}
		}, s.Agent, s.ID, s.project.path)
	if err != nil {
		return nil, 0, err
	}
	part = &sessionPart{Agent: s.Agent, ID: s.ID}
	for _, source := range sources {
		t := transcriptPart{transcriptHead: source.transcriptHead}
		t.Name = fmt.Sprintf("%016x", xxhash.Sum64String(source.path))
		if err := c.fill(tx, &t, source.id); err != nil {
			return nil, 0, err
		}
		if len(t.Messages)+len(t.Responses) > 0 {
			part.Transcripts = append(part.Transcripts, t)
		}
	}
	c.finish(part, s.Title)
	return part, c.leftOut, nil
}

func (c *cutter) fill(tx *store.Tx, t *transcriptPart, source int64) (err error) {
	origins, err := store.Column[int64](tx, `SELECT DISTINCT session_id FROM message_copy CROSS JOIN message ON message.id = message_id
		CROSS JOIN source ON source.id = message.source_id WHERE message_copy.source_id = ?`, source)
	if err != nil {
		return err
	}
	c.mayRetell = slices.ContainsFunc(origins, func(session int64) bool { return !c.goes[session] })
	c.titleMayRetell = c.titleMayRetell || c.mayRetell
	t.Dir, _ = c.within(t.Dir)
	if t.Details, err = exchange.ReadDetails(tx, source); err != nil {
		return err
	}
	messages, err := exchange.OwnMessages(tx, source)
	if err != nil {
		return err
	}
	for i := range messages {
		if c.cutMessage(&messages[i]) {
			t.Messages = append(t.Messages, messages[i])
		}
	}
	responses, err := exchange.PaidResponses(tx, source)
	for _, r := range responses {
		var isWithin bool
		if r.Dir, isWithin = c.within(r.Dir); isWithin {
			t.Responses = append(t.Responses, r)
		}
	}
	return err
}

// finish leaves the session no title or detail that tells of a message which stays.
func (c *cutter) finish(part *sessionPart, title string) {
	hasThread, hasMessage := map[string]bool{}, map[string]bool{}
	if !c.titleMayRetell {
		part.Title = c.mask(redact.Text(title))
	}
	for i := range part.Transcripts {
		t := &part.Transcripts[i]
		t.Messages = slices.DeleteFunc(t.Messages, func(m exchange.MessageRow) bool { return m.Seq < 0 && c.titleMayRetell })
		for j := range t.Messages {
			hasThread[t.Messages[j].Thread], hasMessage[t.Messages[j].UID] = true, !c.titleMayRetell
		}
	}
	for i := range part.Transcripts {
		t := &part.Transcripts[i]
		t.Details = t.Within(hasThread, hasMessage, c.mask)
	}
}

// within returns a path as a parcel has it, if it is in the session's project.
func (c *cutter) within(path string) (relative string, ok bool) {
	if path == "" {
		return "", true
	}
	owner, relative := c.place(path)
	if owner == "" || !slices.Contains(c.owners, owner) || c.isBarred(path) {
		return "", false
	}
	return c.mask(relative), true
}

// cutMessage makes a message fit to send, or reports that it must stay.
func (c *cutter) cutMessage(m *exchange.MessageRow) bool {
	kind := transcript.TypeNamed(m.Type)
	if kind == transcript.Injected { // the user's own instruction files and the like
		return false
	}
	dir, isWithin := c.within(m.Dir)
	isAway := !isWithin || c.reachesOut(m, kind)
	c.mayRetell = c.mayRetell || isAway
	c.titleMayRetell = c.titleMayRetell || isAway && kind.Role() == transcript.User
	if isAway || kind == transcript.Summary && c.mayRetell || !c.cutFiles(m) {
		c.leftOut++
		return false
	}
	m.Dir, m.Offset, m.ResultOffset = dir, 0, 0
	m.Text, m.Output = shortened(c.mask(m.Text)), shortened(c.mask(m.Output))
	return true
}

// cutFiles reports false for a message that read or changed a file outside the project.
func (c *cutter) cutFiles(m *exchange.MessageRow) bool {
	for i, file := range m.Files {
		relative, isWithin := c.within(file.Path)
		if !isWithin {
			return false
		}
		// A call of a file tool starts with the file's path, which others know only within the project.
		if rest, isNamed := strings.CutPrefix(m.Text, file.Path); isNamed && (rest == "" || rest[0] == '\n') {
			m.Text = relative + rest
		}
		m.Files[i].Path = relative
	}
	written := m.Written
	m.Written = nil
	for _, w := range written {
		if relative, isWithin := c.within(w.Path); isWithin {
			m.Written = append(m.Written, exchange.WrittenRow{Path: relative, Lines: w.Lines})
		}
	}
	return true
}

// shortened keeps both ends of a text that is over the limit.
func shortened(text string) string {
	if len(text) <= mostText {
		return text
	}
	const half = (mostText - len(diff.CutMark)) / 2
	return strings.ToValidUTF8(text[:half]+diff.CutMark+text[len(text)-half:], "")
}
