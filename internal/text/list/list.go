// Package list reads a list of short items, such as tags, as people and models type one.
package list

import (
	"encoding/json"
	"strings"
)

// Split returns the items of a list, in order and without the empty ones. All of these give
// db and perf:
//
//	db, perf
//	["db", "perf"]
//	[db, 'perf']
//	#db #perf
//
// What belongs to an item stays: C#, issue #12 and pages/[id].tsx are each one. Only in JSON
// can an item have a comma in it.
func Split(typed string) []string {
	var items []string
	for _, part := range parts(typed) {
		for _, item := range splitHashtags(unwrap(part)) {
			if item != "" {
				items = append(items, item)
			}
		}
	}
	return items
}

func parts(typed string) []string {
	var fromJSON []string
	err := json.Unmarshal([]byte(typed), &fromJSON)
	if err == nil && fromJSON != nil { // the word null is JSON too
		return fromJSON
	}
	return strings.FieldsFunc(typed, func(r rune) bool { return r == ',' || r == '\n' })
}

// splitHashtags makes two items of "#db #perf", and one of any text that does not start with #.
func splitHashtags(text string) []string {
	if !strings.HasPrefix(text, "#") {
		return []string{text}
	}
	tags := strings.Split(text, " #")
	for i, tag := range tags {
		tags[i] = unwrap(strings.TrimLeft(tag, "#"))
	}
	return tags
}

// unwrap removes the space, quotes and brackets around an item, however they are nested.
func unwrap(item string) string {
	for {
		inner := strings.TrimSpace(item)
		inner = trimQuotes(inner)
		inner = trimBrackets(inner)
		if inner == item {
			return item
		}
		item = inner
	}
}

const quotes = "\"'`“”‘’"

// trimQuotes removes the quotes at the ends, but not those around a part, as in: the "old" way.
func trimQuotes(item string) string {
	item = strings.TrimPrefix(item, `\"`) // JSON that was escaped once too often
	item = strings.TrimSuffix(item, `\"`)
	text := strings.Trim(item, quotes+"[] ")
	if strings.Count(text, `"`)%2 == 1 { // its partner is at an end
		return item
	}
	return strings.Trim(item, quotes)
}

// trimBrackets removes a bracket that has no partner, or a pair around the whole item.
func trimBrackets(item string) string {
	unclosed := strings.Count(item, "[") - strings.Count(item, "]")
	switch {
	case unclosed > 0:
		return strings.TrimPrefix(item, "[")
	case unclosed < 0:
		return strings.TrimSuffix(item, "]")
	case isBracketed(item):
		return item[1 : len(item)-1]
	}
	return item
}

// isBracketed reports whether an item opens with a bracket that only its last character closes.
func isBracketed(item string) bool {
	depth := 0
	for i, r := range item {
		switch r {
		case '[':
			depth++
		case ']':
			depth--
		}
		if depth <= 0 {
			return i > 0 && i == len(item)-1
		}
	}
	return false
}
