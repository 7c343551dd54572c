package web

import (
	"cmp"
	"maps"
	"net/url"
	"slices"
	"strings"

	"lore/internal/answer/session"
	"lore/internal/index/scope"
)

// A picker shows the scope of a page, and changes it.
type picker struct {
	Period       periodPicker
	Choices      []choice
	Kept         url.Values // what its selects leave as it is
	IsOwnAssumed bool
	ClearURL     string // "" if there is no scope to clear
}

// assumeOwn is for a page about cost, which is the user's own unless the visitor says whose.
func (v *visit) assumeOwn() error {
	if err := v.snapshot.KeepToOwn(); err != nil {
		return err
	}
	v.in = v.snapshot.In
	if v.in.LeavesOutPeople && v.filter.Person == "" && v.filter.Machine == "" {
		v.assumed.Set("person", scope.Me)
	}
	return nil
}

// AssumedPerson is whose history the page has, unless that is everyone's by default.
func (v *visit) AssumedPerson() string { return cmp.Or(v.filter.Person, v.assumed.Get("person")) }

// assumeOwnIfAny is [visit.assumeOwn], unless all of the scope is other people's.
func (v *visit) assumeOwnIfAny() error {
	everyones := v.in
	if err := v.assumeOwn(); err != nil || !v.assumed.Has("person") {
		return err
	}
	own, err := session.RowsIn(v.tx, v.in)
	if err == nil && len(own) == 0 {
		v.assumed.Set("person", scope.Everyone)
		everyones.Filter.Person = scope.Everyone
		v.snapshot.In, v.in = everyones, everyones
	}
	return err
}

// paramsWithout returns the page's parameters but for some, and for how long a list had grown.
func (v *visit) paramsWithout(names ...string) url.Values {
	params := maps.Clone(v.Params)
	for _, name := range append(names, "limit", "part") {
		params.Del(name)
	}
	return params
}

func (v *visit) addPicker() error {
	paths, agents, err := scope.InUse(v.tx)
	if err != nil {
		return err
	}
	var projects []option
	for _, path := range paths {
		projects = append(projects, option{path, v.Label(path)})
	}
	slices.SortFunc(projects, func(a, b option) int { return cmp.Compare(strings.ToLower(a.Label), strings.ToLower(b.Label)) })
	people, err := v.peopleChoices()
	if err != nil {
		return err
	}
	p := &picker{Kept: v.paramsWithout("project", "agent"), IsOwnAssumed: v.assumed.Get("person") == scope.Me}
	p.Choices = []choice{v.choice("project", "Project", "All projects", projects...), v.choice("agent", "Agent", "All agents", optionsOf(agents...)...)}
	for _, c := range people {
		p.Choices = append(p.Choices, c)
		p.Kept.Del(c.Name)
	}
	if len(v.Scope()) > 0 {
		p.ClearURL = withParams(v.request.URL.EscapedPath(), v.paramsWithout(scopeParams...), nil)
	}
	v.Picker = p
	p.Period, err = v.periodPicker()
	return err
}

// peopleChoices are offered only where the store has more than one person's history, or one machine's.
func (v *visit) peopleChoices() (choices []choice, err error) {
	authors, err := scope.Authors(v.tx)
	others, machines := map[string]bool{}, map[string]bool{}
	for _, a := range authors {
		machines[a.Machine] = true
		if a.IsOther {
			others[a.Person] = true
		}
	}
	v.HasOthers = len(others) > 0
	if v.HasOthers || v.filter.Person != "" {
		options := append([]option{{scope.Everyone, "Everyone"}, {scope.Me, "You"}}, optionsOf(slices.Sorted(maps.Keys(others))...)...)
		person := v.choice("person", "Person", "", options...)
		person.Options, person.Chosen = person.Options[1:], cmp.Or(person.Chosen, v.assumed.Get("person"), scope.Everyone)
		person.IsAssumed = v.filter.Person == ""
		choices = append(choices, person)
	}
	if len(machines) > 1 || v.filter.Machine != "" {
		choices = append(choices, v.choice("machine", "Machine", "All machines", optionsOf(slices.Sorted(maps.Keys(machines))...)...))
	}
	return choices, err
}
