package render

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"lore/internal/answer/session"
	"lore/internal/frontend/present"
	"lore/internal/frontend/terminal"
	"lore/internal/index/scope"
	"lore/internal/upkeep/hub"
)

func traffic(t hub.Traffic) string {
	parts := joined(when(t.Sessions > 0, terminal.Count(t.Messages, "message")+" in "+terminal.Count(t.Sessions, "session")), when(t.Notes > 0, terminal.Count(t.Notes, "note")))
	if t.Bytes == 0 {
		return ""
	}
	return strings.Replace(cmp.Or(parts, "your choices"), separator, " and ", 1) + " (" + terminal.Bytes(t.Bytes) + ")"
}

// Synced writes what a sync did. With nil, it writes nothing.
func (w *Writer) Synced(r *hub.Report) {
	if r == nil {
		return
	}
	lines := []string{
		when(r.Sent.Bytes > 0, "Sent "+traffic(r.Sent)+"."),
		when(r.Withdrawn > 0, "Withdrew "+terminal.Count(r.Withdrawn, "session")+" from the hub."),
		when(r.Received.Bytes > 0, "Received "+traffic(r.Received)+"."),
		when(r.Removed > 0, "Removed "+terminal.Count(r.Removed, "session")+" that had been pulled."),
		when(r.Embedded > 0, "Embedded "+terminal.Count(r.Embedded, "passage")+" for searches of the hub."),
	}
	lines = slices.DeleteFunc(lines, func(line string) bool { return line == "" })
	if len(lines) == 0 {
		lines = []string{"Nothing to send or fetch."}
	}
	for _, line := range lines {
		w.out.Line(plain(line))
	}
	w.showHubTrouble("", r.Waiting, r.Problems)
}

func (w *Writer) showHubTrouble(indent string, waiting int, problems []string) {
	if waiting > 0 {
		w.out.Wrap(indent, terminal.S(terminal.Warning, "Waiting: "), plain("part of "+terminal.Count(waiting, "session")+" has not arrived whole; a later sync takes it."))
	}
	for _, problem := range problems {
		w.out.Wrap(indent, terminal.S(terminal.Warning, "Passed over: "), plain(problem))
	}
}

// Offer writes what sharing would send: all its sessions, or only the latest.
func (w *Writer) Offer(o *hub.Offer, isWhole bool) {
	const latest = 10
	shown := o.Sessions
	if !isWhole {
		shown = shown[:min(len(shown), latest)]
	}
	if len(shown) > 0 {
		w.SessionTable(session.Listing{Sessions: shown}, time.Local)
		if more := len(o.Sessions) - len(shown); more > 0 {
			w.out.Line(dim("… and " + terminal.Int(more) + " more; --dry-run lists them all."))
		}
		w.out.Line()
	}
	notes := o.Notes
	if !isWhole {
		notes = firstOf(notes, latest)
	}
	for i, title := range notes {
		w.out.Fit(dim(fmt.Sprintf("%-12s", when(i == 0, "Notes"))), plain(title))
	}
	line := func(label, text string) {
		if text != "" {
			w.out.Hang(dim(label), plain(text))
		}
	}
	goes := joined(terminal.Count(o.Messages, "message")+" in "+terminal.Count(len(o.Sessions), "session"), terminal.Count(len(o.Notes), "note"),
		when(len(o.Projects) > 1, terminal.Count(len(o.Projects), "project")))
	line("Would go    ", goes+", redacted and with home folders masked")
	line("To          ", o.Place)
	line("Would stay  ", joined(when(o.LeftOut > 0, terminal.Count(o.LeftOut, "message")+" about other projects or files outside"),
		when(o.HeldBack > 0, terminal.Count(o.HeldBack, "session")+" held back"), when(o.TooEarly > 0, terminal.Count(o.TooEarly, "session")+" from before --since")))
	line("Taken back  ", when(o.Withdrawn > 0, terminal.Count(o.Withdrawn, "session")+" from before --since"))
}

// Joined writes what a machine finds on a hub that it has joined.
func (w *Writer) Joined(s *hub.Status) {
	w.out.Wrap("", plain("Joined "+s.Place+" as "+s.Person+", on "+s.Machine+"."))
	var own []string
	for _, p := range s.Projects {
		for _, from := range p.From {
			if !from.IsOther && !slices.Contains(own, from.Machine) {
				own = append(own, from.Machine)
			}
		}
	}
	if len(own) > 0 {
		w.out.Wrap("", plain("That name is also on "+strings.Join(own, ", ")+", whose history and rules will count as yours."))
	}
	w.showHubProjects(s)
	w.out.Line()
	if s.SharesAny {
		w.out.Wrap("", dim("What this machine shared here before is shared still: lore hub status"))
	} else {
		w.out.Wrap("", dim("Nothing is sent until you share it: lore hub share PROJECT"))
	}
	if s.FollowsAll {
		w.out.Wrap("", dim("All that others share is pulled in the background, or now with: lore hub sync"))
	} else {
		w.out.Wrap("", dim("Nothing is pulled until you follow it: lore hub follow PROJECT"))
	}
}

// describeHub is the hub in one line.
func describeHub(s *hub.Summary) string {
	synced := "not synced yet"
	if s.SyncedAt != 0 {
		synced = "synced " + present.DateTime(s.SyncedAt, time.Local)
	}
	return joined(s.Place, when(s.Person != "", s.Person+" on "+s.Machine), synced)
}

// showHub writes the hub's lines of a status, each after a label of one width.
func (w *Writer) showHub(s *hub.Summary, label func(string) terminal.Span) {
	w.out.Hang(label("Hub"), plain(describeHub(s)))
	if s.Error != "" {
		w.out.Hang(label(""), terminal.S(terminal.Warning, "cannot sync: "), plain(s.Error))
	}
	w.showHubTrouble(label("").Text, s.Waiting, s.Problems)
}

// HubStatus writes what is shared and followed.
func (w *Writer) HubStatus(s *hub.Status) {
	label := func(text string) terminal.Span { return dim(fmt.Sprintf("%-11s", text)) }
	w.showHub(&s.Summary, label)
	w.out.Hang(label("Sent"), plain(joined(terminal.Count(s.Sent, "session"), when(s.Unsent > 0, terminal.Int(s.Unsent)+" with more to send"),
		when(s.SharesAll, "new projects are shared too"), when(!s.SharesAny, "nothing is shared"))))
	w.out.Hang(label("Pulled"), plain(joined(terminal.Count(s.Pulled, "session"), when(s.FollowsAll, "new projects are followed too"))))
	if len(s.Held) > 0 {
		w.out.Hang(label("Held back"), plain(strings.Join(collect(s.Held, func(h hub.Held) string { return h.Session }), ", ")))
	}
	w.showHubProjects(s)
}

func (w *Writer) showHubProjects(s *hub.Status) {
	var rows [][]terminal.Span
	for _, p := range s.Projects {
		shared, pulled := "-", "not followed"
		if p.IsShared {
			shared = terminal.Int(p.Sent) + when(p.Since != 0, " since "+date(p.Since, time.Local))
		}
		if p.IsFollowed {
			pulled = terminal.Int(p.Pulled)
		}
		from := collect(p.From, func(a scope.Author) string { return a.Person + " on " + a.Machine })
		slices.Sort(from)
		rows = append(rows, cells(accent(p.Name), plain(shared), plain(pulled), dim(p.Key), plain(strings.Join(firstOf(from, 5), ", "))))
	}
	if len(rows) > 0 {
		w.out.Line()
		w.out.Table([]terminal.Column{elastic("Project"), right("Sent"), right("Pulled"), elastic("Known as"), elastic("From")}, rows)
	}
}
