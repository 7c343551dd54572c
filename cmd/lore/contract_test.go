package main

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// The lists in testdata/contract are what releases have offered: commands and flags, JSON fields,
// MCP tools, routes and views. A build may add to them, and may not drop an entry or change its type.

var extendContract = flag.Bool("extend-contract", false, "add what this build offers to the lists in testdata/contract, for a release")

// An entry is one line of a list, such as "--limit int" under "lore search".
type entry struct{ heading, name, kind string }

// anyKind is the kind of what was only seen as null, or has no type.
const anyKind = ""

// A contract is a set of entries.
type contract map[entry]bool

func (c contract) add(heading, name, kind string) {
	c[entry{heading, name, anyKind}] = true
	c[entry{heading, name, kind}] = true
}

// kinds returns the sorted kinds of each name, by its entry of any kind.
func (c contract) kinds() map[entry][]string {
	kinds := map[entry][]string{}
	for e := range c {
		named := entry{e.heading, e.name, anyKind}
		if e.kind != anyKind {
			kinds[named] = append(kinds[named], e.kind)
			slices.Sort(kinds[named])
		} else if kinds[named] == nil {
			kinds[named] = []string{}
		}
	}
	return kinds
}

// String writes each heading, and under it a line of "name: kind, kind" for each name.
func (c contract) String() string {
	kinds, lines := c.kinds(), map[string][]string{}
	for e := range kinds {
		line := "\t" + e.name
		if len(kinds[e]) > 0 {
			line += ": " + strings.Join(kinds[e], ", ")
		}
		lines[e.heading] = append(lines[e.heading], line)
	}
	var text strings.Builder
	for _, heading := range slices.Sorted(maps.Keys(lines)) {
		slices.Sort(lines[heading])
		fmt.Fprintf(&text, "%s\n%s\n", heading, strings.Join(lines[heading], "\n"))
	}
	return text.String()
}

func parseContract(text string) contract {
	c, heading := contract{}, ""
	for line := range strings.Lines(text) {
		line, isEntry := strings.CutPrefix(strings.TrimRight(line, "\r\n"), "\t")
		if !isEntry {
			heading = line
			continue
		}
		name, kinds, _ := strings.Cut(line, ": ")
		for kind := range strings.SplitSeq(kinds, ", ") {
			c.add(heading, name, kind)
		}
	}
	return c
}

// breaches lists what a build lacks of the contract, or gives as another type.
func (c contract) breaches(build contract) (found []string) {
	offered := build.kinds()
	for e, want := range c.kinds() {
		got, isOffered := offered[e]
		switch {
		case !isOffered:
			found = append(found, fmt.Sprintf("%s: %s is gone", e.heading, e.name))
		case len(want) > 0 && !slices.Equal(got, want):
			found = append(found, fmt.Sprintf("%s: %s was %v, and is %v", e.heading, e.name, want, got))
		}
	}
	slices.Sort(found)
	return found
}

// checkContract compares what the build offers with one of the lists.
func checkContract(t *testing.T, list string, build contract) {
	t.Helper()
	path := filepath.Join("testdata", "contract", list+".txt")
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	released := parseContract(string(text))
	for _, breach := range released.breaches(build) {
		t.Errorf("%s: %s", path, breach)
	}
	if *extendContract && !t.Failed() {
		if err := os.WriteFile(path, []byte(build.String()), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

func TestAContractAllowsOnlyAdditions(t *testing.T) {
	released := parseContract("lore a\n\tgone: bool\n\tkept: string\n\tnull\n\tretyped: number\n")
	build := parseContract("lore a\n\tadded: bool\n\tkept: string\n\tnull: string\n\tretyped: number, string\n")
	want := []string{"lore a: gone is gone", "lore a: retyped was [number], and is [number string]"}
	if got := released.breaches(build); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
