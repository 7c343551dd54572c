package page

import (
	"errors"
	"slices"
	"strings"
	"time"
	"unicode"

	"go.yaml.in/yaml/v3"

	"lore/internal/text/list"
)

// A value is a text or a list. A map, which lore has no use for, is an empty text.
type value struct {
	text    string
	items   []string
	isList  bool
	isMap   bool
	isPlain bool // written with no quotes
}

func withoutComment(text string) string {
	for i := 1; i < len(text); i++ {
		if text[i] == '#' && (text[i-1] == ' ' || text[i-1] == '\t') {
			return strings.TrimRight(text[:i], " \t")
		}
	}
	return strings.TrimRight(text, " \t")
}

// readValue is given what follows the colon, and the lines under that.
func readValue(first string, more []string) (value, error) {
	if first == "" || first[0] == '#' && len(more) > 0 {
		return readBelow(more)
	}
	whole := strings.Join(strings.Fields(first+" "+strings.Join(more, " ")), " ")
	if len(more) == 0 {
		whole = first
	}
	switch closer := closerOf(first[0]); {
	case first[0] == '[' && !strings.ContainsAny(whole, `"'`) && strings.HasSuffix(withoutComment(whole), "]"):
		return readBrackets(withoutComment(whole)), nil
	case len(more) == 0 && len(first) > 1 && closer == first[:1] && strings.IndexAny(first[1:], closer+`\`) == len(first)-2 && strings.HasSuffix(first, closer):
		return value{text: unlink(strings.TrimSpace(first[1 : len(first)-1]))}, nil // the usual quoted text, which the parser takes ten times as long over
	case closer == "" && !strings.ContainsAny(first[:1], "|>&!"):
		if word := withoutComment(whole); word == "~" || strings.EqualFold(word, "null") || strings.HasPrefix(whole, "# ") {
			return value{}, nil
		}
		return value{text: whole, isPlain: true}, nil
	default:
		if v, ok := readYAML(first, more); ok {
			return v, nil
		}
		if closer != "" && !strings.Contains(whole[1:], closer) {
			return value{}, errors.New("has no closing " + closer)
		}
	}
	// It is not YAML, so it is what the plugin wrote.
	if strings.HasPrefix(whole, "[") && strings.HasSuffix(whole, "]") {
		return readBrackets(whole), nil
	}
	return value{text: unwrap(whole)}, nil
}

func closerOf(opener byte) string {
	if i := strings.IndexByte(`"'[{`, opener); i >= 0 {
		return `"']}`[i : i+1]
	}
	return ""
}

func readBelow(lines []string) (value, error) {
	lines = slices.DeleteFunc(lines, func(line string) bool { return isBlank(line) || isComment(line) })
	if len(lines) == 0 {
		return value{isPlain: true}, nil
	}
	if !isItem(lines[0]) {
		if _, rest, isKey := cutKey(lines[0]); isKey && !strings.HasPrefix(rest, "//") {
			return value{isMap: true}, nil
		}
		return readValue(strings.TrimSpace(lines[0]), lines[1:])
	}
	v := value{isList: true}
	for _, line := range lines {
		if !isItem(line) || indentOf(line) > indentOf(lines[0])+1 {
			continue // the inside of an item that is a map or a list
		}
		item, err := readValue(strings.TrimSpace(strings.TrimSpace(line)[1:]), nil)
		if item.isPlain {
			item.text = withoutComment(item.text)
		}
		if err != nil {
			item.text = strings.TrimSpace(strings.TrimSpace(line)[1:])
		}
		v.items = append(v.items, item.items...)
		if item.text != "" {
			v.items = append(v.items, item.text)
		}
	}
	return v, nil
}

// readBrackets tells a link, [[a]], from a list, which may be of links.
func readBrackets(text string) value {
	if strings.HasPrefix(text, "[[") && !strings.HasPrefix(text, "[[[") {
		if strings.Count(text, "[[") > 1 {
			return value{items: splitItems(text), isList: true}
		}
		return value{text: unwrap(text)}
	}
	return value{items: splitItems(text[1 : len(text)-1]), isList: true}
}

func readYAML(first string, more []string) (v value, ok bool) {
	var document struct{ Key yaml.Node }
	if yaml.Unmarshal([]byte("key: "+first+"\n"+strings.Join(more, "\n")), &document) != nil {
		return v, false
	}
	v.text, v.isList = unlink(strings.TrimSpace(document.Key.Value)), document.Key.Kind == yaml.SequenceNode
	v.isMap = document.Key.Kind == yaml.MappingNode
	for _, item := range document.Key.Content {
		v.isMap = v.isMap || item.Kind == yaml.MappingNode
		if v.isList && item.Value != "" {
			v.items = append(v.items, unlink(item.Value))
		}
	}
	// Free text that starts with & or ! is no anchor or tag.
	return v, !strings.ContainsAny(first[:1], "&!") || len(more) > 0
}

func unlink(text string) string {
	if inside, isLink := strings.CutPrefix(text, "[["); isLink && strings.Index(inside, "]]") == len(inside)-2 {
		text, _, _ = strings.Cut(strings.TrimSuffix(inside, "]]"), "|")
	}
	return text
}

func unwrap(text string) string {
	if len(text) >= 2 && text[0] == text[len(text)-1] && strings.ContainsAny(text[:1], `"'`) {
		text = text[1 : len(text)-1]
	}
	return unlink(text)
}

// splitItems returns the parts of a value between its commas.
func splitItems(text string) (items []string) {
	for item := range strings.SplitSeq(text, ",") {
		item = unwrap(strings.TrimSpace(item))
		if item != "" {
			items = append(items, item)
		}
	}
	return items
}

// SplitList returns the items of a list that somebody typed, any of which may be a link.
func SplitList(typed string) []string {
	pieces := strings.SplitAfter(typed, "]]")
	for i, piece := range pieces {
		opening, bar := strings.LastIndex(piece, "[["), strings.LastIndexByte(piece, '|')
		if opening >= 0 && bar > opening && strings.HasSuffix(piece, "]]") {
			pieces[i] = piece[:bar] + "]]" // without the text that the link shows
		}
	}
	return list.Split(strings.Join(pieces, ""))
}

// scalar writes text so that both dialects read it back: bare if YAML takes it for that
// very string or for a date, and else in quotes that need no escapes, if there are such.
func scalar(text string) string {
	text = strings.Join(strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || !unicode.IsGraphic(r) && r != '\u200d' }), " ")
	if text == "" || isBare(text) {
		return text
	}
	return quote(text)
}

func isBare(text string) bool {
	for _, layout := range []string{time.DateOnly, time.RFC3339} {
		if _, err := time.Parse(layout, text); err == nil {
			return true
		}
	}
	// The encoder also quotes what older parsers would misread, such as no and 12:30.
	written, err := yaml.Marshal(text)
	return err == nil && string(written) == text+"\n" && !strings.ContainsAny(text[:1], "=<")
}

func quote(text string) string {
	if !strings.ContainsAny(text, `"\`) {
		return `"` + text + `"`
	}
	return "'" + strings.ReplaceAll(text, "'", "''") + "'"
}

func bracketed(items []string) string {
	written := make([]string, len(items))
	for i, item := range items {
		written[i] = scalar(item)
		if strings.ContainsAny(written[i], "[]{},:?") && !strings.ContainsAny(written[i][:1], `"'`) {
			written[i] = quote(written[i])
		}
	}
	return "[" + strings.Join(written, ", ") + "]"
}
