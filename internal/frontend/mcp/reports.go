package mcp

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"lore/internal/answer/cost"
	"lore/internal/frontend/render"
	"lore/internal/service"
)

type reportInput struct {
	Kind    string `json:"kind,omitempty" jsonschema:"default dashboard"`
	By      string `json:"by,omitempty" jsonschema:"cost: day, week, month, block (limits), model, project, branch, session, agent, person or machine; story: tool, chain, model or project"`
	Session string `json:"session_id,omitempty"`
	filters
	Limit int `json:"limit,omitempty" jsonschema:"rows of each list"`
	paging
}

// A reportKind is a choice of the report tool.
type reportKind struct {
	name, about string
	answerer    answerer
	by          func(word string) (answerer, error) // nil unless it takes that parameter
}

// reportKinds are in the order of the tool's description. The first is the default.
func reportKinds() []reportKind {
	return []reportKind{
		{"dashboard", "overview", textOf(service.Dashboard(), (*render.Writer).Dashboard), nil},
		{"cost", "tokens and dollars", textOf(service.Cost(cost.Day, false), (*render.Writer).Cost), costBy},
		{"why", "its causes", textOf(service.CostCauses(), (*render.Writer).CostCauses), nil},
		{"hotspots", "busiest files", textOf(service.Hotspots(), (*render.Writer).Hotspots), nil},
		{"loops", "where work was stuck", textOf(service.Loops(), (*render.Writer).Loops), nil},
		{"health", "how sessions ended", textOf(service.Health(), (*render.Writer).Health), nil},
		{"story", "of a project or period", textOf(service.Story(), (*render.Writer).Story), storyBy},
		{"dead-ends", "edits that failed and were undone", textOf(service.DeadEnds(false), (*render.Writer).DeadEnds), nil},
		{"rules", "repeated requests", textOf(service.Rules(false), (*render.Writer).Rules), nil},
		{"recap", "work done", textOf(service.Recap(), (*render.Writer).Recap), nil},
		{"open", "unfinished work", textOf(service.OpenWork(), (*render.Writer).OpenWork), nil},
	}
}

func costBy(word string) (answerer, error) {
	dimension, err := choose("by", word, cost.Dimensions())
	if err != nil {
		return nil, err
	}
	return textOf(service.Cost(dimension, false), (*render.Writer).Cost), nil
}

func storyBy(word string) (answerer, error) {
	row, err := choose("by", word, []string{"tool", "chain", "model", "project"})
	switch row {
	case "tool":
		return textOf(service.Tools(), (*render.Writer).Tools), nil
	case "chain":
		return textOf(service.Chains(), (*render.Writer).Chains), nil
	case "model":
		return textOf(service.Models(), (*render.Writer).Models), nil
	case "project":
		return textOf(service.Projects(), (*render.Writer).Projects), nil
	}
	return nil, err
}

func describeReportTool() tool {
	var names, described []string
	for _, kind := range reportKinds() {
		names = append(names, kind.name)
		described = append(described, kind.name+" ("+kind.about+")")
	}
	return tool{name: "report", access: reads, choices: choices{"kind": names}, about: "Report on history: " + strings.Join(described, ", ") + "."}
}

func (in reportInput) answerer() (answerer, error) {
	kinds := reportKinds()
	kind := kinds[0]
	if in.Kind != "" { // the schema allows only their names
		kind = kinds[slices.IndexFunc(kinds, func(k reportKind) bool { return k.name == in.Kind })]
	}
	switch {
	case in.By == "":
		return kind.answerer, nil
	case kind.by == nil:
		return nil, fmt.Errorf("by is for the kinds cost and story; leave it out, or use cost with one of %s", strings.Join(words(cost.Dimensions()), ", "))
	}
	return kind.by(in.By)
}

func reportTool(ctx context.Context, call *service.Call, in reportInput) (string, error) {
	answerer, err := in.answerer()
	if err != nil {
		return "", err
	}
	q, err := in.question(call.Now(), in.Limit)
	if err != nil {
		return "", err
	}
	q.filter.Session = in.Session
	return answerer.quoted(ctx, call, q, in.paging)
}

func statusTool(ctx context.Context, call *service.Call, _ struct{}) (string, error) {
	text, err := textOf(service.Status(false), (*render.Writer).Status)(ctx, call, question{})
	return strings.TrimSpace(text), err
}
