package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"lore/internal/answer/top"
)

type limitFlag struct{ top.Limit }

// addLimitFlag is for a report, whose lists each have a usual length.
func addLimitFlag(cmd *cobra.Command) *limitFlag {
	return addLimit(cmd, "show at most `N` rows of each list, or all for 0")
}

// addListLimit is for a list that people get the start of, and programs get whole.
func (a *app) addListLimit(cmd *cobra.Command, nouns string, usual top.Limit) func() top.Limit {
	f := addLimit(cmd, fmt.Sprintf("show at most `N` %s, or all for 0 (default %d, but all with --json)", nouns, usual))
	return func() top.Limit { return a.listLimit(f.Limit) }
}

// listLimit gives a program the whole list, unless it asked for less.
func (a *app) listLimit(given top.Limit) top.Limit {
	if a.json {
		return given.Or(top.All)
	}
	return given
}

func addLimit(cmd *cobra.Command, usage string) *limitFlag {
	f := &limitFlag{top.Usual}
	cmd.Flags().Var(f, "limit", usage)
	return f
}

func (*limitFlag) String() string { return "" }

func (*limitFlag) Type() string { return "int" }

func (f *limitFlag) Set(value string) error {
	if (*count)(&f.Limit).Set(value) != nil {
		return errors.New("give a whole number, or 0 for all")
	}
	return nil
}
