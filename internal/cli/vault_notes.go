package cli

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"lore/internal/terminal"
	"lore/internal/vault"
)

func (a *app) newNoteCommand() *cobra.Command {
	types := strings.Join(vault.KindNames(), ", ")
	cmd := &cobra.Command{
		Use:   "new TYPE --title TITLE",
		Short: "Start a note in the vault",
		Long: "Start a note in the vault. TYPE is one of: " + types + `.

In the body, text under "## A section" goes in that section, and the rest in the main one. Lists are
separated by commas, and a flag of another type is ignored.`,
		Example: `  lore new decision --title "JWT over cookies" --subsystems auth --body "No shared session store."
  lore new dead-end --title "Tokens in localStorage" --body-file notes.md`,
		ValidArgs: vault.KindNames(),
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 || vault.KindNamed(args[0]) == nil {
				return fmt.Errorf("lore new takes one type: %s", types)
			}
			return nil
		},
	}
	flags, session, fields := cmd.Flags(), a.addSessionFlags(cmd), map[string]*string{}
	title := flags.String("title", "", "the note's `title`")
	body := flags.String("body", "", "its `text`; - reads it from standard input")
	bodyFile := flags.String("body-file", "", "read its text from this `file`")
	cmd.MarkFlagsMutuallyExclusive("body", "body-file")
	for key, usage := range map[string]string{
		"project": "its `project` (default the one that you are in)", "subsystems": "dead-end, decision, lesson, spec: the `subsystems` that it is about",
		"surfaces": "deferred: the `subsystems` in which it should come up", "next-check": "deferred: `when` to look again", "revisit-after": "deferred: a `date`",
		"tried": "dead-end: a `date` (default today)", "revive-condition": "dead-end: `what` would make it worth retrying",
		"source": "radar: `where` to look: npm, github-issue, github-pr, github-release, url, manual", "target": "radar: `what` to look at", "check": "radar: how `often`: daily, weekly",
		"keywords": "subsystem: the `words` by which a branch's name matches it", "key-files": "subsystem: its main `files`",
		"related-subsystems": "plan: the `subsystems` that it is about", "related-spec": "plan: its `spec`",
	} {
		fields[key] = flags.String(key, "", usage)
	}
	fields["severity"] = new("")
	addChoice(cmd, fields["severity"], "severity", "lesson: how bad", "low", "medium", "high")
	cmd.PreRunE = func(_ *cobra.Command, args []string) error {
		if !flags.Changed("title") && vault.KindNamed(args[0]).Name != "session" {
			return usagef("lore new needs --title")
		}
		return nil
	}
	return a.onVault(cmd, func(v *vault.Vault, args []string) error {
		text, textErr := orStandardInput(*body)
		fromFile, fileErr := a.textOfFile(*bodyFile)
		if err := cmp.Or(textErr, fileErr); err != nil {
			return err
		}
		d, here := vault.Draft{Kind: vault.KindNamed(args[0]), Title: *title, Body: text + fromFile, Fields: map[string]string{}}, session()
		for key, value := range fields {
			d.Fields[key] = *value
		}
		var c vault.Created
		var err error
		if d.Kind.Name == "session" {
			c.SessionNote, err = v.StartSession(here, d.Body)
			c.Path, c.Link = filepath.Join(v.Root, c.SessionNote), (&vault.Note{Path: c.SessionNote}).Link()
		} else {
			if !flags.Changed("project") {
				d.Fields["project"] = here.Project()
			}
			c, err = v.Create(d, here)
		}
		if err != nil {
			return err
		}
		return emitBare(a, c, func() { a.say("Created: %s", c.Path) })
	})
}

// onFile makes cmd a silent command on the note that its first argument names, from here.
func (a *app) onFile(cmd *cobra.Command, run func(path, argument string) error) *cobra.Command {
	cmd.Args = func(cmd *cobra.Command, args []string) error {
		if len(args) != 2 {
			return fmt.Errorf("usage: lore %s", cmd.Use)
		}
		return nil
	}
	cmd.RunE = action(func(_ *cobra.Command, args []string) error {
		if a.demo {
			return errDemoTakesNoPath
		}
		if err := a.locate(); err != nil {
			return err
		}
		path := a.config.AbsPath(args[0])
		folder, _, _ := strings.Cut(filepath.ToSlash(args[0]), "/")
		if inVault := filepath.Join(a.config.Vault, args[0]); vault.KindNamed(folder) != nil && !isFile(path) && isFile(inVault) {
			path = inVault // as session-note prints it
		}
		if err := run(path, args[1]); err != nil {
			return err
		}
		return emitBare(a, created{path}, func() {})
	})
	return cmd
}

func isFile(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func (a *app) patchCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "patch FILE SECTION", Short: "Add text to the end of a note's section",
		Example: `  lore patch "$(lore session-note)" "What we did" --text "- Rounded the tax."`,
	}
	text := cmd.Flags().String("text", "", "the `text` (default standard input)")
	return a.onFile(cmd, func(path, section string) (err error) {
		if !cmd.Flags().Changed("text") {
			if terminal.IsTerminal(os.Stdin) {
				a.warn("type the text, and end it with Ctrl-D")
			}
			if *text, err = orStandardInput("-"); err != nil {
				return err
			}
		}
		return vault.Patch(path, a.config.Vault, section, *text)
	})
}

func (a *app) setStatusCommand() *cobra.Command {
	return a.onFile(&cobra.Command{Use: "set-status FILE STATUS", Short: "Set a note's status, to one that its type allows"},
		func(path, status string) error { return vault.SetStatus(path, a.config.Vault, status) })
}
