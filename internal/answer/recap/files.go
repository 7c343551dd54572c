package recap

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
)

// This file names the files that were changed, as the result of work that nothing gives an account of.

func (w *Work) resultsOfFiles() []Result {
	results := w.namesOfFiles(w.isTakenBack)
	stands := slices.ContainsFunc(w.stints, func(s *stint) bool { return len(s.uncommitted) > 0 && !s.isUndone })
	for i := range results {
		results[i].IsUndone = !stands && slices.ContainsFunc(w.stints, func(s *stint) bool { return s.isUndone })
	}
	return results
}

// resultsTakenBack is for work that kept none of its edits. Its replies would tell of them as done.
func (w *Work) resultsTakenBack() []Result {
	results := w.namesOfFiles(nil)
	for i := range results {
		results[i].IsUndone = true
	}
	return results
}

// namesOfFiles returns one result that names the files changed most often, or none.
func (w *Work) namesOfFiles(except map[change]bool) []Result {
	const most = 3
	r := Result{Source: FromFiles}
	var files []string
	edits := map[string]int{}
	for _, s := range w.stints {
		files = s.appendFiles(files, except)
		for step := range s.steps() {
			if !step.Counts || !s.changes(step) {
				continue
			}
			for _, file := range step.Files {
				if !except[change{step, file}] {
					edits[s.log.File(step, file).Relative]++
					r.Evidence = cmp.Or(r.Evidence, s.evidence(step))
				}
			}
		}
	}
	if len(files) == 0 {
		return nil
	}
	slices.SortStableFunc(files, func(a, b string) int { return cmp.Compare(edits[b], edits[a]) })
	var names []string
	for _, file := range files[:min(len(files), most)] {
		name := path.Base(file)
		if slices.Contains(names, name) {
			name = file
		}
		names = append(names, name)
	}
	r.Text = "Changed " + strings.Join(names, ", ")
	if more := len(files) - most; more > 0 {
		r.Text += fmt.Sprintf(" and %d more", more)
	}
	return []Result{r}
}
