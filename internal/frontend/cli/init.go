package cli

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"lore/internal/system/git"
	"lore/internal/text/shell"
	"lore/internal/written/tome"
	"lore/internal/written/vault"
)

func (a *app) initCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "init [PATH]",
		Short: "Start tomes in this project or, with a PATH, a vault there",
		Example: `  lore init            # tomes, ignored by git
  lore init --shared   # tomes, committed with the project
  lore init ~/lore     # a vault`,
		Args: cobra.MaximumNArgs(1),
	}
	shared := cmd.Flags().Bool("shared", false, "tomes: leave .gitignore alone, and teach git to merge them")
	force := cmd.Flags().Bool("force", false, "vault: use a folder that is not empty, and replace its starter pages")
	outside := cmd.Flags().Bool("allow-outside-home", false, "vault: allow a path outside your home folder")
	cmd.RunE = action(func(_ *cobra.Command, args []string) error {
		switch {
		case len(args) == 0 && (*force || *outside), len(args) == 1 && args[0] == "":
			return usagef("a vault needs its PATH, such as ~/lore")
		case len(args) == 0:
			return a.initTomes(*shared)
		case *shared:
			return usagef("--shared is for tomes, which take no PATH; run it in the project")
		case a.service.Demo:
			return errDemoTakesNoPath
		}
		return a.initVault(args[0], *outside, *force)
	})
	return cmd
}

var errDemoTakesNoPath = usageError{errors.New("--demo cannot be used with a path of your own")}

type created struct {
	Path string `json:"path"`
}

func (a *app) initTomes(shared bool) error {
	dir, err := a.call.WorkDir()
	if err != nil {
		return err
	}
	warning, err := tome.Init(dir, shared)
	if err != nil {
		return tomeError{err}
	}
	if warning != "" {
		a.warning(warning)
	}
	return emitBare(a, created{tome.Shelf{Project: dir}.Dir()}, func() { a.say("Initialized .lore/") })
}

func (a *app) initVault(path string, outside, force bool) error {
	v, err := a.vaultAt(path)
	if err != nil {
		return err
	}
	if err := v.CheckNew(a.call.Config().Home, outside, force); err != nil {
		return err
	}
	if !a.yes {
		a.errs.Line(plain("A vault in "), bold(v.Root), plain(", as a git repository with a pre-commit guard:"))
		a.errs.Wrap("  ", accent(strings.Join(vault.Folders(), "/ ")+"/"))
		a.errs.Wrap("  ", plain(strings.Join(vault.StarterPages(), " ")))
		// Scripts answer on standard input, terminal or not.
		if err := a.ask("Create it?"); err != nil {
			return fmt.Errorf("%w; --yes creates it without asking", err)
		}
	}
	if err := v.Init(); err != nil {
		return err
	}
	return emitBare(a, created{v.Root}, func() {
		a.say("Initialized a vault in %s", v.Root)
		if v.Root != a.call.Config().Vault {
			a.say("To use it: export LORE_VAULT=%s", shell.Quote(v.Root))
		}
	})
}

// gitCallbacks are the commands that git runs.
func (a *app) gitCallbacks() []*cobra.Command {
	return []*cobra.Command{
		{Use: git.IdentifyCommand, Hidden: true, Run: func(*cobra.Command, []string) { a.say(git.Identity) }},
		{Use: vault.GuardCommand, Hidden: true, Args: noArguments, RunE: action(func(*cobra.Command, []string) error {
			root, err := os.Getwd() // a hook runs at the top of the working tree
			if err != nil {
				return err
			}
			return (&vault.Vault{Root: root, Warn: a.warning}).Guard()
		})},
		{Use: vault.MergeCommand + " BASE OURS THEIRS", Hidden: true, Args: cobra.ExactArgs(3), RunE: action(func(_ *cobra.Command, args []string) error {
			return vault.MergeHarvest(args[0], args[1], args[2])
		})},
		{Use: tome.MergeCommand + " BASE OURS THEIRS", Hidden: true, Args: cobra.ExactArgs(3), RunE: action(func(_ *cobra.Command, args []string) error {
			return tome.Merge(args[0], args[1], args[2])
		})},
	}
}
