package vault

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"lore/internal/system/project"
	"lore/internal/system/samepath"
	"lore/internal/written/page"
)

// A note names its project, for people. One that lore makes also has the repository's remote, which
// tells two projects of one name apart and is the same identity as the index has.

const repositoryKey = "repository"

// A repository is the one that a session's folder is in.
type repository struct {
	project.Clone
	top string
}

func (v *Vault) repository(s Session) repository {
	if known, ok := v.repositories.Load(s.Dir); ok {
		return known.(repository)
	}
	home, _ := project.FromGit(project.Clean(s.Dir), "")
	clone, _ := project.ReadClone(home.Project)
	found := repository{clone, home.Project}
	v.repositories.Store(s.Dir, found)
	return found
}

// Project returns the name of the session's origin, else of its repository or folder.
func (s Session) Project() string { return new(Vault).project(s) }

func (v *Vault) project(s Session) string {
	return cmp.Or(project.Name(v.origin(s)), project.Name(v.repository(s).top), filepath.Base(s.Dir))
}

// origin returns the owner/name of the session's remote, as baselines have it. It is the same over
// ssh and https, and holds no password.
func (v *Vault) origin(s Session) string {
	url := strings.TrimSuffix(strings.TrimRight(v.repository(s).OriginURL, "/ "), ".git")
	parts := strings.FieldsFunc(url, func(r rune) bool { return strings.ContainsRune(`/:\@`, r) })
	return strings.Join(parts[max(0, len(parts)-2):], "/")
}

// isNamed reports whether the session's project goes by a name.
func (v *Vault) isNamed(s Session, name string) bool {
	folder := cmp.Or(v.repository(s).top, project.Clean(s.Dir))
	names := append([]string{v.project(s), project.Name(folder)}, s.Names...)
	return name != "" && s.Dir != "" && slices.ContainsFunc(names, func(known string) bool { return samepath.SameName(known, name) })
}

// isOfProject reports whether a note is of the session's project, or of none.
func (v *Vault) isOfProject(s Session, n *Note) bool {
	name, remote, here := n.Word("project"), project.TypedRemote(n.Name(repositoryKey)), v.repository(s)
	// The name decides if somebody has changed it since.
	if here.Remote != "" && remote != "" && samepath.SameName(project.Name(remote), name) {
		return remote == here.Remote || slices.Contains(here.OtherRemotes, remote) || slices.Contains(s.Remotes, remote)
	}
	return name == "" || v.isNamed(s, name) || samepath.SameName(name, filepath.Base(s.Dir))
}

// setRepository gives a new note of the session's project its remote.
func (v *Vault) setRepository(p *page.Page, s Session) {
	if remote := v.repository(s).Remote; remote != "" && samepath.SameName(p.Name("project"), project.Name(remote)) {
		p.Set(repositoryKey, remote)
	}
}
