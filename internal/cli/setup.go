package cli

import "github.com/spf13/cobra"

func (a *app) setupCommands() []*cobra.Command { return nil }
