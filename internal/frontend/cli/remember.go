package cli

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"lore/internal/frontend/present"
	"lore/internal/frontend/render"
	"lore/internal/frontend/terminal"
	"lore/internal/index/note"
	"lore/internal/service"
)

func (a *app) rememberCommand() *cobra.Command {
	cmd := a.addNoteCommand(true)
	cmd.Use, cmd.Short = "remember [flags] [--] TEXT...", "Keep a note: a decision, a lesson, a reminder"
	cmd.Long = `Keep a note. A prefix such as "decision:" gives its type, its first sentence is its title, and its
project is the one that you are in. With -, the text is read from standard input. Notes appear in
lore search.`
	cmd.Example = `  lore remember "decision: chose D1 over Supabase" --tags d1
  lore remember list --tag d1`
	cmd.AddCommand(a.addNoteCommand(false), a.listNotesCommand(false), a.listNotesCommand(true), a.getNoteCommand(), a.updateNoteCommand(), a.deleteNoteCommand())
	return cmd
}

func (a *app) addNoteCommand(splitsTitle bool) *cobra.Command {
	cmd := &cobra.Command{Use: "add [flags] [--] TITLE...", Short: "Keep a note with exactly this title", Example: "  lore remember add \"Use v2. Never v1\" --type decision"}
	takesAnyText(cmd)
	var n note.Note
	var link note.Links
	flags := cmd.Flags()
	addChoice(cmd, &n.Type, "type", "what it is", note.Types()...)
	body := flags.String("body", "", "the `text` under the title; - reads it from standard input")
	tags := flags.StringArray("tags", nil, "its `tags`, separated by commas")
	flags.StringVar(&link.Project, "project", ".", "the `project` that it is about: a name or path, or \"\" for none")
	flags.StringVar(&link.Session, "session", "", "the session that it is about: its `id`, or a unique prefix")
	flags.StringVar(&link.File, "file", "", "the `path` of the file that it is about")
	cmd.RunE = action(func(cmd *cobra.Command, args []string) error {
		if len(args) == 0 {
			return usagef("%s needs the note's text", cmd.CommandPath())
		}
		text, err := orStandardInput(strings.Join(args, " "))
		if err != nil {
			return err
		}
		more, err := orStandardInput(*body)
		if err != nil {
			return err
		}
		// A prefix that --type contradicts is part of the title.
		if prefix, rest := note.SplitType(text); n.Type == "" || n.Type == prefix {
			n.Type, text = prefix, rest
		}
		text = strings.TrimSpace(text)
		if splitsTitle && more == "" {
			text, more = note.SplitTitle(text)
		}
		n.Title, n.Body, n.Tags = text, note.Optional(more), note.Optional(strings.Join(*tags, ","))
		if link.Session != "" || flags.Changed("project") { // they may name what has only just happened
			if err := a.call.CatchUp(cmd.Context()); err != nil {
				return err
			}
		}
		if err := a.call.AddNote(cmd.Context(), &n, link); err != nil {
			return err
		}
		return emitBare(a, n, func() {
			a.out.Line(plain(fmt.Sprintf("saved note #%d", n.ID)), dim(" ("+present.Joined(n.Type, string(n.ProjectName))+")"))
		})
	})
	return cmd
}

// unknownNoteIsUsage keeps the graph plugin's exit code for an id that no note has.
func unknownNoteIsUsage(err error) error {
	if errors.Is(err, note.ErrUnknown) {
		return usageError{err}
	}
	return err
}

func (a *app) readNote(cmd *cobra.Command, arg string) (n note.Note, err error) {
	id, err := strconv.ParseInt(strings.TrimPrefix(arg, "#"), 10, 64)
	if err != nil {
		return n, usagef("%q is not a note's number", arg)
	}
	n, err = a.call.FindNote(cmd.Context(), id)
	return n, unknownNoteIsUsage(err)
}

// quotedHint is for a note that begins with the name of a subcommand.
func quotedHint(check cobra.PositionalArgs) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if err := check(cmd, args); err != nil {
			return fmt.Errorf("%w%s", err, when(len(args) > 0, "; to keep that as a note, put it in quotes"))
		}
		return nil
	}
}

func (a *app) listNotesCommand(searches bool) *cobra.Command {
	cmd := &cobra.Command{Use: "list", Short: "List notes, newest first", Example: "  lore remember list --tag d1 --since 30d", Args: quotedHint(noArguments)}
	if searches {
		cmd = &cobra.Command{Use: "search [flags] [--] TEXT...", Short: "List the notes that have this text in their title, body or tags", Example: "  lore remember search supabase"}
	}
	var q note.Query
	filters, limit := addFilterFlags(cmd), addLimit(cmd, "show at most `N` notes, or all for 0 (default 20)")
	addChoice(cmd, &q.Type, "type", "only notes of this type", note.StoredTypes()...)
	cmd.Flags().StringVar(&q.Tag, "tag", "", "only notes with this `tag`")
	cmd.RunE = action(func(cmd *cobra.Command, args []string) error {
		q.Text = strings.Join(args, " ")
		if searches && strings.TrimSpace(q.Text) == "" {
			return usagef("lore remember search needs the text to look for")
		}
		answer, err := ask(a, cmd, service.Notes(q), filters, limit.Limit)
		if err != nil {
			return err
		}
		defer a.warnOfUnmatched(answer.Context)
		list := answer.Value
		if a.json && list.LeftOut > 0 {
			a.warn("%s left out; --limit 0 shows all", terminal.Count(list.LeftOut, "more note"))
		}
		return emitBare(a, list.Items, func() { render.Text(a.renderOptions(), answer, (*render.Writer).Notes) })
	})
	return cmd
}

func (a *app) getNoteCommand() *cobra.Command {
	return &cobra.Command{
		Use: "get ID", Short: "Show a note with its body", Example: "  lore remember get 12", Args: quotedHint(oneArgument("a note's number")),
		RunE: action(func(cmd *cobra.Command, args []string) error {
			n, err := a.readNote(cmd, args[0])
			if err != nil {
				return err
			}
			return emitBare(a, []note.Note{n}, func() {
				a.writer().NoteHead(n, time.Local)
				if n.Body != "" {
					fmt.Fprint(a.out, "\n", terminal.Safe(strings.TrimRight(string(n.Body), "\n")), "\n")
				}
			})
		}),
	}
}

func (a *app) updateNoteCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "update ID", Short: "Change a note", Example: "  lore remember update 12 --tags d1,database", Args: quotedHint(oneArgument("a note's number"))}
	flags, noteType := cmd.Flags(), ""
	addChoice(cmd, &noteType, "type", "its new type", note.Types()...)
	title := flags.String("title", "", "its new `title`")
	body := flags.String("body", "", "its new `text`; - reads it from standard input")
	tags := flags.StringArray("tags", nil, "its new `tags`, separated by commas")
	cmd.RunE = action(func(cmd *cobra.Command, args []string) error {
		if !flags.Changed("title") && !flags.Changed("body") && !flags.Changed("tags") && noteType == "" {
			return errors.New("nothing to change; give --title, --body, --type or --tags")
		}
		n, err := a.readNote(cmd, args[0])
		if err != nil {
			return err
		}
		text, err := orStandardInput(*body)
		if err != nil {
			return err
		}
		n, err = a.call.UpdateNote(cmd.Context(), n.ID, func(n *note.Note) {
			n.Type = cmp.Or(noteType, n.Type)
			if flags.Changed("title") {
				n.Title = *title
			}
			if flags.Changed("body") {
				n.Body = note.Optional(text)
			}
			if flags.Changed("tags") {
				n.Tags = note.Optional(strings.Join(*tags, ","))
			}
		})
		if err != nil {
			return unknownNoteIsUsage(err)
		}
		return emitBare(a, n, func() { a.out.Line(plain(fmt.Sprintf("updated note #%d", n.ID))) })
	})
	return cmd
}

func (a *app) deleteNoteCommand() *cobra.Command {
	return &cobra.Command{
		Use: "delete ID", Short: "Delete a note", Example: "  lore remember delete 12", Args: quotedHint(oneArgument("a note's number")),
		RunE: action(func(cmd *cobra.Command, args []string) error {
			n, err := a.readNote(cmd, args[0])
			if err != nil {
				return err
			}
			question := fmt.Sprintf("Delete note #%d, %q?", n.ID, terminal.Truncate(n.Title, 60))
			if err := a.confirm(question, fmt.Sprintf("note #%d was not deleted; add --yes to delete it", n.ID)); err != nil {
				return err
			}
			if err := a.call.DeleteNote(cmd.Context(), n.ID); err != nil {
				return unknownNoteIsUsage(err)
			}
			return emitBare(a, n, func() { a.out.Line(plain(fmt.Sprintf("deleted note #%d", n.ID))) })
		}),
	}
}
