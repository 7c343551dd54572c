// Package tally owns the count of what lore has told agents unasked. It is a file with a line for
// each time that a hook spoke: the Unix time, the voice and the characters. Hooks only append to
// it, so none waits for another.
package tally

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"lore/internal/index/scope"
)

// A Voice is one of the ways in which lore speaks unasked.
type Voice string

// The voices. What DueNotes says is a part of the briefing, and its characters count there.
const (
	OfBriefing  Voice = "briefing"
	OfDueNotes  Voice = "due_notes"
	OfFixes     Voice = "fixes"
	OfDeadEnds  Voice = "dead_ends"
	OfHandBack  Voice = "hand_back"
	OfPrompts   Voice = "prompt_recall"
	OfLibrarian Voice = "librarian"
)

// Voices lists them all.
func Voices() []Voice {
	return []Voice{OfBriefing, OfDueNotes, OfFixes, OfDeadEnds, OfHandBack, OfPrompts, OfLibrarian}
}

// Spoken is how much a voice has said.
type Spoken struct {
	Times      int `json:"times"`
	Characters int `json:"characters"`
}

// A Tally is all that lore has put into agents' contexts.
type Tally struct {
	Since      scope.Instant     `json:"since"`
	Characters int               `json:"characters"`
	ByVoice    map[Voice]*Spoken `json:"by_kind"`
}

func tallyPath(stateDir string) string { return filepath.Join(stateDir, "spoken") }

// Add records that a voice said so many characters.
func Add(stateDir string, voice Voice, characters int) error {
	if err := os.MkdirAll(stateDir, 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(tallyPath(stateDir), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(file, "%d %s %d\n", time.Now().Unix(), voice, characters)
	return errors.Join(err, file.Close())
}

// Read adds the tally up. It passes over a line that was cut off.
func Read(stateDir string) (Tally, error) {
	t := Tally{ByVoice: map[Voice]*Spoken{}}
	for _, voice := range Voices() {
		t.ByVoice[voice] = &Spoken{}
	}
	file, err := os.Open(tallyPath(stateDir))
	if errors.Is(err, os.ErrNotExist) {
		return t, nil
	} else if err != nil {
		return t, err
	}
	defer file.Close()
	for lines := bufio.NewScanner(file); lines.Scan(); {
		fields := strings.Fields(lines.Text())
		if len(fields) != 3 || t.ByVoice[Voice(fields[1])] == nil {
			continue
		}
		at, _ := strconv.ParseInt(fields[0], 10, 64)
		characters, _ := strconv.Atoi(fields[2])
		spoken := t.ByVoice[Voice(fields[1])]
		spoken.Times++
		spoken.Characters += characters
		t.Characters += characters
		if t.Since == 0 {
			t.Since = scope.Instant(1000 * at)
		}
	}
	return t, nil
}
