package recap

import "testing"

func TestWhatAResetKeeps(t *testing.T) {
	printed := []Commit{{Hash: "aaaaaa1"}, {Hash: "bbbbbb2"}, {Hash: "cccccc3"}}
	rebased := []Commit{{Hash: "aaaaaa1", isRebased: true}}
	for _, c := range []struct {
		commits []Commit
		target  string
		isSoft  bool
		want    int
	}{
		{printed, "HEAD", false, 3},
		{printed, "HEAD^", false, 2},
		{printed, "HEAD~2", true, 1},
		{printed, "HEAD~9", true, 0},
		{printed, "HEAD@{1}", true, 3},
		{printed, "aaaaaa1f00", false, 1},
		{printed, "origin/main", true, 0},
		{printed, "origin/export", false, 3},
		{printed, "export.go", false, 3},
		{printed, "dddddd4", true, 0},
		{rebased, "dddddd4", true, 1},
	} {
		if got := keptByReset(c.commits, c.target, c.isSoft, "export"); got != c.want {
			t.Errorf("a reset to %s keeps %d of %d, want %d", c.target, got, len(c.commits), c.want)
		}
	}
}
