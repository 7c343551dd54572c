package git

import (
	"strconv"
	"strings"
)

// A Commit is what git says of one. Its times are Unix milliseconds.
type Commit struct {
	Hash    string
	Subject string

	// Amending, rebasing and squashing keep the first and renew the second.
	AuthoredAt, CommittedAt int64
}

// ClockSkew is how many milliseconds a commit may seem too early, if it was made on another machine.
const ClockSkew = 2 * 60 * 1000

// An Origin is where git finds that a line was added.
type Origin struct {
	*Commit        // nil if the line is not committed
	Path    string // that the file had then, from the top of the working tree
}

// Blame returns the origin of each line of a file that has this content. Spacing does not count.
func (r Repo) Blame(path string, content []byte) ([]Origin, error) {
	options := []string{"--porcelain", "-w", "--no-textconv", "--contents", "-", "--", path}
	out, err := r.Feed(string(content), append([]string{"blame"}, options...)...)
	if err != nil { // a global blame.ignoreRevsFile fails in each repository that lacks the file
		out, err = r.Feed(string(content), append([]string{"blame", "--no-ignore-revs-file"}, options...)...)
	}
	if err != nil {
		return nil, err
	}
	// Each line of the file follows a header that names its commit. What is known of the commit comes
	// between the two, the first time only.
	var origins []Origin
	var current *Origin
	known := map[string]*Origin{}
	for line := range strings.Lines(string(out)) {
		if line[0] == '\t' && current != nil {
			origins = append(origins, *current)
			current = nil
			continue
		}
		key, value, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " ")
		switch {
		case current == nil:
			if known[key] == nil {
				known[key] = &Origin{Commit: &Commit{Hash: key}}
			}
			current = known[key]
		case key == "author-time":
			current.AuthoredAt = milliseconds(value)
		case key == "committer-time":
			current.CommittedAt = milliseconds(value)
		case key == "summary":
			current.Subject = value
		case key == "filename":
			current.Path = unquote(value)
		}
	}
	for i := range origins {
		if strings.Trim(origins[i].Hash, "0") == "" {
			origins[i].Commit = nil
		}
	}
	return origins, nil
}

func milliseconds(seconds string) int64 {
	n, _ := strconv.ParseInt(seconds, 10, 64) // a commit may have no readable date
	return 1000 * n
}

// unquote reads a path that git may have written as a C string.
func unquote(path string) string {
	if plain, err := strconv.Unquote(path); err == nil && path[0] == '"' {
		return plain
	}
	return path
}
