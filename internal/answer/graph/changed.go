package graph

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"lore/internal/answer/top"
	"lore/internal/index/activity"
	"lore/internal/index/scope"
	"lore/internal/store"
)

// Changed is a file, and how much it was changed.
type Changed struct {
	*activity.File
	Changes, Sessions int
	LastChanged       scope.Instant
}

// ChangedFiles are the files that were changed in a scope.
type ChangedFiles struct {
	Matching           top.List[Changed] // the most changed first
	Total              int               // whether they match or not
	HasSeveralProjects bool
}

// ListChanged returns the changed files whose project's name and path have all the words of a text.
func ListChanged(tx *store.Tx, in *scope.Scope, text string, limit top.Limit) (*ChangedFiles, error) {
	t, err := loadTouches(tx, in)
	if err != nil {
		return nil, err
	}
	files := t.changed()
	list := &ChangedFiles{Total: len(files)}
	list.HasSeveralProjects = slices.ContainsFunc(files, func(f Changed) bool { return f.ProjectPath != files[0].ProjectPath })
	words := strings.Fields(folded(text))
	files = slices.DeleteFunc(files, func(f Changed) bool { return !hasWords(f.File, words) })
	list.Matching = top.Of(files, limit, func(a, b Changed) int {
		return cmp.Or(b.Changes-a.Changes, b.Sessions-a.Sessions, a.Compare(b.File))
	})
	return list, nil
}

// changed returns every file that was changed, in no order.
func (t *touches) changed() (files []Changed) {
	for file, touched := range t.sessionsOf {
		c := Changed{File: file}
		for _, by := range touched {
			if by.edits > 0 {
				c.Changes += by.edits
				c.Sessions++
				c.LastChanged = max(c.LastChanged, scope.Instant(by.lastEdit))
			}
		}
		if c.Changes > 0 {
			files = append(files, c)
		}
	}
	return files
}

// hasWords leaves out the folders above the project, which all its files share, unless a word is a path.
func hasWords(file *activity.File, words []string) bool {
	for _, word := range words {
		within := file.Project + "/" + file.Path
		if strings.Contains(word, "/") {
			within = file.FullPath()
		}
		if !strings.Contains(folded(within), word) {
			return false
		}
	}
	return true
}

// folded makes case, the two spellings of an accent and the two slashes the same.
func folded(text string) string {
	return strings.ReplaceAll(strings.ToLower(norm.NFC.String(text)), `\`, "/")
}
