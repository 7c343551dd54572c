package digest

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"lore/internal/index/activity"
	"lore/internal/index/scope"
	"lore/internal/store"
	"lore/internal/text/shell"
)

// A Check is a build, a test or a linter that passed when it was last run.
type Check struct {
	Command string // without what became of its output
	Time    scope.Instant

	step *activity.Step
	runs int
}

// ChecksThatPassed returns the most used of those at the ends of some sessions, given by their main sources and
// the newest first. Of commands that begin alike it takes one, since the others mostly run a single test.
func ChecksThatPassed(tx *store.Tx, sources []int64, most int) ([]Check, error) {
	all, err := lastRuns(tx, sources)
	if err != nil {
		return nil, err
	}
	all = slices.DeleteFunc(all, func(c *Check) bool { return !c.step.Verdict.Passed() })
	slices.SortStableFunc(all, func(a, b *Check) int { return cmp.Compare(b.runs, a.runs) })
	const mostRead = 12
	var checks []Check
	var taken []string
	for _, c := range all[:min(len(all), mostRead)] {
		text, err := c.step.Ref().Command(tx)
		if err != nil {
			return nil, err
		}
		command, kinds := reusable(text)
		if len(checks) < most && slices.ContainsFunc(kinds, func(kind string) bool { return !slices.Contains(taken, kind) }) {
			c.Command = command
			checks, taken = append(checks, *c), append(taken, kinds...)
		}
	}
	return checks, nil
}

// lastRuns returns each check's last run that has a verdict, the newest first.
func lastRuns(tx *store.Tx, sources []int64) (all []*Check, err error) {
	byRun := map[uint32]*Check{}
	for _, source := range sources {
		log, err := activity.LoadLog(tx, source, math.MaxInt64, math.MaxInt64)
		if err != nil {
			return nil, err
		}
		for i := range slices.Backward(log.Steps) {
			step := &log.Steps[i]
			if step.Purpose != shell.Checks || !step.Verdict.Passed() && !step.Verdict.Failed() {
				continue
			}
			if byRun[step.Run] == nil {
				byRun[step.Run] = &Check{Time: scope.Instant(step.Time), step: step}
				all = append(all, byRun[step.Run])
			}
			byRun[step.Run].runs++
		}
	}
	return all, nil
}

// reusable returns a script's checks as one line, and each without its paths and flags. It returns nothing for
// one that is too long to be a habit.
func reusable(script string) (command string, kinds []string) {
	const longest = 120
	var parts []string
	for _, part := range shell.Read(script).Parts {
		switch {
		case part.IsCheck():
			parts = append(parts, part.Source)
			end := slices.IndexFunc(append(slices.Clip(part.Args), "-"), func(arg string) bool { return arg[0] == '-' || strings.ContainsAny(arg, "/.=") })
			kinds = append(kinds, part.Program+" "+strings.Join(part.Args[:end], " "))
		case part.Program == "cd" && len(part.Args) == 1 && !strings.ContainsAny(part.Args[0][:1], "/~$"):
			parts = append(parts, part.Source)
		}
	}
	command = strings.Join(parts, " && ")
	if len(command) > longest || strings.Contains(command, "\n") {
		return "", nil
	}
	return command, kinds
}
