package main

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"lore/internal/frontend/cli"
	"lore/internal/upkeep/demo"
)

// A tour notes what the build offers while testdata/contract/tour.txtar uses all of it.
type tour struct{ fields, tools, routes, views contract }

func TestContractOfAnswers(t *testing.T) {
	t.Parallel()
	seen := tour{contract{}, contract{}, contract{}, contract{}}
	params := scriptParams(t)
	params.Dir = ""
	params.Files = []string{filepath.Join("testdata", "contract", "tour.txtar")}
	params.Cmds["demo"] = copyDemo
	params.Cmds["fields"] = seen.noteFields
	params.Cmds["printed"] = seen.notePrinted
	params.Cmds["keep"] = keepMatch
	params.Cmds["tools"] = seen.noteTools
	params.Cmds["routes"] = seen.noteRoutes
	params.Cmds["views"] = seen.noteViews
	isWhole := false
	params.Cmds["finished"] = func(*testscript.TestScript, bool, []string) { isWhole = true }
	t.Run("script", func(t *testing.T) { testscript.Run(t, params) })
	if !isWhole {
		t.Skip("the tour was not finished")
	}
	checkContract(t, "json", seen.fields)
	checkContract(t, "mcp", seen.tools)
	checkContract(t, "routes", seen.routes)
	checkContract(t, "views", seen.views)
}

// demo copies into the home the history, the vault and the tome of --demo.
func copyDemo(ts *testscript.TestScript, _ bool, _ []string) {
	home, err := demo.Create(time.Now())
	ts.Check(err)
	defer os.RemoveAll(home)
	ts.Check(os.CopyFS(ts.Getenv("HOME"), os.DirFS(home)))
}

// fields ARGS... runs lore with --json, and notes the fields of its answer. After !, it may fail.
func (seen tour) noteFields(ts *testscript.TestScript, mayFail bool, args []string) {
	cmd, _, err := cli.Commands().Find(args)
	ts.Check(err)
	heading := cmd.CommandPath()
	if i := slices.Index(args, "--by"); i >= 0 { // each has an answer of its own
		heading += " --by " + args[i+1]
	}
	if slices.Contains(args, "--why") {
		heading += " --why"
	}
	err = ts.Exec("lore", append(args, "--json")...)
	if !mayFail {
		ts.Check(err)
	}
	seen.notePrinted(ts, false, []string{heading})
}

// printed HEADING notes the fields of the last output.
func (seen tour) notePrinted(ts *testscript.TestScript, _ bool, args []string) {
	addFields(ts, seen.fields, args[0], "", json.RawMessage(ts.ReadFile("stdout")))
}

// addFields notes a value and all within it, by paths such as .results[].score.
func addFields(ts *testscript.TestScript, c contract, heading, path string, value json.RawMessage) {
	value = bytes.TrimSpace(value)
	if !json.Valid(value) {
		ts.Fatalf("%s gave no JSON: %q", heading, value)
	}
	kind := "number"
	switch value[0] {
	case '{':
		kind = "object"
		var members map[string]json.RawMessage
		ts.Check(json.Unmarshal(value, &members))
		for name, member := range members {
			addFields(ts, c, heading, path+"."+name, member)
		}
	case '[':
		kind = "list"
		var items []json.RawMessage
		ts.Check(json.Unmarshal(value, &items))
		for _, item := range items {
			addFields(ts, c, heading, path+"[]", item)
		}
	case '"':
		kind = "string"
	case 't', 'f':
		kind = "bool"
	case 'n':
		kind = anyKind
	}
	if path != "" && (kind != "object" || !strings.HasSuffix(path, "[]")) { // which its members imply
		c.add(heading, path, kind)
	}
}

// keep NAME PATTERN sets a variable to the pattern's group, where it first matches the last output.
func keepMatch(ts *testscript.TestScript, _ bool, args []string) {
	match := regexp.MustCompile(args[1]).FindStringSubmatch(ts.ReadFile("stdout"))
	if match == nil {
		ts.Fatalf("nothing matches %s", args[1])
	}
	ts.Setenv(args[0], match[1])
}

// views NAME... notes the columns of each, with the types of their values.
func (seen tour) noteViews(ts *testscript.TestScript, _ bool, names []string) {
	for _, view := range names {
		ts.Check(ts.Exec("lore", "sql", "--json", "SELECT * FROM "+view))
		var answer struct {
			Columns []string
			Rows    []map[string]json.RawMessage
		}
		ts.Check(json.Unmarshal([]byte(ts.ReadFile("stdout")), &answer))
		for _, column := range answer.Columns {
			seen.views.add(view, column, anyKind)
			for _, row := range answer.Rows {
				addFields(ts, seen.views, view, column, row[column])
			}
		}
	}
}
