package present

import (
	"strings"

	"lore/internal/frontend/terminal"
	"lore/internal/text/shell"
)

// longestCommand is in columns: two lines of a usual terminal.
const longestCommand = 160

// Shortened cuts one line of a command or of code that is too long to take in.
func Shortened(line string) string { return terminal.Truncate(line, longestCommand) }

// Command returns a command line short enough to take in. Of a long script it gives one part, between
// ellipses: the one that is passed, or else the last that does its work.
func Command(script, part string) string {
	script = strings.TrimSpace(script)
	joined := strings.Join(strings.Fields(strings.ReplaceAll(script, "\\\n", " ")), " ")
	isOneLine := !strings.Contains(strings.ReplaceAll(script, "\\\n", ""), "\n")
	if isOneLine && terminal.Width(joined) <= longestCommand {
		return joined
	}
	if work := shell.Read(script).Work(); part == "" && len(work) > 0 {
		part = work[len(work)-1].Source
	}
	before, after, isFound := strings.Cut(script, part)
	if part == "" || !isFound {
		return Shortened(joined)
	}
	first, _, hasMore := strings.Cut(strings.ReplaceAll(part, "\\\n", " "), "\n")
	shown := strings.Join(strings.Fields(first), " ")
	if before != "" {
		shown = "… " + shown
	}
	if hasMore || after != "" {
		shown += " …"
	}
	return Shortened(shown)
}
