package demo

import (
	_ "embed"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"golang.org/x/tools/txtar"

	"lore/internal/system/git"
)

//go:embed commits.txt
var commits string

// Repository returns the folder of the one project that is on disk, given the demo's home.
func Repository(home string) string { return filepath.Join(home, "slipway") }

// writeRepository leaves only the files if git is missing or very old.
func writeRepository(dir string, now time.Time) error {
	if err := os.Mkdir(dir, 0o700); err != nil {
		return err
	}
	var stream strings.Builder // for git fast-import, which runs none of the user's hooks and signs nothing
	for _, commit := range txtar.Parse([]byte(strings.ReplaceAll(commits, "\r", ""))).Files {
		fields := strings.SplitN(commit.Name, " ", 3)
		ago, err := time.ParseDuration(fields[0])
		if err != nil {
			return err
		}
		name, subject := fields[1], fields[2]
		if err := os.WriteFile(filepath.Join(dir, name), commit.Data, 0o600); err != nil {
			return err
		}
		fmt.Fprintf(&stream, "commit refs/heads/main\ncommitter dev <dev@example.com> %d +0000\ndata %d\n%s\n", now.Add(-ago).Unix(), len(subject), subject)
		fmt.Fprintf(&stream, "M 644 inline %s\ndata %d\n%s\n", name, len(commit.Data), commit.Data)
	}
	repo := git.Repo{Dir: dir}
	if !repo.Is("init", "--quiet", "--template=", "--initial-branch=main") {
		return nil
	}
	_, err := repo.Feed(stream.String(), "fast-import", "--quiet")
	return err
}
