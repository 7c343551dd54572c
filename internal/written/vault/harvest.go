package vault

import (
	"cmp"
	"crypto/sha1"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"lore/internal/text/slug"
	"lore/internal/written/page"
)

// A candidate is a bullet of harvest: "- kind: text  <!-- h:hash -->". It goes on over the
// lines that are indented under it.
type candidate struct {
	kind, text, hash  string
	lines             []int
	worktree, session string // of its batch
}

var (
	bulletMark  = regexp.MustCompile(`^\s*([-*+]|\d+[.)])\s+`)
	sessionMark = regexp.MustCompile(`^<!-- session:(\S+) -->$`)
	hashMark    = regexp.MustCompile(`(?i)<!--\s*h:\s*(\S*?)\s*-->`)

	failedBecause = regexp.MustCompile(`(?i)failed because.+`) // within a sentence
)

// candidatesIn reads the bullets of some lines. A batch's heading ends with its worktree, and
// its last line may name its session.
func candidatesIn(lines []string) (found []candidate) {
	worktree, batch, inFence, openIndent := "", 0, false, -1
	for i, line := range lines {
		line = strings.ReplaceAll(line, "\u00a0", " ")
		text, hash := strings.TrimSpace(line), ""
		indent, isBullet := len(line)-len(strings.TrimLeft(line, " \t")), bulletMark.MatchString(line)
		if strings.HasPrefix(text, "## ") {
			parts := strings.Split(text, " — ")
			worktree, batch = parts[len(parts)-1], len(found)
		}
		if mark := sessionMark.FindStringSubmatch(text); mark != nil {
			for ; batch < len(found); batch++ {
				found[batch].session = mark[1]
			}
			text = ""
		}
		isWrapped := openIndent >= 0 && !isBullet && found[len(found)-1].hash == "" && !strings.HasPrefix(text, "#")
		inFence = inFence != strings.HasPrefix(text, "```")
		if marks := hashMark.FindAllStringSubmatch(text, -1); marks != nil {
			mark := marks[len(marks)-1] // the text may quote another
			text, hash = strings.Replace(text, mark[0], "", 1), strings.ToLower(mark[1])
		}
		text = strings.TrimSpace(bulletMark.ReplaceAllString(text, ""))
		switch {
		case inFence || strings.HasPrefix(text, "```") || text == "" && hash == "":
			openIndent = -1
		case isWrapped, openIndent >= 0 && indent > openIndent && (!isBullet || hash == ""):
			c := &found[len(found)-1]
			c.text, c.hash, c.lines = strings.TrimSpace(c.text+" "+text), cmp.Or(c.hash, hash), append(c.lines, i)
		case isBullet:
			kind, rest, _ := strings.Cut(text, ":")
			found = append(found, candidate{kind: slug.ASCII(kind), text: strings.TrimSpace(strings.TrimPrefix(rest, "**")), hash: hash, lines: []int{i}, worktree: worktree})
			openIndent = indent
		default:
			openIndent = -1
		}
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
			section = l.section
			if !l.keepsName && !strings.HasPrefix(value, "of ") {
				text = value
			}
			value = strings.TrimRight(value, ".")
			if l.section == "" {
				d.Fields[l.key] = strings.ToLower(value)
			} else {
				d.Fields[l.key] = strings.TrimPrefix(d.Fields[l.key]+"; "+value, "; ")
			}
		}
		sections[section] = append(sections[section], text)
	}
	lead := strings.Join(sections[d.Kind.lead], " ")
	if why := failedBecause.FindString(lead); why != "" && c.kind == "dead-end" && sections["Why it failed"] == nil {
		sections["Why it failed"] = []string{"It f" + why[1:]}
	}
	p := v.render(d, "")
	p.Set("harvest-hash", c.hash)
	for _, s := range d.Kind.sections {
		p.Prepend(s.name, strings.Join(sections[s.name], " "))
	}
	const namedBy = 60 // characters
	start := []rune(lead)
	return p, v.Today + "-" + cmp.Or(slug.ASCII(string(start[:min(len(start), namedBy)])), "harvest-note")
}
