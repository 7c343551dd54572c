package recall

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf16"

	"lore/internal/frontend/terminal"
	"lore/internal/index/scope"
	"lore/internal/text/quoted"
	"lore/internal/text/redact"
)

// A section is a list, of which as much is shown as fits.
type section struct {
	title  string
	items  []string // the most useful first
	beyond int      // how many more there are
	more   string   // the command or file that has the rest
	unseen string   // the command to give if none of it fits, where lore recall is not that
	pace   int      // how many items it gets in each round, beyond one

	shown int
}

// Length counts as the client does, in UTF-16 units.
func Length(text string) (n int) {
	for _, r := range text {
		n += utf16.RuneLen(r)
	}
	return n
}

// clip makes one line of text, of at most so many characters. It redacts first, so that the
// cut cannot hide what marks a secret.
func clip(text string, most int) string {
	line := []rune(terminal.Safe(strings.Join(strings.Fields(redact.Text(text[:min(len(text), 64*most)])), " ")))
	if len(line) <= most {
		return string(line)
	}
	return string(line[:most-1]) + "…"
}

func render(head []string, sections []*section) string {
	lines, unseen := slices.Clone(head), ""
	for _, s := range sections {
		if s.shown == 0 {
			if len(s.items) > 0 {
				unseen = cmp.Or(s.unseen, "lore recall --full")
			}
			continue
		}
		lines = append(lines, "\n## "+s.title)
		lines = append(lines, s.items[:s.shown]...)
		if left := len(s.items) - s.shown + s.beyond; left > 0 {
			lines = append(lines, fmt.Sprintf("(%d more: %s)", left, s.more))
		}
	}
	if unseen != "" {
		lines = append(lines, "\n(More did not fit: "+unseen+")")
	}
	return quoted.Wrap(strings.Join(lines, "\n"))
}

// fit fills the sections in rounds, so that a long one cannot crowd the others out. A budget
// of 0 is none. With nothing to say, it returns "".
func fit(head []string, sections []*section, budget int) string {
	fits := func() bool { return budget == 0 || Length(render(head, sections)) <= budget }
	for len(head) > 1 && !fits() {
		head = head[:len(head)-1]
	}
	isEmpty := len(head) == 1
	for grew := true; grew; {
		grew = false
		for _, s := range sections {
			isEmpty = isEmpty && len(s.items) == 0
			for range min(1+s.pace, len(s.items)-s.shown) {
				s.shown++
				if !fits() {
					s.shown--
					break
				}
				grew = true
			}
		}
	}
	if isEmpty {
		return ""
	}
	return render(head, sections)
}

// inSessionOf says whose history is being quoted, unless it is this machine's own.
func inSessionOf(a scope.Author) string { return labelled(", in a session ", a.Byline(), 100) }
