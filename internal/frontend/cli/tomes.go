package cli

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"lore/internal/index/scope"
	"lore/internal/text/list"
	"lore/internal/text/redact"
	"lore/internal/written/tome"
)

// These commands print what the tomes tool printed, since scripts read it. So their errors
// start with "Error:", and all of them exit with 1.

type tomeError struct{ error }

func (e tomeError) Unwrap() error { return e.error }

func (a *app) tomeCommand(use, short string, run func(shelf tome.Shelf, args []string) error) *cobra.Command {
	onShelf := func(args []string) error {
		dir, err := a.call.WorkDir()
		if err != nil {
			return err
		}
		shelf, err := tome.Find(dir)
		if err != nil {
			return err
		}
		if len(args) == 0 && strings.Contains(use, "NAME") {
			return fmt.Errorf("the tome's name is missing; usage: lore %s", use)
		}
		a.setUpMerging(shelf)
		return run(shelf, args)
	}
	return &cobra.Command{Use: use, Short: short, Example: "  lore " + strings.Replace(use, "NAME", "auth", 1), RunE: func(_ *cobra.Command, args []string) error {
		if err := onShelf(args); err != nil {
			return tomeError{err}
		}
		return nil
	}}
}

type named struct {
	Name string `json:"name"`
}

func (a *app) tomeCommands() []*cobra.Command {
	return []*cobra.Command{
		a.tomeCommand("create NAME", "Create a tome", func(shelf tome.Shelf, args []string) error {
			typed := strings.Join(args, " ")
			short := shelf.ShortName(typed)
			name, err := shelf.Create(typed)
			if err != nil {
				return err
			}
			if short != "" {
				a.warn("this is a new tome, apart from the one named %s", short)
			}
			return emitBare(a, named{name}, func() { a.say("Created tome: %s", name) })
		}),
		a.tomeCommand("list", "List the project's tomes", func(shelf tome.Shelf, _ []string) error {
			tomes, damaged, err := shelf.List()
			if err != nil {
				return err
			}
			for _, problem := range damaged {
				a.warn("%v", problem)
			}
			return emitBare(a, tomes, func() {
				for _, t := range tomes {
					a.say("%s (%d entries)", t.Name, t.Entries)
				}
				if len(tomes) == 0 {
					a.say("No tomes")
				}
			})
		}),
		a.showTomeCommand(), a.writeTomeCommand(),
		a.tomeCommand("tags NAME", "List a tome's tags", func(shelf tome.Shelf, args []string) error {
			a.warnOfShortName(shelf, strings.Join(args, " "))
			tags, err := shelf.Tags(strings.Join(args, " "))
			if err != nil {
				return err
			}
			return emitBare(a, tags, func() { a.say("%s", strings.Join(tags, ", ")+when(len(tags) == 0, "No tags")) })
		}),
		a.tomeCommand("delete NAME", "Delete a tome, without asking", func(shelf tome.Shelf, args []string) error {
			name := strings.Join(args, " ")
			if err := shelf.Delete(name); err != nil {
				return err
			}
			return emitBare(a, named{name}, func() { a.say("Deleted: %s", name) })
		}),
	}
}

func (a *app) setUpMerging(shelf tome.Shelf) {
	if err := shelf.SetUpMerging(); err != nil {
		a.warn("git may not merge these tomes; run lore init --shared: %v", err)
	}
}

func (a *app) warnOfShortName(shelf tome.Shelf, name string) {
	if short := shelf.ShortName(name); short != "" {
		a.warn("no tome is named %s, so this is the one named %s", name, short)
	}
}

// itemsOf returns the items of a flag that takes a list, and may be repeated.
func itemsOf(lists []string) (items []string) {
	for _, typed := range lists {
		items = append(items, list.Split(typed)...)
	}
	return items
}

func (a *app) showTomeCommand() *cobra.Command {
	var types, tags []string
	var since, zoneName string
	var filter tome.Filter
	cmd := a.tomeCommand("show NAME", "Show a tome's entries, oldest first", func(shelf tome.Shelf, args []string) error {
		name := strings.Join(args, " ")
		a.warnOfShortName(shelf, name)
		if a.json {
			return a.showEntriesAsJSON(shelf, name, filter)
		}
		return a.showEntries(shelf, name, filter)
	})
	cmd.Example = "  lore show auth --types decision,mistake --last 5"
	flags := cmd.Flags()
	flags.StringArrayVar(&types, "types", nil, "only entries of any of these `types`: "+strings.Join(tome.Types(), ", "))
	flags.StringArrayVar(&tags, "tags", nil, "only entries with any of these `tags`")
	flags.StringVar(&since, "since", "", "from this `time` on: 2026-03-14, yesterday, 7d")
	addCount(cmd, &filter.Last, "last", "only the last `N` of those")
	addZoneFlag(cmd, &zoneName)
	cmd.PreRunE = func(*cobra.Command, []string) error {
		filter.Types, filter.Tags = itemsOf(collect(types, strings.ToLower)), itemsOf(tags)
		if i := slices.IndexFunc(filter.Types, func(t string) bool { return !slices.Contains(tome.Types(), t) }); i >= 0 {
			return fmt.Errorf("%q is not a type of entry; choose from %s", filter.Types[i], strings.Join(tome.Types(), ", "))
		}
		zone, err := loadZone(zoneName)
		if err != nil {
			return err
		}
		period, err := scope.ParsePeriod(since, "", a.call.Now().In(zone))
		filter.Since = period.From
		return err
	}
	return cmd
}

func (a *app) showEntries(shelf tome.Shelf, name string, filter tome.Filter) error {
	shown := 0
	total, err := shelf.Select(name, filter, func(e *tome.Entry) error {
		shown++
		a.say("[%s] %s — %s%s", e.Type, e.Timestamp, e.Content, when(len(e.Tags) > 0, " #"+strings.Join(e.Tags, " #")))
		return nil
	})
	switch {
	case err != nil:
		return err
	case total == 0:
		a.say("No entries yet.")
	case shown == 0:
		a.say("No entries found.")
	}
	return nil
}

// showEntriesAsJSON writes what [emitBare] would, but an entry at a time, since a tome may be huge.
func (a *app) showEntriesAsJSON(shelf tome.Shelf, name string, filter tome.Filter) error {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("  ", "  ")
	before, ending := "[\n  ", "[]\n"
	_, err := shelf.Select(name, filter, func(e *tome.Entry) error {
		text.Reset()
		if err := encoder.Encode(e); err != nil {
			return err
		}
		_, err := a.out.WriteString(before + escapeHidden(strings.TrimSuffix(text.String(), "\n")))
		before, ending = ",\n  ", "\n]\n"
		return err
	})
	if err != nil {
		return err
	}
	_, err = a.out.WriteString(ending)
	return err
}

func (a *app) writeTomeCommand() *cobra.Command {
	var entry tome.Entry
	var tags []string
	cmd := a.tomeCommand("write NAME CONTENT...", "Add an entry to a tome", func(shelf tome.Shelf, args []string) (err error) {
		if entry.Content, err = orStandardInput(strings.Join(args[1:], " ")); err != nil {
			return err
		}
		if slices.Equal(args[1:], []string{"-"}) {
			entry.Content = strings.TrimRight(entry.Content, "\n")
		}
		entry.Tags = itemsOf(tags)
		if err := shelf.Write(args[0], &entry); err != nil {
			return err
		}
		a.warnOfShortName(shelf, args[0])
		if redact.Text(entry.Content) != entry.Content {
			a.warn("that entry has what looks like a secret, and was written as it is")
		}
		return emitBare(a, entry, func() { a.say("Entry appended to: %s [%s]", args[0], entry.Type) })
	})
	cmd.Long = "Add an entry to a tome. With - it is read from standard input. These flags go before or after\nthe content. Any other word is content, as is all that follows NAME --."
	cmd.Example = `  lore write auth "Refresh tokens rotate on use" --type decision --tags jwt,auth`
	cmd.Flags().StringVar(&entry.Type, "type", "", "its `type`: "+strings.Join(tome.Types(), ", ")+" (default the first)")
	cmd.Flags().StringArrayVar(&tags, "tags", nil, "its `tags`, separated by commas")

	// The tomes tool had no flags, so scripts write entries such as: use --force here.
	cmd.DisableFlagParsing = true
	run := cmd.RunE
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		flags, words := ownFlags(args)
		cmd.Flags().AddFlagSet(cmd.InheritedFlags())
		if err := cmd.Flags().Parse(flags); err != nil {
			return err
		}
		if len(words) < 2 && (slices.Contains(words, "--help") || slices.Contains(words, "-h")) {
			return cmd.Help()
		}
		return run(cmd, words)
	}
	return cmd
}

// ownFlags takes flags from before the content and from after it, and none from within it.
func ownFlags(args []string) (flags, words []string) {
	for i := 0; i < len(args); i++ {
		length, inContent := flagLength(args[i:]), len(words) > 1
		switch {
		case args[i] == "--" && !inContent:
			return flags, append(words, args[i+1:]...)
		case length > 0 && (!inContent || areFlags(args[i:])):
			flags, i = append(flags, args[i:i+length]...), i+length-1
		case args[i] == "--yes" && len(words) == 0:
		default:
			words = append(words, args[i])
		}
	}
	return flags, words
}

// flagLength returns how many arguments the flag at the start takes up, or 0 if there is none.
func flagLength(args []string) int {
	switch name, _, hasValue := strings.Cut(args[0], "="); {
	case (name == "--type" || name == "--tags") && !hasValue:
		return min(2, len(args))
	case name == "--type", name == "--tags", args[0] == "--json", args[0] == "--demo":
		return 1
	}
	return 0
}

func areFlags(args []string) bool {
	return len(args) == 0 || flagLength(args) > 0 && areFlags(args[flagLength(args):])
}
