package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"lore/internal/frontend/terminal"
	"lore/internal/index/scope"
	"lore/internal/upkeep/hub"
)

// addTarget gives a command the three ways to name what is shared, and returns what reads them.
func addTarget(cmd *cobra.Command, allUsage, sessionUsage string) func(args []string) (hub.Target, error) {
	all, session := cmd.Flags().Bool("all", false, allUsage), cmd.Flags().String("session", "", sessionUsage)
	return func(args []string) (t hub.Target, err error) {
		switch {
		case len(args) == 1 && args[0] != "" && !*all && *session == "":
			t.Project = args[0]
		case len(args) == 0 && *all != (*session != ""):
			t.Session = *session
		default:
			err = usagef("give one project, or --all, or --session")
		}
		return t, err
	}
}

// A sharing is what lore hub share offered, and what then went.
type sharing struct {
	*hub.Offer
	DryRun bool        `json:"dry_run"`
	Synced *hub.Report `json:"sync"` // null if there was none
}

func (a *app) hubShareCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "share PROJECT | --all | --session ID",
		Short: "Share a project's sessions and notes, now and as they come",
		Long: `Show what would go to the hub, ask, and send it. Only redacted text goes, with home folders masked, and without the
parts of a session that were spent in another project or on files outside this one.`,
		Example: "  lore hub share shop --dry-run\n  lore hub share . --since 30d\n  lore hub share --all --yes",
	}
	target := addTarget(cmd, "every project, now and later; meant for a hub of your own machines", "let a session that was held back go: its `id`, or a unique prefix")
	since := cmd.Flags().String("since", "", "only sessions and notes begun from this `time` on: 2026-03-14, 2026-03, 30d")
	dryRun := cmd.Flags().Bool("dry-run", false, "only show what would go")
	cmd.RunE = action(func(cmd *cobra.Command, args []string) error {
		t, err := target(args)
		if err != nil {
			return err
		}
		filter, err := (&filterFlags{since: *since}).parse(a.call.Now())
		switch from := filter.Period.From; {
		case err != nil:
			return usageError{err}
		case *since != "" && t.Session != "":
			return usagef("--since is for a project, or --all")
		case !from.IsZero():
			t.Since = scope.Instant(from.UnixMilli())
		}
		offer, err := a.call.OfferToHub(cmd.Context(), t)
		if err != nil {
			return err
		}
		if !a.json {
			a.writer().Offer(offer, *dryRun)
		}
		result := sharing{Offer: offer, DryRun: *dryRun}
		if *dryRun {
			return emitBare(a, result, func() { a.say("Nothing was sent.") })
		}
		if err := a.out.Flush(); err != nil {
			return err
		}
		count := terminal.Count(len(offer.Sessions), "session") + when(t.Session == "", ", and those to come")
		if err := a.confirm("Share "+count+"?", "that would share "+count+"; --yes goes ahead"); err != nil {
			return err
		}
		if err := a.call.SetShared(cmd.Context(), t, true); err != nil {
			return err
		}
		result.Synced = a.call.SyncHubAfterChange(cmd.Context())
		return emitBare(a, result, func() { a.writer().Synced(result.Synced) })
	})
	return cmd
}

// A hubChange is what followed a change to what is shared or followed.
type hubChange struct {
	Synced *hub.Report `json:"sync"` // null if the hub was away
}

// syncChange takes a change to the hub, and says so.
func (a *app) syncChange(cmd *cobra.Command, what string) error {
	change := hubChange{a.call.SyncHubAfterChange(cmd.Context())}
	return emitBare(a, change, func() {
		a.say("%s", what)
		a.writer().Synced(change.Synced)
	})
}

func (a *app) hubUnshareCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "unshare PROJECT | --all | --session ID",
		Short: "Take a project or a session off the hub",
		Long: `Stop sharing, and take what this machine has sent off the hub. Each member's lore removes it at its next sync.
A session can be held back before its project is shared.`,
		Example: "  lore hub unshare shop\n  lore hub unshare --session 72f4ae02",
	}
	target := addTarget(cmd, "every project", "hold one session back: its `id`, or a unique prefix")
	cmd.RunE = action(func(cmd *cobra.Command, args []string) error {
		t, err := target(args)
		if err != nil {
			return err
		}
		if err := a.call.SetShared(cmd.Context(), t, false); err != nil {
			return err
		}
		if t.Session != "" {
			return a.syncChange(cmd, "That session is held back.")
		}
		return a.syncChange(cmd, when(t.Project == "", "Stopped sharing everything.")+when(t.Project != "", "Stopped sharing "+t.Project+"."))
	})
	return cmd
}

func (a *app) hubFollowCommand(isFollowed bool) *cobra.Command {
	cmd := &cobra.Command{Use: "follow PROJECT | --all", Short: "Pull what others share of a project", Example: "  lore hub follow shop"}
	if !isFollowed {
		cmd.Use, cmd.Short = "unfollow PROJECT | --all", "Stop pulling a project, and remove what was pulled of it"
		cmd.Example = "  lore hub unfollow --all\n  lore hub unfollow shop"
	}
	all := cmd.Flags().Bool("all", false, "every project, now and later")
	cmd.RunE = action(func(cmd *cobra.Command, args []string) error {
		project := strings.Join(args, "")
		if len(args) > 1 || *all == (project != "") {
			return usagef("give one project, or --all")
		}
		if err := a.call.SetFollowed(cmd.Context(), project, isFollowed); err != nil {
			return err
		}
		return a.syncChange(cmd, when(isFollowed, "Following ")+when(!isFollowed, "Not following ")+when(*all, "the hub's projects")+project+".")
	})
	return cmd
}
