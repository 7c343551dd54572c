package conformance

import (
	"bytes"
	"encoding/json"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/ncruces/go-sqlite3"

	"lore/internal/system/config"
	"lore/internal/transcript/editor"
)

// Growing returns steps that copy a folder into the home. Files of lines grow by pieces that
// end anywhere, even within a character, and other files come first and whole.
func Growing(t *testing.T, folder string) (steps []Step) {
	r := rand.New(rand.NewPCG(1, 1))
	must(t, fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(filepath.Join(folder, name))
		if !strings.HasSuffix(name, ".jsonl") {
			steps = slices.Insert(steps, 0, Append(name, string(data)))
			return err
		}
		for line := range bytes.Lines(data) {
			cut := r.IntN(len(line))
			steps = append(steps, Append(name, string(line[:cut])), Append(name, string(line[cut:])))
		}
		return err
	}))
	return steps
}

// Append returns the step that adds to a file, by its path from the home.
func Append(name, text string) Step {
	return func(t *testing.T, home string) {
		path := filepath.Join(home, name)
		must(t, os.MkdirAll(filepath.Dir(path), 0o700))
		file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
		must(t, err)
		defer file.Close()
		_, err = file.WriteString(text)
		must(t, err)
	}
}

// Write returns the step that replaces a file, by its path from the home.
func Write(name, text string) Step {
	return func(t *testing.T, home string) {
		path := filepath.Join(home, name)
		must(t, os.MkdirAll(filepath.Dir(path), 0o700))
		must(t, os.WriteFile(path, []byte(text), 0o600))
	}
}

// Resaving returns steps that save a file again and again, with one more item of a JSON list each
// time. document has LIST where the list goes.
func Resaving(t *testing.T, name, document, list string) (steps []Step) {
	var items []json.RawMessage
	must(t, json.Unmarshal([]byte(list), &items))
	for i := range items {
		soFar, err := json.Marshal(items[:i+1])
		must(t, err)
		steps = append(steps, Write(name, strings.Replace(document, "LIST", string(soFar), 1)))
	}
	return steps
}

// SQL returns a step for each of some statements, which it runs in a database.
func SQL(name string, statements ...string) (steps []Step) {
	for _, statement := range statements {
		steps = append(steps, func(t *testing.T, home string) {
			path := filepath.Join(home, name)
			must(t, os.MkdirAll(filepath.Dir(path), 0o700))
			conn, err := sqlite3.Open(path)
			must(t, err)
			must(t, conn.Exec("PRAGMA synchronous = off; "+statement))
			must(t, conn.Close())
		})
	}
	return steps
}

// Below returns the path from the home of a folder that depends on the system.
func Below(t *testing.T, folder func(*config.Config) string) string {
	home := t.TempDir()
	below, err := filepath.Rel(home, folder(configOf(home, home)))
	must(t, err)
	return filepath.ToSlash(below)
}

// InEditor returns the path from the home of something in an editor's User folder.
func InEditor(t *testing.T, name, path string) string {
	return Below(t, func(cfg *config.Config) string { return editor.UserDir(cfg, name) }) + "/" + path
}
