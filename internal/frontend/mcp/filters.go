package mcp

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"lore/internal/answer/top"
	"lore/internal/index/scope"
	"lore/internal/service"
	"lore/internal/transcript/agents"
)

// filters are spelled the same on every history tool, as they are on the command line.
type filters struct {
	Project string `json:"project,omitempty" jsonschema:"name or path; . is this one; default all"`
	Agent   string `json:"agent,omitempty" jsonschema:"such as claude or codex; default all"`
	Person  string `json:"person,omitempty"`
	Since   string `json:"since,omitempty" jsonschema:"2026-03-14, yesterday, 7d or all"`
	Until   string `json:"until,omitempty" jsonschema:"inclusive"`
}

func (f filters) parse(now time.Time) (service.Filter, error) {
	filter := service.Filter{Filter: scope.Filter{Project: f.Project, Agent: f.Agent, Person: f.Person, Zone: time.Local}}
	err := filter.SetPeriod(f.Since, f.Until, now)
	return filter, err
}

// question is [filters.parse] for a report, which refuses an agent that lore does not know. A limit
// that is not positive leaves each list its usual length.
func (f filters) question(now time.Time, limit int) (q question, err error) {
	if f.Agent != "" {
		f.Agent, err = choose("agent", f.Agent, agents.Names())
		if err != nil {
			return q, err
		}
	}
	q.limit = top.Usual
	if limit > 0 {
		q.limit = top.Limit(min(limit, math.MaxInt32))
	}
	q.filter, err = f.parse(now)
	return q, err
}

// choose returns the allowed word that a parameter gives, in any case. It is for one whose words are
// not in the schema, for their length or because they depend on another parameter.
func choose[T ~string](parameter, given string, allowed []T) (T, error) {
	chosen := T(strings.ToLower(given))
	if !slices.Contains(allowed, chosen) {
		return "", fmt.Errorf("invalid argument %q for %s: choose from %s", given, parameter, strings.Join(words(allowed), ", "))
	}
	return chosen, nil
}
