package main

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

// A simulation is a home with a git repository, and the truth about who wrote what is in it.
type simulation struct {
	storedHome
	coder
	repo       string
	now        time.Time
	event      string // the one under way
	sessions   int
	files      map[string]codeFile   // the working tree, by path
	commits    map[string]trueCommit // by subject, which outlasts a rebase
	lastCommit time.Time
}

type trueCommit struct {
	event    string
	sessions []string // whose new lines it holds
}

func newSimulation(t *testing.T, seed uint64) *simulation {
	home := storedHome{t, t.ArtifactDir()}
	s := &simulation{
		storedHome: home,
		coder:      coder{rand.New(rand.NewPCG(seed, 0))},
		repo:       home.path("shop"),
		now:        time.Date(2026, 1, 5, 9, 0, 0, 0, time.UTC),
		files:      map[string]codeFile{},
		commits:    map[string]trueCommit{},
	}
	s.check(os.Mkdir(s.repo, 0o700))
	s.run("git", "init", "--initial-branch=main")
	s.run("git", "config", "user.name", "Pat")
	s.run("git", "config", "user.email", "pat@example.com")
	s.run("git", "config", "maintenance.auto", "false")
	return s
}

// run runs a program in the repository. Git takes its dates from the simulated clock.
func (s *simulation) run(program string, args ...string) string {
	s.Helper()
	var stderr strings.Builder
	date := s.now.Format(time.RFC3339)
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Stderr = s.repo, &stderr
	cmd.Env = []string{
		"HOME=" + s.dir, "TZ=UTC", "PATH=" + os.Getenv("PATH"),
		"GIT_CONFIG_NOSYSTEM=1", "GIT_AUTHOR_DATE=" + date, "GIT_COMMITTER_DATE=" + date,
	}
	out, err := cmd.Output()
	if err != nil {
		s.Fatalf("%s %q: %v\n%s%s", program, args, err, out, &stderr)
	}
	return string(out)
}

// wait moves the clock on by at least a second, and at most a second more than the limit.
func (s *simulation) wait(limit time.Duration) {
	seconds := 1 + s.IntN(int(limit.Seconds()))
	s.now = s.now.Add(time.Duration(seconds) * time.Second)
}

func (s *simulation) writeFile(path, text string) {
	s.check(os.MkdirAll(filepath.Dir(path), 0o700))
	s.check(os.WriteFile(path, []byte(text), 0o600))
	s.check(os.Chtimes(path, s.now, s.now))
}

// save puts a file in the working tree.
func (s *simulation) save(path string, f codeFile) {
	s.wait(time.Second)
	s.files[path] = f
	s.writeFile(filepath.Join(s.repo, path), f.String())
}

func (s *simulation) paths() []string { return slices.Sorted(maps.Keys(s.files)) }

func (s *simulation) anyFile() (string, codeFile) {
	path := pickOne(s.coder, s.paths())
	return path, s.files[path]
}

func (s *simulation) newPath() string {
	for {
		path := s.fill(pickOne(s.coder, []string{"src/NOUNNoun.ts", "src/api/VERBNoun.ts"}))
		if _, err := os.Stat(filepath.Join(s.repo, path)); err != nil {
			return path
		}
	}
}

// touched returns a copy of the lines that names the event under way.
func (s *simulation) touched(lines []codeLine) []codeLine {
	lines = slices.Clone(lines)
	for i := range lines {
		lines[i].event = s.event
	}
	return lines
}

// signed returns a copy of the lines, as the author writes them now.
func (s *simulation) signed(author string, lines []codeLine) []codeLine {
	s.wait(time.Minute)
	lines = s.touched(lines)
	for i := range lines {
		lines[i].author, lines[i].written = author, s.now
	}
	return lines
}

// commit commits the working tree by hand, some minutes or hours later.
func (s *simulation) commit() {
	truth := trueCommit{event: s.event}
	for _, path := range s.paths() {
		for _, line := range s.files[path].lines {
			isNew := line.written.After(s.lastCommit)
			if isNew && line.author != byHuman && !slices.Contains(truth.sessions, line.author) {
				truth.sessions = append(truth.sessions, line.author)
			}
		}
	}
	subject := fmt.Sprint("Change ", len(s.commits)+1)
	s.commits[subject] = truth
	s.wait(pickOne(s.coder, []time.Duration{5 * time.Minute, time.Hour, 20 * time.Hour}))
	s.run("git", "add", "--all")
	s.run("git", "commit", "--allow-empty", "--message", subject)
	s.lastCommit = s.now
}
