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
func scale(scratch string, o options, out io.Writer) error {
	projects, err := findProjects(o.histories[0])
	if err != nil {
		return err
	}
	single := filepath.Join(scratch, "single", "-one", "one.jsonl")
	if err := joinTranscripts(projects, single); err != nil {
		return err
	}
	runs, err := newBenches(scratch, []string{projects, o.larger, filepath.Dir(filepath.Dir(single))}, o)
	if err != nil {
		return err
	}
	runs[2].grows = single
	// The first is indexed on both sides of the larger, since the machine's speed drifts.
	for _, b := range append(runs, runs[0]) {
		fmt.Fprintln(os.Stderr, "indexing", b.projects)
		if _, err := b.output(b.rg, "--no-ignore", "-c", "type", b.projects); err != nil { // into the page cache
			return err
		}
		if err := b.timeIndex(); err != nil {
			return err
		}
	}
	for range o.rounds {
		for _, b := range runs {
			if err := b.timeQueries(); err != nil {
				return err
			}
		}
	}
	return reportScale(out, runs)
}

func (b *bench) timeQueries() error {
	if _, err := b.output(b.lore, "index"); err != nil { // or a query would start the worker to look at every file
		return err
	}
	for range 5 {
		if _, err := b.time(loreCost, b.lore, "cost", "--json"); err != nil {
			return err
		}
	}
	return inOrder(func() error { return b.timeSearches(false) }, b.timeAppends, b.timeHooks, b.timeStatusLine)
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
	}, "The larger, in times the first")
	out.WriteString("|---|--:|--:|--:|--:|\n")
	for _, j := range runs[0].jobs {
		times, mostTimes := runs[1].ms(j.name)/runs[0].ms(j.name), 1.5
		if j.name == loreIndex {
			mostTimes = 1.1 * float64(runs[1].historyBytes) / float64(runs[0].historyBytes)
		}
		verdict := fmt.Sprintf("%.2f", times)
		if times > mostTimes {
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
