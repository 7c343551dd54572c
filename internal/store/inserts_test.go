package store

import (
	"io/fs"
	"os"
	"regexp"
	"strings"
	"testing"
)

// An insert that does not name its columns breaks when a migration adds one.
func TestEveryInsertNamesItsColumns(t *testing.T) {
	unnamed := regexp.MustCompile(`(?:INSERT|REPLACE)(?: OR [A-Z]+)? INTO \w+\s+(?:VALUES|SELECT)`)
	source := os.DirFS("..")
	err := fs.WalkDir(source, ".", func(path string, _ fs.DirEntry, err error) error {
		isSource := strings.HasSuffix(path, ".go") && !strings.HasSuffix(path, "_test.go") || strings.HasSuffix(path, ".sql")
		if err != nil || !isSource || strings.Contains(path, "/testdata/") {
			return err
		}
		text, err := fs.ReadFile(source, path)
		for _, insert := range unnamed.FindAll(text, -1) {
			t.Errorf("%s: %s", path, insert)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}
