package scope

import "fmt"

// A PeriodError is the error of bounds that make no period.
type PeriodError struct {
	fault        periodFault
	since, until string
}

type periodFault int

const (
	badSince periodFault = iota
	badUntil
	reversed
)

func (e *PeriodError) Error() string { return e.Describe("since", "until") }

// Describe words the error with the names by which the user gave the bounds.
func (e *PeriodError) Describe(sinceName, untilName string) string {
	const notATime = "%s %q is not a time; write 2026-03-14, 2026-03, 2026-03-14T09:30, today, yesterday, 12h, 7d, 2w or all"
	switch e.fault {
	case badSince:
		return fmt.Sprintf(notATime, sinceName, e.since)
	case badUntil:
		return fmt.Sprintf(notATime, untilName, e.until)
	default:
		return fmt.Sprintf("%s %s is after %s %s", sinceName, e.since, untilName, e.until)
	}
}

// An UnknownSessionError is the error of a prefix that starts no session's id.
type UnknownSessionError struct{ Prefix string }

func (e UnknownSessionError) Error() string {
	return fmt.Sprintf("no session id starts with %q", e.Prefix)
}
