package hub

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"lore/internal/answer/session"
	"lore/internal/index/atlas"
	"lore/internal/index/scope"
	"lore/internal/store"
	"lore/internal/system/config"
	"lore/internal/system/project"
	"lore/internal/upkeep/hub/depot"
)

// This file changes what is shared. The next sync acts on it.

// A Target is what the user named: a project by the filter's Project, a session by its Session, or with
// neither, everything.
type Target struct {
	scope.Filter
	Since scope.Instant
}

// change applies to the settings what sharing or unsharing a target means.
func (t Target) change(tx *store.Tx, l *land, s *Settings, isShared bool) error {
	switch {
	case t.Session != "":
		return t.changeSession(tx, s, isShared)
	case t.Project == "" && isShared:
		s.Share = Selection{All: true, Since: t.Since}
		return nil
	case t.Project == "":
		s.Share = Selection{}
		return nil
	}
	p, err := l.named(tx, t.Filter)
	if err != nil && !isShared { // it may have been forgotten since it was shared
		p, err = l.formerlyShared(s, t.Filter, err)
	}
	if err != nil {
		return err
	}
	if isShared && l.ignores(p) {
		return fmt.Errorf("%s is ignored, and so is never shared; take it out of .loreignore first", p.path)
	}
	s.Share.set(p.isOf, isShared, p.choice(t.Since))
	return nil
}

func (l *land) formerlyShared(s *Settings, f scope.Filter, unknown error) (*localProject, error) {
	for _, c := range s.Share.Named {
		if isCalled(projectCalled(c.Key), f.Project) || c.Folder == project.Clean(f.ProjectPath) {
			return l.called(c.Key), nil
		}
	}
	return nil, unknown
}

func (t Target) changeSession(tx *store.Tx, s *Settings, isShared bool) error {
	if isShared { // one that was made on another machine is no longer here
		at := slices.IndexFunc(s.Held, func(h Held) bool { return strings.HasPrefix(h.Session, t.Session) })
		if at < 0 {
			return fmt.Errorf("no session that is held back here has an id that starts with %q; sessions are shared with their project", t.Session)
		}
		if slices.ContainsFunc(s.Held[at+1:], func(h Held) bool { return strings.HasPrefix(h.Session, t.Session) }) {
			return fmt.Errorf("the session id %q is ambiguous; give more of it", t.Session)
		}
		s.Held = slices.Delete(s.Held, at, at+1)
		return nil
	}
	found, err := session.Find(tx, t.Session)
	if err != nil {
		return err
	}
	if found.IsOther {
		return fmt.Errorf("session %s is %s's, and only they can take it off the hub; lore forget --session %[1]s removes it here", found.ShortID, found.Person)
	}
	if held := (Held{found.Agent, found.ID}); !slices.Contains(s.Held, held) {
		s.Held = append(s.Held, held)
	}
	return nil
}

// named returns the one project here that a filter names.
func (l *land) named(tx *store.Tx, f scope.Filter) (*localProject, error) {
	paths, err := f.FindVisited(tx)
	if err != nil {
		return nil, err
	}
	if len(paths) > 1 {
		return nil, fmt.Errorf("%q names several projects; give one by its path: %s", f.Project, strings.Join(paths, ", "))
	}
	if len(paths) == 1 && l.projects[paths[0]] != nil {
		return l.projects[paths[0]], nil
	}
	// A clone in which no session has begun yet is known by its remote.
	if clone, _ := project.ReadClone(f.Repository()); f.IsPath() && clone.Remote != "" {
		onHub := depot.Project{Key: clone.Remote, Name: project.Name(f.Repository())}
		return &localProject{Project: onHub, path: f.Repository(), keys: []string{clone.Remote}}, nil
	}
	return nil, fmt.Errorf("no project is named %q; lore project list lists them", f.Project)
}

// SharedByMerging returns the path of the one of two projects that is private, and that merging them would
// share. It is "" if there is none, as on a machine that is in no hub.
func SharedByMerging(tx *store.Tx, cfg *config.Config, a, b scope.Filter) (string, error) {
	s, err := Load(cfg)
	if s == nil {
		return "", err
	}
	l, err := survey(tx, cfg)
	if err != nil {
		return "", err
	}
	first, firstErr := l.named(tx, a)
	second, secondErr := l.named(tx, b)
	if firstErr != nil || secondErr != nil {
		return "", nil //nolint:nilerr // merging reports that
	}
	merged := &localProject{keys: slices.Concat(first.keys, second.keys), folders: slices.Concat(first.folders, second.folders)}
	_, willBeShared := l.sharing(s, merged)
	for _, p := range []*localProject{first, second} {
		if _, isShared := l.sharing(s, p); willBeShared && !isShared && !atlas.IsOnHub(p.path) {
			return p.path, nil
		}
	}
	return "", nil
}

// SetShared shares a target, or takes it back.
func (m *Member) SetShared(ctx context.Context, t Target, isShared bool) error {
	return m.withSettings(ctx, func(s *Settings) error {
		err := m.Store.Read(func(tx *store.Tx) error {
			l, err := survey(tx, m.Config)
			if err != nil {
				return err
			}
			return t.change(tx, l, s, isShared)
		})
		if err != nil {
			return err
		}
		return s.save(m.Config)
	})
}
