package recall

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"

	"lore/internal/answer/fixes"
	"lore/internal/answer/top"
	"lore/internal/frontend/present"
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
	output = exitCode.ReplaceAllString(output[:min(len(output), 64)], "") + output[min(len(output), 64):]
	if strings.TrimSpace(output) == "" {
		return "", "", nil
	}
	problems := failure.OfOneKind(output)
	var signatures []int64 // a fix's error must be one of these
	for _, problem := range problems {
		signatures = append(signatures, int64(problem.Signature()))
	}
	path := project.Clean(dir)
	for _, filter := range []scope.Filter{{Project: path, ProjectPath: path}, {}} {
		in, err := filter.ResolveNames(tx)
		if err != nil {
			return "", "", err
		}
		sessions, err := activity.SessionsThatFailed(tx, in, signatures, mostSessions)
		if err != nil {
			return "", "", err
		} else if len(sessions) == 0 {
			continue
		}
		found, err := fixes.Find(tx, in.Only(sessions), output, top.Limit(candidates))
		if errors.Is(err, fixes.ErrNoWords) {
			break
		} else if err != nil {
			return "", "", err
		}
		for _, f := range found.Fixes {
			if len(f.Cure) > 0 && isSameFailure(f, command, problems, filter.Project != "") {
				return describe(f), f.FailedID, nil
			}
		}
	}
	return "", "", nil
}

func describe(f *fixes.Fix) string {
	lines := []string{fmt.Sprintf("A like error came up on %s in %s%s: `%s` failed with: %s",
		f.FailedAt.In(time.Local).Format(time.DateOnly), clip(f.Project, 60), inSessionOf(f.Author), clip(present.Command(f.Command, ""), 120), clip(f.Error, 200))}
	if f.Diagnosis != "" {
		lines = append(lines, "The agent said: "+clip(f.Diagnosis, 240))
	}
	if f.CuredBy == fixes.ByChangedCommand {
		lines = append(lines, "It passed as: `"+clip(f.PassedCommand, 200)+"`")
	} else {
		lines = append(lines, describeCure(f)...)
	}
	return quoted.Wrap(strings.Join(append(lines, "In full: "+showCommand(f.ShortID, f.FailedID)), "\n"))
}

func describeCure(f *fixes.Fix) []string {
	lines := []string{"It passed after:"}
	for _, step := range f.Cure {
		if step.Action == transcript.Shell {
			lines = append(lines, "- ran `"+clip(step.Text, 160)+"`")
			continue
		}
		path, _, _ := strings.Cut(step.Text, "\n")
		lines = append(lines, "- edited "+clip(strings.TrimPrefix(strings.TrimPrefix(path, f.ProjectPath+"/"), f.Dir+"/"), 160))
		lines = append(lines, changedLines(strings.Join(step.Excerpt, "\n"))...)
	}
	return lines
}
