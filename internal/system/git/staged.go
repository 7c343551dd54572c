package git

import (
	"bytes"
	"errors"
	"strconv"
	"strings"
)

// A File is a path with its content.
type File struct {
	Path string
	Data []byte
}

// Staged returns the regular files, of at most maxBytes, that the next commit adds or
// changes, as they are staged. A renamed file counts as added. paths may narrow them.
func (r Repo) Staged(maxBytes int, paths ...string) ([]File, error) {
	raw, err := r.Run(append([]string{"diff", "--cached", "--raw", "-z", "--no-abbrev", "--no-renames", "--diff-filter=AMT"}, Literal(paths)...)...)
	if err != nil || raw == "" {
		return nil, err
	}
	var names, blobs []string
	for parts := strings.Split(raw, "\x00"); len(parts) >= 2; parts = parts[2:] {
		if facts := strings.Fields(parts[0]); len(facts) == 5 && strings.HasPrefix(facts[1], "100") {
			names = append(names, parts[1])
			blobs = append(blobs, facts[3]+"\n")
		}
	}
	sizes, err := r.Feed(strings.Join(blobs, ""), "cat-file", "--batch-check=%(objectsize)")
	if err != nil {
		return nil, err
	}
	var files []File
	var wanted strings.Builder
	for i, text := range strings.Fields(string(sizes)) {
		if size, err := strconv.Atoi(text); err == nil && size <= maxBytes && i < len(names) {
			files = append(files, File{names[i], make([]byte, size)})
			wanted.WriteString(blobs[i])
		}
	}
	contents, err := r.Feed(wanted.String(), "cat-file", "--batch")
	if err != nil {
		return nil, err
	}
	for i := range files {
		_, contents, _ = bytes.Cut(contents, []byte("\n"))
		if len(contents) <= len(files[i].Data) {
			return nil, errors.New("git cat-file gave less than it announced")
		}
		contents = contents[copy(files[i].Data, contents)+1:]
	}
	return files, nil
}
