package project

import (
	"bytes"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/go-git/gcfg/v2"
)

// A Clone is what the files of a repository on this machine say of it. Reading them runs no git.
type Clone struct {
	// OriginURL is as it is written, and may hold a password. It must not be stored.
	OriginURL string

	Remote       string   // origin, else the only remote, in the normal form
	OtherRemotes []string // in order

	// MadeAt is when the repository was made or cloned here, in Unix milliseconds, or 0. It tells a
	// clone that was given another remote from another clone in the same folder.
	MadeAt int64

	gitDir string
}

// ReadClone reads the repository whose main working tree is at top, as [Home.Project] names it.
func ReadClone(top string) (Clone, bool) {
	const mostHops = 4
	return readClone(top, mostHops)
}

// readClone follows at most hops clones of a folder to the remote that the first was cloned from.
func readClone(top string, hops int) (Clone, bool) {
	gitDir, ok := gitDirOf(top)
	if !ok {
		return Clone{}, false
	}
	urls := remoteURLs(gitDir + "/config")
	c := Clone{OriginURL: urls["origin"], gitDir: gitDir}
	if info, err := os.Stat(gitDir + "/description"); err == nil { // git writes it once
		c.MadeAt = info.ModTime().UnixMilli()
	}
	chosen := c.OriginURL
	for _, url := range urls {
		if len(urls) == 1 {
			chosen = url
		}
	}
	c.Remote = NormalRemote(chosen)
	if c.Remote == "" && chosen != "" && hops > 0 {
		folder := strings.TrimSuffix(Join(top, strings.TrimPrefix(chosen, "file://")), "/.git")
		source, _ := readClone(folder, hops-1)
		c.Remote = source.Remote
	}
	others := map[string]bool{}
	for _, url := range urls {
		if remote := NormalRemote(url); remote != "" && remote != c.Remote {
			others[remote] = true
		}
	}
	c.OtherRemotes = slices.Sorted(maps.Keys(others))
	return c, true
}

// MayHaveCommits is false for a repository in which nothing was committed yet.
func (c Clone) MayHaveCommits() bool {
	branches, _ := os.ReadDir(c.gitDir + "/refs/heads") // there are none to read
	_, err := os.Stat(c.gitDir + "/packed-refs")
	return len(branches) > 0 || err == nil || isDir(c.gitDir+"/reftable")
}

func gitDirOf(top string) (string, bool) {
	if !IsLocal(top) {
		return "", false
	}
	if isDir(top + "/.git") {
		return top + "/.git", true
	}
	if linked, ok := strings.CutPrefix(firstLine(top+"/.git"), "gitdir: "); ok {
		return Join(top, linked), true
	}
	for _, bare := range []string{top, top + "/.bare"} {
		if isDir(bare+"/objects") && firstLine(bare+"/HEAD") != "" {
			return bare, true
		}
	}
	return "", false
}

func isDir(p string) bool {
	info, err := os.Stat(p)
	return err == nil && info.IsDir()
}

// remoteURLs returns the first URL of each remote, by the remote's name.
func remoteURLs(config string) map[string]string {
	const largest = 4 << 20
	urls := map[string]string{}
	note := func(section, name, key, value string, _ bool) error {
		if strings.EqualFold(section, "remote") && strings.EqualFold(key, "url") && urls[name] == "" {
			urls[name] = value
		}
		return nil
	}
	// What was read before a fault still holds.
	_ = gcfg.ReadWithCallback(bytes.NewReader(readSmall(config, largest)), note)
	return urls
}
