package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"lore/internal/frontend/terminal"
	"lore/internal/upkeep/doctor"
	"lore/internal/upkeep/repair"
)

func (a *app) doctorCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "doctor", Short: "Check the installation, and say how to mend it", Args: noArguments,
		Long: `Check the settings, the database, the model, the plugin, the vault and the daemon. It changes nothing,
and exits with 1 if it finds a problem; advice does not count as one.

With --repair, a damaged database is set aside instead. A new one gets its notes, then the history from
the transcripts, the archive and whatever can still be read of the old.`,
		Example: "  lore doctor --json\n  lore doctor --repair",
	}
	repairs := cmd.Flags().Bool("repair", false, "set a damaged database aside, and recover what can be")
	cmd.RunE = action(func(cmd *cobra.Command, _ []string) error {
		if a.service.Demo {
			return usagef("--demo has no installation to examine")
		}
		if *repairs {
			return a.repair(cmd.Context())
		}
		report, err := a.examine(cmd.Context(), cmd.Root().Version)
		if err != nil {
			return err
		}
		if err := emitBare(a, report, func() { a.renderFindings(report) }); err != nil {
			return err
		}
		if !report.IsWell {
			return errors.New("not all is well")
		}
		return nil
	})
	return cmd
}

type repaired struct {
	IsRepaired bool `json:"repaired"`
	*repair.Report
}

func (a *app) repair(ctx context.Context) error {
	r, err := a.call.Repair(ctx)
	if err != nil {
		return err
	}
	if r == nil {
		return emitBare(a, repaired{}, func() { a.say("There is no damaged database to repair. lore doctor checks the rest.") })
	}
	return emitBare(a, repaired{true, r}, func() {
		a.say("The damaged database is kept as %s.", r.SetAside)
		a.say("Recovered %s, and %s: %d from transcripts, %d from the archive and %d from that file.", terminal.Count(r.Notes, "note"),
			terminal.Count(r.FromDisk+r.FromArchive+r.FromDatabase, "session"), r.FromDisk, r.FromArchive, r.FromDatabase)
		if r.Lost == nil {
			a.say("Its list of sessions cannot be read, so any that only it had are not counted.")
		} else if *r.Lost > 0 {
			a.say("%s that only it had could not be read.", terminal.Count(*r.Lost, "session"))
		}
		a.say("A note on a page that was itself destroyed is missing. If you search by meaning, run lore embed.")
	})
}

func (a *app) examine(ctx context.Context, version string) (doctor.Report, error) {
	binary, err := os.Executable()
	if err != nil {
		return doctor.Report{}, err
	}
	if err := a.call.LocateState(); err != nil {
		return doctor.Report{}, err
	}
	dir, _ := a.call.WorkDir() // without one, the user's own settings still count
	return doctor.Examine(ctx, doctor.Installation{Getenv: a.service.Getenv, Vectors: a.service.Vectors(), Binary: binary, Version: version, WorkDir: dir}), nil
}

func (a *app) renderFindings(report doctor.Report) {
	const levelWidth, checkWidth = 9, 17
	indent := strings.Repeat(" ", levelWidth+checkWidth)
	for _, f := range report.Findings {
		style := map[doctor.Level]terminal.Style{doctor.OK: terminal.Dim, doctor.Advice: terminal.Accent, doctor.Problem: terminal.Warning}[f.Level]
		a.out.Hang(terminal.S(style, fmt.Sprintf("%-*s%-*s", levelWidth, f.Level, checkWidth, f.Check)), plain(f.Detail))
		if f.Remedy != "" {
			a.out.Line(plain(indent), dim("→ "), plain(f.Remedy))
		}
	}
}
