package mcp

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"lore/internal/frontend/render"
	"lore/internal/service"
)

type graphInput struct {
	Query   string `json:"query,omitempty" jsonschema:"default summary"`
	Target  string `json:"target,omitempty" jsonschema:"the project, file path, session id, hash or number"`
	Version string `json:"version_id,omitempty" jsonschema:"versions: show this one"`
	filters
	Limit int `json:"limit,omitempty" jsonschema:"rows of each list"`
	paging
}

// A graphQuery is a choice of the graph tool.
type graphQuery struct {
	name     string
	answerer answerer
}

// graphQueries returns each query, about the input's target.
func graphQueries(in graphInput) []graphQuery {
	versions := textOf(service.FileVersions(in.Target), (*render.Writer).FileVersions)
	if in.Version != "" {
		versions = textOf(service.FileVersion(in.Target, in.Version, service.MaskSecrets), (*render.Writer).FileContent)
	}
	return []graphQuery{
		{"summary", textOf(service.GraphSummary(), (*render.Writer).GraphSummary)},
		{"project", textOf(service.GraphProject(), (*render.Writer).GraphProject)},
		{"file", textOf(service.FileHistory(in.Target), (*render.Writer).FileHistory)},
		{"blame", textOf(service.Blame(in.Target), (*render.Writer).Blame)},
		{"cooccurrence", textOf(service.Cooccurrence(in.Target), (*render.Writer).Cooccurrence)},
		{"siblings", textOf(service.Siblings(in.Target), (*render.Writer).Siblings)},
		{"session", textOf(service.Lineage(in.Target), (*render.Writer).Lineage)},
		{"commit", textOf(service.CommitMakers(in.Target), (*render.Writer).Makers)},
		{"pr", textOf(service.PullRequestMakers(in.Target), (*render.Writer).Makers)},
		{"versions", versions},
	}
}

func graphChoices() choices {
	var names []string
	for _, query := range graphQueries(graphInput{}) {
		names = append(names, query.name)
	}
	return choices{"query": names}
}

func graphTool(ctx context.Context, call *service.Call, in graphInput) (string, error) {
	name := cmp.Or(in.Query, "summary")
	switch {
	case name == "summary":
	case name == "project":
		in.Project = cmp.Or(in.Target, in.Project, ".")
	case in.Target == "":
		return "", errors.New("target is missing: give a path for file, blame, cooccurrence and versions, a session id for siblings and session, a hash for commit and a number for pr")
	case name == "session":
		in.filters = filters{} // no filter narrows a lineage
	}
	q, err := in.question(call.Now(), in.Limit)
	if err != nil {
		return "", err
	}
	queries := graphQueries(in)
	chosen := slices.IndexFunc(queries, func(query graphQuery) bool { return query.name == name }) // the schema allows only their names
	return queries[chosen].answerer.quoted(ctx, call, q, in.paging)
}
