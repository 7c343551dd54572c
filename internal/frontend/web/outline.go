package web

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"lore/internal/answer/graph"
	"lore/internal/answer/session"
	"lore/internal/frontend/terminal"
)

// An outline lists a thread's landmarks.
type outline struct {
	Items          []outlineItem
	Kinds          []outlineKind
	Earlier, Later *gap // of a thread with too many to list
}

type outlineItem struct {
	Kind           session.Landmark
	Key, URL, Text string
	Position       int

	entry *session.Entry // if its text has yet to be read
}

type outlineKind struct {
	Kind  session.Landmark
	Label string
}

// outline has the landmarks nearest to a window.
func (s *sessionView) outline(t *session.Thread, w window, made []*graph.Made) (o outline, err error) {
	const most = 400
	quiet, err := graph.QuietCommits(s.tx, t.Session.Row)
	if err != nil {
		return o, err
	}
	items := madeItems(t, slices.Concat(made, quiet))
	for i, e := range t.Entries {
		if kind := e.Landmark(); kind != "" {
			items = append(items, outlineItem{Kind: kind, Key: e.Key(), Position: e.Position, entry: &t.Entries[i]})
		}
	}
	slices.SortStableFunc(items, func(a, b outlineItem) int { return cmp.Compare(a.Position, b.Position) })
	first, last := 0, len(items)
	if s.IsFile {
		items = slices.DeleteFunc(items, func(item outlineItem) bool { return item.Position < w.from || item.Position >= w.to })
		last = len(items)
	} else if len(items) > most {
		near, _ := slices.BinarySearchFunc(items, w.from, func(item outlineItem, position int) int { return cmp.Compare(item.Position, position) })
		first = min(max(0, near-most/3), len(items)-most)
		last = first + most
	}
	if first > 0 {
		o.Earlier = &gap{Count: first, URL: s.messageURL(items[first-1].Key)}
	}
	if last < len(items) {
		o.Later = &gap{Count: len(items) - last, URL: s.messageURL(items[last].Key)}
	}
	counts := map[session.Landmark]int{}
	for i, item := range items {
		if i < first || i >= last {
			counts[item.Kind]++
			continue
		}
		if item.entry != nil {
			text, isFromClient, err := item.entry.Caption(s.tx)
			if err != nil {
				return o, err
			}
			if isFromClient {
				continue
			}
			item.Text = text
		}
		item.Text, item.URL = outlineText(item, t.Session), s.messageURL(item.Key)
		o.Items = append(o.Items, item)
		counts[item.Kind]++
	}
	for _, kind := range []session.Landmark{
		session.PromptLandmark, session.CommitLandmark, session.PullRequestLandmark, session.FailureLandmark, session.CompactionLandmark,
	} {
		if counts[kind] > 0 {
			o.Kinds = append(o.Kinds, outlineKind{kind, terminal.Count(counts[kind], string(kind))})
		}
	}
	return o, nil
}

func outlineText(item outlineItem, of session.Summary) string {
	if item.Kind == session.CompactionLandmark {
		return "Context compacted"
	}
	text := item.Text
	if item.Kind == session.FailureLandmark && of.Dir != "" {
		text = strings.Replace(commandLine(text, of.Dir), " "+of.Dir+"/", " ", 1)
	}
	return cmp.Or(terminal.Truncate(strings.Join(strings.Fields(text), " "), 140), "(no text)")
}

// madeItems places commits and pull requests in a thread. The main one has its subagents' too, by their times.
func madeItems(t *session.Thread, made []*graph.Made) (items []outlineItem) {
	for _, m := range made {
		item := outlineItem{Kind: session.CommitLandmark, Key: session.Key(m.MessageID, m.Ref().Seq), Text: cmp.Or(strings.TrimSpace(m.Commit+" "+m.Subject), "Committed or amended")}
		if m.URL != "" {
			item.Kind, item.Text = session.PullRequestLandmark, "Pull request #"+strconv.Itoa(m.PullRequest)
		}
		ref := m.Ref()
		if at := slices.IndexFunc(t.Entries, func(e session.Entry) bool { return e.Source == ref.Source && e.Seq == ref.Seq }); at >= 0 {
			item.Key, item.Position = t.Entries[at].Key(), t.Entries[at].Position
			items = append(items, item)
		} else if t.Subagent == "" {
			for _, e := range t.Entries {
				if e.At <= m.Timestamp {
					item.Position = e.Position
				}
			}
			items = append(items, item)
		}
	}
	return items
}
