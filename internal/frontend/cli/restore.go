package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"

	"github.com/spf13/cobra"

	"lore/internal/answer/session"
	"lore/internal/frontend/terminal"
	"lore/internal/index/archive"
	"lore/internal/store"
	"lore/internal/transcript"
)

func (a *app) findSession(ctx context.Context, prefix string) (s session.Summary, err error) {
	err = a.query(ctx, func(tx *store.Tx) (err error) {
		s, err = session.Find(tx, prefix)
		return err
	})
	return s, err
}

func (a *app) restore(s session.Summary, folder string) (archive.Restored, error) {
	r, err := archive.Beside(a.store).Restore(archive.Key{Agent: s.Agent, Session: s.ID}, transcript.AgentNamed(a.agents, s.Agent), folder)
	switch {
	case err == nil && r.IsTorn:
		a.warn("the archive's copy of session %s is cut short, so the end of it may be missing", s.ShortID)
	case errors.Is(err, archive.ErrNoCopy) && !s.Gone:
		err = fmt.Errorf("session %s is still on disk, and the archive has no copy of it; lore index --archive copies what is kept in files", s.ShortID)
	case errors.Is(err, archive.ErrNoCopy):
		err = fmt.Errorf("the transcript of session %s is not on disk, and the archive has no copy of it; read it with lore session show %[1]s", s.ShortID)
	}
	return r, err
}

func (a *app) sessionRestoreCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "restore ID",
		Short: "Put a deleted session's files back, from the archive",
		Long: `Put a session's transcript, subagents and tool results back where its agent looks, byte for byte. A
transcript that was cut short is completed, and one that was begun again comes back with all its parts. If a
different file is in the way of any, nothing is written.`,
		Example: "  lore session restore 72f4ae02",
		Args:    oneArgument(aSession),
	}
	folder := cmd.Flags().String("to", "", "write every copy of the files below this `folder` instead")
	cmd.RunE = action(func(cmd *cobra.Command, args []string) error {
		s, err := a.findSession(cmd.Context(), args[0])
		if err != nil {
			return err
		}
		r, err := a.restore(s, when(*folder != "", a.config.AbsPath(*folder)))
		if err != nil {
			return err
		}
		return emitBare(a, r, func() {
			for _, path := range r.Written {
				a.say("%s", path)
			}
			if len(r.Written) == 0 {
				a.say("All of it is there already.")
			} else {
				a.say("Restored %s.%s", terminal.Count(len(r.Written), "file"), when(*folder == "", " "+a.program()+" session resume "+s.ShortID+" reopens it."))
			}
			if r.EarlierCopies > 0 {
				a.out.Wrap("", plain("The archive also has "+terminal.Count(r.EarlierCopies, "other version")+" of its transcript, from before that was replaced. "+
					"--to FOLDER writes every one. If it was deleted and begun again, move the file away and restore it, to get the parts as one."))
			}
		})
	})
	return cmd
}

func (a *app) sessionResumeCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "resume ID",
		Short:   "Print the command that reopens a session",
		Long:    "Print the command that reopens a session. If its agent has deleted it, lore offers to restore it first; --yes accepts.",
		Example: `  eval "$(lore session resume 72f4ae02)"`,
		Args:    oneArgument(aSession),
		RunE: action(func(cmd *cobra.Command, args []string) error {
			s, err := a.findSession(cmd.Context(), args[0])
			if err == nil && s.Gone && archive.Beside(a.store).Has(archive.Key{Agent: s.Agent, Session: s.ID}) {
				s.Gone, err = false, a.offerRestoring(s)
			}
			if err != nil {
				return err
			}
			r, err := session.Resume(s, a.agents, runtime.GOOS)
			if err != nil {
				return err
			}
			if _, err := os.Stat(r.Dir); err != nil && r.Dir != "" && !a.demo {
				a.warn("the session's folder %s is not on this machine; run the command from another one", r.Dir)
			}
			return emit(a, r, func() { fmt.Fprintln(a.out, r.Command) })
		}),
	}
}

func (a *app) offerRestoring(s session.Summary) error {
	err := a.confirm("The transcript of session "+s.ShortID+" is not on disk. Restore it from the archive?",
		fmt.Sprintf("the transcript of session %s is not on disk; lore session restore %[1]s brings it back, as does --yes here", s.ShortID))
	if err != nil {
		return err
	}
	r, err := a.restore(s, "")
	if err == nil {
		a.warn("restored %s", terminal.Count(len(r.Written), "file"))
	}
	return err
}
