package service

import (
	"context"
	"errors"

	"lore/internal/answer/projects"
	"lore/internal/index/atlas"
	"lore/internal/index/ingest"
	"lore/internal/index/scope"
	"lore/internal/store"
	"lore/internal/upkeep/hub"
)

// ListProjects returns every project that has sessions, with its folders.
func (c *Call) ListProjects(ctx context.Context) (projects.Listing, error) {
	return find(ctx, c, func(tx *store.Tx) (projects.Listing, error) {
		if _, err := atlas.ReadChoices(c.config.StateDir); err != nil {
			c.Warn(err.Error())
		}
		return projects.List(tx)
	})
}

// Regrouped is the projects that a merge or a split has left.
type Regrouped struct {
	projects.Listing
	IsChanged bool `json:"changed"`
}

var errNoProjectName = UsageError{errors.New("a project's name cannot be empty")}

// MergeProjects makes one project of two, which keeps the name of the second.
// If that would put a private project on the hub, confirmSharing must return no error.
func (c *Call) MergeProjects(ctx context.Context, from, into string, confirmSharing func(path string) error) (Regrouped, error) {
	if from == "" || into == "" {
		return Regrouped{}, errNoProjectName
	}
	private, err := find(ctx, c, func(tx *store.Tx) (string, error) {
		return hub.SharedByMerging(tx, c.config, c.projectNamed(from), c.projectNamed(into))
	})
	if err == nil && private != "" {
		err = confirmSharing(private)
	}
	if err != nil {
		return Regrouped{}, err
	}
	return c.regroup(ctx, func(tx *store.Tx, drawn *atlas.Atlas) (projects.Change, error) {
		return projects.Merging(tx, drawn, c.projectNamed(from), c.projectNamed(into), c.Now())
	})
}

// SplitProject undoes the merges of a project, or else makes a folder a project of its own.
func (c *Call) SplitProject(ctx context.Context, name string) (Regrouped, error) {
	if name == "" {
		return Regrouped{}, errNoProjectName
	}
	return c.regroup(ctx, func(tx *store.Tx, drawn *atlas.Atlas) (projects.Change, error) {
		return projects.Splitting(tx, drawn, c.projectNamed(name), c.Now())
	})
}

func (c *Call) projectNamed(name string) scope.Filter {
	return c.withProjectPath(scope.Filter{Project: name})
}

// regroup indexes everything first, so that the names mean what lore project list would show.
func (c *Call) regroup(ctx context.Context, plan func(*store.Tx, *atlas.Atlas) (projects.Change, error)) (Regrouped, error) {
	if _, err := c.indexTranscripts(ctx, ingest.Options{}, false); err != nil {
		return Regrouped{}, err
	}
	indexer, done := c.indexer()
	defer done()
	var change projects.Change
	err := indexer.ChooseProjects(ctx, func(tx *store.Tx, drawn *atlas.Atlas) (_ []atlas.Choice, err error) {
		change, err = plan(tx, drawn)
		return change.Choices, err
	})
	if err != nil {
		return Regrouped{}, err
	}
	listing, err := find(ctx, c, change.Result)
	return Regrouped{listing, len(change.Choices) > 0}, err
}
