package hub

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"lore/internal/index/atlas"
	"lore/internal/index/ingest"
	"lore/internal/index/scope"
	"lore/internal/store"
	"lore/internal/system/config"
	"lore/internal/system/project"
	"lore/internal/system/samepath"
	"lore/internal/upkeep/hub/depot"
)

// A localProject is a project of this store's, with what the hub calls it.
type localProject struct {
	depot.Project
	path    string
	keys    []string // all that it has gone by
	folders []string

	// isWorkplace is false for a folder that holds all sorts of things, as a home does, and for one that
	// sessions only passed through. Naming a path in those tells of no other project.
	isWorkplace bool
}

func (p *localProject) isOf(c Choice) bool {
	return slices.Contains(p.keys, c.Key) || c.Folder != "" && slices.Contains(p.folders, c.Folder)
}

func (p *localProject) choice(since scope.Instant) Choice {
	c := Choice{Key: p.Key, Since: since}
	if atlas.IsFolderKey(p.Key) {
		c.Folder = p.path
	}
	return c
}

// A land is the store's projects, and the paths that are theirs. It is for one goroutine.
type land struct {
	projects  map[string]*localProject // by path
	locator   atlas.Locator
	forgotten []string // the folders of projects that the store knows no more
	home      string
	ignore    config.Ignore
	isIgnored func(dir string) bool
}

func survey(tx *store.Tx, cfg *config.Config) (*land, error) {
	folders, err := atlas.Folders(tx)
	if err != nil {
		return nil, err
	}
	l := &land{projects: map[string]*localProject{}, locator: atlas.NewLocator(folders), home: project.Clean(cfg.Home), ignore: cfg.Ignore}
	if l.isIgnored, err = ingest.IgnoreTest(tx, cfg); err != nil {
		return nil, err
	}
	l.at("") // that of the sessions which name no folder
	for _, f := range folders {
		p := l.at(f.Project)
		p.folders = append(p.folders, f.Path)
		p.isWorkplace = p.isWorkplace || !l.isBroad(f) && (f.IsStart || f.Role != atlas.RoleFolder)
	}
	if err := l.addForgotten(tx); err != nil {
		return nil, err
	}
	identities, err := atlas.Identities(tx)
	if err != nil {
		return nil, err
	}
	for _, i := range identities {
		p := l.at(i.Project)
		p.keys = append(p.keys, i.Identity)
		if i.IsMain {
			p.Key = i.Identity
		}
	}
	pulled, err := store.All(tx, "SELECT DISTINCT project, project_name FROM hub_shelf WHERE project <> '' ORDER BY 1", func(p *depot.Project) []any { return []any{&p.Key, &p.Name} })
	for _, onHub := range pulled {
		if f, isKnown := l.locator.Folder(atlas.HubClone(onHub.Key, onHub.Name).Path); isKnown {
			l.at(f.Project).keys = append(l.at(f.Project).keys, onHub.Key)
		}
	}
	for _, p := range l.projects {
		if p.Key == "" && atlas.IsOnHub(p.path) && len(p.keys) > 0 {
			p.Key = p.keys[0]
		}
		p.Key = atlas.HubKey(p.Key, p.path, l.home)
		p.Name, p.keys = atlas.HubName(p.Key, p.path), append(p.keys, p.Key)
	}
	return l, err
}

// addForgotten keeps the forgetting of a project from letting go what other sessions say of it.
func (l *land) addForgotten(tx *store.Tx) error {
	return tx.Each("SELECT project, project FROM tombstone UNION SELECT project, dir FROM tombstone ORDER BY 2", func(row store.Row) error {
		known, folder := l.projects[string(row.Bytes(0))], project.Clean(string(row.Bytes(1)))
		isGone := known == nil || !known.isWorkplace
		if isGone && folder != "" && !atlas.IsOnHub(folder) && !l.isBroad(atlas.Folder{Path: folder, Role: atlas.RoleFolder}) {
			l.forgotten = append(l.forgotten, folder)
		}
		return nil
	})
}

func (l *land) at(path string) *localProject {
	if l.projects[path] == nil {
		l.projects[path] = &localProject{path: path}
	}
	return l.projects[path]
}

// isBroad reports whether a folder is a home, or one such as /tmp.
func (l *land) isBroad(f atlas.Folder) bool {
	isTop := f.Role == atlas.RoleFolder && strings.Count(strings.TrimPrefix(f.Path, "/private"), "/") <= 1
	return isTop || f.Path == l.home || f.Path == samepath.UserHomeOf(f.Path)
}

func (l *land) inOrder() []*localProject {
	return slices.SortedFunc(maps.Values(l.projects), func(a, b *localProject) int { return cmp.Compare(a.path, b.path) })
}

// withKey returns the project that has gone by a key, or nil.
func (l *land) withKey(key string) *localProject {
	for _, p := range l.inOrder() {
		if slices.Contains(p.keys, key) {
			return p
		}
	}
	return nil
}

// called is [land.withKey] that makes up a project which has no session here, or none any more.
func (l *land) called(key string) *localProject {
	if p := l.withKey(key); p != nil {
		return p
	}
	return &localProject{Project: projectCalled(key), keys: []string{key}}
}

func projectCalled(key string) depot.Project {
	if key == "" {
		return depot.Project{}
	}
	return depot.Project{Key: key, Name: atlas.HubName(key, key)}
}

// place returns the path of the project that a file or a folder is in, and where it is within that.
func (l *land) place(path string) (owner, relative string) {
	const anyFile = "/f"
	owner, relative = l.locator.File(strings.TrimSuffix(project.Clean(path), "/") + anyFile)
	return owner, strings.TrimPrefix(strings.TrimSuffix("/"+relative, anyFile), "/")
}

func (l *land) ignores(p *localProject) bool {
	return l.isIgnored(p.path) || slices.ContainsFunc(p.keys, func(key string) bool { return len(l.ignore.MatchingRemote(key)) > 0 })
}

func (l *land) ignoresPulled(onHub depot.Project) bool {
	if p := l.withKey(onHub.Key); p != nil && l.ignores(p) {
		return true
	}
	return len(l.ignore.MatchingRemote(onHub.Key)) > 0 || l.isIgnored(atlas.HubClone(onHub.Key, onHub.Name).Path)
}

// sharing reports whether a project is shared, and from when.
func (l *land) sharing(s *Settings, p *localProject) (since scope.Instant, isShared bool) {
	if p == nil {
		return 0, false
	}
	since, isShared = s.Share.takes(p.isOf)
	return since, isShared && !l.ignores(p)
}

// stamp differs whenever the same session might be cut differently for what is known of other projects.
func (l *land) stamp() uint64 {
	digest := xxhash.New()
	for _, p := range l.inOrder() {
		if p.isWorkplace && !atlas.IsOnHub(p.path) {
			fmt.Fprintln(digest, p.path)
		}
	}
	fmt.Fprintln(digest, l.forgotten)
	for _, pattern := range l.ignore {
		fmt.Fprintln(digest, pattern.Line)
	}
	return digest.Sum64()
}
