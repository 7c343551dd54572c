package service

import (
	"lore/internal/answer/session"
	"lore/internal/answer/top"
	"lore/internal/index/original"
	"lore/internal/text/redact"
)

// Uncut gives each cut message its whole texts, from its transcript, a fork or the archive. One that
// none of them has stays cut, and says why.
func (s *Snapshot) Uncut(messages []session.Message) error {
	var cut []*session.Message
	var rows []int64
	for i := range messages {
		if m := &messages[i]; m.IsCut {
			cut = append(cut, m)
			rows = append(rows, m.Row)
		}
	}
	finder := original.NewFinder(s.Tx, s.call.agents, s.call.config.StateDir)
	defer finder.Close()
	wholes, err := finder.WholeTexts(rows)
	if err != nil {
		return err
	}
	for i, m := range cut {
		whole := wholes[i]
		m.Text, m.IsCut, m.WhyCut = redact.Text(whole.Text), whole.Lost != "", whole.Lost
		if m.Tool != nil {
			m.Tool.Output = redact.Text(whole.Output)
		}
	}
	return nil
}

// AddOptions gives each call the arguments that the index does not keep, where its record is at hand.
func (s *Snapshot) AddOptions(messages []session.Message) error {
	var calls []*session.ToolCall
	var rows []int64
	for _, m := range messages {
		if m.Tool != nil {
			calls = append(calls, m.Tool)
			rows = append(rows, m.Row)
		}
	}
	finder := original.NewFinder(s.Tx, s.call.agents, s.call.config.StateDir)
	defer finder.Close()
	wholes, err := finder.AtHand(rows)
	for i, whole := range wholes {
		calls[i].Options = whole.Options
	}
	return err
}

// WholeConversation is [Conversation] with texts uncut: all of them for a view of all, and else
// those of the message that it is around.
func WholeConversation(view session.View) Report[*session.Conversation] {
	return Report[*session.Conversation]{session: view.Session, build: func(s *Snapshot, _ top.Limit) (*session.Conversation, error) {
		c, err := session.Show(s.Tx, view)
		if err != nil {
			return nil, err
		}
		if view.All {
			return c, s.Uncut(c.Messages)
		}
		for i, m := range c.Messages {
			if m.Selected {
				return c, s.Uncut(c.Messages[i : i+1])
			}
		}
		return c, nil
	}}
}
