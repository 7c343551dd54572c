package graph

import (
	"cmp"
	"slices"

	"lore/internal/answer/session"
	"lore/internal/answer/top"
	"lore/internal/index/activity"
	"lore/internal/index/request"
	"lore/internal/index/scope"
	"lore/internal/store"
)

// A FileHistory is who read and changed a file.
type FileHistory struct {
	Scope    scope.Description        `json:"scope"`
	Files    top.List[*activity.File] `json:"files"` // those that the name matched
	Reads    int                      `json:"reads"`
	Edits    int                      `json:"edits"`
	Sessions top.List[*FileSession]   `json:"sessions"` // the latest first
}

// A FileSession is what one session did to the file.
type FileSession struct {
	session.Summary
	Files        []*activity.File `json:"files"`
	FirstTouched scope.Instant    `json:"first_touched"`
	LastTouched  scope.Instant    `json:"last_touched"`
	Reads        int              `json:"reads"`
	Changes      []*Change        `json:"changes"`
}

// A Change is an edit that succeeded.
type Change struct {
	*activity.File
	Timestamp scope.Instant `json:"timestamp"`
	MessageID string        `json:"message_id"`
	Tool      string        `json:"tool"`
	Subagent  string        `json:"subagent_id,omitempty"`
	Prompt    string        `json:"prompt"` // the request behind it; empty if none is stored
	PromptID  string        `json:"prompt_message_id"`

	Reason *request.Reason `json:"request,omitempty"` // the parts of Prompt, and what was said around it

	at      activity.Ref
	request *request.Request
}

// Key names its call.
func (c *Change) Key() string { return session.Key(c.MessageID, c.at.Seq) }

// FindFileHistory returns the history of the files that a name matches.
func FindFileHistory(tx *store.Tx, in *scope.Scope, name, pathHere string, limit top.Limit) (*FileHistory, error) {
	t, err := loadTouches(tx, in)
	if err != nil {
		return nil, err
	}
	matched, err := t.files.Match(tx, name, pathHere, t.has)
	if err != nil {
		return nil, err
	}
	return t.history(tx, in, matched, limit)
}

func (t *touches) history(tx *store.Tx, in *scope.Scope, matched map[*activity.File]bool, limit top.Limit) (*FileHistory, error) {
	h := &FileHistory{Scope: in.Describe(), Files: listMatches(matched, limit)}
	last := map[int64]int64{}
	for file := range matched {
		for _, by := range t.sessionsOf[file] {
			h.Reads, h.Edits, last[by.session.row] = h.Reads+by.reads, h.Edits+by.edits, max(last[by.session.row], by.last)
		}
	}
	rows := make([]int64, 0, len(last))
	for row := range last {
		rows = append(rows, row)
	}
	latest := top.Of(rows, limit.Or(20), func(a, b int64) int { return cmp.Or(cmp.Compare(last[b], last[a]), cmp.Compare(a, b)) })
	summaries, err := session.ByRow(tx, latest.Items)
	if err != nil {
		return nil, err
	}
	byRow := map[int64]*FileSession{}
	h.Sessions = top.List[*FileSession]{Items: []*FileSession{}, LeftOut: latest.LeftOut}
	for _, row := range latest.Items {
		byRow[row] = &FileSession{Summary: summaries[row], Changes: []*Change{}}
		h.Sessions.Items = append(h.Sessions.Items, byRow[row])
	}
	if err := activity.Each(tx, in.Only(latest.Items), func(s *activity.Session) { byRow[s.Row].follow(s, t.files, matched) }); err != nil {
		return nil, err
	}
	return h, h.loadTexts(tx)
}

func (f *FileSession) follow(s *activity.Session, files *activity.Files, matched map[*activity.File]bool) {
	trail, seen := request.Trace(s.Steps), map[*activity.File]bool{}
	files.EachTouch(s, func(file *activity.File, step *activity.Step) {
		if !matched[file] {
			return
		}
		if !seen[file] {
			seen[file] = true
			f.Files = append(f.Files, file)
		}
		at := scope.Instant(step.Time)
		f.FirstTouched, f.LastTouched = min(cmp.Or(f.FirstTouched, at), at), max(f.LastTouched, at)
		if !step.Changes() {
			f.Reads++
			return
		}
		f.Changes = append(f.Changes, &Change{File: file, Timestamp: at, Tool: step.Tool, Subagent: step.Thread, at: step.Ref(), request: trail.Behind(step)})
	})
	slices.SortStableFunc(f.Changes, func(a, b *Change) int { return cmp.Compare(a.Timestamp, b.Timestamp) })
}

func (h *FileHistory) loadTexts(tx *store.Tx) error {
	reasons := map[*request.Request]*request.Reason{}
	for _, s := range h.Sessions.Items {
		for _, c := range s.Changes {
			own, err := c.at.Text(tx)
			if err != nil {
				return err
			}
			if reasons[c.request] == nil {
				reasons[c.request], err = c.request.InStore(tx)
				if err != nil {
					return err
				}
			}
			c.Reason = reasons[c.request]
			c.MessageID, c.PromptID, c.Prompt = own.ID, c.Reason.MessageID(), c.Reason.Text()
		}
	}
	return nil
}
