package list

import (
	"slices"
	"testing"
)

func TestSplitReadsEveryWayToWriteTwoTags(t *testing.T) {
	for _, typed := range []string{
		`db,perf`, ` db , perf ,`, "db\r\nperf\r\n", `["db","perf"]`, "[\n  \"db\",\n  \"perf\"\n]", `[db, perf]`, `['db', 'perf']`,
		`"db", "perf"`, `"db,perf"`, `'["db","perf"]'`, `[\"db\",\"perf\"]`, `["db","perf"`, `db,perf]`, `["db", "", "perf",]`,
		`“db”, “perf”`, "`db`, `perf`", `#db #perf`, `#db, #perf`, `["#db", "#perf"]`, `[[db]], [[perf]]`, `[["db"], ["perf"]]`,
	} {
		if got := Split(typed); !slices.Equal(got, []string{"db", "perf"}) {
			t.Errorf("Split(%q) = %q", typed, got)
		}
	}
}

func TestSplitKeepsWhatBelongsToAnItem(t *testing.T) {
	for typed, want := range map[string][]string{
		``:                            nil,
		`[]`:                          nil,
		`"", #`:                       nil,
		`null`:                        {"null"},
		`[1, 2]`:                      {"1", "2"},
		`C#, #F#, C++`:                {"C#", "F#", "C++"},
		`issue #12, code review`:      {"issue #12", "code review"},
		`don't, the "old"`:            {"don't", `the "old"`},
		`[[slug].tsx, pages/[id]]`:    {"[slug].tsx", "pages/[id]"},
		`[lang]/docs/[page]`:          {"[lang]/docs/[page]"},
		`["one, two", "認証"]`:          {"one, two", "認証"},
		`src\auth\, requests[socks]`:  {`src\auth\`, "requests[socks]"},
		`["react >= 19.1", "go.mod"]`: {"react >= 19.1", "go.mod"},
	} {
		if got := Split(typed); !slices.Equal(got, want) {
			t.Errorf("Split(%q) = %q, want %q", typed, got, want)
		}
	}
}
