package cli

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/spf13/cobra"

	"lore/internal/frontend/render"
	"lore/internal/frontend/terminal"
	"lore/internal/system/safefile"
	"lore/internal/upkeep/exchange"
)

type exportWriter func(*exchange.Export, io.Writer) error

// An exportKind is a subcommand of lore export.
type exportKind struct {
	use, short string
	usual      string                  // the format
	formats    map[string]exportWriter // by their files' extension
}

func (a *app) exportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "export",
		Short: "Write notes, sessions or everything to a file",
		Long: `Write notes, sessions or everything to a file in this folder, or to --output. lore import reads
back notes, project and all.`,
		Example: `  lore export all --output backup
  lore export sessions --since 2026-03 --output -`,
		Args: noSubcommand,
		RunE: needsSubcommand,
	}
	type e = *exchange.Export
	for _, kind := range []exportKind{
		{"notes", "Export the notes", "json", map[string]exportWriter{"json": e.NotesJSON, "md": e.NotesMarkdown}},
		{"project NAME", "Export a project's sessions, notes, files and history", "json", map[string]exportWriter{"json": e.Project}},
		{"sessions", "Export a row for each session", "csv", map[string]exportWriter{"csv": e.SessionsCSV, "json": e.SessionsJSON}},
		{"cooccurrences", "Export the pairs of files that were touched together", "csv", map[string]exportWriter{"csv": e.PairsCSV, "json": e.PairsJSON}},
		{"all", "Export everything, as a folder of JSON files", "json", map[string]exportWriter{"json": e.All}},
	} {
		cmd.AddCommand(a.exportKindCommand(kind))
	}
	return cmd
}

func (a *app) exportKindCommand(kind exportKind) *cobra.Command {
	cmd := &cobra.Command{Use: kind.use, Short: kind.short, Example: "  lore export " + strings.Replace(kind.use, "NAME", ".", 1) + " --output -", Args: noArguments}
	if cmd.Name() == "project" {
		cmd.Args = oneArgument("the project's name or path")
	}
	filters, format := addFilterFlags(cmd), ""
	output := cmd.Flags().StringP("output", "o", "", "write to this `path`, or with - to standard output")
	formats := slices.Sorted(maps.Keys(kind.formats))
	if kind.formats["md"] != nil {
		formats = append(formats, "markdown")
	}
	addChoice(cmd, &format, "format", "the form of the output (default "+kind.usual+when(len(formats) > 1, ", or as its name ends")+")", formats...)
	cmd.RunE = action(func(cmd *cobra.Command, args []string) error {
		filters.Project = cmp.Or(strings.Join(args, ""), filters.Project)
		filter, err := filters.parse(a.call.Now())
		if err != nil {
			return usageError{err}
		}
		extension := strings.ToLower(strings.TrimPrefix(filepath.Ext(*output), "."))
		format = strings.Replace(cmp.Or(format, when(slices.Contains(formats, extension), extension), when(a.json, "json"), kind.usual), "markdown", "md", 1)
		return a.call.Export(cmd.Context(), filter.Filter, func(e *exchange.Export) error {
			e.LoreVersion = version()
			return a.export(e, cmd.Name(), format, *output, func(w io.Writer) error { return kind.formats[format](e, w) })
		})
	})
	return cmd
}

func (a *app) export(e *exchange.Export, kind, format, output string, write func(io.Writer) error) (err error) {
	name := func(what string) string { return "lore-" + what + "-" + a.call.Now().In(e.In.Zone).Format("20060102") }
	switch info, statErr := os.Stat(output); {
	case output == "-":
		err = a.exportToStdout(write)
	case statErr == nil && !info.IsDir() && !info.Mode().IsRegular():
		err = exportToDevice(output, write)
	case kind == "all" && !strings.HasSuffix(output, ".json"):
		output = cmp.Or(output, name("snapshot"))
		err = a.exportFolder(e, output)
	default:
		if kind == "project" {
			kind = strings.Map(func(r rune) rune {
				if unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("._", r) {
					return r
				}
				return '-'
			}, e.ProjectName())
		}
		if output == "" || statErr == nil && info.IsDir() {
			output = filepath.Join(output, name(kind)+"."+format)
		}
		err = a.exportFiles(filepath.Dir(output), output, exchange.File{Name: filepath.Base(output), Write: write})
	}
	if err != nil {
		return err
	}
	if e.LargeSessions > 0 {
		a.warning(render.PairsLeaveOut(e.LargeSessions))
	}
	if e.UntoldDeletions > 0 {
		a.warn("with no note in it, this export cannot tell another store of %s; lore export all does", terminal.Count(e.UntoldDeletions, "deleted note"))
	}
	if output == "-" {
		return nil
	}
	return a.sayExported(e, output)
}

func (a *app) sayExported(e *exchange.Export, path string) error {
	type result struct {
		Path          string         `json:"path"`
		Rows          map[string]int `json:"rows"`
		LargeSessions int            `json:"sessions_left_out_of_pairs"`
	}
	var counts []string
	for _, section := range [][2]string{{"sessions", "session"}, {"messages", "message"}, {"notes", "note"}, {"file_cooccurrences", "file pair"}} {
		if n, written := e.Rows[section[0]]; written {
			counts = append(counts, terminal.Count(n, section[1]))
		}
	}
	return emit(a, result{path, e.Rows, e.LargeSessions}, func() { a.out.Line(plain("Wrote " + path + ": " + strings.Join(counts, ", ") + ".")) })
}

func (a *app) exportToStdout(write func(io.Writer) error) error {
	if !a.out.IsTerminal {
		return write(a.out)
	}
	var text bytes.Buffer
	err := write(&text)
	fmt.Fprint(a.out, terminal.Safe(text.String()))
	return err
}

// exportToDevice writes to a pipe or the like, where there is nothing to replace.
func exportToDevice(path string, write func(io.Writer) error) error {
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	return errors.Join(write(file), file.Close())
}

func (a *app) exportFolder(e *exchange.Export, dir string) error {
	const manyMessages = 100_000
	messages, err := e.MessageCount()
	if err != nil {
		return err
	}
	if messages > manyMessages && a.canAsk() {
		if err := a.confirm("Export "+terminal.Count(messages, "message")+"?", ""); err != nil {
			return err
		}
	}
	info, err := os.Stat(dir)
	if err == nil && !info.IsDir() {
		return fmt.Errorf("%s is a file; name a folder, or a file that ends in .json", dir)
	}
	if errors.Is(err, os.ErrNotExist) {
		defer func() { _ = os.Remove(dir) }() // which succeeds only if the export failed, and left it empty
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	return a.exportFiles(dir, dir, e.AllFiles()...)
}

// exportFiles replaces nothing until every file is written, and nothing without consent.
func (a *app) exportFiles(dir, shownAs string, files ...exchange.File) error {
	replaces := false
	for _, f := range files {
		path := filepath.Join(dir, f.Name)
		if a.call.IsDatabase(path) {
			return fmt.Errorf("%s is lore's own database; name another file", path)
		}
		if _, err := os.Lstat(path); err == nil {
			replaces = true
		}
	}
	if replaces {
		if err := a.confirm("Overwrite "+shownAs+"?", shownAs+" exists; add --yes to overwrite it, or name another --output"); err != nil {
			return err
		}
	}
	var drafts []safefile.Draft
	for _, f := range files {
		draft, err := safefile.NewDraft(filepath.Join(dir, f.Name), f.Write)
		if err != nil {
			return err
		}
		defer draft.Discard()
		drafts = append(drafts, draft)
	}
	for _, draft := range drafts {
		if err := draft.Commit(); err != nil {
			return err
		}
	}
	return nil
}
