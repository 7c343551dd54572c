package note

import (
	"slices"
	"strings"

	"lore/internal/text/list"
)

// TagList returns the tags one by one.
func (n *Note) TagList() []string { return list.Split(string(n.Tags)) }

// HasTag reports whether the note has a whole tag, in any case. It is read as typed tags are, so
// #db is db, and a list asks for all of its tags.
func (n *Note) HasTag(typed string) bool {
	wanted := list.Split(typed)
	return len(wanted) > 0 && !slices.ContainsFunc(wanted, func(tag string) bool { return !n.hasTag(tag) })
}

func (n *Note) hasTag(tag string) bool {
	return slices.ContainsFunc(n.TagList(), func(had string) bool { return fold(had) == fold(tag) })
}

// tidyTags rewrites tags that were not simply separated by commas, as when a model wrote JSON.
func (n *Note) tidyTags() {
	withoutSpaces := func(text string) string { return strings.Join(strings.Fields(text), "") }
	if tidy := strings.Join(n.TagList(), ","); withoutSpaces(tidy) != withoutSpaces(string(n.Tags)) {
		n.Tags = Optional(tidy)
	}
}

func (n *Note) addTags(tags ...string) {
	for _, tag := range tags {
		if !n.hasTag(tag) {
			n.Tags = Optional(strings.Join(append(n.TagList(), tag), ","))
		}
	}
}
