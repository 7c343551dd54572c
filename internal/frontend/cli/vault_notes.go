package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"lore/internal/frontend/terminal"
	"lore/internal/written/page"
	"lore/internal/written/vault"
)

func (a *app) newNoteCommand() *cobra.Command {
	types := strings.Join(vault.KindNames(), ", ")
	cmd := &cobra.Command{
		Use:   "new TYPE [--title TITLE]",
		Short: "Start a note in the vault",
		Long: "Start a note in the vault. TYPE is one of: " + types + `.

In the body, text under "## A section" goes in that section, and the rest in the main one. Lists are
separated by commas, and a flag of another type is ignored. Without --title, the body starts with
"# The title", and frontmatter above that may stand in for the other flags.`,
		Example: `  lore new decision --title "JWT over cookies" --subsystems auth --body "No shared session store."
  lore new dead-end --title "Tokens in localStorage" --body-file notes.md
  lore new deferred --title "Drop the shim" --revisit-when-version "react >= 19.1"`,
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
		"surfaces": "deferred: the `subsystems` in which it should come up", "next-check": "deferred: `when` to look again",
		"revisit-after": "deferred, dead-end, radar: it is due from this `date`",
		"tried":         "dead-end: a `date` (default today)", "revive-condition": "dead-end: `what` would make it worth retrying",
		"source": "radar: `where` to look: npm, github-issue, github-pr, github-release, url, manual", "target": "radar: `what` to look at", "check": "radar: how `often`: daily, weekly",
		"keywords": "subsystem: the `words` by which a branch's name matches it", "key-files": "subsystem: its main `files`",
		"related-subsystems": "plan: the `subsystems` that it is about", "related-spec": "plan: its `spec`",
	} {
		fields[key] = flags.String(key, "", usage)
	}
	for key, usage := range map[string]string{
		"revisit-when-changed": "deferred, dead-end, radar: it is due once one of these `files` changes",
		"revisit-when-version": "deferred, dead-end, radar: it is due once a `dependency` reaches a version, as in \"react >= 19.1\"",
	} {
		fields[key] = new("")
		flags.Var((*commaList)(fields[key]), key, usage)
	}
	fields["severity"] = new("")
	addChoice(cmd, fields["severity"], "severity", "lesson: how bad", "low", "medium", "high")
	cmd.PreRunE = func(_ *cobra.Command, args []string) error {
		if !flags.Changed("title") && *body+*bodyFile == "" && vault.KindNamed(args[0]).Name != "session" {
			return errNoTitle
		}
		return nil
	}
	return a.onVault(cmd, func(v *vault.Vault, args []string) error {
		text, err := orStandardInput(*body)
		if err != nil {
			return err
		}
		fromFile, err := a.textOfFile(*bodyFile)
		if err != nil {
			return err
		}
		d, here := vault.Draft{Kind: vault.KindNamed(args[0]), Title: *title, Body: text + fromFile, Fields: map[string]string{}}, session()
		for key, value := range fields {
			d.Fields[key] = *value
		}
		var c vault.Created
		if d.Kind.Name != "session" && !flags.Changed("title") {
			if err := fillFromBody(cmd, &d); err != nil {
				return err
			}
		}
		if d.Kind.Name == "session" {
			c.SessionNote, err = v.StartSession(here, d.Body)
			c.Path, c.Link = filepath.Join(v.Root, c.SessionNote), (&vault.Note{Path: c.SessionNote}).Link()
		} else {
			if !flags.Changed("project") && d.Fields["project"] == "" {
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

// A commaList is a flag that may be repeated, so that no condition is lost to a later one.
type commaList string

func (l *commaList) String() string { return string(*l) }
func (l *commaList) Type() string   { return "list" }

func (l *commaList) Set(item string) error {
	*l = commaList(strings.TrimPrefix(string(*l)+","+item, ","))
	return nil
}

var errNoTitle = usageError{errors.New(`lore new needs --title, or a body that starts with "# The title"`)}

// fillFromBody reads the title, and the fields that no flag gave, from the body, so that a
// caller need put no text on the command line. Each field is checked as its flag is.
func fillFromBody(cmd *cobra.Command, d *vault.Draft) error {
	p, err := page.Parse([]byte(d.Body))
	if err != nil {
		return fmt.Errorf("the body's frontmatter: %w", err)
	}
	first, rest, _ := strings.Cut(strings.TrimSpace(strings.Join(p.Lines(), "\n")), "\n")
	d.Title, d.Body = page.New(first).Title(), rest
	if d.Title == "" {
		return errNoTitle
	}
	for key := range d.Fields {
		if p.IsMap(key) {
			return fmt.Errorf("the body's frontmatter: %s is a map; write a text, or a list such as [a, b]", key)
		}
		if value := p.Text(key); value != "" && !cmd.Flags().Changed(key) {
			if err := cmd.Flags().Set(key, value); err != nil {
				return fmt.Errorf("the body's frontmatter: %w", err)
			}
			d.Fields[key] = cmd.Flags().Lookup(key).Value.String()
		}
	}
	return nil
}

// onFile makes cmd a silent command on the note that its first argument names, from here.
// Its Use names its arguments, and run is given the last.
func (a *app) onFile(cmd *cobra.Command, run func(path, argument string) error) *cobra.Command {
	cmd.Args = func(cmd *cobra.Command, args []string) error {
		if len(args) != strings.Count(cmd.Use, " ") {
			return fmt.Errorf("usage: lore %s", cmd.Use)
		}
		return nil
	}
	cmd.RunE = action(func(_ *cobra.Command, args []string) error {
		if a.service.Demo {
			return errDemoTakesNoPath
		}
		if err := a.call.Locate(); err != nil {
			return err
		}
		path := a.call.Config().AbsPath(args[0])
		folder, _, _ := strings.Cut(filepath.ToSlash(args[0]), "/")
		if inVault := filepath.Join(a.call.Config().Vault, args[0]); vault.KindNamed(folder) != nil && !isFile(path) && isFile(inVault) {
			path = inVault // as session-note prints it
		}
		if err := run(path, args[len(args)-1]); err != nil {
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
	file := cmd.Flags().String("text-file", "-", "read the text from this `file`")
	cmd.MarkFlagsMutuallyExclusive("text", "text-file")
	return a.onFile(cmd, func(path, section string) (err error) {
		if !cmd.Flags().Changed("text") {
			if *file == "-" && terminal.IsTerminal(os.Stdin) {
				a.warn("type the text, and end it with Ctrl-D")
			}
			if *text, err = a.textOfFile(*file); err != nil {
				return err
			}
		}
		return vault.Patch(path, a.call.Config().Vault, section, *text)
	})
}

func (a *app) setStatusCommand() *cobra.Command {
	return a.onFile(&cobra.Command{Use: "set-status FILE STATUS", Short: "Set a note's status, to one that its type allows", Example: "  lore set-status ~/lore/deferred/2026-03/2026-03-14-shim.md resolved"},
		func(path, status string) error { return vault.SetStatus(path, a.call.Config().Vault, status) })
}

func (a *app) touchCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "touch FILE", Short: "Accept the files that a note or profile watches as they are now", Example: "  lore touch ~/lore/subsystems/auth.md",
		Long: "Accept the files that a note or profile watches as they are now, so that only a later change makes it\ndue or stale. A profile's last-touched becomes today. Run it in the note's project.",
	}
	return a.onFile(cmd, func(path, _ string) error {
		v, err := a.vaultAt("")
		if err != nil {
			return err
		}
		return v.Touch(path, a.sessionHere("", ""))
	})
}
