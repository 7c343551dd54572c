package aider

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"lore/internal/transcript/extract"
	"lore/internal/transcript/loose"
	"lore/internal/transcript/snapshot"
)

// A history is a file, split into its sessions.
type history struct {
	path     string
	info     fs.FileInfo
	sessions []session
}

type session struct{ id, text string }

func (s session) stamp() uint64 { return xxhash.Sum64String(s.text) }

func (a *Agent) sessionsIn(path string) ([]session, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if had := a.last; had.path == path && had.info.Size() == info.Size() && had.info.ModTime().Equal(info.ModTime()) {
		return had.sessions, nil
	}
	data, err := snapshot.ReadFile(path)
	if err != nil {
		return nil, err
	}
	a.last = history{path, info, split(strings.ToValidUTF8(strings.ReplaceAll(string(data), "\r\n", "\n"), "\uFFFD"))}
	return a.last.sessions, nil
}

const startLine = "# aider chat started at "

var startTime = loose.Pattern(`^\d{4}-\d\d-\d\d \d\d:\d\d:\d\d\n`)

// split leaves out a start at which nothing was asked, and a last line that is not whole.
func split(text string) (sessions []session) {
	text = text[:strings.LastIndexByte(text, '\n')+1]
	isTaken := map[string]bool{}
	add := func(text string) {
		start, _, _ := strings.Cut(text, "\n")
		prompt := firstPrompt(text)
		if prompt == "" {
			return
		}
		id := snapshot.UID(start, prompt) // the same wherever the project lies
		for isTaken[id] {
			id = snapshot.UID(id)
		}
		isTaken[id] = true
		sessions = append(sessions, session{id, text})
	}
	from, offset := 0, 0
	for line := range strings.Lines(text) {
		if time, isStart := strings.CutPrefix(line, startLine); isStart && startTime().MatchString(time) {
			add(text[from:offset])
			from = offset
		}
		offset += len(line)
	}
	add(text[from:])
	return sessions
}

func firstPrompt(text string) string {
	for line := range strings.Lines(text) {
		if _, isPrompt := cutMarks(line, promptMark); isPrompt {
			return line
		}
	}
	return ""
}

// A record is the one record of an extract.
type record struct {
	Folder   string `json:"folder"`
	Markdown string `json:"markdown"`
}

func (a *Agent) records(path, id string, use func(extract.Each[record]) error) error {
	sessions, err := a.sessionsIn(path)
	if err != nil {
		return err
	}
	i := slices.IndexFunc(sessions, func(s session) bool { return s.id == id })
	if i < 0 {
		return fs.ErrNotExist
	}
	return use(func(visit func(*record) error) error { return visit(&record{filepath.Dir(path), sessions[i].text}) })
}
