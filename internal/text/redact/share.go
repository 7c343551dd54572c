package redact

import (
	"bytes"
	"encoding/json"
	"maps"
	"strings"

	"lore/internal/text/jsonscan"
)

// A Sharing readies a finished document for other people's eyes, and counts what is masked in it.
// It comes after rendering, so that no part of a renderer can forget it.
type Sharing struct {
	Secrets   int      `json:"secrets"`
	HomePaths int      `json:"home_paths"`
	Homes     []string `json:"-"` // the folders that were masked; they are what must not be shared

	finder *homeFinder
}

// NewSharing masks the user's own home, wherever that is, and any in the usual places.
func NewSharing(home string) *Sharing { return &Sharing{finder: newHomeFinder(home)} }

// IsHome reports whether a folder is itself a home, so that its name is a user's.
func (s *Sharing) IsHome(folder string) bool {
	return s.finder.replace(folder, func(string) string { return "~" }) == "~"
}

// HomeMask returns a function that writes "~" for each home folder in a text. It learns the users' names
// as it goes, beginning with those in some paths, and shares nothing that it learns with another.
func (s *Sharing) HomeMask(paths ...string) func(text string) string {
	finder := *s.finder
	finder.users = maps.Clone(finder.users)
	mask := func(text string) string { return finder.replace(text, func(string) string { return "~" }) }
	for _, path := range paths {
		mask(path)
	}
	return mask
}

// A Format passes each text of a document through change, and leaves its syntax whole.
type Format func(document string, change func(text string) string) string

// Document masks a document's secrets, and writes "~" for each home folder.
func (s *Sharing) Document(document string, format Format) string {
	// A home may be plain to see only further down, so the finder reads all of it first.
	format(document, func(text string) string {
		s.finder.replace(text, func(string) string { return "~" })
		return text
	})
	listed := map[string]bool{}
	maskHome := func(home string) string {
		s.HomePaths++
		if isPlain := !strings.Contains(home, "%") && strings.ContainsAny(home, `/\`); isPlain && !listed[home] {
			listed[home] = true
			s.Homes = append(s.Homes, home)
		}
		return "~"
	}
	return format(document, func(text string) string {
		text = Text(text)
		s.Secrets += strings.Count(text, Mask) + strings.Count(text, maskInMarkdown)
		return s.finder.replace(text, maskHome)
	})
}

const maskInMarkdown = `\[REDACTED\]`

// Lines is the [Format] of plain text and markdown. No mask reaches past its line, where it could
// take the end of a code block with it.
func Lines(document string, change func(string) string) string {
	var out strings.Builder
	for line := range strings.Lines(document) {
		changed := change(line)
		if strings.Count(changed, "~~~") > strings.Count(line, "~~~") { // which would open a code block
			changed = strings.ReplaceAll(changed, "~~", "~ ~")
		}
		out.WriteString(changed)
	}
	return out.String()
}

// JSON is the [Format] whose texts are its strings. The document must be valid.
func JSON(document string, change func(string) string) string {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	for {
		syntax, rest, found := strings.Cut(document, `"`)
		out.WriteString(syntax)
		if !found {
			return out.String()
		}
		end := 0
		for rest[end] != '"' {
			if rest[end] == '\\' {
				end++
			}
			end++
		}
		_ = encoder.Encode(change(jsonscan.Text(rest[:end]).String())) // a string always encodes
		out.Truncate(out.Len() - len("\n"))
		document = rest[end+1:]
	}
}
