package main

import (
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"lore/internal/frontend/cli"
)

// The tree that main runs is read in place of --help, which shows no types and nothing hidden.
func TestContractOfCommands(t *testing.T) {
	root := cli.Commands()
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd()
	root.InitDefaultVersionFlag()
	build := contract{}
	addCommand(build, root)
	checkContract(t, "commands", build)
}

func addCommand(c contract, cmd *cobra.Command) {
	heading := cmd.CommandPath()
	cmd.InitDefaultHelpFlag()
	for _, alias := range cmd.Aliases {
		c.add(heading, "alias "+alias, anyKind)
	}
	addFlag := func(f *pflag.Flag) {
		c.add(heading, "--"+f.Name, kindOfFlag(f))
		if f.Shorthand != "" {
			c.add(heading, "-"+f.Shorthand, "--"+f.Name)
		}
		for _, choice := range choicesOf(cmd, f) {
			c.add(heading, "--"+f.Name+"="+choice, anyKind)
		}
	}
	cmd.LocalFlags().VisitAll(addFlag)
	cmd.InheritedFlags().VisitAll(addFlag)
	for _, sub := range cmd.Commands() {
		addCommand(c, sub)
	}
}

// kindOfFlag goes by what a user may type, and not by the Go type that holds it.
func kindOfFlag(f *pflag.Flag) string {
	switch name := f.Value.Type(); {
	case f.NoOptDefVal != "":
		return "switch"
	case strings.Contains(name, "int"):
		return "number"
	case name == "list", name == "stringArray", name == "stringSlice":
		return "list"
	default:
		return "text"
	}
}

// choicesOf returns the words that the shell completes a flag with, if it takes only those.
func choicesOf(cmd *cobra.Command, f *pflag.Flag) []string {
	complete, ok := cmd.GetFlagCompletionFunc(f.Name)
	if !ok || f.Value.Type() != "word" {
		return nil
	}
	words, _ := complete(cmd, nil, "")
	return words
}
