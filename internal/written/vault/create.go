package vault

import (
	"cmp"
	"crypto/sha1"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"lore/internal/text/slug"
	"lore/internal/written/page"
)

// A Draft is a note to be made.
type Draft struct {
	Kind  *Kind
	Title string
	Body  string // markdown; text under a section's heading goes in that section

	// Fields are frontmatter, by key. A list is separated by commas. One that the kind
	// does not have is ignored, and one that is left out gets its usual value.
	Fields map[string]string
}

var listKeys = []string{"subsystems", "surfaces", "related-subsystems", "keywords", "key-files"}

// slugOf names a dated note as the vault plugin does. Two titles may give one name, and the
// second note is then numbered.
func slugOf(title string) string { return fileName(slug.ASCII(title), title) }

// fileName shortens a title's slug, or makes a name up if that is empty.
func fileName(name, title string) string {
	const longest = 120 // file systems take 255 bytes
	if name == "" {
		return fmt.Sprintf("note-%.3x", sha1.Sum([]byte(title)))
	}
	name = strings.ToValidUTF8(name[:min(len(name), longest)], "")
	return strings.TrimRight(name, "-")
}

func (v *Vault) usualValue(d *Draft, key string) string {
	switch key {
	case "date", "raised", "tried", "added", "created", "updated", "last-touched":
		return v.Today
	case "status":
		if d.Kind.Name == "deferred" && d.Fields["revisit-after"] != "" {
			return "scheduled"
		}
		return d.Kind.Statuses[0]
	}
	return map[string]string{"name": d.Title, "slug": slugOf(d.Title), "source": "manual", "check": "weekly", "severity": "medium", "phase": "Orient"}[key]
}

// render makes the page. intro, if any, stands before the sections.
func (v *Vault) render(d *Draft, intro string) *page.Page {
	var sections []string
	for _, s := range d.Kind.sections {
		sections = append(sections, "## "+s.name+"\n<!-- "+s.prompt+" -->\n")
	}
	body, parts := "\n"+intro+strings.Join(sections, "\n"), page.New(d.Body).Parts()
	if d.Kind.sections == nil && strings.Contains(d.Body, "**Goal") { // the body is the whole plan
		body, parts = body+strings.TrimSpace(d.Body), nil
	} else if d.Kind.sections == nil {
		body, parts = body+fmt.Sprintf(planBody, cmp.Or(strings.TrimSpace(parts[0].Text), "<!-- One sentence -->")), parts[1:]
	}
	p := page.New(strings.TrimRight(body, "\n") + "\n")
	p.Set("type", d.Kind.Name)
	for key := range strings.FieldsSeq(d.Kind.keys) {
		if slices.Contains(listKeys, key) {
			p.SetList(key, page.SplitList(d.Fields[key]))
		} else {
			p.Set(key, cmp.Or(d.Fields[key], v.usualValue(d, key)))
		}
	}
	for _, part := range parts {
		if strings.TrimSpace(part.Text) != "" {
			p.Append(cmp.Or(part.Name, d.Kind.lead), part.Text)
		}
	}
	return p
}

// saveDated saves a new note in its month's folder, under the first free form of a name
// that starts with its date. The caller holds the lock.
func (v *Vault) saveDated(folder, name string, p *page.Page) (*Note, error) {
	month := path.Join(folder, name[:len("2006-01")])
	free := name + ".md"
	for n := 2; exists(v.abs(path.Join(month, free))) || exists(v.abs(path.Join(folder, free))); n++ {
		free = fmt.Sprintf("%s-%d.md", name, n)
	}
	return v.saveNew(path.Join(month, free), p)
}

func (v *Vault) saveNew(relative string, p *page.Page) (*Note, error) {
	if err := os.MkdirAll(filepath.Dir(v.abs(relative)), 0o777); err != nil {
		return nil, err
	}
	return &Note{Path: relative, Page: p}, p.Save(v.abs(relative))
}

// Created says where a new note is, and which session note links to it.
type Created struct {
	Path        string `json:"path"`
	Link        string `json:"link"`
	SessionNote string `json:"session_note,omitempty"`
}

// Create makes a note, and lists it in the session's note if its kind is listed there.
func (v *Vault) Create(d Draft, s Session) (c Created, err error) {
	d.Title = strings.Join(strings.Fields(d.Title), " ")
	if d.Title == "" {
		return c, errors.New("the title is empty")
	}
	for _, key := range []string{"revisit-after", "tried"} {
		if value := d.Fields[key]; value != "" && dayOf(value) == "" && (strings.Contains(d.Kind.keys, key) || key == afterKey && d.Kind.waits) {
			v.warnf("--%s %q is not a date such as 2026-03-14, so lore cannot act on it", key, value)
		}
	}
	heading := "# " + d.Title
	if d.Kind.Name == "plan" {
		heading += " Implementation Plan"
	}
	p := v.render(&d, heading+"\n\n")
	if err := v.addConditions(p, &d, s); err != nil {
		return c, err
	}
	v.setRepository(p, s)
	v.repairGuard(false)
	err = v.locked(func() error {
		n, err := v.place(&d, p)
		if err != nil {
			return err
		}
		c.Path, c.Link = v.abs(n.Path), n.Link()
		if d.Kind.backlink != "" {
			c.SessionNote = v.linkBack(s, d.Kind.backlink, "- "+n.Link()+" — "+d.Title)
		}
		return nil
	})
	return c, err
}

func (v *Vault) place(d *Draft, p *page.Page) (*Note, error) {
	if d.Kind.Name == "subsystem" {
		return v.placeProfile(d.Title, p)
	}
	name := v.Today + "-" + slugOf(d.Title)
	n, err := v.saveDated(d.Kind.Folder, name, p)
	if err != nil {
		return nil, err
	}
	if n.Stem() != name {
		v.warnf("%s.md exists, so this note has another name", name)
	}
	return n, nil
}

// placeProfile keeps all of the title in the file's name, since notes refer to a subsystem by that.
func (v *Vault) placeProfile(title string, p *page.Page) (*Note, error) {
	name := fileName(slug.Of(title), title)
	relative := "subsystems/" + name + ".md"
	refusal := func(other string) error {
		return fmt.Errorf("that subsystem has a profile already: %s; add to it with lore patch", v.abs(other))
	}
	for _, other := range append(v.paths("subsystems", 0), v.paths("areas", 0)...) {
		if v.Read(other).goesBy(name) {
			return nil, refusal(other)
		}
	}
	if exists(v.abs(relative)) { // the file system may fold more letters together than a slug does
		return nil, refusal(relative)
	}
	return v.saveNew(relative, p)
}

// linkBack only warns, since the note itself was made.
func (v *Vault) linkBack(s Session, section, line string) string {
	n, err := v.findSession(s)
	if s.ID == "" && errors.Is(err, ErrNoSessionNote) { // outside a session, nobody expects one
		return ""
	}
	if err != nil {
		v.warnf("no backlink was added: %v", err)
		return ""
	}
	n.Append(section, line)
	if err := n.Save(v.abs(n.Path)); err != nil {
		v.warnf("no backlink was added: %v", err)
		return ""
	}
	return n.Path
}
