package vault

import (
	"fmt"
	"strings"
	"testing"

	"lore/internal/system/textfile"
	"lore/internal/written/page"
)

// FuzzHarvest follows a subagent's bullets into the pending file, and from there into notes.
func FuzzHarvest(f *testing.F) {
	for _, seed := range []string{
		"- lesson: Pools leak. Why: nobody closes them. Confidence: high.\n",
		"## 2026-03-14T09:30:00Z — explorer — shop\n\n1. **Dead end:** Polling failed because the proxy cuts it.\n   Revive if it is replaced.  <!-- h:ab12cd -->\n\n<!-- session:s1 -->",
		"* deferred: Shard it, e.g. by user. Trigger: 1M rows.\n```\n- radar: no\n```\n+ radar: Bun. Cadence: monthly\n- decision: D1. Reversibility: low",
	} {
		f.Add(seed)
	}
	v, session := &Vault{Root: f.TempDir(), Today: "2026-03-14"}, &Note{Page: page.New("---\nproject: shop\n---\n")}
	f.Fuzz(func(t *testing.T, text string) {
		if _, err := textfile.Decode([]byte(text)); err != nil {
			return
		}
		last := -1
		for _, c := range candidatesIn(page.New(text).Lines()) {
			for _, line := range c.lines {
				if line <= last {
					t.Fatalf("line %d belongs to two candidates", line)
				}
				last = line
			}
			if labels[c.kind] == nil || c.text == "" {
				continue
			}
			c.hash = c.properHash()
			pending := fmt.Sprintf("- %s: %s  <!-- h:%s -->\n", c.kind, c.text, c.hash)
			if again := candidatesIn(page.New(pending).Lines()); len(again) != 1 || again[0].kind != c.kind || again[0].hash != c.hash {
				t.Fatalf("%q is read back as %+v", pending, again)
			}
			p, name := v.expand(c, session)
			saved, err := page.Parse([]byte(p.Source()))
			if err != nil || saved.Text("harvest-hash") != c.hash || strings.ContainsAny(name, `/\.`) {
				t.Fatalf("%v in the note %q:\n%s", err, name, p.Source())
			}
			if first := sentences(c.text)[0]; !strings.ContainsAny(first, ": ") && !strings.Contains(p.Source(), first) {
				t.Fatalf("the note lacks %q:\n%s", first, p.Source())
			}
		}
	})
}
