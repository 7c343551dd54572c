package hub

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"lore/internal/answer/session"
	"lore/internal/index/atlas"
	"lore/internal/index/note"
	"lore/internal/index/scope"
	"lore/internal/store"
	"lore/internal/system/config"
	"lore/internal/system/project"
	"lore/internal/system/samepath"
	"lore/internal/text/redact"
	"lore/internal/upkeep/hub/depot"
)

// This file changes what is shared and followed. The next sync acts on it.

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

// An Offer is what sharing something would send that the settings do not let go yet.
type Offer struct {
	Place    string            `json:"place"`
	Projects []string          `json:"projects"` // their paths
	Sessions []session.Summary `json:"sessions"`
	Messages int               `json:"messages"`
	Notes    []string          `json:"notes"` // their titles

	// LeftOut counts those sessions' messages that tell of other places, and stay.
	LeftOut  int `json:"messages_left_out"`
	HeldBack int `json:"sessions_held_back"`
	TooEarly int `json:"sessions_before_since"`

	// Withdrawn counts the sessions that are shared, and that a later Since would take back.
	Withdrawn int `json:"sessions_withdrawn"`
}

// Offer says what [Member.SetShared] would let go. It changes nothing.
func (m *Member) Offer(t Target) (*Offer, error) {
	s, err := joined(m.Config)
	if err != nil {
		return nil, err
	}
	return readValue(m.Store, func(tx *store.Tx) (*Offer, error) {
		sharing := redact.NewSharing(m.Config.Home)
		before, err := makePlan(tx, m.Config, s, sharing)
		if err != nil {
			return nil, err
		}
		if err := t.change(tx, before.land, s, true); err != nil {
			return nil, err
		}
		after, err := makePlan(tx, m.Config, s, sharing)
		if err != nil {
			return nil, err
		}
		return offerBetween(tx, before, after)
	})
}

func offerBetween(tx *store.Tx, before, after *plan) (*Offer, error) {
	o := &Offer{
		Place: after.settings.Place, Projects: []string{}, Sessions: []session.Summary{}, Notes: after.notesBeyond(before),
		HeldBack: max(0, after.heldBack-before.heldBack), TooEarly: max(0, after.tooEarly-before.tooEarly),
	}
	wasShared := map[streamKey]bool{}
	for _, s := range before.sessions {
		wasShared[s.key()] = true
	}
	o.Withdrawn = len(wasShared)
	var rows []int64
	for _, s := range after.sessions {
		if wasShared[s.key()] {
			o.Withdrawn--
			continue
		}
		part, leftOut, err := after.cutSession(tx, s, nil)
		if err != nil {
			return nil, err
		}
		o.Messages, o.LeftOut = o.Messages+part.messageCount(), o.LeftOut+leftOut
		if len(part.Transcripts) > 0 {
			rows = append(rows, s.row)
		}
	}
	summaries, err := session.ByRow(tx, rows)
	for _, row := range rows {
		o.Sessions = append(o.Sessions, summaries[row])
		if !slices.Contains(o.Projects, summaries[row].ProjectPath) {
			o.Projects = append(o.Projects, summaries[row].ProjectPath)
		}
	}
	return o, err
}

func (p *plan) notes() (all []note.Exported) {
	for _, w := range p.wholes {
		if w.contents.Notes != nil {
			all = append(all, w.contents.Notes.Notes...)
		}
	}
	return all
}

// notesBeyond returns the titles of the notes that another plan lacks.
func (p *plan) notesBeyond(other *plan) []string {
	titles, isInOther := []string{}, map[string]bool{}
	for _, n := range other.notes() {
		isInOther[n.UUID] = true
	}
	for _, n := range p.notes() {
		if !isInOther[n.UUID] {
			titles = append(titles, n.Title)
		}
	}
	return titles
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
