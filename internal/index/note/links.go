package note

import (
	"os"

	"lore/internal/index/scope"
	"lore/internal/store"
	"lore/internal/system/project"
)

// Links are what a note is about, as the user named them. Each may be empty.
type Links struct {
	Project, Session, File string

	// AbsPath reads a name as a path on this machine.
	AbsPath func(string) string
}

// Link resolves the names and gives them to the note. One that lore does not know yet is
// kept as typed.
func (b *Book) Link(n *Note, to Links) error {
	n.SessionID, n.FilePath = Optional(to.Session), Optional(to.File)
	if to.Session != "" {
		keys, err := store.Column[Optional](b.tx, "SELECT key FROM session WHERE substr(key, 1, length(?1)) = ?1 LIMIT 2", to.Session)
		if err != nil {
			return err
		}
		if len(keys) == 1 {
			n.SessionID = keys[0]
		}
	}
	if _, err := os.Stat(to.AbsPath(to.File)); to.File != "" && err == nil {
		n.FilePath = Optional(project.Clean(to.AbsPath(to.File)))
	}
	if to.Project == "" {
		return nil
	}
	filter := scope.Filter{Project: to.Project, ProjectPath: to.AbsPath(to.Project)}
	paths, err := filter.FindProjects(b.tx)
	n.ProjectName = Optional(to.Project)
	if filter.Comparer().AreOne(paths) {
		n.ProjectName, n.ProjectPath = Optional(project.Name(paths[0])), Optional(paths[0])
	}
	return err
}
