package cli

import (
	"cmp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"lore/internal/frontend/terminal"
	"lore/internal/text/shell"
	"lore/internal/upkeep/hub"
)

func (a *app) hubCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "hub",
		Short: "Share history between your machines and with your team",
		Long: `A hub is a place that machines sync through: a folder, or a PostgreSQL database. Joining one sends
nothing. Only the projects that you share go, redacted and with home folders masked.`,
		Example: "  lore hub join ~/Sync/lore --as ana\n  lore hub share shop\n  lore hub status",
		Args:    noSubcommand,
		RunE:    needsSubcommand,
	}
	cmd.AddCommand(a.hubJoinCommand(), a.hubShareCommand(), a.hubUnshareCommand(), a.hubFollowCommand(true), a.hubFollowCommand(false),
		a.hubSyncCommand(), a.hubStatusCommand(), a.hubLeaveCommand(), a.hubInitCommand(), a.hubPermitCommand(true), a.hubPermitCommand(false))
	return cmd
}

func (a *app) hubJoinCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "join FOLDER_OR_URL --as NAME",
		Short: "Join a hub",
		Long: `Join a hub. Use one name on all your own machines: history under that name is yours, and its cost is added
to yours. Nothing is sent until you share a project. A database's password comes from ~/.pgpass or PGPASSWORD.`,
		Example: "  lore hub join ~/Sync/lore --as ana\n  lore hub join postgres://ana@db.example.com/lore --as ana --follow none",
		Args:    oneArgument("a folder, or the URL of a database"),
	}
	var joining hub.Joining
	follow := "all"
	cmd.Flags().StringVar(&joining.Person, "as", "", "your `name`, as others will see it")
	cmd.Flags().StringVar(&joining.Machine, "machine", "", "this machine's `name` (default its host name)")
	addChoice(cmd, &follow, "follow", "which projects to pull until lore hub follow says otherwise", "all", "none")
	cmd.RunE = action(func(cmd *cobra.Command, args []string) error {
		joining.FollowsNothing = follow == "none"
		status, err := a.call.JoinHub(cmd.Context(), args[0], joining)
		if err != nil {
			return err
		}
		return emitBare(a, status, func() { a.writer().Joined(status) })
	})
	return cmd
}

func (a *app) hubSyncCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "sync",
		Short:   "Send and fetch what is new, now",
		Long:    "Send and fetch what is new. The background worker does this too, every few minutes while agents are at work.",
		Example: "  lore hub sync",
		Args:    noArguments,
		RunE: action(func(cmd *cobra.Command, _ []string) error {
			collectSeldom()
			report, err := a.call.SyncHub(cmd.Context())
			if err != nil {
				return err
			}
			return emitBare(a, report, func() { a.writer().Synced(&report) })
		}),
	}
}

func (a *app) hubStatusCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "status",
		Short:   "Show what is shared and followed, and by whom",
		Example: "  lore hub status",
		Args:    noArguments,
		RunE: action(func(cmd *cobra.Command, _ []string) error {
			status, err := a.call.HubStatus(cmd.Context())
			if err != nil {
				return err
			}
			return emitBare(a, status, func() { a.writer().HubStatus(status) })
		}),
	}
}

func (a *app) hubLeaveCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "leave",
		Short:   "Leave the hub",
		Long:    "Take this machine's history off the hub, and remove here all that was pulled from it. Your own history and notes stay.",
		Example: "  lore hub leave",
		Args:    noArguments,
	}
	keepsShared := cmd.Flags().Bool("keep-shared", false, "let what was sent stay on the hub, which need not be reachable; joining it again goes on sharing")
	cmd.RunE = action(func(cmd *cobra.Command, _ []string) error {
		report, err := a.call.LeaveHub(cmd.Context(), *keepsShared, func(s *hub.Summary) error {
			if s.Pulled == 0 && (s.Sent == 0 || *keepsShared) {
				return nil
			}
			what := when(!*keepsShared, "take "+terminal.Count(s.Sent, "session")+" off the hub and ") + "remove the " + terminal.Int(s.Pulled) + " pulled from it"
			return a.confirm("Leave, and "+what+"?", "that would "+what+"; --yes goes ahead")
		})
		if err != nil {
			return err
		}
		return emitBare(a, report, func() {
			a.say("Left the hub. Withdrew %s, and removed %s that had been pulled.", terminal.Count(report.Withdrawn, "session"), terminal.Int(report.Removed))
		})
	})
	return cmd
}

func (a *app) hubInitCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "init URL",
		Short: "Make a PostgreSQL database a hub, or upgrade one",
		Long: `Make the schema "lore" in a PostgreSQL database that has pgvector, or bring it up to date. The role in the URL
becomes the hub's owner, who manages its members and can read all of it.`,
		Example: "  lore hub init postgres://postgres@localhost/lore",
		Args:    oneArgument("the URL of a database"),
		RunE: action(func(cmd *cobra.Command, args []string) error {
			made, err := a.call.InitHub(cmd.Context(), args[0])
			if err != nil {
				return err
			}
			return emitBare(a, made, func() {
				switch made.From {
				case 0:
					a.say("Made a hub. Add each member with:\n  lore hub grant ROLE PROJECT --at %s", shell.Quote(made.Place))
				case made.To:
					a.say("The hub is up to date, at version %d.", made.To)
				default:
					a.say("Upgraded the hub from version %d to %d.", made.From, made.To)
				}
			})
		}),
	}
}

func (a *app) hubPermitCommand(isGranted bool) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "grant ROLE [PROJECT... | --all]",
		Short: "Make a database role a member, and let it read projects",
		Long: `Make an existing role a member of a PostgreSQL hub, and let it read what others share of some projects. Give each
by its name or its remote. Any member can share its own history, and read that back.`,
		Example: "  lore hub grant ben github.com/acme/shop\n  lore hub grant ana --all --at postgres://postgres@localhost/lore",
	}
	if !isGranted {
		cmd.Use, cmd.Short, cmd.Example = "revoke ROLE [PROJECT... | --all]", "Take projects from a member, or end a membership", "  lore hub revoke ben shop\n  lore hub revoke ben"
		cmd.Long = `Stop a member from reading some projects. With none named, the role is no longer a member. What it has shared
stays on the hub, and what it has pulled stays on its machines.`
	}
	all := cmd.Flags().Bool("all", false, "every project, now and later")
	at := cmd.Flags().String("at", "", "the hub's `URL`, with its owner's role (default the hub that this machine is in)")
	cmd.RunE = action(func(cmd *cobra.Command, args []string) error {
		if len(args) == 0 || *all && len(args) > 1 || slices.Contains(args, "") {
			return usagef("give a role, and then either projects or --all")
		}
		member, err := a.call.SetPermit(cmd.Context(), *at, hub.Permit{Role: args[0], All: *all}, args[1:], isGranted)
		if err != nil {
			return err
		}
		return emitBare(a, member, func() {
			reads := cmp.Or(strings.Join(member.Projects, ", "), "only its own history")
			if slices.Contains(member.Projects, "*") {
				reads = "every project"
			}
			if member.IsActive {
				a.say("%s is a member, and may read %s.", member.Role, reads)
			} else {
				a.say("%s is no longer a member. What it has pulled stays on its machines.", member.Role)
			}
		})
	})
	return cmd
}
