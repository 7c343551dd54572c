package cli

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"lore/internal/answer/top"
	"lore/internal/frontend/present"
	"lore/internal/frontend/terminal"
	"lore/internal/index/note"
	"lore/internal/index/scope"
	"lore/internal/store"
	"lore/internal/text/redact"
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
		text, textErr := orStandardInput(strings.Join(args, " "))
		more, bodyErr := orStandardInput(*body)
		if err := cmp.Or(textErr, bodyErr); err != nil {
			return err
		}
		// A prefix that --type contradicts is part of the title.
		if prefix, rest := note.SplitType(text); n.Type == "" || n.Type == prefix {
			n.Type, text = prefix, rest
		}
		if text = strings.TrimSpace(text); splitsTitle && more == "" {
			text, more = note.SplitTitle(text)
		}
		n.Title, n.Body, n.Tags = text, note.Optional(more), note.Optional(strings.Join(*tags, ","))
		if link.Session != "" || flags.Changed("project") { // they may name what has only just happened
			if err := a.query(cmd.Context(), func(*store.Tx) error { return nil }); err != nil {
				return err
			}
		}
		err := a.editNotes(cmd, func(book *note.Book) error {
			link.AbsPath = a.config.FilterPath
			if err := book.Link(&n, link); err != nil {
				return err
			}
			return book.Add(&n, a.now)
		})
		if err != nil {
			return err
		}
		a.warnOfMasking(n, text+more)
		return emitBare(a, n, func() {
			a.out.Line(plain(fmt.Sprintf("saved note #%d", n.ID)), dim(" ("+joined(n.Type, string(n.ProjectName))+")"))
		})
	})
	return cmd
}

func (a *app) warnOfMasking(n note.Note, typed string) {
	if strings.Count(n.Title+string(n.Body), redact.Mask) > strings.Count(typed, redact.Mask) {
		a.warn("what looks like a secret was stored as %s", redact.Mask)
	}
}

func (a *app) editNotes(cmd *cobra.Command, change func(*note.Book) error) error {
	if err := a.openAndMoveIn(cmd.Context()); err != nil {
		return err
	}
	return unknownNoteIsUsage(note.Edit(a.store, change))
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
	if err := a.openAndMoveIn(cmd.Context()); err != nil {
		return n, err
	}
	err = a.store.Read(func(tx *store.Tx) (err error) {
		n, err = note.Get(tx, id)
		return err
	})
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
	addChoice(cmd, &q.Type, "type", "only notes of this type", note.Types()...)
	cmd.Flags().StringVar(&q.Tag, "tag", "", "only notes with this `tag`")
	cmd.RunE = action(func(cmd *cobra.Command, args []string) error {
		if q.Text = strings.Join(args, " "); searches && strings.TrimSpace(q.Text) == "" {
			return usagef("lore remember search needs the text to look for")
		}
		return a.queryIn(cmd.Context(), filters, func(tx *store.Tx, in *scope.Scope) error {
			notes, err := note.List(tx, in, q)
			if err != nil {
				return err
			}
			if len(notes) > 0 {
				in.Notes = nil // the filters that no session matches did match
			}
			list := top.First(notes, limit.Or(20))
			if a.json && list.LeftOut > 0 {
				a.warn("%s left out; --limit 0 shows all", terminal.Count(list.LeftOut, "more note"))
			}
			return emitBare(a, list.Items, func() { a.renderNotes(list, in.Zone) })
		})
	})
	return cmd
}

func (a *app) renderNotes(list top.List[note.Note], zone *time.Location) {
	if len(list.Items) == 0 {
		a.out.Line(plain("No notes match."))
	}
	for _, n := range list.Items {
		a.renderNoteHead(n, zone)
	}
	a.sayLeftOut(list.LeftOut, "note")
}

func (a *app) renderNoteHead(n note.Note, zone *time.Location) {
	field := func(name string, value note.Optional) string { return when(value != "", name+"="+string(value)+" ") }
	a.out.Wrap("", dim(fmt.Sprintf("#%d ", n.ID)), accent("["+n.Type+"] "), bold(n.Title))
	a.out.Wrap("  ", dim(field("project", n.ProjectName)+field("session", n.SessionID[:min(8, len(n.SessionID))])+field("file", n.FilePath)+field("tags", n.Tags)+
		"created="+present.DateTime(scope.Instant(n.CreatedAt), zone)))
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
				if a.renderNoteHead(n, time.Local); n.Body != "" {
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
		typed := n.Text() + *title + text
		err = a.editNotes(cmd, func(book *note.Book) (err error) {
			n, err = book.Update(n.ID, a.now, func(n *note.Note) {
				if n.Type = cmp.Or(noteType, n.Type); flags.Changed("title") {
					n.Title = *title
				}
				if flags.Changed("body") {
					n.Body = note.Optional(text)
				}
				if flags.Changed("tags") {
					n.Tags = note.Optional(strings.Join(*tags, ","))
				}
			})
			return err
		})
		if err != nil {
			return err
		}
		a.warnOfMasking(n, typed)
		return emitBare(a, n, func() { a.out.Line(plain(fmt.Sprintf("updated note #%d", n.ID))) })
	})
	return cmd
}

func (a *app) deleteNoteCommand() *cobra.Command {
	return &cobra.Command{
		Use: "delete ID", Short: "Delete a note", Example: "  lore remember delete 12", Args: quotedHint(oneArgument("a note's number")),
		RunE: action(func(cmd *cobra.Command, args []string) error {
			n, err := a.readNote(cmd, args[0])
			if err == nil {
				err = a.confirm(fmt.Sprintf("Delete note #%d, %q?", n.ID, terminal.Truncate(n.Title, 60)), fmt.Sprintf("note #%d was not deleted; add --yes to delete it", n.ID))
			}
			if err == nil {
				err = a.editNotes(cmd, func(book *note.Book) error { return book.Delete(n.ID, a.now) })
			}
			if err != nil {
				return err
			}
			return emitBare(a, n, func() { a.out.Line(plain(fmt.Sprintf("deleted note #%d", n.ID))) })
		}),
	}
}
