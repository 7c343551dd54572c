package present

import (
	"lore/internal/answer/landed"
	"lore/internal/answer/report"
	"lore/internal/frontend/terminal"
)

// LandedLines says what became of some added lines.
func LandedLines(l landed.Lines) string {
	share := func(lines int) string { return terminal.Percent(float64(lines) / float64(l.Added)) }
	text := terminal.Count(l.Added, "added line") + ": " + share(l.Committed) + " committed, " + share(l.Standing) + " still standing"
	if l.Uncommitted > 0 {
		text += ", " + share(l.Uncommitted) + " only in the working tree"
	}
	return text
}

// Landing is [LandedLines] for some sessions. It is empty if no session changed a file.
func Landing(l *report.Landing) string {
	var known, unknown, why string
	if l.Sessions > 0 {
		known = LandedLines(l.Lines)
	}
	if l.UnknownSessions > 0 {
		unknown = "unknown for " + terminal.Count(l.UnknownSessions, "session")
	}
	switch {
	case l.IsUnfinished:
		why = "git is still being read; ask again for the rest"
	case l.Sessions == 0 && l.UnknownSessions > 0:
		why = "git cannot say, as when their repository is not on this machine"
	}
	return Joined(known, unknown, why)
}
