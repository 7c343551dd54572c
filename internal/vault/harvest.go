package vault

import (
	"cmp"
	"crypto/sha1"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"lore/internal/page"
	"lore/internal/slug"
)

// A candidate is a line of harvest: "- kind: text  <!-- h:hash -->".
type candidate struct {
	kind, text, hash string
	line             int
	worktree         string // of its batch
}

// candidatesIn reads the bullets of some lines. A batch's heading ends with its worktree.
func candidatesIn(lines []string) (found []candidate) {
	worktree, inFence := "", false
	for i, line := range lines {
		line = strings.TrimSpace(line)
		if parts := strings.Split(line, " — "); strings.HasPrefix(line, "## ") {
			worktree = parts[len(parts)-1]
		}
		inFence = inFence != strings.HasPrefix(line, "```")
		if inFence || !strings.HasPrefix(line, "- ") && !strings.HasPrefix(line, "* ") {
			continue
		}
		c := candidate{line: i, worktree: worktree}
		if at := strings.LastIndex(line, "<!--"); at >= 0 && strings.HasSuffix(line, "-->") {
			if hash, isMark := strings.CutPrefix(strings.ToLower(strings.TrimSpace(strings.TrimSuffix(line[at+len("<!--"):], "-->"))), "h:"); isMark {
				c.hash, line = strings.TrimSpace(hash), line[:at]
			}
		}
		kind, text, _ := strings.Cut(line[1:], ":")
		c.kind, c.text = strings.ToLower(strings.Trim(kind, " *`")), strings.TrimSpace(strings.TrimPrefix(text, "**"))
		found = append(found, c)
	}
	return found
}

func (c candidate) properHash() string {
	return fmt.Sprintf("%.6x", sha1.Sum([]byte(c.kind+"|"+c.text)))
}

// A label starts a sentence that goes somewhere of its own.
type label struct {
	names        []string
	section, key string
	allowed      []string // for the key; any if none
	needsNoColon bool
	keepsName    bool // its value says nothing without it
}

var labels = map[string][]label{
	"deferred": {{names: []string{"trigger to revisit", "trigger"}, section: "When to revisit"}},
	"decision": {{names: []string{"reversibility"}, section: "Rationale", keepsName: true}},
	"dead-end": {
		{names: []string{"failed because"}, section: "Why it failed", needsNoColon: true},
		{names: []string{"revive if", "revive"}, section: "What would make it worth retrying", key: "revive-condition", needsNoColon: true},
	},
	"radar": {{names: []string{"cadence"}, key: "check"}, {names: []string{"why"}, section: "Why we care"}},
	"lesson": {
		{names: []string{"why it matters", "why"}, section: "How to prevent recurrence"},
		{names: []string{"confidence"}, key: "severity", allowed: []string{"low", "medium", "high"}},
	},
}

// valueOf returns what follows the label, if the sentence starts with it.
func (l label) valueOf(sentence string) (string, bool) {
	for _, name := range l.names {
		if len(sentence) <= len(name) || !strings.EqualFold(sentence[:len(name)], name) {
			continue
		}
		rest := sentence[len(name):]
		value, hasColon := strings.CutPrefix(strings.TrimLeft(rest, " "), ":")
		value = strings.TrimSpace(value)
		if hasColon || l.needsNoColon && rest[0] == ' ' && strings.Contains(name, " ") {
			return value, value != "" && (l.allowed == nil || slices.Contains(l.allowed, strings.ToLower(strings.TrimRight(value, "."))))
		}
	}
	return "", false
}

func sentences(text string) (all []string) {
	from := 0
	for i := 1; i < len(text); i++ {
		before := strings.ToLower(text[max(0, i-4):i])
		if text[i-1] == '.' && unicode.IsSpace(rune(text[i])) && text[i] < 0x80 && before != "e.g." && before != "i.e." && before != " vs." {
			all, from = append(all, strings.TrimSpace(text[from:i])), i
		}
	}
	return append(all, strings.TrimSpace(text[from:]))
}

// expand makes a candidate's note, and returns the name for it. Every sentence ends up in
// it: one with no label that lore knows stays in the lead.
func (v *Vault) expand(c candidate, session *Note) (*page.Page, string) {
	subsystems := strings.Join(session.Subsystems(), ",")
	d := &Draft{Kind: KindNamed(c.kind), Fields: map[string]string{"project": session.Name("project"), "subsystems": subsystems, "surfaces": subsystems}}
	sections := map[string][]string{}
	for _, sentence := range sentences(c.text) {
		section, text := d.Kind.lead, sentence
		for _, l := range labels[c.kind] {
			value, found := l.valueOf(sentence)
			if !found {
				continue
			}
			if section = l.section; !l.keepsName {
				text = value
			}
			if value = strings.TrimRight(value, "."); l.section == "" {
				value = strings.ToLower(value)
			}
			d.Fields[l.key] = strings.TrimPrefix(d.Fields[l.key]+"; "+value, "; ")
		}
		sections[section] = append(sections[section], text)
	}
	lead := strings.Join(sections[d.Kind.lead], " ")
	if _, why, found := strings.Cut(lead, "failed because "); found && c.kind == "dead-end" && sections["Why it failed"] == nil {
		sections["Why it failed"] = []string{why}
	}
	p := v.render(d, "")
	p.Set("harvest-hash", c.hash)
	for _, s := range d.Kind.sections {
		p.Prepend(s.name, strings.Join(sections[s.name], " "))
	}
	const namedBy = 60 // characters
	start := []rune(lead)
	return p, v.Today + "-" + cmp.Or(slug.Of(string(start[:min(len(start), namedBy)])), "harvest-note")
}
