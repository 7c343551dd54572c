package cli

import (
	"cmp"
	"math"
	"strings"

	"github.com/spf13/cobra"

	"lore/internal/answer/search"
	"lore/internal/answer/top"
	"lore/internal/frontend/render"
	"lore/internal/service"
	"lore/internal/transcript"
)

func (a *app) searchCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "search [flags] [--] QUERY...",
		Short: "Find past conversations, notes, vault notes and tome entries",
		Long: `Find past conversations, notes, vault notes and this project's tome entries. The query may be a
plain question, words, "exact phrases", identifiers, paths or symbols; none of it is syntax but
the double quotes.`,
		Example: `  lore search why did the websocket keep dropping
  lore search '"connection reset by peer"' --project api --since 30d
  lore search retry --without backoff --sort date
  lore search -- rm -rf`,
	}
	req := service.SearchRequest{SuggestEmbedding: true}
	group, order := "session", "relevance"
	filters, flags := addFilterFlags(cmd).addMadeFlags(cmd), cmd.Flags()
	addChoice(cmd, &req.Mode, "mode", "match by words, meaning or both (default hybrid once lore embed has run)", search.Modes()...)
	flags.BoolVar(&req.Explain, "explain", false, "show the parts of each hit's score")
	addChoice(cmd, &group, "group", "one hit for each", "session", "message")
	addChoice(cmd, &order, "sort", "the order of hits", "relevance", "date")
	addChoice(cmd, &req.Role, "role", "only messages from", transcript.User, transcript.Assistant, transcript.ToolRole)
	addChoice(cmd, &req.Kind, "kind", "only this kind of memory", search.Kinds()...)
	flags.StringSliceVar(&req.Without, "without", nil, "leave out hits that have this `word` (repeatable)")
	flags.StringVar(&req.File, "file", "", "only sessions that touched this file: a `path`, or the end of one")
	onHub := flags.Bool("hub", false, "search all that you may read on the hub, pulled or not")
	limit := addLimit(cmd, "show at most `N` hits, or all for 0 (default 10)")
	takesAnyText(cmd)
	cmd.RunE = action(func(cmd *cobra.Command, args []string) error {
		req.Query, req.ByMessage, req.ByDate = strings.Join(args, " "), group == "message", order == "date"
		req.Limit = cmp.Or(int(limit.Or(10)), math.MaxInt32)
		if *onHub {
			return a.searchHub(cmd, req.Request, filters)
		}
		return show(a, cmd, service.Search(req), filters, top.Usual, (*render.Writer).Hits)
	})
	return cmd
}

func (a *app) searchHub(cmd *cobra.Command, req search.Request, filters *filterFlags) error {
	for _, name := range []string{"branch", "session", "commit", "pr", "explain", "group", "sort", "role", "kind", "without", "file"} {
		if cmd.Flags().Changed(name) {
			return usagef("--%s does not go with --hub, which takes --project, --person, --machine, --agent, --since and --until", name)
		}
	}
	filter, err := filters.parse(a.call.Now())
	if err != nil {
		return usageError{err}
	}
	answer, err := a.call.SearchHub(cmd.Context(), req, filter)
	if err != nil {
		return err
	}
	return emit(a, answer.Value, func() { render.Text(a.renderOptions(), answer, (*render.Writer).Hits) })
}
