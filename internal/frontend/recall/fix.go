package recall

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"lore/internal/answer/graph"
	"lore/internal/answer/top"
	"lore/internal/index/activity"
	"lore/internal/index/scope"
	"lore/internal/store"
	"lore/internal/system/project"
	"lore/internal/text/failure"
	"lore/internal/text/quoted"
	"lore/internal/transcript"
)

var exitCode = regexp.MustCompile(`^\s*(Error: )?Exit code \d+\s*`)

// Fix says in a few lines how an error like this one was fixed before: in the project of dir
// if it ever was, else in any. id is the same whenever it says the same. Both may be empty.
func Fix(tx *store.Tx, dir, command, output string) (text, id string, err error) {
	const candidates, mostSessions = 20, 50
	const ends = 2000 // as much as the index has of a failure
	output = exitCode.ReplaceAllString(output[:min(len(output), 64)], "") + output[min(len(output), 64):]
	if len(output) > 2*ends {
		output = output[:ends] + "\n" + output[len(output)-ends:]
	}
	if strings.TrimSpace(output) == "" {
		return "", "", nil
	}
	var signatures []int64 // a fix's error must be one of these lines
	for line := range strings.Lines(output) {
		signatures = append(signatures, int64(failure.Signature(line)))
	}
	path := project.Clean(dir)
	for _, filter := range []scope.Filter{{Project: path, ProjectPath: path}, {}} {
		in, err := filter.Resolve(tx)
		if err != nil {
			return "", "", err
		}
		sessions, err := activity.SessionsThatFailed(tx, in, signatures, mostSessions)
		if err != nil {
			return "", "", err
		} else if len(sessions) == 0 {
			continue
		}
		found, err := graph.FindFixes(tx, in.Only(sessions), output, top.Limit(candidates))
		if errors.Is(err, graph.ErrNoWords) {
			break
		} else if err != nil {
			return "", "", err
		}
		for _, f := range found.Fixes {
			f.Steps = slices.DeleteFunc(f.Steps, changesNothing)
			if len(f.Steps) > 0 && isSameFailure(f, command, output, filter.Project != "") {
				return describe(f), f.FailedID, nil
			}
		}
	}
	return "", "", nil
}

func describe(f *graph.Fix) string {
	const mostSteps = 3
	lines := []string{fmt.Sprintf("A like error came up on %s in %s: `%s` failed with: %s",
		f.FailedAt.In(time.Local).Format(time.DateOnly), clip(f.Project, 60), clip(f.Command, 120), clip(f.Error, 200)), "It passed after:"}
	// Edits say more than the commands between them.
	steps := slices.Clone(f.Steps)
	for i := 0; i < len(steps) && len(steps) > mostSteps; i++ {
		if steps[i].Action == transcript.Shell {
			steps, i = slices.Delete(steps, i, i+1), i-1
		}
	}
	steps = steps[max(0, len(steps)-mostSteps):]
	for _, step := range steps {
		path, diff, _ := strings.Cut(step.Text, "\n")
		if step.Action == transcript.Shell {
			lines = append(lines, "- ran `"+clip(step.Text, 160)+"`")
			continue
		}
		lines = append(lines, "- edited "+clip(strings.TrimPrefix(path, f.ProjectPath+"/"), 160))
		lines = append(lines, changedLines(diff)...)
	}
	if left := len(f.Steps) - len(steps) + f.EarlierSteps; left > 0 {
		lines = append(lines, fmt.Sprintf("- and %d more", left))
	}
	return quoted.Wrap(strings.Join(append(lines, "In full: "+showCommand(f.ShortID, f.FailedID)), "\n"))
}
