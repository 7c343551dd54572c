package hub

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"lore/internal/index/scope"
	"lore/internal/store"
	"lore/internal/system/project"
	"lore/internal/system/samepath"
	"lore/internal/upkeep/hub/depot"
)

// SetFollowed has the project that a filter names pulled, or not. With no project, that goes for all.
func (m *Member) SetFollowed(ctx context.Context, f scope.Filter, isFollowed bool) error {
	return m.withSettings(ctx, func(s *Settings) error {
		if f.Project == "" {
			s.Follow = Selection{All: isFollowed}
			return s.save(m.Config)
		}
		var keys []string
		err := m.visit(ctx, s, func(hub depot.Depot) (err error) {
			keys, err = m.keysOnHub(ctx, hub, f)
			return err
		})
		if err != nil { // what is here already can be named while the hub is away
			var localErr error
			if keys, localErr = m.keysFor(f, nil); localErr != nil {
				return err
			}
		}
		var choices []Choice
		for _, key := range keys {
			choices = append(choices, Choice{Key: key})
		}
		s.Follow.set(func(c Choice) bool { return slices.Contains(keys, c.Key) }, isFollowed, choices...)
		return s.save(m.Config)
	})
}

// keysOnHub returns the keys of the project that a filter names, or nil if it names none.
func (m *Member) keysOnHub(ctx context.Context, hub depot.Depot, f scope.Filter) ([]string, error) {
	if f.Project == "" {
		return nil, nil
	}
	shelves, err := soundShelves(ctx, hub)
	if err != nil {
		return nil, err
	}
	var projects []depot.Project
	for _, shelf := range shelves {
		projects = append(projects, shelf.Project)
	}
	return m.keysFor(f, projects)
}

func isCalled(p depot.Project, name string) bool {
	return p.Key != "" && (p.Key == name || p.Key == project.TypedRemote(name) || samepath.SameName(p.Name, name) || samepath.EndsWith(p.Key, name))
}

// keysFor takes a name for one of the hub's projects, else for one here, else for a remote that has yet to be shared.
func (m *Member) keysFor(f scope.Filter, onHub []depot.Project) ([]string, error) {
	var keys []string
	for _, p := range onHub {
		if p.Key == f.Project {
			return []string{p.Key}, nil
		}
		if isCalled(p, f.Project) && !slices.Contains(keys, p.Key) {
			keys = append(keys, p.Key)
		}
	}
	if len(keys) > 1 {
		return nil, fmt.Errorf("%q names several of the hub's projects; give one of these: %s", f.Project, strings.Join(keys, ", "))
	}
	if len(keys) == 1 {
		return keys, nil
	}
	return readValue(m.Store, func(tx *store.Tx) ([]string, error) {
		l, err := survey(tx, m.Config)
		if err != nil {
			return nil, err
		}
		if p, err := l.named(tx, f); err == nil {
			return slices.Compact(slices.Sorted(slices.Values(p.keys))), nil
		}
		if remote := project.TypedRemote(f.Project); remote != "" {
			return []string{remote}, nil
		}
		return nil, errors.New("neither the hub nor this machine has a project named " + strconv.Quote(f.Project) + "; lore hub status lists the hub's")
	})
}
