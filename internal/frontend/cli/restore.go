package cli

import (
	"fmt"
	"os"
	"runtime"

	"github.com/spf13/cobra"

	"lore/internal/answer/session"
	"lore/internal/frontend/terminal"
	"lore/internal/transcript"
)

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
		s, err := a.call.FindSession(cmd.Context(), args[0])
		if err != nil {
			return err
		}
		r, err := a.call.RestoreSession(s, when(*folder != "", a.call.Config().AbsPath(*folder)))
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
				a.say("Restored %s.%s", terminal.Count(len(r.Written), "file"), when(*folder == "" && a.canResume(s), " "+a.program()+" session resume "+s.ShortID+" reopens it."))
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
			s, err := a.call.FindSession(cmd.Context(), args[0])
			if err != nil {
				return err
			}
			if s.Gone && a.call.IsArchived(s) {
				if err := a.offerRestoring(s); err != nil {
					return err
				}
				s.Gone = false
			}
			r, err := session.Resume(s, a.call.Agents(), runtime.GOOS)
			if err != nil {
				return err
			}
			if _, err := os.Stat(r.Dir); err != nil && r.Dir != "" && !a.service.Demo {
				a.warn("the session's folder %s is not on this machine; run the command from another one", r.Dir)
			}
			return emit(a, r, func() { fmt.Fprintln(a.out, r.Command) })
		}),
	}
}

func (a *app) canResume(s session.Summary) bool {
	agent := transcript.AgentNamed(a.call.Agents(), s.Agent)
	return agent != nil && agent.ResumeCommand(s.ID) != nil
}

func (a *app) offerRestoring(s session.Summary) error {
	err := a.confirm("The transcript of session "+s.ShortID+" is not on disk. Restore it from the archive?",
		fmt.Sprintf("the transcript of session %s is not on disk; lore session restore %[1]s brings it back if it was a file of its own, as does --yes here", s.ShortID))
	if err != nil {
		return err
	}
	r, err := a.call.RestoreSession(s, "")
	if err != nil {
		return err
	}
	a.warn("restored %s", terminal.Count(len(r.Written), "file"))
	return nil
}
