package deadend_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"lore/internal/answer/deadend"
	"lore/internal/index/ingest/ingesttest"
	"lore/internal/index/scope"
	"lore/internal/store"
)

// undoing returns a session in which an edit is undone after the user says something, and which goes on for some days.
func undoing(id, said string, start time.Time, days int) (lines []byte) {
	step := 0
	add := func(kind, content string, at time.Time) {
		step++
		lines = fmt.Appendf(lines, `{"type":%q,"uuid":"%s-%d","cwd":"/w","timestamp":%q,"message":{"content":%s}}`+"\n",
			kind, id, step, at.Add(time.Duration(step)*time.Second).Format(time.RFC3339), content)
	}
	edit := func(call, from, to string) {
		add("assistant", fmt.Sprintf(`[{"type":"tool_use","id":%q,"name":"Edit","input":{"file_path":"/w/%s.go","old_string":%q,"new_string":%q}}]`, id+call, id, from, to), start)
		add("user", fmt.Sprintf(`[{"type":"tool_result","tool_use_id":%q,"content":"ok"}]`, id+call), start)
	}
	add("user", `"Change the type of the price"`, start)
	edit("a", "var price int", "var price float64")
	add("user", fmt.Sprintf("%q", said), start)
	edit("b", "var price float64", "var price int")
	add("user", `"What is next?"`, start.AddDate(0, 0, days))
	return lines
}

func TestTheNewestDeadEndsLieBehindSessionsThatHaveNone(t *testing.T) {
	first := time.Date(2026, 3, 1, 9, 0, 0, 0, time.UTC)
	transcripts := map[string][]byte{"resumed": undoing("resumed", "No, put it back.", first.AddDate(0, 0, -1), 100)}
	for day := range 40 {
		id, said := fmt.Sprint("day", day), "Thanks, now I have seen how that looks."
		if day < 20 || day == 38 {
			said = "No, put it back."
		}
		transcripts[id] = undoing(id, said, first.AddDate(0, 0, day), 0)
	}
	want := []string{"day38"}
	for day := 19; day >= 0; day-- {
		want = append(want, fmt.Sprint("day", day))
	}
	want = append(want, "resumed")

	ingesttest.Read(t, transcripts, func(tx *store.Tx) {
		in, err := scope.Filter{}.Resolve(tx)
		if err != nil {
			t.Fatal(err)
		}
		for _, count := range []int{1, 2, 8, 30} {
			found, err := deadend.Newest(tx, in, count)
			var got []string
			for _, d := range found {
				got = append(got, d.SessionID)
			}
			if err != nil || !slices.Equal(got, want[:min(count, len(want))]) {
				t.Errorf("the newest %d are in %v, with the error %v", count, got, err)
			}
		}
	})
}
