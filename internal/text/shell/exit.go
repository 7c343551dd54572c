package shell

import (
	"slices"
	"strings"
)

// HidesFailure reports whether a script's exit code does not say how its checks ended or, if it
// runs none, the last thing that it did other than look.
func (s Script) HidesFailure() bool {
	work := s.Work()
	if s.Purpose == Checks {
		return slices.ContainsFunc(work, func(p Part) bool { return p.IsHidden })
	}
	return s.Purpose == Runs && len(work) > 0 && work[len(work)-1].IsHidden
}

// EndsInSearch reports whether a script's exit code may be only that of a grep which found nothing.
func (s Script) EndsInSearch() bool {
	return len(s.Parts) > 1 && among(" grep egrep rg ", s.Parts[len(s.Parts)-1].Program)
}

// Last returns a script's last command, but for any that only filter its output.
func (s Script) Last() (Part, bool) {
	for _, p := range slices.Backward(s.Parts) {
		if !p.isHelper {
			return p, true
		}
	}
	return Part{}, false
}

// EndsInWork reports whether the last lines that a script prints are of something that it does, and
// not of a file or a log that it shows.
func (s Script) EndsInWork() bool {
	last, ok := s.Last()
	showsLog := slices.ContainsFunc(last.Args, func(arg string) bool { return among(" log logs --log --log-failed view ", arg) })
	return ok && !last.onlyLooks() && !showsLog && !among(" journalctl dmesg curl jq awk ", last.Program)
}

// PrintsOnlyChecks reports whether any error in a script's output must come from one of its checks.
func (s Script) PrintsOnlyChecks() bool {
	return !slices.ContainsFunc(s.Parts, func(p Part) bool {
		return !p.isHelper && !p.IsCheck() && !among(" cd echo export set source . true ", p.Program)
	})
}

// ExitLabel returns what a script prints before the exit code of the part at that index, as "exit=" in
// make > log; echo "exit=$?".
func (s Script) ExitLabel(index int) (label string, isPrinted bool) {
	variables := []string{"$?"}
	if s.Parts[index].View.IsPiped {
		variables = []string{"$PIPESTATUS", "$pipestatus"}
	}
	later := s.Parts[index+1:]
	next := slices.IndexFunc(later, func(p Part) bool { return !p.isHelper })
	if next < 0 || later[next].Program != "echo" {
		return "", false
	}
	for _, variable := range variables {
		if label, _, isPrinted = strings.Cut(strings.Join(later[next].Args, " "), variable); isPrinted {
			return label, !strings.Contains(label, "$")
		}
	}
	return "", false
}
