package request

import (
	"slices"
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
		if name == "edit" {
			m.Type, m.Call = transcript.Tool, transcript.Call{Name: "Edit", Action: transcript.Edit, Outcome: transcript.Succeeded}
		}
		step := activity.StepOf(&m)
		if name == "edit" {
			step.Touch(1, 1)
		}
		log.Steps = append(log.Steps, step)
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

func TestTheTextOfAReasonStandsAlone(t *testing.T) {
	const (
		ask, asked       = "prompt speed up the CSV export", "speed up the CSV export"
		remark, remarked = "prompt delete the scratch folder", "delete the scratch folder"
		list             = "reply 1. Pool the database connections\n2. Batch rows by thousands\n\nEither would help."
		call, edit, stop = "tool ok", "edit", "notice [Request interrupted by user]"
		pooling          = "reply Pooling the database connections:"
		aside, redirect  = asked + " (meanwhile: " + remarked + ")", remarked + " (during: " + asked + ")"
		after            = " (after: " + asked + ")"
	)
	for name, c := range map[string]struct {
		messages []string
		want     string
	}{
		"a remark that the agent passed by": {[]string{ask, call, remark, pooling, edit}, aside},
		"a remark that the agent took up":   {[]string{ask, call, remark, "reply Deleting the scratch folder:", edit}, redirect},
		"just after a stop":                 {[]string{ask, call, stop, remark, pooling, edit}, redirect},
		"long after a stop":                 {slices.Concat([]string{ask, call, stop, remark}, slices.Repeat([]string{call}, 40), []string{pooling, edit}), aside},
		"long after, with a word in common": {slices.Concat([]string{ask, call, remark}, slices.Repeat([]string{call}, 40), []string{"reply Writing scratch rows to a folder:", edit}), aside},
		"one remark after another":          {[]string{ask, call, "prompt the staging dump is stale", call, remark, pooling, edit}, aside},
		"a choice and a question": {
			[]string{ask, list, "prompt take 2, can you note it somewhere?", edit},
			"take 2, can you note it somewhere? → 2. Batch rows by thousands" + after,
		},
		"a count is no choice": {[]string{ask, list, "prompt 2 tests fail", edit}, "2 tests fail" + after},
		"a list of some turns ago": {
			[]string{ask, list, "prompt 1", edit, "reply Done. More?", "prompt now 2", edit},
			"now 2 → 2. Batch rows by thousands (after: 1 → 1. Pool the database connections)",
		},
		"choosing again": {
			[]string{ask, list, "prompt 1", call, "prompt make that 2", edit},
			"make that 2 → 2. Batch rows by thousands (during: 1 → 1. Pool the database connections)",
		},
		"the agent says what the work is": {
			[]string{ask, "reply Hm.", "prompt sort it out", "reply Let me read the exporter module first.", call, pooling, edit},
			"sort it out (agent: Pooling the database connections)" + after,
		},
		"only output": {[]string{"prompt $ export\n" + strings.Repeat("waiting\n", 60), pooling, edit}, "$ export\n" + strings.Repeat("waiting\n", 60) + " (agent: Pooling the database connections)"},
		"a remark during a hint": {
			[]string{ask, "reply Where is it?", "prompt see ../shop", call, remark, "reply Now:", edit},
			"see ../shop" + after + " (meanwhile: " + remarked + ")",
		},
		"an answer on the way": {[]string{ask, "tool refused", "answer use a shared pool", edit}, asked + " (then: use a shared pool)"},
	} {
		log := logOf(c.messages)
		if got := Trace(log.Steps).Behind(&log.Steps[len(log.Steps)-1]).InLog(log).Text(); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", name, got, c.want)
		}
	}
}

func TestALongRequestKeepsItsEnd(t *testing.T) {
	log := logOf([]string{"prompt Here is the log\n" + strings.Repeat("waiting for a connection\n", 200) + "so pool them"})
	got := Trace(log.Steps).Last().InLog(log).Asked.Text
	if !strings.HasPrefix(got, "Here is the log") || !strings.HasSuffix(got, "so pool them") || len(got) > 2*longestAsked {
		t.Errorf("got %q", got)
	}
}
