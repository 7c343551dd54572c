package main

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

// commit TIME SUBJECT commits the whole working tree, as a person would at that time.
func commitAll(ts *testscript.TestScript, _ bool, args []string) {
	ts.Setenv("GIT_AUTHOR_DATE", args[0])
	ts.Setenv("GIT_COMMITTER_DATE", args[0])
	ts.Check(ts.Exec("git", "add", "--all"))
	ts.Check(ts.Exec("git", "commit", "--quiet", "--message", args[1]))
}

// blamed FILE LINES:SESSION... checks whose each line of a file is, where - is unknown.
func blamed(ts *testscript.TestScript, _ bool, args []string) {
	type run struct {
		Start, End int
		Session    string `json:"session_id"`
	}
	var answer struct{ Lines []run }
	ts.Check(ts.Exec("lore", "blame", args[0], "--json"))
	printed := ts.ReadFile("stdout")
	ts.Check(json.Unmarshal([]byte(printed), &answer))
	var joined []run
	for _, r := range answer.Lines {
		if last := len(joined) - 1; last >= 0 && joined[last].Session == r.Session {
			joined[last].End = r.End
		} else {
			joined = append(joined, r)
		}
	}
	var got []string
	for _, r := range joined {
		lines := fmt.Sprint(r.Start, "-", r.End)
		if r.Start == r.End {
			lines = fmt.Sprint(r.Start)
		}
		if r.Session == "" {
			r.Session = "-"
		}
		got = append(got, lines+":"+r.Session)
	}
	if !slices.Equal(got, args[1:]) {
		ts.Fatalf("the lines are %s", strings.Join(got, " "))
	}
}
