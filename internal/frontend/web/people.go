package web

import (
	"cmp"
	"maps"
	"slices"

	"lore/internal/answer/report"
	"lore/internal/frontend/terminal"
	"lore/internal/index/scope"
)

type shownPerson struct {
	*report.Person
	Name     string // as the filter takes it
	Machines []rankedRow
	Projects []rankedRow
}

func (v *visit) people() error {
	people, err := report.People(v.tx, v.in, v.prices)
	if err != nil {
		return err
	}
	var all []shownPerson
	for _, person := range people {
		shown := shownPerson{Person: person, Name: person.Or(scope.Me)}
		for _, machine := range mostFirst(person.Machines) {
			shown.Machines = append(shown.Machines, rankedRow{Label: machine, URL: v.Link("/sessions", "person", shown.Name, "machine", machine)})
		}
		for _, path := range mostFirst(person.Projects) {
			row := rankedRow{Label: v.Label(path), Figure: terminal.Int(person.Projects[path])}
			if path != "" {
				row.URL = v.Link("/sessions", "person", shown.Name, "project", path)
			}
			shown.Projects = append(shown.Projects, row)
		}
		all = append(all, shown)
	}
	v.Page = all
	return nil
}

// mostFirst returns the names that have counts, the highest first.
func mostFirst(counts map[string]int) []string {
	return slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) })
}
