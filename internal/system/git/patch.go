package git

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/bluekeyes/go-gitdiff/gitdiff"
)

// A Change is what a commit did to one file. Changes of spacing are left out.
type Change struct {
	Path    string     // from the top of the working tree; the former one, if the file was deleted
	OldPath string     // "" if the file is new
	Hunks   [][]string // each line starts with ' ', '-' or '+'

	IsBinary bool // or git takes it for that, so it has no hunks
}

// diffOptions undo whatever the user's settings would make of a diff.
var diffOptions = []string{
	"--patch", "--ignore-all-space", "--find-renames", "--no-color", "--no-ext-diff", "--no-textconv", "--no-relative",
	"--ignore-submodules", "--src-prefix=a/", "--dst-prefix=b/",
}

// largeFilesAreBinary spares git the comparing of data and generated files.
var largeFilesAreBinary = []string{"-c", "core.bigFileThreshold=1m"}

// largestPatch is the most bytes that are read of one commit. A larger one imports or generates code.
const largestPatch = 16 << 20

// Commits lists the commits that some arguments of git log choose, in its order.
func (r Repo) Commits(args ...string) ([]Commit, error) {
	out, err := r.Run(slices.Concat([]string{"log", "--no-show-signature", "--no-notes", "--format=%H %at %ct %s"}, args, []string{"--"})...)
	if err != nil {
		return nil, err
	}
	var commits []Commit
	for line := range strings.SplitSeq(out, "\n") {
		if fields := strings.SplitN(line, " ", 4); len(fields) == 4 {
			commits = append(commits, Commit{Hash: fields[0], AuthoredAt: milliseconds(fields[1]), CommittedAt: milliseconds(fields[2]), Subject: fields[3]})
		}
	}
	return commits, nil
}

// Diff returns the changes from one commit, or from nothing, to another. Each has the whole of its file.
func (r Repo) Diff(from, to string) ([]Change, error) {
	if from == "" {
		from = r.Value("hash-object", "-t", "tree", "--stdin")
	}
	var patch firstBytes
	args := slices.Concat(largeFilesAreBinary, []string{"diff", "--unified=1000000"}, diffOptions, []string{from, to, "--"})
	if err := r.stream(context.Background(), "", &patch, args...); err != nil {
		return nil, err
	}
	return parsePatch(patch), nil
}

// firstBytes keeps the start of a patch.
type firstBytes []byte

func (b *firstBytes) Write(data []byte) (int, error) {
	if len(*b) < largestPatch {
		*b = append(*b, data...)
	}
	return len(data), nil
}

// EachPatch visits the changes of some commits in their order, without the lines around them.
// When ctx ends, it returns that error.
func (r Repo) EachPatch(ctx context.Context, hashes []string, visit func(hash string, changes []Change)) error {
	const startMark = "\x00"
	args := slices.Concat(largeFilesAreBinary, []string{
		"log", "--stdin", "--no-walk=unsorted", "--root", "--no-show-signature", "--no-notes", "--format=%x00%H", "--unified=0",
	}, diffOptions)
	output, input := io.Pipe()
	defer output.Close()
	go func() { input.CloseWithError(r.stream(ctx, strings.Join(hashes, "\n")+"\n", input, args...)) }()

	var hash string
	var patch []byte
	endCommit := func() {
		if hash != "" {
			visit(hash, parsePatch(patch))
		}
	}
	lines := bufio.NewReader(output)
	for {
		line, err := lines.ReadString('\n')
		if errors.Is(err, io.EOF) {
			endCommit()
			return nil
		}
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if err != nil {
			return err
		}
		if next, isStart := strings.CutPrefix(line, startMark); isStart {
			endCommit()
			hash, patch = strings.TrimSpace(next), patch[:0]
		} else if len(patch) < largestPatch {
			patch = append(patch, line...)
		}
	}
}

func parsePatch(patch []byte) (changes []Change) {
	files, _, _ := gitdiff.Parse(bytes.NewReader(patch)) // one that was cut still gives its first files
	for _, file := range files {
		change := Change{Path: file.NewName, OldPath: file.OldName, IsBinary: file.IsBinary}
		if file.IsDelete {
			change.Path = file.OldName
		}
		for _, fragment := range file.TextFragments {
			lines := make([]string, len(fragment.Lines))
			for i, line := range fragment.Lines {
				lines[i] = strings.TrimSuffix(line.String(), "\n")
			}
			change.Hunks = append(change.Hunks, lines)
		}
		changes = append(changes, change)
	}
	return changes
}
