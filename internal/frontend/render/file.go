package render

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"lore/internal/answer/revision"
	"lore/internal/frontend/present"
	"lore/internal/frontend/terminal"
	"lore/internal/service"
	"lore/internal/text/shell"
)

// FileVersions writes a table of a file's versions.
func (w *Writer) FileVersions(l *revision.Listing) {
	w.heading("Versions of "+l.File.FullPath(), l.Scope)
	w.out.Line()
	if len(l.Versions) == 0 {
		w.out.Line(plain("None is recorded."))
		return
	}
	var reasons []string
	rows := make([][]terminal.Span, len(l.Versions))
	for i, v := range l.Versions {
		state := plain("whole" + when(v.Replayed, ", replayed"))
		if v.Partial {
			if !slices.Contains(reasons, v.Reason) {
				reasons = append(reasons, v.Reason)
			}
			state = terminal.S(terminal.Warning, "partial ("+strconv.Itoa(slices.Index(reasons, v.Reason)+1)+")")
		}
		rows[i] = []terminal.Span{
			bold(v.ID), dim(present.DateTime(v.Timestamp, l.Scope.Zone)), plain(string(v.Kind)), plain(terminal.Int(v.Lines)), plain(terminal.Bytes(int64(v.Bytes))),
			state, plain(v.ShortID), dim(joined(v.Agent+when(v.Subagent != "", " subagent"), v.Byline())), dim(when(v.Path != l.File.FullPath(), strings.TrimSuffix(v.Path, "/"+l.File.Path))),
		}
	}
	w.out.Table([]terminal.Column{
		left("Version"), left("When"), left("Kind"), right("Lines"), spare("Size"), left("State"), left("Session"),
		{Title: "Agent", Spare: true}, {Title: "Worktree", Elastic: true, IsPath: true},
	}, rows)
	w.sayLeftOut(l.LeftOut, "change")
	w.out.Line()
	for i, reason := range reasons {
		w.out.Hang(dim("("+strconv.Itoa(i+1)+") "), plain(reason))
	}
	if slices.ContainsFunc(l.Versions, func(v *revision.Version) bool { return v.Kind == revision.Found }) {
		w.out.Wrap("", dim("A found version is the file just before an agent changed it."))
	}
	w.out.Wrap("", dim(w.program()+" file show "+shell.Quote(w.about.Subject)+" VERSION prints one, and restore writes it."))
}

// FileContent writes a version of a file for a reader, and then warns of how that differs from its bytes.
func (w *Writer) FileContent(c *service.FileContent) {
	text := strings.ReplaceAll(c.Text, "\r\n", "\n")
	fmt.Fprintln(w.out, terminal.Safe(strings.TrimSuffix(text, "\n")))
	w.FileCaveats(c)
	if terminal.Safe(text) != text {
		w.warnf("hidden characters are escaped here; lore file restore writes the exact bytes")
	}
}

// FileCaveats warns of what keeps a version from being taken at face value.
func (w *Writer) FileCaveats(c *service.FileContent) {
	if c.IsElsewhere {
		w.warnf("version %s is of %s", c.ID, c.Path)
	}
	if c.PassedOver > 0 {
		w.warnf("version %s is the newest whole one, and lacks the changes of %s", c.ID, terminal.Count(c.PassedOver, "newer partial version"))
	}
	if c.Partial {
		w.warnf("version %s is partial: %s", c.ID, c.Reason)
	}
	if c.Redacted {
		w.warnf("secrets are masked here; lore file restore writes the exact bytes")
	}
}
