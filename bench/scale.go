package main

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"lore/internal/frontend/terminal"
)

// scale times the jobs that must not slow down much: on a history, on a larger one, and on the first
// as a single transcript.
func scale(scratch, history, larger, peers, lore string, out io.Writer) error {
	single := filepath.Join(scratch, "single", "-one", "one.jsonl")
	var runs []*bench
	for i, dir := range []string{history, larger, filepath.Dir(filepath.Dir(single))} {
		home := filepath.Join(scratch, fmt.Sprint("home", i))
		if err := os.Mkdir(home, 0o700); err != nil {
			return err
		}
		if i == 2 {
			if err := joinTranscripts(runs[0].projects, single); err != nil {
				return err
			}
		}
		b, err := newBench(home, dir, peers, lore)
		if err != nil {
			return err
		}
		lore, runs = b.lore, append(runs, b)
		if i == 2 {
			b.grows = single
		}
		fmt.Fprintln(os.Stderr, "indexing", dir)
		if _, err := b.output(b.rg, "--no-ignore", "-c", "type", b.projects); err != nil { // into the page cache
			return err
		}
		if err := b.timeIndex(); err != nil {
			return err
		}
	}
	for range 3 {
		for _, b := range runs {
			if err := b.timeSearches(false); err != nil {
				return err
			}
			if err := b.timeAppends(); err != nil {
				return err
			}
			if err := b.timeHooks(); err != nil {
				return err
			}
		}
	}
	return reportScale(out, runs)
}

// joinTranscripts writes every line of a history into one session.
func joinTranscripts(projects, path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	w, session := bufio.NewWriter(file), regexp.MustCompile(`"sessionId":"[^"]*"`)
	err = filepath.WalkDir(projects, func(name string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(name, ".jsonl") {
			return err
		}
		data, err := os.ReadFile(name)
		if err != nil || len(data) == 0 {
			return err
		}
		if id := session.Find(data); id != nil {
			data = bytes.ReplaceAll(data, id, []byte(`"sessionId":"one"`))
		}
		data = bytes.ReplaceAll(data, []byte(`"isSidechain":true`), []byte(`"isSidechain":false`))
		_, err = w.Write(append(bytes.TrimRight(data, "\n"), '\n'))
		return err
	})
	if err != nil {
		return errors.Join(err, file.Close())
	}
	return errors.Join(w.Flush(), file.Close())
}

func reportScale(w io.Writer, runs []*bench) error {
	var out strings.Builder
	var missed error
	row := func(name string, cell func(*bench) string, last string) {
		out.WriteString("| " + strings.TrimPrefix(name, "lore: "))
		for _, b := range runs {
			out.WriteString(" | " + cell(b))
		}
		out.WriteString(" | " + last + " |\n")
	}
	row("Job", func(b *bench) string {
		return terminal.Bytes(b.historyBytes) + " in " + terminal.Count(b.historyFiles, "file")
	}, "Most times the first")
	out.WriteString("|---|--:|--:|--:|--:|\n")
	for _, j := range runs[0].jobs {
		worst, mostTimes := 0.0, 3.0
		for _, b := range runs[1:] {
			worst = max(worst, median(b.job(j.name).wall).Seconds()/median(j.wall).Seconds())
		}
		if j.name == loreIndex {
			mostTimes = 1.25 * float64(runs[1].historyBytes) / float64(runs[0].historyBytes)
		}
		verdict := fmt.Sprintf("%.1f", worst)
		if worst > mostTimes {
			verdict, missed = verdict+" MISSED", errMissed
		}
		row(j.name, func(b *bench) string { return duration(median(b.job(j.name).wall)) }, verdict)
		if j.name == loreIndex {
			const mostMemory = 300e6
			verdict = ""
			if max(runs[1].job(loreIndex).peakBytes, runs[2].job(loreIndex).peakBytes) > mostMemory {
				verdict, missed = "MISSED", errMissed
			}
			row("its CPU time", func(b *bench) string { return duration(median(b.job(loreIndex).cpu)) }, "")
			row("its peak memory", func(b *bench) string { return size(b.job(loreIndex).peakBytes) }, verdict)
			row("its size", func(b *bench) string { return size(b.job(loreIndex).indexBytes) }, "")
		}
	}
	_, err := io.WriteString(w, out.String())
	return errors.Join(err, missed)
}
