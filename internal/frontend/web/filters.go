package web

import (
	"cmp"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"lore/internal/index/scope"
)

// An option is one choice of a filter.
type option struct{ Value, Label string }

// A choice is a filter of the page.
type choice struct {
	Name, Label, Chosen string
	Options             []option
}

func (v *visit) choice(name, label, all string, options ...option) choice {
	c := choice{name, label, v.Params.Get(name), append([]option{{"", all}}, options...)}
	if !slices.ContainsFunc(c.Options, func(o option) bool { return o.Value == c.Chosen }) {
		c.Options = append(c.Options, option{c.Chosen, c.Chosen})
	}
	return c
}

func optionsOf[T ~string](values ...T) (options []option) {
	for _, value := range values {
		options = append(options, option{string(value), string(value)})
	}
	return options
}

// historyChoices are the filters that every page of history has. anyTime names having no period, if a page can.
func (v *visit) historyChoices(anyTime string) ([]choice, error) {
	paths, agents, err := scope.InUse(v.tx)
	if err != nil {
		return nil, err
	}
	var projects []option
	for _, path := range paths {
		projects = append(projects, option{path, v.Label(path)})
	}
	slices.SortFunc(projects, func(a, b option) int { return cmp.Compare(strings.ToLower(a.Label), strings.ToLower(b.Label)) })
	periods := []option{{"7d", "Last 7 days"}, {"30d", "Last 30 days"}, {"90d", "Last 90 days"}, {"365d", "Last year"}}
	if anyTime == "" {
		periods = append(periods, option{"all", "All time"})
	}
	period := v.choice("since", "Period", anyTime, periods...)
	if anyTime == "" {
		period.Options = period.Options[1:]
	}
	if until, last := v.Params.Get("until"), &period.Options[len(period.Options)-1]; until != "" && until != last.Value && last.Value == last.Label {
		last.Label += " to " + until
	}
	people, err := v.peopleChoices()
	return append([]choice{period, v.choice("project", "Project", "All projects", projects...), v.choice("agent", "Agent", "All agents", optionsOf(agents...)...)}, people...), err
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
	if len(others) > 0 {
		usual, other := "Everyone", option{scope.Me, "You"}
		if v.isPersonal {
			usual, other = "You", option{scope.Everyone, "Everyone"}
		}
		choices = append(choices, v.choice("person", "Person", usual, append([]option{other}, optionsOf(slices.Sorted(maps.Keys(others))...)...)...))
	}
	if len(machines) > 1 {
		choices = append(choices, v.choice("machine", "Machine", "All machines", optionsOf(slices.Sorted(maps.Keys(machines))...)...))
	}
	return choices, err
}

// keepToOwn is for a page about cost, which is the user's own unless the visitor says whose.
func (v *visit) keepToOwn() error {
	own := *v.snapshot
	err := own.KeepToOwn()
	v.in, v.isPersonal = own.In, true
	return err
}

// Link returns a path with pairs of parameters, of which the empty ones are left out.
func (*visit) Link(path string, pairs ...string) string { return withParams(path, url.Values{}, pairs) }

// Within is [visit.Link] that keeps the page's filters, unless the pairs replace them.
func (v *visit) Within(path string, pairs ...string) string {
	kept := url.Values{}
	for _, name := range []string{"since", "until", "project", "agent", "person", "machine"} {
		kept.Set(name, v.Params.Get(name))
	}
	return withParams(path, kept, pairs)
}

// Again is the page's own URL with some parameters changed.
func (v *visit) Again(pairs ...string) string {
	return withParams(v.request.URL.EscapedPath(), maps.Clone(v.Params), append(pairs, "part", ""))
}

func withParams(path string, params url.Values, pairs []string) string {
	for pair := range slices.Chunk(pairs, 2) {
		params.Set(pair[0], pair[1])
	}
	maps.DeleteFunc(params, func(_ string, values []string) bool { return values[0] == "" })
	return strings.TrimSuffix(path+"?"+params.Encode(), "?")
}

// number reads a parameter that counts something.
func (v *visit) number(name string, usual, most int) int {
	if n, err := strconv.Atoi(v.Params.Get(name)); err == nil && n >= 0 {
		return min(n, most)
	}
	return usual
}
