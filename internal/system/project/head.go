package project

import (
	"os"
	"strings"
	"time"
)

// A Head is where a working tree stands.
type Head struct {
	Branch  string    // "" if it is on none
	MovedAt time.Time // by the last commit, checkout or merge; zero if git keeps no log of that
}

// ReadHead reads the head of the working tree at top, and runs no git.
func ReadHead(top string) (head Head) {
	gitDir, isRepository := gitDirOf(top)
	if !isRepository {
		return Head{}
	}
	const inReftable = ".invalid" // the file is then only there for older tools
	if branch, isOnBranch := strings.CutPrefix(firstLine(gitDir+"/HEAD"), "ref: refs/heads/"); isOnBranch && branch != inReftable {
		head.Branch = branch
	}
	if info, err := os.Stat(gitDir + "/logs/HEAD"); err == nil {
		head.MovedAt = info.ModTime()
	}
	return head
}
