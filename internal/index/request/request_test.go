package request

import (
	"strings"
	"testing"

	"lore/internal/index/activity"
	"lore/internal/transcript"
)

// logOf makes a log of messages written as "TYPE TEXT". A tool's text is its outcome, and a type
// that starts with "sub:" is a subagent's.
func logOf(messages []string) *activity.Log {
	log := &activity.Log{Texts: map[int64]activity.Text{}}
	for i, line := range messages {
		name, text, _ := strings.Cut(line, " ")
		m := transcript.Message{Position: transcript.Position{Seq: int64(i), Time: int64(i)}, Text: text}
		if rest, isSubagent := strings.CutPrefix(name, "sub:"); isSubagent {
			name, m.Thread = rest, "sub"
		}
		m.Type = transcript.TypeNamed(name)
		if m.Type == transcript.Tool {
			m.Call = transcript.Call{Name: "Tool", Outcome: transcript.Outcome(text)}
		}
		log.Steps = append(log.Steps, activity.StepOf(&m))
		log.Texts[m.Seq] = activity.TextOf(&m)
	}
	return log
}

func TestTheRequestBehindTheLastStep(t *testing.T) {
	const (
		ask, asked     = "prompt speed up the CSV export", "speed up the CSV export"
		offer, offered = "reply Shall I pool the database connections across export workers?", "Shall I pool the database connections across export workers?"
		plan, goal     = "plan # Pool connections\nOne pool serves every export.", "Pool connections. One pool serves every export."
		done, call     = "reply Done.", "tool ok"
	)
	type want struct {
		kind                                 Kind
		asked, accepted, during, after, then string
	}
	plain := want{kind: Prompt, asked: asked}
	for name, c := range map[string]struct {
		messages []string
		want     want
	}{
		"a command that prints":          {[]string{ask, done, "command /anything", "notice Connected", call}, plain},
		"a silent command within a turn": {[]string{ask, call, "command /anything", call}, plain},
		"a command, then a notification": {[]string{ask, done, "command /login", "notice Welcome", "injected <task-notification>", call}, plain},
		"compacting":                     {[]string{ask, done, "command /compact be brief", "compaction x", "summary x", call}, plain},
		"a command that is expanded":     {[]string{ask, done, "command /tidy", "injected Tidy up.", call}, want{kind: Command, asked: "/tidy"}},
		"a command that is answered":     {[]string{ask, done, "command /tidy", call}, want{kind: Command, asked: "/tidy"}},
		"a command that does both":       {[]string{"command /aim tidy up", "notice Set", "injected Keep at it.", call}, want{kind: Command, asked: "/aim tidy up"}},
		"a subagent's report":            {[]string{ask, done, "report Rewrite the exporter.", call}, plain},
		"a client's notice as a prompt":  {[]string{ask, done, "prompt Stop hook feedback: lint", call}, plain},

		"yes":                          {[]string{ask, offer, "prompt yes", call}, want{kind: Acceptance, asked: "yes", accepted: offered, after: asked}},
		"yes, after a local command":   {[]string{ask, offer, "command /model", "notice Set", "prompt yes", call}, want{kind: Acceptance, asked: "yes", accepted: offered, after: asked}},
		"one word in any language":     {[]string{ask, offer, "prompt ndiyo", call}, want{kind: Acceptance, asked: "ndiyo", accepted: offered, after: asked}},
		"a new request after an offer": {[]string{ask, offer, "prompt document the billing webhooks", call}, want{kind: Prompt, asked: "document the billing webhooks"}},
		"continue, after an offer":     {[]string{ask, offer, "prompt continue", call}, want{kind: Acceptance, asked: "continue", accepted: offered, after: asked}},
		"continue, after a stop":       {[]string{ask, call, "notice [Request interrupted by user]", "prompt continue", call}, want{kind: Prompt, asked: asked, then: "continue"}},
		"cutting in":                   {[]string{ask, call, "prompt mind the old clients", call}, want{kind: Prompt, asked: "mind the old clients", during: asked}},
		"a refusal's reason":           {[]string{ask, "tool refused", "answer use a pool", call}, want{kind: Prompt, asked: asked, then: "use a pool"}},

		"a plan that opens the session": {[]string{plan, call}, want{kind: Plan, asked: goal}},
		"a plan handed over later":      {[]string{ask, done, "plan Implement the following plan:\n" + plan[5:], call}, want{kind: Plan, asked: goal}},
		"a pasted plan":                 {[]string{"prompt Do this:\n" + plan[5:] + "\n\n## Steps\nMany.", call}, want{kind: Plan, asked: goal}},
		"a plan that was approved":      {[]string{ask, plan, call, call}, want{kind: Prompt, asked: asked, accepted: goal}},
		"a plan that was refused":       {[]string{ask, plan, "tool refused", call}, plain},
		"a plan accepted in words":      {[]string{ask, plan, "prompt go ahead", call}, want{kind: Acceptance, asked: "go ahead", accepted: goal, after: asked}},

		"a subagent that outlasts its turn": {[]string{ask, "sub:task measure it", done, "prompt document the billing webhooks", "sub:tool ok"}, plain},
		"a subagent alone":                  {[]string{"sub:task measure it", "sub:tool ok"}, want{kind: Task, asked: "measure it"}},
		"nothing asked":                     {[]string{"command /login", "notice Welcome", call}, want{}},
	} {
		log := logOf(c.messages)
		var got want
		if r := Trace(log.Steps).Behind(&log.Steps[len(log.Steps)-1]).InLog(log); r != nil {
			got = want{r.Kind, r.Asked.Text, r.Accepted.Text, r.During.Text, r.After.Text, r.Then.Text}
		}
		if got != c.want {
			t.Errorf("%s:\n got %+v\nwant %+v", name, got, c.want)
		}
	}
}
