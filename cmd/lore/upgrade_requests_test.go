package main

import (
	"archive/zip"
	"os"
	"strings"
	"testing"
)

// testdata/upgrade/1-requests.zip is a store of the first release with one session, whose transcript
// is gone and was never archived. The release named it "hi", and put its edit down to "/login".
func TestAnUpgradeJudgesTheRequestsOfASweptSession(t *testing.T) {
	h := storedHome{t, t.TempDir()}
	files, err := zip.OpenReader("testdata/upgrade/1-requests.zip")
	h.check(err)
	defer files.Close()
	h.check(os.CopyFS(h.dir, files))

	h.lore("index")
	history := h.lore("graph", "file", "export.go")
	for _, want := range []string{"· why is the CSV export slow?", "you: 2", "accepting: 2. Batch the rows"} {
		if !strings.Contains(history, want) {
			t.Errorf("the file's history lacks %q:\n%s", want, history)
		}
	}
	if blame := h.lore("blame", "export.go"); !strings.Contains(blame, "request: 2 → 2. Batch the rows") {
		t.Errorf("its lines are not traced to that request:\n%s", blame)
	}
}
