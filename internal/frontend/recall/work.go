package recall

import (
	"cmp"
	"fmt"
	"os"
	"path"
	"slices"
	"time"

	"lore/internal/answer/deadend"
	"lore/internal/answer/digest"
	"lore/internal/answer/recap"
	"lore/internal/answer/session"
	"lore/internal/index/edits"
	"lore/internal/index/scope"
	"lore/internal/store"
	"lore/internal/system/config"
	"lore/internal/text/diff"
)

// This file makes the parts of the briefing that let work start: where the branch stands, how to check
// the code, and what not to try again.

// addWork takes the project's latest sessions. It returns the one that it told of, or "".
func (b *briefing) addWork(tx *store.Tx, in *scope.Scope, latest []session.Summary) (toldOf string, err error) {
	if err := b.addChecks(tx, latest); err != nil {
		return "", err
	}
	var files []string
	// A session that is resumed or compacted has got further than any before it.
	isUnderWay := slices.ContainsFunc(latest, func(s session.Summary) bool { return s.ID == b.Session.ID })
	if !isUnderWay {
		standing, err := recap.OfBranch(tx, in, b.branchOr(latest), b.Session.ID)
		if err != nil {
			return "", err
		}
		if standing != nil {
			b.addStanding(standing)
			toldOf, files = standing.Last.ID, standing.Files
		}
	}
	return toldOf, b.addDeadEnds(tx, latest[0].ProjectPath, files)
}

// branchOr goes by the latest session where git names no branch.
func (b *briefing) branchOr(latest []session.Summary) string {
	if b.gitHead.Branch != "" {
		return b.gitHead.Branch
	}
	at := slices.IndexFunc(latest, func(s session.Summary) bool { return s.Dir == b.Session.Dir })
	return latest[max(0, at)].Branch
}

func (b *briefing) addStanding(s *recap.Standing) {
	b.branch = section{title: "This branch: its goal, and where it stopped", more: "lore recap --project ."}
	if s.IsShared || s.WentOnTo != "" || b.gitHead.Branch == "" {
		b.branch.title = "The last work here" + labelled(", which went on to ", s.WentOnTo, 80)
	}
	goal := cmp.Or(s.Goal, s.Last.Title)
	b.branch.items = []string{sessionLine(s.Last, clip(goal, 200)) + lastWords(s.LastAsked, s.StoppedAt, goal)}
	b.open = section{title: "Left open", more: "lore recap --open --project .", pace: 3}
	for _, open := range s.Open {
		b.open.items = append(b.open.items, "- "+clip(open.String(), 240))
	}
}

func sessionLine(s session.Summary, about string) string {
	return fmt.Sprintf("- %s, session %s%s%s: %s", s.EndedAt.In(time.Local).Format("2006-01-02 15:04"), clip(s.ShortID, 40),
		labelled(" ", s.Byline(), 100), labelled(", on ", s.Branch, 60), about)
}

// lastWords leaves out a request that was said already.
func lastWords(asked, reply, said string) (text string) {
	if clip(asked, 120) != clip(said, 120) {
		text = labelled("\n  Last asked: ", asked, 160)
	}
	return text + labelled("\n  Stopped at: ", reply, 320)
}

func (b *briefing) addChecks(tx *store.Tx, latest []session.Summary) error {
	const most = 3
	var sources []int64
	for _, s := range latest {
		sources = append(sources, s.MainSource)
	}
	checks, err := digest.ChecksThatPassed(tx, sources, most)
	b.checks = section{title: "Checks that last passed", more: "lore how WORD", pace: most}
	for _, c := range checks {
		b.checks.items = append(b.checks.items, "- "+clip(c.Command, 160)+" ("+day(c.Time)+")")
	}
	return err
}

// addDeadEnds takes the files that the branch's sessions changed, and adds those changed on disk.
func (b *briefing) addDeadEnds(tx *store.Tx, project string, files []string) error {
	if !b.Config.IsOn(config.DeadEnds) {
		return nil
	}
	changed, err := b.changedOnDisk(tx, project)
	if err != nil {
		return err
	}
	changed = append(changed, slices.DeleteFunc(files, func(file string) bool { return slices.Contains(changed, file) })...)
	if len(changed) == 0 {
		return nil
	}
	found, err := deadend.InFiles(tx, project, changed)
	b.deadEnds = section{title: "Tried in the files being changed, and undone", more: "lore dead-ends --project ."}
	for _, d := range found {
		first := d.Changes[0]
		b.deadEnds.items = append(b.deadEnds.items, fmt.Sprintf("- %s, %s%s: %s\n  Then %s (%s)",
			day(d.Timestamp), clip(first.Path, 120), inSessionOf(d.Author), clip(diff.Parse(first.Diff).Gist(), 120), causeOf(d, 160), showCommand(d.ShortID, d.MessageID)))
	}
	return err
}

// changedOnDisk returns the files that agents have worked on and that were saved since the last commit or
// checkout. Asking git would be more exact, and take longer than all the rest.
func (b *briefing) changedOnDisk(tx *store.Tx, project string) ([]string, error) {
	const most = 400
	if b.gitHead.MovedAt.IsZero() {
		return nil, nil
	}
	known, err := edits.LatestPaths(tx, project, most)
	return slices.DeleteFunc(known, func(file string) bool {
		info, err := os.Stat(path.Join(b.checkout, file))
		return err != nil || !info.ModTime().After(b.gitHead.MovedAt)
	}), err
}
