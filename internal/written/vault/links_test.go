package vault

import (
	"slices"
	"testing"

	"lore/internal/written/page"
)

func TestALinkFindsItsNote(t *testing.T) {
	const decomposed = "lessons/U\u0308ber cafe\u0301.md"
	links := NewLinks(map[string]string{
		"a/queue.md": "One queue", "b/queue.md": "Another", "b/other.md": "Queue", decomposed: "Coffee", "50% done.md": "Half",
		"d/2026-01-02-use-sqlite.md": "SQLite: why?", "d/2026-03-04-use-sqlite.md": "Still", "c.md": "C", "tips.md": "C# tips", "odd.md": "???",
	})
	for target, want := range map[string]string{
		"queue": "b/queue.md", "a/Queue.md": "a/queue.md", "../a/queue": "a/queue.md", "#Heading": "b/other.md", "one QUEUE#Why": "a/queue.md",
		"über café": decomposed, "U\u0308BER CAFE\u0301": decomposed, "50% done": "50% done.md",
		"SQLite: why?": "d/2026-01-02-use-sqlite.md", "Use SQLite": "d/2026-03-04-use-sqlite.md", "C# tips": "tips.md", "c#pointers": "c.md",
		"c/queue": "", "uber cafe": "", "!!!": "",
	} {
		if got := links.Resolve(target, "b/other.md"); got != want {
			t.Errorf("[[%s]] leads to %q, and not to %q", target, got, want)
		}
	}
}

func TestTheLinksOfFrontmatter(t *testing.T) {
	for field, want := range map[string][]string{
		`see: "[[50% done]]"`: {"50% done"}, `see: [[a|b]]`: {"a"}, `see: '[[it''s]]'`: {"it's"}, `see: "[[a, b]]"`: {"a, b"},
		`see: [[a]], [[b]]`: {"a", "b"}, `see: ["[[a]]", plain, "also [[b|c]]"]`: {"a", "b"}, "see:\n  - \"[[a]]\"\n  - [[b]]": {"a", "b"},
		`see: after [[a]] and [[b]]`: {"a", "b"}, `see: a`: nil, `see: [a, b]`: nil,
		`related: a, b`: {"a", "b"}, `related: "[[a, b]]"`: {"a, b"}, `subsystems: [a, "[[b]]"]`: {"a", "b"},
	} {
		p, err := page.Parse([]byte("---\n" + field + "\n---\n"))
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, piece := range (&Note{Page: p}).Pieces(p.Keys()[0]) {
			if piece.Target != "" {
				got = append(got, piece.Target)
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s links to %q", field, got)
		}
	}
}
