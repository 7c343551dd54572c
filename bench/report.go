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

func (b *bench) ms(name string) float64 { return 1000 * median(b.job(name).wall).Seconds() }

// slowest is the longest median of the jobs whose names begin so.
func (b *bench) slowest(prefix string) (ms float64) {
	for _, j := range b.jobs {
		if strings.HasPrefix(j.name, prefix) {
			ms = max(ms, b.ms(j.name))
		}
	}
	return ms
}

func (b *bench) hasRun(name string) bool {
	return slices.ContainsFunc(b.jobs, func(j *job) bool { return j.name == name })
}

// indexTargets hold for a history of any size.
func (b *bench) indexTargets() []target {
	return []target{
		{"First index", b.ms(loreIndex) / b.ms(ccusageCost), 1.4, 1, "× ccusage"},
		{"Its peak memory", float64(b.job(loreIndex).peakBytes) / 1e6, 130, 80, "MB"},
	}
}

func (b *bench) targets() []target {
	gigabytes, rg, ccusage := max(1, float64(b.historyBytes)/1e9), b.ms(rgScan), b.ms(ccusageCost)
	targets := append(b.indexTargets(), []target{
		{"Index size", float64(b.job(loreIndex).indexBytes) / 1e6 / gigabytes, 130, 80, "MB a GB"},
		{"Search for a word", b.ms(loreSearch) / rg, 0.06, 0.03, "× rg"},
		{"Search for a sentence", b.ms(loreSentence) / rg, 0.1, 0.05, "× rg"},
		{"Cost report", b.ms(loreCost) / ccusage, 0.012, 0.006, "× ccusage"},
		{"The slowest report or graph query", b.slowest(loreReport) / ccusage, 0.025, 0.01, "× ccusage"},
		{"The slowest page", b.slowest(lorePage) / ccusage, 0.025, 0.01, "× ccusage"},
		{"Blame, beyond git blame", b.ms(loreBlame) - b.ms(gitBlame), 100, 50, "ms"},
		{"What fingerprints add to the index", 100 * b.fingerprintShare, 5, 2, "%"},
		{"Vault stats", b.ms(loreStats), 300, 100, "ms"},
		{"SessionStart hook", b.ms(loreSessionStart), 15, 8, "ms"},
		{"PreToolUse hook", b.slowest(loreBeforeEdit), 15, 8, "ms"},
		{"Status line", b.ms(loreStatusLine), 15, 8, "ms"},
		{"UserPromptSubmit hook", b.slowest(loreOnPrompt), 60, 25, "ms"},
	}...)
	if b.hasRun(loreArchive) {
		targets = append(targets, target{"Archive size", float64(b.job(loreArchive).indexBytes) / float64(b.historyBytes), 0.2, 0.1, "× the history"})
	}
	if b.hasRun(loreEncoder) {
		targets = append(targets, b.encoderTargets()...)
	}
	if b.hasRun(loreEmbed) {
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

func (b *bench) report(w io.Writer, rounds int, targets []target) error {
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
	for _, t := range targets {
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
