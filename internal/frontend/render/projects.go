package render

import (
	"strings"

	"lore/internal/answer/projects"
	"lore/internal/frontend/terminal"
	"lore/internal/index/atlas"
)

var evidenceWords = map[atlas.Evidence]string{
	atlas.ByGit:         "read from .git",
	atlas.ByTranscript:  "seen in a transcript",
	atlas.ByPullRequest: "by its pull requests",
	atlas.ByCommits:     "by the commits that it shares",
	atlas.ByLayout:      "by where it lies",
	atlas.ByBranch:      "by the branch that it is named after",
	atlas.ByMerge:       "merged by you",
	atlas.BySplit:       "split off by you",
	atlas.Conflicting:   "has held several repositories",
}

// ProjectFolders writes each project with its folders, and why each is there.
func (w *Writer) ProjectFolders(listing projects.Listing) {
	if len(listing.Projects) == 0 {
		w.out.Line(plain("No projects yet."))
	}
	for i, p := range listing.Projects {
		if i > 0 {
			w.out.Line()
		}
		identity := "no known remote"
		if p.Identity != nil {
			identity = *p.Identity
		}
		others := when(len(p.OtherIdentities) > 0, "also "+strings.Join(p.OtherIdentities, ", "))
		w.out.Line(accent(w.label(p.Path)), dim(separator+joined(terminal.Count(p.Sessions, "session"), identity, others)))
		for _, f := range p.Folders {
			details := joined(when(f.Role == atlas.RoleWorktree, "worktree"), evidenceWords[f.Evidence])
			if atlas.IsOnHub(f.Path) {
				details = joined("stands for other machines' folders", when(f.Evidence == atlas.ByMerge, details))
			}
			w.out.Line(plain("  "+f.Path), dim(when(details != "", separator+details)))
		}
	}
}
