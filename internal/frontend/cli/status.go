package cli

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"lore/internal/frontend/present"
	"lore/internal/frontend/recall"
	"lore/internal/frontend/terminal"
	"lore/internal/store"
	"lore/internal/upkeep/daemon"
	"lore/internal/upkeep/setup"
	"lore/internal/upkeep/status"
)

func (a *app) statusCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "status",
		Short:   "Show what lore holds, and what it could not read",
		Example: "  lore status --problems",
		Args:    noArguments,
	}
	listProblems := cmd.Flags().Bool("problems", false, "list each skipped line, unknown record and unreadable file")
	cmd.RunE = action(func(cmd *cobra.Command, _ []string) error {
		return a.query(cmd.Context(), func(tx *store.Tx) error {
			s, err := status.Read(tx, a.store.Path, a.agents)
			if err == nil && *listProblems {
				s.Problems, err = status.Problems(tx)
			}
			if err != nil {
				return err
			}
			result := statusResult{Status: s}
			if result.Spoken, err = recall.ReadTally(a.config.StateDir); err != nil {
				return err
			}
			if result.Ignoring, err = status.ReadIgnoring(tx, a.config); err != nil {
				return err
			}
			result.Daemon.Record, result.Daemon.IsRunning = daemon.Find(a.config.StateDir)
			result.Daemon.IsInstalled = setup.DaemonPort(a.config) != 0
			return emit(a, result, func() { a.renderStatus(result) })
		})
	})
	return cmd
}

type statusResult struct {
	status.Status
	Ignoring status.Ignoring `json:"ignore"`
	Spoken   recall.Tally    `json:"spoken"`
	Daemon   struct {
		IsInstalled bool `json:"installed"`
		IsRunning   bool `json:"running"`
		daemon.Record
	} `json:"daemon"`
}

func (a *app) renderStatus(s statusResult) {
	line := func(label, text string) { a.out.Line(dim(fmt.Sprintf("%-13s", label)), plain(text)) }
	line("Sessions", joined(terminal.Int(s.Sessions)+" in "+terminal.Count(s.Projects, "project"),
		when(s.Subagents > 0, terminal.Count(s.Subagents, "subagent")), when(s.GoneSessions > 0, terminal.Int(s.GoneSessions)+" gone from disk")))
	line("Messages", terminal.Int(s.Messages))
	line("Notes", terminal.Int(s.Notes))
	line("Vectors", cmp.Or(when(s.Model != "", joined(terminal.Count(s.EmbeddedMessages, "message"), s.Model+when(s.ModelIsGone, ", whose folder is gone"),
		when(s.Pending > 0, terminal.Count(s.Pending, "text")+" to go"))), "none; lore embed adds search by meaning"))
	line("Files", joined(terminal.Int(s.Files), "last full scan "+present.DateTime(s.ScannedAt, time.Local)))
	passed := passedOver(s.SkippedLines, s.UnknownRecords, s.UnreadableFiles)
	line("Passed over", cmp.Or(passed, "nothing")+when(passed != "" && s.Problems == nil, " (--problems lists them)"))
	line("Database", joined(s.Database, terminal.Bytes(s.DatabaseBytes)))
	archived := s.Size
	line("Archive", joined(when(archived.Sessions > 0, joined(terminal.Count(archived.Sessions, "session"), terminal.Bytes(archived.Bytes), "not redacted")),
		when(!a.config.Archives(), "off"), when(a.config.Archives() && archived.Sessions == 0, "empty; the background worker fills it, or lore index --archive")))
	a.renderSpoken(s.Spoken)
	if d := s.Daemon; d.IsRunning {
		line("Daemon", joined(d.URL, fmt.Sprintf("process %d", d.PID), "version "+d.Version))
	} else if d.IsInstalled {
		line("Daemon", "not running; Claude Code starts it when it connects")
	}
	for i, folder := range s.Folders {
		line(when(i == 0, "Reads"), folder)
	}
	a.renderIgnoring(s.Ignoring)
	for i, p := range s.Problems {
		if i == 0 {
			a.out.Line()
		}
		a.out.Line(plain(p.File+when(p.Line > 0, fmt.Sprintf(":%d", p.Line))+": "), terminal.S(terminal.Warning, string(p.Kind)), plain(": "+p.Detail))
	}
}

func (a *app) renderIgnoring(ignoring status.Ignoring) {
	if ignoring.Patterns == 0 {
		return
	}
	label := func(text string) terminal.Span { return dim(fmt.Sprintf("%-13s", text)) }
	a.out.Line(label("Ignores"), plain(terminal.Count(ignoring.Patterns, "pattern")+" in .loreignore"))
	for _, pattern := range ignoring.Unmatched {
		a.out.Line(label(""), terminal.S(terminal.Warning, "matches nothing: "), plain(pattern))
	}
	if ignoring.Stored > 0 {
		a.out.Line(label(""), terminal.S(terminal.Warning, "still stored: "),
			plain(terminal.Count(ignoring.Stored, "session")+" from before the pattern; lore forget --project FOLDER removes or names them"))
	}
}

func (a *app) renderSpoken(t recall.Tally) {
	label := func(text string) terminal.Span { return dim(fmt.Sprintf("%-13s", text)) }
	if t.Since == 0 {
		a.out.Line(label("Told agents"), plain("nothing yet"))
		return
	}
	a.out.Line(label("Told agents"), plain(terminal.Count(t.Characters, "character")+" since "+date(t.Since, time.Local)))
	for _, voice := range recall.Voices() {
		spoken := t.ByVoice[voice]
		a.out.Line(label(""), dim(fmt.Sprintf("%-15s", strings.ReplaceAll(string(voice), "_", " "))), plain(joined(terminal.Count(spoken.Times, "time"),
			when(spoken.Characters > 0, terminal.Count(spoken.Characters, "character")), when(voice == recall.OfDueNotes && spoken.Times > 0, "within the briefing"))))
	}
}

// sayNothingFound gives an empty result's message or, if there is no history at all,
// says where lore looked.
func (a *app) sayNothingFound(tx *store.Tx, message string) error {
	empty, err := status.IsEmpty(tx)
	if err != nil {
		return err
	}
	if empty {
		a.sayNoHistory()
	} else {
		a.out.Line(plain(message))
	}
	return nil
}

func (a *app) sayNoHistory() {
	a.out.Line(plain("No history yet. lore looked for transcripts in:"))
	for _, folder := range status.Folders(a.agents) {
		a.out.Line(accent("  " + folder))
	}
	a.out.Wrap("", plain(`If yours are elsewhere, set CLAUDE_CONFIG_DIR, or list the folder under "transcript_dirs" in `+a.config.File()+"."))
	a.out.Line(plain("To try lore on a made-up history: lore --demo"))
}
