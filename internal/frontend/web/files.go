package web

import (
	"lore/internal/answer/graph"
)

type filesPage struct {
	*graph.ChangedFiles
	Query   string
	Matches int
	More    string
}

// files lists every file that was changed in the scope.
func (v *visit) files() error {
	const step = 100
	query, limit := v.Params.Get("q"), v.limit(step)
	changed, err := graph.ListChanged(v.tx, v.in, query, limit)
	if err != nil {
		return err
	}
	list := changed.Matching
	v.Title = "Files"
	v.Page = &filesPage{ChangedFiles: changed, Query: query, Matches: len(list.Items) + list.LeftOut, More: v.more(limit, list.LeftOut)}
	return nil
}
