package vault

import (
	"cmp"
	"errors"
	"os"
	"path"
	"slices"
	"strings"
	"time"

	"lore/internal/written/page"
)

// Searchable lists the notes that search covers: wherever somebody has moved them, but not
// templates or generated pages.
func (v *Vault) Searchable() []string {
	return slices.DeleteFunc(v.paths("", deepest), func(relative string) bool {
		return strings.HasPrefix(relative, "templates/")
	})
}

const deepest = 8

// Folders returns where those notes are or may appear.
func (v *Vault) Folders() (folders []string) {
	var visit func(folder string, levels int)
	visit = func(folder string, levels int) {
		entries, _ := os.ReadDir(v.abs(folder)) // reading its notes will say what is wrong
		folders = append(folders, v.abs(folder))
		for _, entry := range entries {
			if levels > 0 && !isHidden(entry.Name()) && v.isFolder(folder, entry) {
				visit(path.Join(folder, entry.Name()), levels-1)
			}
		}
	}
	visit("", deepest)
	return folders
}

// SearchText returns what somebody wrote in the note: not the prompts, the headings of empty
// sections, or the frontmatter that every note has. One whose frontmatter is broken is
// searched whole.
func (n *Note) SearchText() string {
	if broken, ok := errors.AsType[*page.FrontmatterError](n.Err); ok {
		return n.SearchTitle() + "\n" + page.WithoutComments(broken.Text)
	}
	if given, err := starterText(n.Path); err == nil { // of a starter page, what was added
		givenLines := page.New(string(given)).Lines()
		return strings.TrimSpace(page.WithoutComments(strings.Join(slices.DeleteFunc(n.Lines(), func(line string) bool { return slices.Contains(givenLines, line) }), "\n")))
	}
	var texts []string
	if n.Title() == "" {
		texts = []string{n.SearchTitle()}
	}
	for _, part := range n.Parts() {
		if text := strings.TrimSpace(page.WithoutComments(part.Text)); text != "" {
			if part.Name == "" {
				texts = append(texts, strings.TrimPrefix(text, "# "))
			} else {
				texts = append(texts, part.Name+": "+text)
			}
		}
	}
	return strings.Join(append(texts, n.Values("type", "status", "project", repositoryKey, "title", "worktree", "branch", "phase", "session_id", "harvest-hash", "slug", "name",
		"severity", "source", "check", "date", "raised", "tried", "added", "created", "updated", "started", "ended", "last-touched", "last-checked", afterKey, baselineKey)...), "\n")
}

// SearchTitle is [Note.Heading], with a stem made into words.
func (n *Note) SearchTitle() string {
	if heading := n.Heading(); heading != n.Stem() {
		return heading
	}
	return cmp.Or(strings.TrimSpace(strings.ReplaceAll(strings.TrimPrefix(n.Stem(), dayOf(n.Stem())), "-", " ")), n.Stem())
}

// Type returns the note's type, or else that of its folder.
func (n *Note) Type() string {
	folder, _, _ := strings.Cut(path.Dir(n.Path), "/")
	if kind := KindNamed(cmp.Or(n.Word("type"), folder)); kind != nil {
		return kind.Name
	}
	return n.Word("type")
}

// Time returns when the note is of, or the zero time. A date stands for its local noon.
func (n *Note) Time() time.Time {
	if started, err := time.Parse(time.RFC3339, n.Name("started")); err == nil {
		return started
	}
	noon, _ := time.ParseInLocation("2006-01-02 15", n.Date()+" 12", time.Local)
	return noon
}
