package visible

import "strings"

// StripColours removes terminal styling, which would otherwise stick to the next word.
func StripColours(text string) string {
	const introducer = "\x1b["
	if !strings.Contains(text, introducer) {
		return text
	}
	var plain strings.Builder
	for {
		before, rest, found := strings.Cut(text, introducer)
		plain.WriteString(before)
		if !found {
			return plain.String()
		}
		text = strings.TrimLeft(rest, "0123456789;:?")
		if text != "" && '@' <= text[0] && text[0] <= '~' {
			text = text[1:]
		}
	}
}
