package web

import (
	"maps"
	"net/url"
	"slices"
	"strings"
	"time"

	"lore/internal/answer/session"
	"lore/internal/index/activity"
	"lore/internal/index/scope"
)

// scopeParams hold the scope, which every link passes on.
var scopeParams = []string{"since", "until", "project", "agent", "person", "machine"}

// Scope returns the parameters of the scope that the URL has.
func (v *visit) Scope() url.Values {
	given := url.Values{}
	for _, name := range scopeParams {
		if value := v.Params.Get(name); value != "" {
			given.Set(name, value)
		}
	}
	return given
}

// Link returns a path with the scope, and with pairs of parameters that go before it. Empty ones are left out.
func (v *visit) Link(path string, pairs ...string) string { return withParams(path, v.Scope(), pairs) }

// Within is [visit.Link] for what lies behind a figure. It has what the page assumed of the scope too,
// which a plain link must not have: a search from the overview is not of its 30 days.
func (v *visit) Within(path string, pairs ...string) string {
	params := v.Scope()
	maps.Copy(params, v.assumed)
	return withParams(path, params, pairs)
}

// During is [visit.Within] for some days or months, as far as they lie within the page's period.
func (v *visit) During(since, until, path string, pairs ...string) string {
	now := v.call.Now().In(v.Zone)
	part, _ := scope.ParsePeriod(since, until, now) // the page wrote them
	whole := v.filter.Period
	if assumed := v.assumed.Get("since"); assumed != "" {
		whole, _ = scope.ParsePeriod(assumed, "", now)
	}
	if !part.From.Before(whole.From) {
		pairs = append(pairs, "since", since)
	}
	if whole.To.IsZero() || !part.To.After(whole.To) {
		pairs = append(pairs, "until", until)
	}
	return v.Within(path, pairs...)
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

func sessionPath(id string) string { return "/session/" + url.PathEscape(id) }

// SessionURL leads to a session, at a message if its id or key is given.
func (v *visit) SessionURL(id, message string) string {
	if message == "" {
		return v.Link(sessionPath(id))
	}
	return v.Link(sessionPath(id), "around", message) + "#here"
}

// CallURL leads to a tool call of which only the id is known, which a reply may share.
func (v *visit) CallURL(id, message string) string { return v.SessionURL(id, session.CallKey(message)) }

// ProjectURL leads to a project's page.
func (v *visit) ProjectURL(path string) string {
	if path == "" {
		return v.Link("/projects", "project", "")
	}
	return v.Link("/project", "project", path)
}

// WhyURL leads to the causes of the page's cost. Where that is everyone's it says so, since those
// are else the user's own.
func (v *visit) WhyURL() string {
	pairs := []string{"only", v.Params.Get("only")}
	if v.HasOthers && v.in.Filter.Person == "" {
		pairs = append(pairs, "person", scope.Everyone)
	}
	return v.Within("/why", pairs...)
}

// SessionsURL leads to a list of the sessions with some ids.
func (v *visit) SessionsURL(ids []string) string {
	return v.Link("/sessions", "only", strings.Join(ids, " "))
}

// FileURL leads to a file's page.
func (v *visit) FileURL(f *activity.File) string { return v.Within("/file", "path", f.FullPath()) }

// Sections lists the parts of the site.
func (v *visit) Sections() []option {
	return []option{
		{v.Link("/"), "Overview"}, {v.Link("/recap"), "Recap"}, {v.Link("/search"), "Search"}, {v.Link("/fixes"), "Fixes"}, {v.Link("/commands"), "Commands"},
		{v.Link("/sessions"), "Sessions"}, {v.Link("/projects", "project", ""), "Projects"}, {v.Link("/people", "person", "", "machine", ""), "People"},
		{v.Link("/rules"), "Rules"}, {v.Link("/memory"), "Memory"},
	}
}

func dateOf(t time.Time) string { return t.Format(time.DateOnly) }
