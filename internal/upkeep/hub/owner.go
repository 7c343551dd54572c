package hub

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"lore/internal/index/scope"
	"lore/internal/upkeep/hub/depot/postgres"
)

// A Permit is a change to what a member of a database may read.
type Permit struct {
	At       Place // by default the hub that the machine is in
	Role     string
	Projects []scope.Filter
	All      bool
}

// SetPermit grants or revokes, and returns the member as it then stands. With no project, that is the
// membership itself.
func (m *Member) SetPermit(ctx context.Context, p Permit, isGranted bool) (member postgres.Member, err error) {
	if p.At.Typed == "" {
		s, err := Load(m.Config)
		if err != nil {
			return member, err
		}
		if s == nil {
			return member, errors.New("this machine is in no hub; give the hub's URL with --at")
		}
		p.At.Typed = s.Place
	}
	if !p.At.IsDatabase() {
		return member, errors.New("a folder has no members: whoever can open it can read all of it")
	}
	owner, err := postgres.OpenAsOwner(ctx, p.At.Typed)
	if err != nil {
		return member, err
	}
	defer owner.Close()
	keys, err := m.keysOfPermit(ctx, owner, p)
	if err != nil {
		return member, err
	}
	if isGranted {
		err = owner.Grant(ctx, p.Role, keys)
	} else {
		err = revoke(ctx, owner, p, keys)
	}
	if err != nil {
		return member, err
	}
	return owner.Member(ctx, p.Role)
}

func (m *Member) keysOfPermit(ctx context.Context, owner *postgres.Owner, p Permit) (keys []string, err error) {
	if p.All {
		return []string{postgres.AllProjects}, nil
	}
	onHub, err := owner.Projects(ctx)
	if err != nil {
		return nil, err
	}
	for _, f := range p.Projects {
		more, err := m.keysFor(f, onHub)
		if err != nil {
			return nil, err
		}
		keys = append(keys, more...)
	}
	return keys, nil
}

func revoke(ctx context.Context, owner *postgres.Owner, p Permit, keys []string) error {
	member, err := owner.Member(ctx, p.Role)
	if err != nil {
		return err
	}
	if p.All {
		keys = append(keys, member.Projects...)
	} else if len(keys) > 0 && slices.Contains(member.Projects, postgres.AllProjects) {
		return fmt.Errorf("%s may read every project; revoke --all, and then grant those that are to stay", p.Role)
	}
	return owner.Revoke(ctx, member, keys)
}
