package blame

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"syscall"

	"lore/internal/answer/revision"
	"lore/internal/index/scope"
	"lore/internal/store"
	"lore/internal/system/git"
	"lore/internal/system/project"
	"lore/internal/system/samepath"
	"lore/internal/system/textfile"
	"lore/internal/text/lineprint"
	"lore/internal/text/redact"
)

// This file gets a file's lines, and what git says of each.

// A file is one that is being traced.
type file struct {
	*Blame
	checkout *checkout
	target   *target
	records  revision.Query // says where transcripts are
}

// open takes the file on disk or, if there is none, the last version that a transcript holds.
func open(tx *store.Tx, q Query) (*file, error) {
	f, err := openOnDisk(tx, q.PathHere, q.UserHome)
	if !isAbsent(err) {
		return f, err
	}
	version, err := revision.Get(tx, q.Query, "")
	if errors.Is(err, revision.ErrNoFile) {
		return nil, fmt.Errorf("there is no file %s here, and %w it", q.Name, revision.ErrNoFile)
	}
	if err != nil {
		return nil, err
	}
	// The end of a path may name a file that is on disk elsewhere.
	for _, elsewhere := range []string{version.File.FullPath(), version.Path} {
		if f, err := openOnDisk(tx, elsewhere, q.UserHome); !isAbsent(err) {
			return f, err
		}
	}
	return openRecorded(tx, version)
}

func isAbsent(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}

func newFile(c *checkout, relative, text string) *file {
	lines := textfile.Source{Text: redact.KeepingLines(text)}.Lines()
	return &file{
		Blame:    &Blame{Path: relative, ProjectPath: c.project, Text: lines},
		checkout: c,
		target:   &target{path: relative, lines: make([]line, len(lines)), text: lineprint.NewText(lines)},
	}
}

func openOnDisk(tx *store.Tx, typed, userHome string) (*file, error) {
	source, err := textfile.ReadSource(typed)
	if err != nil {
		return nil, err
	}
	resolved := project.Clean(new(samepath.Comparer).Resolve(typed))
	c, err := checkoutAround(tx, path.Dir(resolved), userHome)
	if err != nil {
		return nil, err
	}
	f := newFile(c, strings.TrimPrefix(resolved[len(c.top):], "/"), source.Text)
	for i := range f.target.lines {
		f.target.lines[i] = line{likelyBy: source.SavedAt.UnixMilli() + git.ClockSkew, certainlyBy: never}
	}
	if c.isInGit {
		f.target.askingGit.Go(func() { f.askGit(source.Bytes) })
	}
	return f, nil
}

func openRecorded(tx *store.Tx, version *revision.Content) (*file, error) {
	c, err := newCheckout(tx, "", version.File.ProjectPath)
	if err != nil {
		return nil, err
	}
	f := newFile(c, strings.TrimPrefix(version.File.Path, "/"), version.Text)
	f.Path, f.RecordedAt = version.File.Path, version.Timestamp
	if version.Partial {
		f.Warnings = append(f.Warnings, "this version may not be the whole file: "+version.Reason)
	}
	at := int64(version.Timestamp)
	if version.Timestamp == scope.Instant(0) {
		at = never
	}
	for i := range f.target.lines {
		f.target.lines[i] = line{likelyBy: at, certainlyBy: at}
	}
	return f, nil
}

// askGit notes each line's commit. If git cannot say, the lines go by their content alone.
func (f *file) askGit(content []byte) {
	t, repo := f.target, f.checkout.repo()
	origins, err := repo.Blame(t.path, content)
	if _, isGits := errors.AsType[*git.Error](err); isGits && repo.Is("rev-parse", "--git-dir") && !repo.Is("cat-file", "-e", "HEAD:"+t.path) {
		f.InGit = true // and the file was never committed
		return
	}
	if err != nil {
		f.Warnings = append(f.Warnings, fmt.Sprintf("this goes by content alone, and shows no commits: %v", err))
		return
	}
	f.InGit = true
	if len(origins) < len(t.lines) { // git counts the lines of UTF-16 its own way
		return
	}
	for i, origin := range origins[:len(t.lines)] {
		if origin.Path != t.path && !slices.Contains(t.formerPaths, origin.Path) {
			t.formerPaths = append(t.formerPaths, origin.Path)
		}
		if origin.Commit != nil {
			t.lines[i] = committedLine(origin.Commit)
			t.commitTimes = append(t.commitTimes, origin.AuthoredAt)
		}
	}
	slices.Sort(t.commitTimes)
	t.commitTimes = slices.Compact(t.commitTimes)
}
