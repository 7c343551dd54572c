package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"lore/internal/answer/graph"
	"lore/internal/frontend/render"
	"lore/internal/service"
)

// A graphQuery is a subcommand of lore graph.
type graphQuery[T any] struct {
	use, short, example string
	isProject           bool // its argument is the project
	unfiltered          bool

	report func(arg string) service.Report[T]
	view   func(*render.Writer, T)
	draw   func(*render.Writer, T, *render.Diagram) (leftOut int)
}

func (q graphQuery[T]) command(a *app) *cobra.Command {
	cmd := &cobra.Command{Use: q.use, Short: q.short, Example: q.example, Args: noArguments}
	if _, name, takesOne := strings.Cut(q.use, " "); takesOne {
		cmd.Args = oneArgument(name)
	}
	filters, limit, format := &filterFlags{}, addLimitFlag(cmd), "text"
	if q.unfiltered {
		addZoneFlag(cmd, &filters.zone)
	} else {
		filters = addFilterFlags(cmd)
	}
	addChoice(cmd, &format, "format", "the form of the output", "text", "json", string(render.Dot), string(render.Mermaid))
	cmd.RunE = action(func(cmd *cobra.Command, args []string) error {
		if err := a.followFormat(format); err != nil {
			return err
		}
		arg := strings.Join(args, "")
		if q.isProject {
			filters.Project = arg
		}
		if format == "text" || a.json {
			return show(a, cmd, q.report(arg), filters, limit.Limit, q.view)
		}
		answer, err := ask(a, cmd, q.report(arg), filters, limit.Limit)
		if err != nil {
			return err
		}
		defer a.warnOfUnmatched(answer.Context)
		_, err = a.out.WriteString(render.Draw(render.Notation(format), answer, !q.unfiltered, q.draw))
		return err
	})
	return cmd
}

func (a *app) graphCommand() *cobra.Command {
	summary := graphQuery[*graph.Summary]{
		use: "summary", short: "Count the graph's nodes and edges", example: "  lore graph summary --since 30d",
		report: func(string) service.Report[*graph.Summary] { return service.GraphSummary() },
		view:   (*render.Writer).GraphSummary, draw: (*render.Writer).DrawGraphSummary,
	}
	cmd := summary.command(a)
	cmd.Use, cmd.Short, cmd.Args = "graph", "Follow the links between sessions, projects, files, tools and commits", noSubcommand
	cmd.Example = "  lore graph file src/cart.go\n  lore graph session 72f4 --format mermaid"
	cmd.AddCommand(
		summary.command(a),
		graphQuery[*graph.Project]{
			use: "project NAME", short: "Show a project's most used files and newest sessions", example: "  lore graph project .", isProject: true,
			report: func(string) service.Report[*graph.Project] { return service.GraphProject() },
			view:   (*render.Writer).GraphProject, draw: (*render.Writer).DrawGraphProject,
		}.command(a),
		graphQuery[*graph.Siblings]{
			use: "siblings ID", short: "Show the sessions of the same project that began nearest in time", example: "  lore graph siblings 72f4ae02",
			report: service.Siblings, view: (*render.Writer).Siblings, draw: (*render.Writer).DrawSiblings,
		}.command(a),
		graphQuery[*graph.Cooccurrence]{
			use: "cooccurrence FILE", short: "Show the files that were touched in the same sessions as one", example: "  lore graph cooccurrence cart.go",
			report: service.Cooccurrence, view: (*render.Writer).Cooccurrence, draw: (*render.Writer).DrawCooccurrence,
		}.command(a),
		graphQuery[*graph.FileHistory]{
			use: "file PATH", short: "Show which sessions read or changed a file, and the prompt behind each change", example: "  lore graph file src/cart.go",
			report: service.FileHistory, view: (*render.Writer).FileHistory, draw: (*render.Writer).DrawFileHistory,
		}.command(a),
		graphQuery[*graph.Lineage]{
			use: "session ID", short: "Show a session's parent, forks, continuations, subagents, commits and fixes", example: "  lore graph session 72f4ae02", unfiltered: true,
			report: service.Lineage, view: (*render.Writer).Lineage, draw: (*render.Writer).DrawLineage,
		}.command(a),
		graphQuery[*graph.Makers]{
			use: "commit HASH", short: "Show the sessions that made a commit, or wrote its lines", example: "  lore graph commit 1a2b3c4",
			report: service.CommitMakers, view: (*render.Writer).Makers, draw: (*render.Writer).DrawMakers,
		}.command(a),
		graphQuery[*graph.Makers]{
			use: "pr NUMBER", short: "Show the sessions that opened a pull request, or wrote its lines", example: "  lore graph pr 104 --project .",
			report: service.PullRequestMakers, view: (*render.Writer).Makers, draw: (*render.Writer).DrawMakers,
		}.command(a),
	)
	return cmd
}
