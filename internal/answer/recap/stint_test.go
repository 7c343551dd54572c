package recap

import (
	"fmt"
	"strings"
	"testing"

	"lore/internal/index/activity"
	"lore/internal/index/request"
	"lore/internal/transcript"
)

// scripted makes a session of words. @name changes the branch; ask is a request that names a subject and
// ok one that does not; edit, look and commit are calls; and say is a reply.
func scripted(script string) *timeline {
	log := &activity.Log{Texts: map[int64]activity.Text{}, Files: map[int64]activity.LoggedFile{1: {InProject: true}}}
	sites := map[int64]site{}
	for word := range strings.FieldsSeq(script) {
		if branch, isSwitch := strings.CutPrefix(word, "@"); isSwitch {
			sites[int64(len(sites)+1)] = site{branch: branch}
			continue
		}
		step := map[string]activity.Step{
			"ask": {Type: transcript.Prompt}, "ok": {Type: transcript.Prompt}, "say": {Type: transcript.Reply},
			"look":   {Type: transcript.Tool, Tool: "Read"},
			"edit":   {Type: transcript.Tool, Tool: "Edit", Action: transcript.Edit, Files: []int64{1}},
			"commit": {Type: transcript.Tool, Tool: "Bash", Git: activity.Commits},
		}[word]
		step.Seq, step.Place = int64(len(log.Steps)), int64(len(sites))
		log.Texts[step.Seq] = activity.Text{Text: map[string]string{"ask": "Sort invoices by due date", "ok": "commit it"}[word]}
		log.Steps = append(log.Steps, step)
	}
	t := &timeline{log: log, sites: sites}
	for _, r := range request.Trace(log.Steps).Requests() {
		t.requests = append(t.requests, int(r.Start.Seq))
	}
	t.divide()
	return t
}

func TestWhichBranchAStepIsFor(t *testing.T) {
	for script, want := range map[string]string{
		"@main ask edit say ok look @a commit say":                      "a:7",
		"@main ask edit say @a ok commit say":                           "a:6",
		"@main ask edit say @a ask edit say":                            "main:3 a:3",
		"@main ask edit commit say ask look @a edit say":                "main:4 a:4",
		"@a ask look @HEAD edit @a commit say":                          "a:5",
		"@HEAD ask say":                                                 ":2",
		"@a ask edit commit say ask look @main look @b edit commit say": "a:4 b:6",
		"@a ask edit commit look @main look say":                        "a:6",
		"@old ask look say ok look @b edit commit say":                  "b:8",
		"@a ask edit say ask look @b edit commit say":                   "a:3 b:5",
		"@a ask edit say ok look @b commit say":                         "b:7",
		"@a ask commit say @b ask commit say @a ask say":                "a:3 b:3 a:2",
		"@a ask edit say @b ok look say @a ask edit say":                "a:9",
		"": ":0",
	} {
		var spans []string
		for _, sp := range scripted(script).spans {
			spans = append(spans, fmt.Sprint(sp.branch, ":", sp.to-sp.from))
		}
		if got := strings.Join(spans, " "); got != want {
			t.Errorf("%s\nis cut into %s, want %s", script, got, want)
		}
	}
}
