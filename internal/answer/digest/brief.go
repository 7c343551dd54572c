package digest

import (
	"math"
	"slices"
	"strings"

	"lore/internal/answer/session"
	"lore/internal/answer/top"
	"lore/internal/index/activity"
	"lore/internal/index/request"
	"lore/internal/store"
	"lore/internal/text/redact"
	"lore/internal/transcript"
)

// A Brief is what somebody needs to take a session over. Its texts are cut to keep it short.
type Brief struct {
	Session session.Summary `json:"session"`
	Goal    Item            `json:"goal"`
	Digest
	Todos      []string `json:"open_todos"`
	LastPrompt Item     `json:"last_prompt"`
	LastReply  Item     `json:"last_reply"`
	Unfinished Item     `json:"unfinished_call,omitzero"` // if it ended in a call, and no reply

	LeftOut int `json:"left_out"` // of all the lists
}

// BriefOf returns the brief of the session with that id or unique prefix.
func BriefOf(tx *store.Tx, prefix string) (*Brief, error) {
	of, err := session.Find(tx, prefix)
	if err != nil {
		return nil, err
	}
	log, err := activity.LoadSessionLog(tx, of.Row)
	if err != nil {
		return nil, err
	}
	b := &Brief{Session: of, Digest: Of(log), Todos: openTodos(log)}
	last := b.addRequests(log)
	b.addEnding(log, last)
	if err := b.addSubagentsFiles(tx); err != nil {
		return nil, err
	}
	b.shorten()
	return b, log.Err
}

func (b *Brief) addRequests(log *activity.Log) (last *request.Request) {
	itemOf := func(r *request.Request) Item {
		reason := r.InLog(log)
		return Item{Text: reason.Text(), MessageID: reason.MessageID()}
	}
	trail := request.Trace(log.Steps)
	b.Goal, b.LastPrompt = itemOf(trail.Goal(log)), itemOf(trail.Last())
	return trail.Last()
}

// Ending returns how far the main thread got in some steps: its last reply or plan, and the last call
// if that came later. Either may be nil.
func Ending(steps []activity.Step) (reply, call *activity.Step) {
	for i := range steps {
		switch step := &steps[i]; {
		case step.Thread != "":
		case step.Type == transcript.Reply || step.Type == transcript.Plan:
			reply, call = step, nil
		case step.Type == transcript.Tool:
			call = step
		}
	}
	return reply, call
}

// addEnding finds how far the agent got with the last request, which may be nil.
func (b *Brief) addEnding(log *activity.Log, last *request.Request) {
	steps := log.Steps
	for last != nil && len(steps) > 0 && steps[0].Seq <= last.Start.Seq {
		steps = steps[1:]
	}
	reply, call := Ending(steps)
	if reply != nil {
		b.LastReply = Item{Text: log.Text(reply).Text, MessageID: log.Text(reply).ID}
	}
	if call != nil {
		said := log.Text(call)
		b.Unfinished = Item{Text: call.Tool + " (" + string(call.Outcome) + "): " + activity.Subject(call.Action, said.Text), MessageID: said.ID}
	}
}

func (b *Brief) addSubagentsFiles(tx *store.Tx) error {
	sources, err := store.Column[int64](tx, "SELECT id FROM source WHERE session_id = ? AND id <> ? AND NOT is_automatic ORDER BY started_at DESC, name", b.Session.Row, b.Session.MainSource)
	if err != nil {
		return err
	}
	for _, source := range sources {
		log, err := activity.LoadLog(tx, source, 0, math.MaxInt64)
		if err != nil {
			return err
		}
		for i := range slices.Backward(log.Steps) {
			addFiles(&b.Files, log, &log.Steps[i])
		}
		if log.Err != nil {
			return log.Err
		}
	}
	return nil
}

// shorten redacts before it cuts, so that a cut cannot part a secret from what gives it away.
func (b *Brief) shorten() {
	cut := func(item *Item, bytes int) {
		item.Text = activity.Start(strings.TrimSpace(redact.Text(item.Text)), bytes)
		item.Error = activity.Start(redact.Text(item.Error), 200)
	}
	cut(&b.Goal, 800)
	b.Corrections = slices.DeleteFunc(b.Corrections, func(c Item) bool { return c.MessageID == b.Goal.MessageID && strings.Contains(b.Goal.Text, c.Text) })
	cut(&b.LastPrompt, 400)
	cut(&b.LastReply, 900)
	cut(&b.Unfinished, 240)
	for _, list := range []struct {
		items *[]Item
		most  top.Limit
	}{{&b.Corrections, 8}, {&b.Failed, 4}, {&b.Worked, 4}, {&b.Files, 20}} {
		kept := top.First(*list.items, list.most)
		for i := range kept.Items {
			cut(&kept.Items[i], 240)
		}
		*list.items, b.LeftOut = kept.Items, b.LeftOut+kept.LeftOut
	}
	todos := top.First(b.Todos, 12)
	for i, todo := range todos.Items {
		todos.Items[i] = activity.Start(redact.Text(todo), 160)
	}
	b.Todos, b.LeftOut = todos.Items, b.LeftOut+todos.LeftOut
}
