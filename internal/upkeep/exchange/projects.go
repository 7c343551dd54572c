package exchange

import (
	"lore/internal/index/atlas"
	"lore/internal/store"
	"lore/internal/system/project"
	"lore/internal/transcript"
)

// This file carries what projects are made from. The clues in messages travel with those.

type repositoryRow struct {
	Dir      string `json:"cwd"`
	Checkout string `json:"checkout"`
	Clone    string `json:"project_path"`
}

// A recordedRow is what a transcript's client recorded of its repository.
type recordedRow struct {
	Dir        string `json:"cwd"`
	Remote     string `json:"remote,omitempty"`
	RootCommit string `json:"root_commit,omitempty"`
	HeadCommit string `json:"head_commit,omitempty"`
}

func (r recordedRow) model() transcript.Repository {
	return transcript.Repository{Dir: r.Dir, URL: atlas.URLOf(r.Remote), RootCommit: r.RootCommit, HeadCommit: r.HeadCommit}
}

func (e *Export) ofSelectedProjects() string {
	return "project IN (SELECT project FROM session s WHERE " + e.selected() + ")"
}

func (e *Export) writeRepositories(out *array) error {
	isFirstFormat, err := e.isFirstFormat()
	if err != nil {
		return err
	}
	clone := "project"
	if !isFirstFormat {
		clone = "clone"
	}
	return copyRows(e.Tx, out, "SELECT path, checkout, "+clone+" FROM workdir WHERE from_git AND "+atlas.NotOnHub+" AND "+e.orAll(e.ofSelectedProjects())+" ORDER BY path",
		func(r *repositoryRow) []any { return []any{&r.Dir, &r.Checkout, &r.Clone} }, nil)
}

func (e *Export) writeWorktrees(out *array) error {
	return copyRows(e.Tx, out, "SELECT path, origin FROM worktree WHERE "+e.orAll("path IN (SELECT checkout FROM workdir WHERE "+e.ofSelectedProjects()+")")+" ORDER BY path",
		func(r *worktreeRow) []any { return []any{&r.Path, &r.Origin} }, nil)
}

func (e *Export) writeClones(out *array) error {
	isFirstFormat, err := e.isFirstFormat()
	if err != nil || isFirstFormat {
		return err
	}
	clones, err := atlas.Clones(e.Tx, atlas.NotOnHub+" AND "+e.orAll("path IN (SELECT path FROM project_folder WHERE "+e.ofSelectedProjects()+")"))
	if err != nil {
		return err
	}
	return addAll(out, clones)
}

// writeChoices leaves out those that are only about projects which are not exported.
func (e *Export) writeChoices(out *array) error {
	choices, err := atlas.StoredChoices(e.Tx)
	if err != nil {
		return err
	}
	isSelected := func(side atlas.Side) (bool, error) {
		return store.Value[bool](e.Tx, `SELECT 1 FROM (SELECT project FROM project_folder WHERE path = ?
			UNION SELECT project FROM project_identity WHERE identity = ?) WHERE `+e.ofSelectedProjects(), side.Folder, side.Identity)
	}
	for _, choice := range choices {
		isWanted, err := isSelected(choice.Side)
		if err != nil {
			return err
		}
		if !isWanted && !e.In.IsEverything() {
			continue
		}
		if err := add(out, choice); err != nil {
			return err
		}
	}
	return nil
}

func (e *Export) recordedIn(source int64) ([]recordedRow, error) {
	isFirstFormat, err := e.isFirstFormat()
	if err != nil || isFirstFormat {
		return nil, err
	}
	return store.All(e.Tx, "SELECT dir, remote, root_commit, head_commit FROM source_repository WHERE source_id = ? ORDER BY 1, 2, 3, 4",
		func(r *recordedRow) []any { return []any{&r.Dir, &r.Remote, &r.RootCommit, &r.HeadCommit} }, source)
}

// addProjects comes before the transcripts, since a clone's remote may show that its sessions are ignored.
func (i *importer) addProjects() error {
	otherRemotes := map[string]string{}
	err := each(i.in, "clones", func(clone *atlas.Clone) error {
		leftOut, err := i.im.AddClone(*clone)
		if leftOut != "" {
			otherRemotes[clone.Path] = leftOut
		}
		return err
	})
	if err != nil {
		return err
	}
	i.otherRemotes = map[string]string{}
	err = each(i.in, "repositories", func(r *repositoryRow) error {
		i.otherRemotes[r.Dir] = otherRemotes[r.Clone]
		return i.im.AddWorkdir(r.Dir, project.Home{Checkout: r.Checkout, Project: r.Clone})
	})
	if err != nil {
		return err
	}
	err = each(i.in, "worktrees", func(w *worktreeRow) error { return i.im.AddWorktree(transcript.Worktree(*w)) })
	if err != nil {
		return err
	}
	var choices []atlas.Choice
	err = each(i.in, "project_choices", func(choice *atlas.Choice) error {
		choices = append(choices, *choice)
		return nil
	})
	if err != nil {
		return err
	}
	return i.im.AddChoices(choices)
}

// repositoriesOf adds the remote of a transcript's folder, if here that path is another repository's.
func (i *importer) repositoriesOf(t *transcriptRow) []transcript.Repository {
	repositories := convert(t.Repositories, recordedRow.model)
	if remote := i.otherRemotes[project.Clean(t.Dir)]; remote != "" {
		repositories = append(repositories, transcript.Repository{Dir: t.Dir, URL: atlas.URLOf(remote)})
	}
	return repositories
}
