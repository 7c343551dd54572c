package service

import (
	"context"

	"lore/internal/answer/rules"
	"lore/internal/answer/search"
	"lore/internal/answer/top"
	"lore/internal/index/note"
	"lore/internal/store"
	"lore/internal/system/safefile"
)

// UsualRules is the usual length of that list.
const UsualRules top.Limit = 10

// Rules are what the user keeps asking for about how to work. withAll adds those that were dismissed,
// and those that an instruction file has already.
func Rules(withAll bool) Report[*rules.Listing] {
	return Report[*rules.Listing]{needsHistory: true, build: func(s *Snapshot, limit top.Limit) (*rules.Listing, error) {
		return rules.List(s.Tx, s.In, s.ruleSources(), withAll, limit.Or(UsualRules))
	}}
}

// ruleSources does without a model that cannot be used, as a search does.
func (s *Snapshot) ruleSources() rules.Sources {
	sources := rules.Sources{UserFiles: rules.UserFiles(s.call.config), Memory: &s.call.service.rules}
	model, err := s.call.service.Vectors().Comparer(s.Tx)
	switch {
	case err == nil:
		sources.Model = model
	case !search.IsUnavailable(err):
		s.call.warnf("grouping rules by their words only: %v", err)
	}
	return sources
}

// findRule words the rule as the list does under the same filter.
func (c *Call) findRule(ctx context.Context, filter Filter, prefix string) (r *rules.Rule, err error) {
	err = c.Read(ctx, filter, func(s *Snapshot) error {
		r, err = rules.Find(s.Tx, s.In, s.ruleSources(), prefix)
		return err
	})
	return r, err
}

// DismissRule takes a rule off the list, or puts it back.
func (c *Call) DismissRule(ctx context.Context, prefix string, isDismissed bool) (*rules.Rule, error) {
	r, err := c.findRule(ctx, Filter{}, prefix)
	if err != nil {
		return nil, err
	}
	err = c.store.Write(func(tx *store.Tx) error { return r.SetDismissed(tx, isDismissed) })
	return r, err
}

// A KeptRule says where a rule was kept: in a note, or as a line of a file.
type KeptRule struct {
	ID    string     `json:"id"`
	Text  string     `json:"text"`
	Note  *note.Note `json:"note,omitempty"`
	File  string     `json:"file,omitempty"`
	Line  string     `json:"line,omitempty"` // that was added, or the sentence that the file had
	IsNew bool       `json:"added"`
}

// KeepRule makes a rule a standing note, unless it is one.
func (c *Call) KeepRule(ctx context.Context, filter Filter, prefix string) (*KeptRule, error) {
	r, err := c.findRule(ctx, filter, prefix)
	if err != nil {
		return nil, err
	}
	n := r.Note(filter.Project)
	kept := &KeptRule{ID: r.ID, Text: r.Text, Note: &n, IsNew: n.ID == 0}
	if !kept.IsNew {
		return kept, nil
	}
	err = c.editNotes(ctx, func(book *note.Book) error { return book.Add(&n, c.now) })
	return kept, err
}

// WriteRule appends a rule to an instruction file that lacks it, if confirm returns no error.
func (c *Call) WriteRule(ctx context.Context, filter Filter, prefix, file string, confirm func(path, line string) error) (*KeptRule, error) {
	r, err := c.findRule(ctx, filter, prefix)
	if err != nil {
		return nil, err
	}
	kept := &KeptRule{ID: r.ID, Text: r.Text, File: c.config.AbsPath(file)}
	kept.Line, err = r.SaidIn(kept.File)
	if err != nil {
		return nil, err
	}
	if kept.Line != "" {
		return kept, nil
	}
	kept.Line, kept.IsNew = r.Line(), true
	if err := confirm(kept.File, kept.Line); err != nil {
		return nil, err
	}
	return kept, safefile.AppendLine(kept.File, kept.Line)
}
