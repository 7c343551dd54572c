package cli

import (
	"cmp"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"lore/internal/frontend/terminal"
	"lore/internal/index/scope"
	"lore/internal/system/textfile"
	"lore/internal/written/vault"
)

// vaultAt returns the vault at a path, or with none the user's own. It need not exist.
func (a *app) vaultAt(path string) (*vault.Vault, error) {
	if err := a.call.Locate(); err != nil {
		return nil, err
	}
	v := &vault.Vault{
		Root: a.call.Config().AbsPath(cmp.Or(path, a.call.Config().Vault)), Now: a.call.Now(), Today: cmp.Or(a.service.Getenv("LORE_TODAY"), a.call.Now().Format(time.DateOnly)),
		StateDir: a.call.Config().StateDir,
		Warn:     a.warning,
	}
	if _, err := time.Parse(time.DateOnly, v.Today); err != nil {
		return nil, fmt.Errorf("LORE_TODAY is %q, and must be a date such as 2026-03-14", v.Today)
	}
	if a.canAsk() {
		v.Confirm = func(question string) error { return a.confirm(question, "") }
	}
	return v, nil
}

// onVault makes cmd a command on an existing vault.
func (a *app) onVault(cmd *cobra.Command, run func(v *vault.Vault, args []string) error) *cobra.Command {
	path := cmd.Flags().String("vault", "", "the vault's `folder` (default $LORE_VAULT, else ~/lore)")
	if cmd.Args == nil {
		cmd.Args = noArguments
	}
	cmd.RunE = action(func(_ *cobra.Command, args []string) error {
		if a.service.Demo && *path != "" {
			return errDemoTakesNoPath
		}
		v, err := a.vaultAt(*path)
		if err != nil {
			return err
		}
		if !vault.Exists(v.Root, *path != "" || a.call.Config().VaultIsNamed) {
			return fmt.Errorf("there is no vault at %s; make one with lore init %[1]s, or set LORE_VAULT to yours", v.Root)
		}
		return run(v, args)
	})
	return cmd
}

// addSessionFlags returns the function that says which session is meant.
func (a *app) addSessionFlags(cmd *cobra.Command) func() vault.Session {
	id := cmd.Flags().String("session-id", "", "the session's `id` (default $CLAUDE_CODE_SESSION_ID)")
	worktree := cmd.Flags().String("worktree", "", "the worktree's `name` (default the one that you are in)")
	return func() vault.Session { return a.sessionHere(*id, *worktree) }
}

func (a *app) sessionHere(id, worktree string) vault.Session {
	dir, _ := a.call.WorkDir() // a folder that was deleted has no name to go by
	return vault.SessionHere(id, worktree, dir, a.service.Getenv)
}

func (a *app) vaultCommands() []*cobra.Command {
	return []*cobra.Command{
		a.newNoteCommand(), a.patchCommand(), a.setStatusCommand(), a.touchCommand(), a.statsCommand(), a.reviewCommand(), a.syncCommand(),
		a.sessionNoteCommand(), a.finishCommand(), a.handoffCommand(), a.shelvedCommand(), a.resumeCommand(),
	}
}

func (a *app) statsCommand() *cobra.Command {
	return a.onVault(&cobra.Command{Use: "stats", Short: "Count the vault's notes", Example: "  lore stats --vault ~/lore"}, func(v *vault.Vault, _ []string) error {
		s := v.Stats()
		return emitBare(a, s, func() {
			a.say("vault: %s\nsubsystems: %d\nopen deferred: %d\nactive lessons: %d\ndead-ends: %d\nsessions: %d",
				s.Vault, s.Subsystems, s.OpenDeferred, s.ActiveLessons, s.DeadEnds, s.Sessions)
		})
	})
}

func (a *app) syncCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "sync", Short: "Commit the vault, pull with rebase, and push", Example: "  lore sync --message \"Tidy the radar\""}
	const usual = "lore: sync vault"
	message := cmd.Flags().StringP("message", "m", usual, "the commit's `message`")
	return a.onVault(cmd, func(v *vault.Vault, _ []string) error {
		done, err := v.Sync(cmp.Or(strings.TrimSpace(*message), usual))
		if err != nil {
			return err
		}
		return emitBare(a, done, func() {
			a.say("%s", strings.TrimSpace(when(done.Committed, "Committed. ")+when(!done.Committed, "Nothing to commit. ")+
				when(done.Pulled > 0, "Pulled "+terminal.Count(done.Pulled, "commit")+". ")+
				when(done.Pushed > 0, "Pushed "+terminal.Count(done.Pushed, "commit")+" to "+done.Remote+".")+
				when(done.InStep && done.Pushed == 0, "Up to date with "+done.Remote+".")+
				when(done.Remote == "", "There is no remote to push to.")+when(done.Remote != "" && !done.InStep, "Not pushed.")))
		})
	})
}

func (a *app) reviewCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "review", Short: "List what in the vault may need attention", Example: "  lore review --since 30d"}
	since := cmd.Flags().String("since", "7d", "list the commits from this `time` on: 2026-03-14, 7d, or \"2 weeks ago\"")
	return a.onVault(cmd, func(v *vault.Vault, _ []string) error {
		from := *since
		period, err := scope.ParsePeriod(from, "", a.call.Now())
		switch {
		case err == nil:
			from = cmp.Or(when(period.From.IsZero(), "1970-01-02T00:00:00Z"), period.From.Format(time.RFC3339))
		case !strings.HasSuffix(from, "ago") && !strings.HasPrefix(from, "last "): // git takes any other text for now
			return usageError{err}
		}
		r := v.Review(from, a.sessionHere("", ""))
		return emitBare(a, r, func() { a.renderReview(r, v.Today) })
	})
}

// renderReview writes markdown, so that a review can be kept in the vault.
func (a *app) renderReview(r *vault.Review, today string) {
	section := func(title string, lines []string) {
		a.out.Line()
		a.out.Line(bold(fmt.Sprintf("## %s (%d)", title, len(lines))))
		for _, line := range lines {
			a.out.Line(plain("- " + line))
		}
	}
	line := func(i vault.Item) string {
		return i.Link + when(i.Title != "", " "+i.Title) + when(i.Detail != "", " — "+i.Detail)
	}
	notes := func(title string, items []vault.Item) { section(title, collect(items, line)) }
	findings := func(title string, found []vault.Finding, advice string) {
		if len(found) == 0 {
			return
		}
		section(title, collect(found, func(f vault.Finding) string { return line(f.Item) }))
		if advice != "" {
			a.out.Line()
			a.out.Line(dim(advice))
		}
	}
	a.out.Line(bold("# Vault review, " + today))
	findings("Due", r.Due, "To settle one, close it with `lore set-status`, give it a later date or version, or accept its files as they are with `lore touch`.")
	findings("Profiles that may be stale", r.Changed, "Bring one up to date, then run `lore touch` on it.")
	findings("Conditions that cannot be tested", r.Untested, "")
	since, _, _ := strings.Cut(r.Since, "T")
	section("Git activity since "+since, r.Commits)
	section("Actions with near-duplicate names", collect(r.SimilarActions, func(pair []string) string { return strings.Join(pair, ", ") }))
	notes(fmt.Sprintf("Collaboration notes aged %d days or more", vault.CollaborationDays), r.Collaboration)
	notes(fmt.Sprintf("Profiles untouched for %d days or more", vault.ProfileDays), r.Profiles)
	notes("Open deferred", r.Deferred)
	notes("Dead-ends", r.DeadEnds)
	notes("Radar", r.Radar)
	notes("Lessons", r.Lessons)
	if len(r.Unreadable) > 0 {
		notes("Notes that cannot be read", r.Unreadable)
	}
}

// textOfFile reads a file that the user named, or with - standard input.
func (a *app) textOfFile(path string) (string, error) {
	if path == "" || path == "-" {
		return orStandardInput(path)
	}
	file, err := os.Open(a.call.Config().AbsPath(path))
	if err != nil {
		return "", err
	}
	defer file.Close()
	return textfile.ReadFrom(file, path)
}
