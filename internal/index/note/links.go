package note

import (
	"os"
	"slices"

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
	in, err := filter.Resolve(b.tx)
	if err != nil {
		return err
	}
	n.ProjectName = Optional(to.Project)
	if len(in.Projects) != 1 {
		return nil
	}
	n.ProjectName, n.ProjectPath = Optional(project.Name(in.Projects[0])), Optional(in.Projects[0])
	// It stays with the clone that it was written in, should that be split off.
	if clone := filter.Repository(); filter.IsPath() && slices.Contains(in.Aliases.Clones, clone) {
		n.ProjectPath = Optional(clone)
	}
	return nil
}
