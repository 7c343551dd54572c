package digest

import (
	"strings"

	"lore/internal/index/activity"
	"lore/internal/text/failure"
	"lore/internal/text/shell"
)

// addCommand goes by a command's last run with a verdict. Only a build, a test or a linter is worth
// knowing to have worked. A script of several lines is left to its message.
func (d *digester) addCommand(step *activity.Step) {
	const longest, mostRead = 240, 500
	hasVerdict := step.Verdict.Passed() || step.Verdict.Failed()
	if !hasVerdict || d.commands[step.Run] || len(d.commands) == mostRead {
		return
	}
	d.commands[step.Run] = true
	if step.Purpose == shell.Looks || step.Verdict.Passed() && step.Purpose != shell.Checks {
		return
	}
	run := d.log.Text(step)
	if len(run.Text) > longest || strings.Contains(strings.TrimSpace(run.Text), "\n") {
		return
	}
	if step.Verdict.Failed() {
		add(&d.Failed, Item{Text: run.Text, Error: failure.Headline(run.Output), MessageID: run.ID})
	} else {
		add(&d.Worked, Item{Text: run.Text, MessageID: run.ID})
	}
}
