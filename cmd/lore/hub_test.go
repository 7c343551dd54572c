package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"

	"lore/internal/upkeep/hub/depot"
)

// as NAME goes on in another home, $WORK/NAME.
func as(ts *testscript.TestScript, _ bool, args []string) {
	home := filepath.Join(ts.Getenv("WORK"), args[0])
	ts.Setenv("HOME", home)
	ts.Setenv("P", filepath.Join(home, ".claude", "projects"))
	ts.Setenv("L", filepath.Join(home, ".claude", "lore"))
	ts.Check(os.MkdirAll(ts.Getenv("L"), 0o700))
}

// eachSealed visits what each file of the hub in $WORK/hub holds.
func eachSealed(ts *testscript.TestScript, visit func(path, text string)) {
	paths, err := filepath.Glob(filepath.Join(ts.Getenv("WORK"), "hub", "*", "*", "*.lore"))
	ts.Check(err)
	for _, path := range paths {
		var text json.RawMessage
		if sealed := ts.ReadFile(path); sealed != "" {
			ts.Check(depot.Unseal([]byte(sealed), &text))
			visit(path, string(text))
		}
	}
}

// unsealed prints all that the hub holds.
func unsealed(ts *testscript.TestScript, _ bool, _ []string) {
	fmt.Fprintln(ts.Stdout())
	eachSealed(ts, func(_, text string) { fmt.Fprintln(ts.Stdout(), text) })
}

// parcel TEXT replace NEW rewrites the parcels that have a text, as a dishonest member could. parcel TEXT
// half cuts them short, parcel TEXT newer gives them the next format, and parcel TEXT copy FILE saves one.
// The last of them is $PARCEL afterwards.
func changeParcel(ts *testscript.TestScript, _ bool, args []string) {
	ts.Setenv("PARCEL", "")
	eachSealed(ts, func(path, text string) {
		if !strings.Contains(text, args[0]) {
			return
		}
		ts.Setenv("PARCEL", path)
		sealed := []byte(ts.ReadFile(path))
		switch args[1] {
		case "replace":
			var err error
			sealed, err = depot.Seal(new(json.RawMessage(strings.ReplaceAll(text, args[0], args[2]))))
			ts.Check(err)
		case "half":
			sealed = sealed[:len(sealed)/2]
		case "newer":
			sealed[len("lorehub")]++
		case "copy":
			path = ts.MkAbs(args[2])
		}
		ts.Check(os.WriteFile(path, sealed, 0o600))
	})
	if ts.Getenv("PARCEL") == "" {
		ts.Fatalf("no parcel has %q", args[0])
	}
}
