package outcome

import (
	"slices"
	"strings"

	"lore/internal/index/activity"
	"lore/internal/index/scope"
	"lore/internal/text/shell"
	"lore/internal/transcript"
)

// commitAfter returns the session's next commit after an edit, if that can have held a file. It has no hash if
// there is none, or if changes were thrown away first.
func commitAfter(log *activity.Log, last *activity.Step, file string) *Outcome {
	var staged staging
	for i := range log.Steps {
		step := &log.Steps[i]
		if step.Seq <= last.Seq || step.Action != transcript.Shell {
			continue
		}
		if step.Purpose == shell.Runs || step.Git&activity.Commits != 0 {
			staged.read(log.Text(step).Text, file)
		}
		at := slices.IndexFunc(step.Made, func(m activity.Made) bool { return !m.IsPullRequest() })
		if at >= 0 && (staged.hasFile || !staged.hasOthers) {
			return &Outcome{Kind: Committed, Timestamp: scope.Instant(step.Time), Commit: string(step.Made[at]), MessageID: log.Text(step).ID}
		}
		if step.Git&(activity.Commits|activity.Discards) != 0 {
			break
		}
	}
	return &Outcome{}
}

// staging is what commands have added to the next commit.
type staging struct{ hasFile, hasOthers bool }

func (s *staging) read(script, file string) {
	if !strings.Contains(script, "git") {
		return
	}
	for verb, args := range shell.Git(script) {
		for _, arg := range args {
			isAll := verb == "commit" && (arg == "-a" || arg == "-am" || arg == "--all") || verb == "add" && slices.Contains([]string{"-A", "--all", "-u", "."}, arg)
			named := strings.Trim(strings.TrimPrefix(arg, "./"), "/")
			isFile := verb == "add" && (strings.Contains("/"+file+"/", "/"+named+"/") || strings.HasSuffix(arg, "/"+file) || strings.Contains(arg, "*"))
			s.hasFile = s.hasFile || isAll || isFile
			s.hasOthers = s.hasOthers || verb == "add"
		}
	}
}
