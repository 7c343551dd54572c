package price

import (
	"slices"
	"strings"
)

// Canonical reduces the spellings of a model id to one: cloud wrappers, the snapshot
// date and a context suffix go, and the family comes before the version. The result is
// matched whole, since a prefix would price claude-opus-4-8 as claude-opus-4.
func Canonical(model string) string {
	parts := splitName(model)
	if parts[0] != "claude" {
		return strings.Join(withoutDate(parts), "-")
	}
	var family, version []string
	for _, part := range parts[1:] {
		switch number, _, _ := strings.Cut(part, ":"); {
		case part == "latest", len(part) == len("20250929") && isNumber(part), strings.HasPrefix(number, "v") && isNumber(number[1:]):
		case isNumber(part):
			version = append(version, part)
		default:
			family = append(family, part)
		}
	}
	if len(version) == 2 && version[1] == "0" {
		version = version[:1]
	}
	return strings.Join(slices.Concat(parts[:1], family, version), "-")
}

// Key is the name under which a sheet lists a model. It is [Canonical], but keeps the date of a
// snapshot that may have a price of its own. Claude's snapshots never do.
func Key(model string) string {
	parts := splitName(model)
	if parts[0] == "claude" {
		return Canonical(model)
	}
	return strings.Join(parts, "-")
}

// cloudWrappers come before the model's name in the ids of Amazon Bedrock.
var cloudWrappers = [...]string{"anthropic.", "openai."}

// splitName returns the words and numbers of an id, without its provider or context suffix.
func splitName(model string) []string {
	name := strings.ToLower(strings.TrimSpace(model))
	name = name[strings.LastIndexByte(name, '/')+1:]
	for _, wrapper := range cloudWrappers {
		if _, after, wrapped := strings.Cut(name, wrapper); wrapped {
			name = after
		}
	}
	if i := strings.IndexAny(name, "[@"); i >= 0 {
		name = name[:i]
	}
	return strings.Split(strings.ReplaceAll(name, ".", "-"), "-")
}

// withoutDate drops an ending such as -2025-12-11 or -20251211.
func withoutDate(parts []string) []string {
	for _, dateParts := range []int{1, 3} {
		if len(parts) <= dateParts {
			break
		}
		name, ending := parts[:len(parts)-dateParts], parts[len(parts)-dateParts:]
		digits := strings.Join(ending, "")
		if len(digits) == len("20251211") && strings.HasPrefix(digits, "20") && isNumber(digits) {
			return name
		}
	}
	return parts
}

// DisplayName returns a short name such as "Opus 4.6".
func DisplayName(model string) string {
	parts := strings.Split(Canonical(model), "-")
	if len(parts) < 3 || parts[0] != "claude" || parts[1] == "" || !isNumber(parts[2]) {
		return model
	}
	return strings.ToUpper(parts[1][:1]) + parts[1][1:] + " " + strings.Join(parts[2:], ".")
}

// isRegional reports whether the id names a regional cloud endpoint, as in
// us.anthropic.claude-sonnet-4-5.
func isRegional(model string) bool {
	name := model[strings.LastIndexByte(model, '/')+1:]
	for _, wrapper := range cloudWrappers {
		if region, _, wrapped := strings.Cut(name, "."+wrapper); wrapped {
			return region != "global"
		}
	}
	return false
}

func isNumber(s string) bool { return s != "" && strings.Trim(s, "0123456789") == "" }
