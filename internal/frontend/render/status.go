package render

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"lore/internal/frontend/present"
	"lore/internal/frontend/terminal"
	"lore/internal/index/vector"
	"lore/internal/service"
	"lore/internal/service/tally"
	"lore/internal/system/config"
	"lore/internal/upkeep/status"
)

// Status writes what lore holds, and what it could not read.
func (w *Writer) Status(s service.State) {
	line := func(label, text string) { w.out.Line(dim(fmt.Sprintf("%-13s", label)), plain(text)) }
	line("Sessions", joined(terminal.Int(s.Sessions)+" in "+terminal.Count(s.Projects, "project"),
		when(s.Subagents > 0, terminal.Count(s.Subagents, "subagent")), when(s.GoneSessions > 0, terminal.Int(s.GoneSessions)+" gone from disk")))
	line("Messages", terminal.Int(s.Messages))
	line("Notes", terminal.Int(s.Notes))
	line("Vectors", w.vectors(s.Coverage))
	line("Files", joined(terminal.Int(s.Files), "last full scan "+present.DateTime(s.ScannedAt, time.Local),
		when(s.OutdatedFiles > 0, terminal.Int(s.OutdatedFiles)+" being brought up to date after an upgrade")))
	passed := PassedOver(s.SkippedLines, s.UnknownRecords, s.UnreadableFiles)
	line("Passed over", cmp.Or(passed, "nothing")+when(passed != "" && s.Problems == nil, " ("+w.hint(service.ListProblems)+")"))
	line("Database", joined(s.Database, terminal.Bytes(s.DatabaseBytes)))
	archived := s.Size
	line("Archive", joined(when(archived.Sessions > 0, joined(terminal.Count(archived.Sessions, "session"), terminal.Bytes(archived.Bytes), "not redacted")),
		when(!w.about.Config.Archives(), "off"), when(w.about.Config.Archives() && archived.Sessions == 0, "empty; the background worker fills it, or lore index --archive")))
	if s.Hub != nil {
		w.showHub(s.Hub, func(label string) terminal.Span { return dim(fmt.Sprintf("%-13s", label)) })
	}
	w.showSpoken(s.Spoken)
	if d := s.Daemon; d.IsRunning {
		line("Daemon", joined(d.URL, fmt.Sprintf("process %d", d.PID), "version "+d.Version))
	} else if d.IsInstalled {
		line("Daemon", "not running; Claude Code starts it when it connects")
	}
	for i, folder := range s.Folders {
		line(when(i == 0, "Reads"), folder)
	}
	w.showIgnoring(s.Ignoring)
	for i, p := range s.Problems {
		if i == 0 {
			w.out.Line()
		}
		w.out.Line(plain(p.File+when(p.Line > 0, fmt.Sprintf(":%d", p.Line))+": "), terminal.S(terminal.Warning, string(p.Kind)), plain(": "+p.Detail))
	}
}

func (w *Writer) vectors(c vector.Coverage) string {
	if c.Model == "" {
		return "none; " + c.Hint
	}
	isStopped := !w.about.Config.IsOn(config.Embedding)
	progress := fmt.Sprintf("%d%% done, %s to go", c.Percent, terminal.Count(c.Pending, "text")) + when(isStopped, "; lore embed goes on")
	return joined(terminal.Count(c.EmbeddedMessages, "message"), c.Model+when(c.ModelIsGone, ", whose folder is gone"), when(c.Pending > 0, progress))
}

func (w *Writer) showIgnoring(ignoring status.Ignoring) {
	if ignoring.Patterns == 0 {
		return
	}
	label := func(text string) terminal.Span { return dim(fmt.Sprintf("%-13s", text)) }
	w.out.Line(label("Ignores"), plain(terminal.Count(ignoring.Patterns, "pattern")+" in .loreignore"))
	for _, pattern := range ignoring.Unmatched {
		w.out.Line(label(""), terminal.S(terminal.Warning, "matches nothing: "), plain(pattern))
	}
	if ignoring.Stored > 0 {
		w.out.Line(label(""), terminal.S(terminal.Warning, "still stored: "),
			plain(terminal.Count(ignoring.Stored, "session")+" from before the pattern; lore forget --project FOLDER removes or names them"))
	}
}

func (w *Writer) showSpoken(t tally.Tally) {
	label := func(text string) terminal.Span { return dim(fmt.Sprintf("%-13s", text)) }
	if t.Since == 0 {
		w.out.Line(label("Told agents"), plain("nothing yet"))
		return
	}
	w.out.Line(label("Told agents"), plain(terminal.Count(t.Characters, "character")+" since "+date(t.Since, time.Local)))
	for _, voice := range tally.Voices() {
		spoken := t.ByVoice[voice]
		w.out.Line(label(""), dim(fmt.Sprintf("%-15s", strings.ReplaceAll(string(voice), "_", " "))), plain(joined(terminal.Count(spoken.Times, "time"),
			when(spoken.Characters > 0, terminal.Count(spoken.Characters, "character")), when(voice == tally.OfDueNotes && spoken.Times > 0, "within the briefing"))))
	}
}

// PassedOver counts what could not be read. It returns "" for nothing.
func PassedOver(lines, unknown, unreadable int) string {
	return joined(when(lines > 0, terminal.Count(lines, "skipped line")), when(unknown > 0, terminal.Count(unknown, "unknown record")),
		when(unreadable > 0, terminal.Count(unreadable, "unreadable file")))
}
