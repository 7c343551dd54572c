package cli

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"lore/internal/frontend/present"
	"lore/internal/written/vault"
)

func (a *app) sessionNoteCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "session-note", Short: "Print the path, within the vault, of this session's note", Example: "  lore session-note --create"}
	session := a.addSessionFlags(cmd)
	create := cmd.Flags().Bool("create", false, "start a note, unless this session has an open one")
	return a.onVault(cmd, func(v *vault.Vault, _ []string) (err error) {
		var path string
		if *create {
			path, err = v.StartSession(session(), "")
		} else {
			path, err = v.SessionNote(session())
		}
		if err != nil {
			return err
		}
		return emitBare(a, created{path}, func() { a.say("%s", path) })
	})
}

func (a *app) finishCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "finish", Short: "Complete the session's note, turn the harvest into notes, commit and push", Example: "  lore finish"}
	session := a.addSessionFlags(cmd)
	return a.onVault(cmd, func(v *vault.Vault, _ []string) error {
		done, err := v.Finish(session())
		if errors.Is(err, vault.ErrNoSessionNote) {
			return emitBare(a, done, func() { a.say("Nothing to finish: %v", err) })
		}
		return a.sayEnded(done, err)
	})
}

func (a *app) handoffCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "handoff", Short: "Shelve the session's note for later, commit and push", Example: "  lore handoff --pickup-hints-file hints.md"}
	session := a.addSessionFlags(cmd)
	file := cmd.Flags().String("pickup-hints-file", "", "add the text of this `file`, or with - of standard input, as Pickup hints")
	return a.onVault(cmd, func(v *vault.Vault, _ []string) error {
		hints, err := a.textOfFile(*file)
		if err != nil {
			return err
		}
		return a.sayEnded(v.Handoff(session(), hints))
	})
}

func (a *app) sayEnded(done vault.Ended, err error) error {
	if err != nil {
		return err
	}
	return emitBare(a, done, func() {
		a.say("%s is %s.", done.Note, done.Status)
		for _, path := range done.Created {
			a.say("Harvested: %s", path)
		}
		for _, gotcha := range done.Gotchas {
			a.say("A gotcha is still pending; move it to its subsystem's profile: %s", gotcha)
		}
		a.say("%s", when(done.Committed, "Committed.")+when(!done.Committed, "Nothing was committed.")+when(done.Pushed, " Pushed."))
	})
}

func (a *app) shelvedCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "shelved", Short: "List the shelved sessions, newest first", Example: "  lore shelved"}
	worktree := cmd.Flags().String("slug", "", "only those of this `worktree`")
	return a.onVault(cmd, func(v *vault.Vault, _ []string) error {
		list := v.ListShelved(*worktree)
		return emitBare(a, list, func() {
			for _, s := range list {
				a.out.Line(plain(s.Path), dim(when(s.Ended != "", present.Separator+s.Ended)))
				if len(s.Hints) > 0 {
					a.out.Wrap("  ", plain(s.Hints[0]))
				}
			}
			if len(list) == 0 {
				a.say("No shelved sessions.")
			}
		})
	})
}

func (a *app) resumeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "resume [NOTE or WORKTREE]", Short: "Make a shelved session's note active again", Example: "  lore resume fix-reconnect",
		Long: "Make a shelved session's note active again, and this session's own. To reopen a conversation, see\nlore session resume.", Args: cobra.MaximumNArgs(1),
	}
	session := a.addSessionFlags(cmd)
	return a.onVault(cmd, func(v *vault.Vault, args []string) error {
		resumed, err := v.Resume(session(), strings.Join(args, ""))
		if err != nil {
			return err
		}
		return emitBare(a, resumed, func() {
			a.say("Resumed: %s", resumed.Path)
			for _, hint := range resumed.Hints {
				a.out.Hang(plain("- "), plain(hint))
			}
		})
	})
}
