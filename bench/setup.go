package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
)

type bench struct {
	grows                         string // the transcript that is appended to, if not a small one of the bench's own
	home, projects                string
	lore, rg, ccusage, agentsview string // programs
	historyBytes, historyFiles    int64
	vault                         string // for the job at hand, if it has one
	isUpgrading                   bool   // so the worker is meant to be at work beside what is timed

	model, onnx string  // folders
	usesModel   bool    // not before timeMeaning, or the worker would embed during the other jobs
	idleShare   float64 // of a core, that the daemon takes
	tokens      int     // in the texts that the encoders get

	fingerprintShare float64 // of the index without them

	jobs []*job // in the order first run
}

func newBench(scratch, history, peers, lore string) (_ *bench, err error) {
	b := &bench{home: scratch}
	if b.projects, err = findProjects(history); err != nil {
		return nil, err
	}
	if b.rg, err = exec.LookPath("rg"); err != nil {
		return nil, err
	}
	if b.ccusage, err = findPeer(peers, "node_modules/@ccusage/ccusage-*/bin/ccusage"); err != nil {
		return nil, err
	}
	if b.agentsview, err = findPeer(peers, "venv/lib/python*/site-packages/agentsview/bin/agentsview"); err != nil {
		return nil, err
	}
	if b.onnx, err = findPeer(peers, "onnx"); err != nil {
		return nil, err
	}
	if lore == "" {
		lore = filepath.Join(scratch, "lore")
		build := exec.Command("go", "build", "-o", lore, "lore/cmd/lore")
		build.Env, build.Stderr = append(os.Environ(), "CGO_ENABLED=0"), os.Stderr
		if err := build.Run(); err != nil {
			return nil, fmt.Errorf("building lore: %w", err)
		}
	}
	if b.lore, err = filepath.Abs(lore); err != nil {
		return nil, err
	}
	if b.historyBytes, b.historyFiles, err = measureFolder(b.projects); err != nil {
		return nil, err
	}
	if err := os.Mkdir(filepath.Join(scratch, ".claude"), 0o700); err != nil {
		return nil, err
	}
	return b, os.Symlink(b.projects, filepath.Join(scratch, ".claude", "projects"))
}

func findProjects(history string) (string, error) {
	for _, below := range []string{".claude/projects", "projects", "."} {
		if path, err := filepath.EvalSymlinks(filepath.Join(history, below)); err == nil {
			return filepath.Abs(path)
		}
	}
	return "", fmt.Errorf("%s is not a folder", history)
}

// findPeer returns a native binary, so that no peer is charged for starting Node or Python.
func findPeer(peers, pattern string) (string, error) {
	found, err := filepath.Glob(filepath.Join(peers, pattern))
	if err != nil || len(found) == 0 {
		return "", fmt.Errorf("%s has no %s; run bench/install-peers %[1]s", peers, filepath.Base(pattern))
	}
	return filepath.Abs(found[0])
}

func measureFolder(dir string) (bytes, files int64, err error) {
	err = filepath.WalkDir(dir, func(_ string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		bytes += info.Size()
		files++
		return nil
	})
	return bytes, files, err
}

func (b *bench) loreHome() string       { return filepath.Join(b.home, ".claude", "lore") }
func (b *bench) agentsviewHome() string { return filepath.Join(b.home, "agentsview") }
func (b *bench) liveFolder() string     { return filepath.Join(b.home, "live") }

func (b *bench) environment() []string {
	model := ""
	if b.usesModel {
		model = b.model
	}
	return []string{
		"LORE_MODEL=" + model, "LORE_VAULT=" + b.vault,
		"HOME=" + b.home, "PATH=" + os.Getenv("PATH"), "TZ=UTC", "CLAUDE_PROJECTS_DIR=" + b.projects, "AGENTSVIEW_DATA_DIR=" + b.agentsviewHome(),
		"AGENTSVIEW_NO_DAEMON=1", "AGENTSVIEW_TELEMETRY_ENABLED=0", "AGENTSVIEW_DISABLE_UPDATE_CHECK=1",
	}
}

// resetLore leaves lore no store, and a second transcript folder that the bench may write to.
func (b *bench) resetLore() error {
	for _, dir := range []string{b.loreHome(), b.liveFolder()} {
		if err := os.RemoveAll(dir); err != nil {
			return err
		}
	}
	for _, dir := range []string{b.loreHome(), filepath.Join(b.liveFolder(), "-bench")} {
		if err := os.MkdirAll(dir, 0o700); err != nil {
			return err
		}
	}
	return b.configure(false)
}

// configure leaves the archive off but for its own job, since a hook's worker would write it during the others.
func (b *bench) configure(archives bool) error {
	config, err := json.Marshal(struct {
		Dirs    []string `json:"transcript_dirs"`
		Archive bool     `json:"archive"`
	}{[]string{b.liveFolder()}, archives})
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(b.loreHome(), "config.json"), config, 0o600)
}

// appendPrompt grows a session, as a running agent does.
func (b *bench) appendPrompt(word string) error { return b.appendText(word, "please look at "+word) }

func (b *bench) appendText(id, prompt string) error {
	text, err := json.Marshal(prompt)
	if err != nil {
		return err
	}
	file, err := os.OpenFile(cmp.Or(b.grows, filepath.Join(b.liveFolder(), "-bench", "live.jsonl")), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(file, `{"type":"user","uuid":%q,"cwd":"/bench","message":{"content":%s}}`+"\n"+
		`{"type":"assistant","uuid":"r%[1]s","timestamp":"2026-06-01T12:00:00Z","message":{"id":"%[1]s","model":"claude-sonnet-4-6","content":[],"usage":{"output_tokens":9}}}`+"\n", id, text)
	return errors.Join(err, file.Close())
}
