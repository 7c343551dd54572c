package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"lore/internal/doctor"
	"lore/internal/terminal"
)

func (a *app) doctorCommand() *cobra.Command {
	return &cobra.Command{
		Use: "doctor", Short: "Check the installation, and say how to mend it", Args: noArguments,
		Long: `Check the settings, the database, the model, the plugin, the vault and the daemon. It changes nothing,
and exits with 1 if it finds a problem; advice does not count as one.`,
		Example: "  lore doctor --json",
		RunE: action(func(cmd *cobra.Command, _ []string) error {
			report, err := a.examine(cmd.Context(), cmd.Root().Version)
			if err == nil {
				err = emitBare(a, report, func() { a.renderFindings(report) })
			}
			if err == nil && !report.IsWell {
				err = errors.New("not all is well")
			}
			return err
		}),
	}
}

func (a *app) examine(ctx context.Context, version string) (doctor.Report, error) {
	binary, err := os.Executable()
	if err := errors.Join(err, a.locateState()); err != nil {
		return doctor.Report{}, err
	}
	dir, _ := a.workDir() // without one, the user's own settings still count
	return doctor.Examine(ctx, doctor.Patient{Getenv: a.getenv, Vectors: a.vectors(), Binary: binary, Version: version, WorkDir: dir}), nil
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
