package main

import (
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"
	"strings"
	"time"

	"lore/internal/frontend/terminal"
)

var errMissed = errors.New("a required figure was missed")

// A target is an upper limit, set for a history of one gigabyte.
type target struct {
	name                    string
	measured, required, aim float64
	unit                    string
}

func (b *bench) targets() []target {
	ratio := func(ours, theirs string) float64 {
		return median(b.job(ours).wall).Seconds() / median(b.job(theirs).wall).Seconds()
	}
	index, gigabytes := b.job(loreIndex), max(1, float64(b.historyBytes)/1e9)
	slowest := func(prefix string) (ms float64) {
		for _, j := range b.jobs {
			if strings.HasPrefix(j.name, prefix) {
				ms = max(ms, 1000*median(j.wall).Seconds())
			}
		}
		return ms
	}
	targets := []target{
		{"First index", ratio(loreIndex, ccusageCost), 2.5, 1, "× ccusage"},
		{"Its peak memory", float64(index.peakBytes) / 1e6, 200, 100, "MB"},
		{"Index size", float64(index.indexBytes) / 1e6 / gigabytes, 150, 90, "MB a GB"},
		{"Search for a word", ratio(loreSearch, rgScan), 0.25, 0.05, "× rg"},
		{"Search for a sentence", ratio(loreSentence, rgScan), 0.5, 0.05, "× rg"},
		{"Cost report", ratio(loreCost, ccusageCost), 0.05, 0.01, "× ccusage"},
		{"The slowest report or graph query", slowest(loreReport), 150, 50, "ms"},
		{"The slowest page", slowest(lorePage), 150, 50, "ms"},
		{"Blame, beyond git blame", 1000 * (median(b.job(loreBlame).wall) - median(b.job(gitBlame).wall)).Seconds(), 100, 50, "ms"},
		{"What fingerprints add to the index", 100 * b.fingerprintShare, 5, 2, "%"},
		{"Vault stats", 1000 * median(b.job(loreStats).wall).Seconds(), 300, 100, "ms"},
		{"SessionStart hook", 1000 * median(b.job(loreSessionStart).wall).Seconds(), 40, 15, "ms"},
		{"PreToolUse hook", slowest(loreBeforeEdit), 20, 10, "ms"},
		{"Status line", slowest(loreStatusLine), 20, 10, "ms"},
		{"UserPromptSubmit hook", slowest(loreOnPrompt), 80, 30, "ms"},
	}
	if slices.ContainsFunc(b.jobs, func(j *job) bool { return j.name == loreArchive }) {
		targets = append(targets, target{"Archive size", float64(b.job(loreArchive).indexBytes) / float64(b.historyBytes), 0.2, 0.1, "× the history"})
	}
	if b.model != "" {
		targets = append(targets, b.meaningTargets()...)
	}
	return targets
}

func median(times []time.Duration) time.Duration {
	if len(times) == 0 {
		return 0
	}
	sorted := slices.Sorted(slices.Values(times))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}

func duration(d time.Duration) string {
	if d == 0 {
		return ""
	}
	if d >= 10*time.Second {
		return fmt.Sprintf("%.0f s", d.Seconds())
	}
	if d >= time.Second {
		return fmt.Sprintf("%.2f s", d.Seconds())
	}
	return fmt.Sprintf("%d ms", d.Round(time.Millisecond).Milliseconds())
}

func size(bytes int64) string {
	if bytes == 0 {
		return ""
	}
	return fmt.Sprintf("%.0f MB", float64(bytes)/1e6)
}

func (b *bench) report(w io.Writer, rounds int) error {
	var out strings.Builder
	fmt.Fprintf(&out, "%s in %s; %d cores, %s/%s; %s.\n\n", terminal.Bytes(b.historyBytes), terminal.Count(b.historyFiles, "file"),
		runtime.NumCPU(), runtime.GOOS, runtime.GOARCH, terminal.Count(rounds, "round"))
	out.WriteString("| Job | Median | Fastest | Slowest | CPU | Peak memory | Index |\n|---|--:|--:|--:|--:|--:|--:|\n")
	for _, j := range b.jobs {
		fmt.Fprintf(&out, "| %s | %s | %s | %s | %s | %s | %s |\n", j.name, duration(median(j.wall)), duration(slices.Min(j.wall)),
			duration(slices.Max(j.wall)), duration(median(j.cpu)), size(j.peakBytes), size(j.indexBytes))
	}
	if b.model != "" {
		fmt.Fprintf(&out, "\nThe 1,000 texts have %s tokens.\n", terminal.Int(b.tokens))
	}
	out.WriteString("\n| Target | Measured | Required | Aim | |\n|---|--:|--:|--:|---|\n")
	var missed error
	for _, t := range b.targets() {
		verdict := "met"
		switch {
		case t.measured > t.required:
			verdict, missed = "MISSED", errMissed
		case t.measured <= t.aim:
			verdict = "aim met"
		}
		fmt.Fprintf(&out, "| %s | %.3g %s | %g | %g | %s |\n", t.name, t.measured, t.unit, t.required, t.aim, verdict)
	}
	_, err := io.WriteString(w, out.String())
	return errors.Join(err, missed)
}
