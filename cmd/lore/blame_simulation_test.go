package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// TestBlameOfASimulatedHistory makes up weeks of work by agents and a human in a real repository,
// and compares lore's answers with who wrote each line. Formatting, a move, a rename, a squash, a
// rebase and a revert keep a line's author. Whoever changes one of its words becomes its author.
//
// With -v it lists the misses by event. With -artifacts it keeps each home, whose repository is "shop".
func TestBlameOfASimulatedHistory(t *testing.T) {
	for _, seed := range []uint64{1, 2} {
		t.Run(fmt.Sprint("seed", seed), func(t *testing.T) {
			t.Parallel()
			s := newSimulation(t, seed)
			s.live()
			s.run("lore", "index")

			coverage, precision := s.scoreLines()
			if got := coverage.report(t, "sessions' lines that are given the right session"); got <= 78 {
				t.Errorf("coverage is %.1f%%, want over 78%%", got)
			}
			if got := precision.report(t, "lines given a session for which it is right"); got < 95 {
				t.Errorf("precision is %.1f%%, want at least 95%%", got)
			}
			found, leftAlone := s.scoreCommits()
			if got := found.report(t, "commits of sessions' lines that list a right session"); got < 75 {
				t.Errorf("%.1f%% of commits find their session, want at least 75%%", got)
			}
			if got := leftAlone.report(t, "commits of a human's work that list no session"); got < 95 {
				t.Errorf("%.1f%% of a human's commits list no session, want at least 95%%", got)
			}
		})
	}
}

func (s *simulation) scoreLines() (coverage, precision scorecard) {
	coverage, precision = scorecard{}, scorecard{}
	for _, path := range s.paths() {
		f := s.files[path]
		for i, got := range s.blame(path) {
			line := f.lines[i]
			if line.text == "" {
				continue
			}
			example := fmt.Sprintf("%s:%d is by %s, not %s: %s", path, i+1, cmp.Or(line.author, "a human"), cmp.Or(got, "unknown"), line.text)
			if line.author != byHuman {
				coverage.add(line.event, got == line.author, example)
			}
			if got != "" {
				precision.add(line.event, got == line.author, example)
			}
		}
	}
	return coverage, precision
}

// blame returns the session that lore gives each line of a file, or "" where it gives none.
func (s *simulation) blame(path string) (sessions []string) {
	onDisk, err := os.ReadFile(filepath.Join(s.repo, path))
	s.check(err)
	if string(onDisk) != s.files[path].String() {
		s.Fatalf("the simulation has lost track of %s", path)
	}
	var answer struct {
		Lines []struct {
			Start, End int
			SessionID  string `json:"session_id"`
		}
	}
	s.check(json.Unmarshal([]byte(s.run("lore", "blame", path, "--json")), &answer))
	for _, run := range answer.Lines {
		if run.Start != len(sessions)+1 || run.End < run.Start {
			s.Fatalf("%s: lines %d-%d follow line %d", path, run.Start, run.End, len(sessions))
		}
		sessions = append(sessions, slices.Repeat([]string{run.SessionID}, run.End-run.Start+1)...)
	}
	if want := len(s.files[path].lines); len(sessions) != want {
		s.Fatalf("%s: blame covers %d lines of %d", path, len(sessions), want)
	}
	return sessions
}

func (s *simulation) scoreCommits() (found, leftAlone scorecard) {
	found, leftAlone = scorecard{}, scorecard{}
	for entry := range strings.Lines(s.run("git", "log", "--format=%H %s")) {
		hash, subject, _ := strings.Cut(strings.TrimSpace(entry), " ")
		truth, ok := s.commits[subject]
		if !ok {
			continue // a revert, which may fairly list the sessions whose lines it brings back, or none
		}
		listed := s.sessionsOfCommit(hash)
		example := fmt.Sprintf("%.10s is by %v, not %v", hash, truth.sessions, listed)
		if len(truth.sessions) == 0 {
			leftAlone.add(truth.event, len(listed) == 0, example)
			continue
		}
		isRight := slices.ContainsFunc(listed, func(id string) bool { return slices.Contains(truth.sessions, id) })
		found.add(truth.event, isRight, example)
	}
	return found, leftAlone
}

func (s *simulation) sessionsOfCommit(hash string) (sessions []string) {
	var answer struct {
		Made []struct {
			Session struct {
				ID string `json:"session_id"`
			}
		}
	}
	s.check(json.Unmarshal([]byte(s.run("lore", "graph", "commit", hash, "--json")), &answer))
	for _, made := range answer.Made {
		sessions = append(sessions, made.Session.ID)
	}
	return sessions
}

// A scorecard has the right and wrong answers to one question, by event.
type scorecard map[string]eventScore

type eventScore struct {
	right  int
	misses []string
}

func (c scorecard) add(event string, isRight bool, example string) {
	score := c[event]
	if isRight {
		score.right++
	} else {
		score.misses = append(score.misses, example)
	}
	c[event] = score
}

// report logs the score and a few of each event's misses, and returns the percentage that was right.
func (c scorecard) report(t *testing.T, title string) float64 {
	t.Helper()
	var right, total int
	var details strings.Builder
	for _, event := range slices.Sorted(maps.Keys(c)) {
		score := c[event]
		missed := len(score.misses)
		right += score.right
		total += score.right + missed
		if missed > 0 {
			fmt.Fprintf(&details, "\n%s: missed %d of %d", event, missed, score.right+missed)
		}
		examples := min(missed, 3)
		for i := range examples {
			details.WriteString("\n    " + score.misses[i*missed/examples])
		}
	}
	percent := 100 * float64(right) / float64(max(total, 1))
	t.Logf("%s: %d of %d, %.1f%%%s", title, right, total, percent, &details)
	return percent
}
