package title

import (
	"strings"
	"testing"

	"lore/internal/index/activity"
	"lore/internal/transcript"
)

// logOf makes a log of messages written as "TYPE TEXT", "edit PATH" or "run COMMAND => OUTPUT".
func logOf(messages []string) *activity.Log {
	log := &activity.Log{Texts: map[int64]activity.Text{}, Files: map[int64]activity.LoggedFile{}}
	for i, line := range messages {
		name, text, _ := strings.Cut(line, " ")
		m := transcript.Message{Position: transcript.Position{Seq: int64(i)}, Type: transcript.TypeNamed(name), Text: text}
		if m.Type == 0 {
			m.Type, m.Call = transcript.Tool, transcript.Call{Name: name, Action: transcript.Edit, Outcome: transcript.Succeeded}
		}
		if name == "run" {
			m.Call.Action = transcript.Shell
			m.Text, m.Call.Output, _ = strings.Cut(text, " => ")
		}
		step := activity.StepOf(&m)
		if name == "edit" {
			step.Touch(m.Seq, 1)
			log.Files[m.Seq] = activity.LoggedFile{Path: text}
		}
		log.Steps = append(log.Steps, step)
		log.Texts[m.Seq] = activity.TextOf(&m)
	}
	return log
}

func TestTheTitleOfAnOpening(t *testing.T) {
	const (
		ask, asked      = "prompt add paging to the orders list", "add paging to the orders list"
		commit, subject = "run git commit -am x => [main 1a2b3c4] Close the cursor after paging", "Close the cursor after paging"
		plan, heading   = "plan # Plan: Page orders by cursor\nBecause offsets drift.", "Page orders by cursor"
		edit, done      = "edit orders.go", "reply Done."
	)
	for name, c := range map[string]struct {
		messages []string
		want     string
	}{
		"the first request":             {[]string{ask, edit, commit}, asked},
		"after a greeting":              {[]string{"command /clear", "prompt hey", "reply Hello!", ask}, asked},
		"after a pasted log":            {[]string{"prompt panic: nil map\ngoroutine 1", "reply Hm.", ask}, asked},
		"after an aside":                {[]string{"prompt can the sandbox reach Postgres?", "reply It can.", ask, edit}, asked},
		"a plan that was handed over":   {[]string{plan, edit, "prompt commit this"}, heading},
		"the agent's plan":              {[]string{ask, "edit plan.md", plan}, heading},
		"not a plan for later work":     {[]string{ask, edit, done, "prompt what next?", plan}, asked},
		"a goal":                        {[]string{ask, done, "command /goal every list pages by cursor", "injected Go.", done}, "every list pages by cursor"},
		"a command's subject":           {[]string{"command /feature " + asked, "injected You are…", done}, asked},
		"after a bare command":          {[]string{"command /set-up-project", "injected Set it up.", "reply ## Key findings\nNone.", ask}, asked},
		"a chore's commit":              {[]string{"prompt commit this", commit}, subject},
		"routine work's commit":         {[]string{"prompt fix the tests", edit, done, "prompt is the cursor closed now?", commit}, subject},
		"routine work, not a follow-up": {[]string{"prompt fix the tests", edit, done, "prompt is the cursor closed now?"}, "fix the tests (orders.go)"},
		"not a merge":                   {[]string{"prompt fix the conflicts", "run git commit => [main 1a2b3c4] Merge branch 'cursor-paging'"}, "fix the conflicts"},
		"a report's heading":            {[]string{"command /review", "injected Review it.", "reply ## Review of cursor paging\nFine."}, "Review of cursor paging"},
		"a ticket that was fetched":     {[]string{"prompt look at #41", `run gh issue view 41 => {"title":"Orders page times out","bo`}, "Orders page times out (look at #41)"},
		"a number that was asked for":   {[]string{"command /review", "injected Review it.", "reply Which one?", "prompt 41", "run gh pr view 41 => title:\tPage orders by cursor", edit, commit}, heading + " (/review 41)"},
		"a command's number":            {[]string{"command /review 41", "injected Review it.", "run gh pr view 41 => title:\tPage orders by cursor", edit, commit}, heading + " (/review 41)"},
		"not another ticket":            {[]string{"prompt look at #41", "run gh issue view 7 => title:\tOrders page times out"}, "look at #41"},
		"another language":              {[]string{"prompt hola", "reply Hola.", "prompt añade paginación a los pedidos"}, "añade paginación a los pedidos"},
		"nothing better":                {[]string{"command /clear", "prompt hey"}, "hey"},
		"an opening that only points":   {[]string{"prompt some feedback came in:", "reply Go on.", ask, edit, edit, edit, edit, edit}, asked + " (some feedback came in)"},
		"a branch is no subject":        {[]string{"prompt sync with team/cursor-paging-rework", done, "prompt go on", edit, commit}, subject + " (sync with team/cursor-paging-rework)"},
		"a pointer and its files":       {[]string{"prompt This helper is tricky. Cover every boundary.", edit}, "This helper is tricky. Cover every boundary (orders.go)"},
		"a question left behind":        {[]string{"prompt would the billing ledger survive a region outage?", "run ls", done, ask, edit, commit}, subject + " (would the billing ledger survive a region outage?)"},
		"a question that was the work":  {[]string{"prompt why does the orders cursor leak handles?", "run ls", done, "prompt yes", edit, commit}, "why does the orders cursor leak handles?"},
		"a quiet commit":                {[]string{"prompt fix the tests", edit, "run git commit -q -m '" + subject + "'"}, subject},
		"a commit from a document":      {[]string{"prompt fix the tests", edit, "run git commit -q -F - <<'END'\n" + subject + "\n\nWhy.\nEND"}, subject},
		"a transcript that begins late": {[]string{"report ## Summary: Cursor paging design\nLong.", "reply Shall I post that?", "prompt yes", done}, "Cursor paging design"},
		"only a command":                {[]string{"command /login", "notice Welcome"}, "/login"},
	} {
		if got := ofOpening(logOf(c.messages), ""); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestAClientsTitleStandsUnlessItIsVague(t *testing.T) {
	worked := []string{"prompt see notes/todo.txt", "edit orders.go", "run git commit -am x => [main 1a2b3c4] Close the cursor after paging"}
	fetched := []string{"prompt see #41", "run gh issue view 41 => title:\tOrders page times out"}
	for _, c := range []struct {
		messages        []string
		generated, want string
	}{
		{worked, "Speed up the billing export", "Speed up the billing export"},
		{worked, "Fix login bug", "Fix login bug"},
		{worked, "Review notes/todo.txt", "Close the cursor after paging (Review notes/todo.txt)"},
		{fetched, "Review issue #41", "Orders page times out (Review issue #41)"},
		{nil, "Another look", "Another look"},
	} {
		if got := ofOpening(logOf(c.messages), c.generated); got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}
