package main

import (
	"io/fs"
	"os"
	"regexp"
	"testing"
	"time"

	"lore/internal/system/price"
)

// It searches the files' text, so that it covers a new recording of any agent, in any format.
func TestEveryRecordedModelHasAPrice(t *testing.T) {
	table, err := price.NewTable(nil)
	if err != nil {
		t.Fatal(err)
	}
	modelField := regexp.MustCompile(`"model(?:ID)?": ?"([^"<]+)"`) // but not Claude Code's <synthetic>
	recordings, found := os.DirFS("testdata/recorded"), 0
	err = fs.WalkDir(recordings, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := fs.ReadFile(recordings, name)
		for _, match := range modelField.FindAllSubmatch(text, -1) {
			found++
			if !table.Quote(price.Request{Model: string(match[1]), Time: time.Now().UnixMilli()}).Known {
				t.Errorf("%s, in %s, has no price", match[1], name)
			}
		}
		return err
	})
	if err != nil || found == 0 {
		t.Fatalf("found %d models: %v", found, err)
	}
}
