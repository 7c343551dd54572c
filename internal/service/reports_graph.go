package service

import (
	"lore/internal/answer/graph"
	"lore/internal/answer/top"
)

// GraphSummary counts the graph's nodes and edges.
func GraphSummary() Report[*graph.Summary] {
	return Report[*graph.Summary]{build: scoped(graph.Summarise), needsHistory: true}
}

// GraphProject is the most used files and the newest sessions of the filter's project.
func GraphProject() Report[*graph.Project] {
	return Report[*graph.Project]{build: scoped(graph.DescribeProject), needsHistory: true}
}

// Siblings are the sessions of the same project that began nearest in time to one.
func Siblings(session string) Report[*graph.Siblings] {
	return Report[*graph.Siblings]{needsHistory: true, build: func(s *Snapshot, limit top.Limit) (*graph.Siblings, error) {
		return graph.FindSiblings(s.Tx, s.In, session, limit)
	}}
}

// Lineage is a session's relatives, subagents, commits and fixes. The filter does not narrow it.
func Lineage(session string) Report[*graph.Lineage] {
	return Report[*graph.Lineage]{needsHistory: true, build: func(s *Snapshot, limit top.Limit) (*graph.Lineage, error) {
		return graph.FindLineage(s.Tx, session, s.call.placesToSurvey(), limit)
	}}
}

// Cooccurrence is the files that were touched in the same sessions as one.
func Cooccurrence(file string) Report[*graph.Cooccurrence] {
	return Report[*graph.Cooccurrence]{needsHistory: true, build: func(s *Snapshot, limit top.Limit) (*graph.Cooccurrence, error) {
		return graph.FindCooccurrence(s.Tx, s.In, file, s.call.config.FilterPath(file), limit)
	}}
}

// FileHistory is the sessions that read or changed a file, with the prompt behind each change.
func FileHistory(file string) Report[*graph.FileHistory] {
	return Report[*graph.FileHistory]{needsHistory: true, build: func(s *Snapshot, limit top.Limit) (*graph.FileHistory, error) {
		return graph.FindFileHistory(s.Tx, s.In, file, s.call.config.FilterPath(file), limit)
	}}
}

// CommitMakers are the sessions that made a commit, or wrote its lines.
func CommitMakers(hash string) Report[*graph.Makers] { return makers(graph.WantCommit(hash)) }

// PullRequestMakers are the sessions that opened or worked on a pull request.
func PullRequestMakers(numberOrURL string) Report[*graph.Makers] {
	return makers(graph.WantPullRequest(numberOrURL))
}

func makers(wanted graph.Wanted, invalid error) Report[*graph.Makers] {
	return Report[*graph.Makers]{invalid: invalid, needsHistory: true, build: func(s *Snapshot, limit top.Limit) (*graph.Makers, error) {
		return graph.FindMakers(s.Tx, s.In, wanted, s.call.here(), limit)
	}}
}
