package cli

import (
	"cmp"
	"fmt"
	"os"
	"path"
	"path/filepath"

	"github.com/spf13/cobra"

	"lore/internal/answer/revision"
	"lore/internal/frontend/terminal"
	"lore/internal/service"
)

func (a *app) fileRestoreCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "restore PATH [VERSION]",
		Short: "Write a version of a file back",
		Long: `Write a version of a file, by default the newest whole one, to PATH or to --to. The bytes are exact, secrets
included. lore asks before it replaces a file that differs; --yes accepts.`,
		Example: `  lore file restore src/cart.go
  lore file restore cart.go 5c1e --to /tmp/cart.go`,
		Args: pathAndVersion,
	}
	filters := addFilterFlags(cmd)
	to := cmd.Flags().String("to", "", "write to this `path`, or into this folder, instead")
	allowPartial := cmd.Flags().Bool("partial", false, "write a version even if it is partial")
	cmd.RunE = action(func(cmd *cobra.Command, args []string) error {
		if cmd.Flags().Changed("to") && *to == "" {
			return usagef("--to needs a path")
		}
		c, err := a.findVersion(cmd, filters, args, service.KeepSecrets)
		if err != nil {
			return err
		}
		if *to == "" && !c.IsNamed {
			return fmt.Errorf("%s is recorded as %s; give that path in full to write there, or --to PATH", args[0], c.Path)
		}
		target := a.call.Config().AbsPath(cmp.Or(*to, args[0]))
		if *to != "" && os.IsPathSeparator((*to)[len(*to)-1]) {
			target = filepath.Join(target, path.Base(c.File.Path))
		}
		if !c.Partial || *allowPartial {
			a.writer().FileCaveats(c)
		}
		r, err := c.Restore(revision.Destination{Path: target, AllowPartial: *allowPartial, Confirm: func(path string) error {
			return a.confirm(fmt.Sprintf("Replace %s with version %s? What it holds now will be lost.", path, c.ID),
				fmt.Sprintf("%s differs from version %s, so nothing was written; --yes replaces it, and --to PATH writes elsewhere", path, c.ID))
		}})
		if err != nil {
			return err
		}
		return emit(a, r, func() { a.renderRestored(r) })
	})
	return cmd
}

func (a *app) renderRestored(r *revision.Restored) {
	if r.Outcome == revision.Unchanged {
		a.say("%s is version %s already.", r.To, r.ID)
		return
	}
	a.say("Restored version %s to %s (%s).", r.ID, r.To, terminal.Count(r.Bytes, "byte"))
	if r.KeptCRLF {
		a.say("The transcript does not tell its line ends, so it keeps the CRLF of the file that was there.")
	}
	if r.Replayed && !r.Partial {
		a.say("It was rebuilt by replaying edits, so it lacks any change that no call recorded.")
	}
}
