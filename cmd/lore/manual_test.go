package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// omitted stands in an example for lines of output that the page leaves out.
const omitted = "[…]"

var (
	consoleBlock = regexp.MustCompile("(?s)```console\n(.*?)```")
	prompt       = regexp.MustCompile(`(?m)^\$ `)
	idOrNumber   = regexp.MustCompile(`\b[0-9a-f]{8}\b|\d[\d.,]*`)
)

// TestTheManualsExamplesPrintWhatItShows runs the console blocks of each page in order, in a new
// home and in a repository named shop. Every line that the page shows must be printed, in order.
func TestTheManualsExamplesPrintWhatItShows(t *testing.T) {
	pages, err := filepath.Glob("../../docs/*.md")
	if err != nil {
		t.Fatal(err)
	}
	tested := 0
	for _, page := range pages {
		text, err := os.ReadFile(page)
		if err != nil {
			t.Fatal(err)
		}
		var examples []string
		for _, block := range consoleBlock.FindAllStringSubmatch(string(text), -1) {
			examples = append(examples, prompt.Split(block[1], -1)[1:]...)
		}
		if len(examples) == 0 {
			continue
		}
		tested++
		t.Run(filepath.Base(page), func(t *testing.T) { checkExamples(t, examples) })
	}
	if tested == 0 {
		t.Error("no page has an example")
	}
}

// checkExamples takes examples that are each a command's line followed by its output.
func checkExamples(t *testing.T, examples []string) {
	home, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	runInHome(t, home, "git init -q shop && git config --global user.name lore && git config --global user.email lore@example.com")
	for _, example := range examples {
		command, shown, _ := strings.Cut(example, "\n")
		output := strings.ReplaceAll(runInHome(t, home, "cd shop && "+command), home, "/home/dev")
		rest := steadyLines(output)
		for _, line := range steadyLines(shown) {
			if line == omitted {
				continue
			}
			i := slices.Index(rest, line)
			if i < 0 {
				t.Fatalf("%s\ndoes not print: %s\nIt prints:\n%s", command, line, output)
			}
			rest = rest[i+1:]
		}
	}
}

func runInHome(t *testing.T, home, script string) string {
	t.Helper()
	cmd := exec.Command("sh", "-c", script)
	cmd.Dir = home
	cmd.Env = []string{"HOME=" + home, "PATH=" + os.Getenv("PATH"), "TZ=UTC", "GIT_CONFIG_NOSYSTEM=1"}
	output, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", script, err, output)
	}
	return string(output)
}

// steadyLines returns the lines of a text without their ids, numbers and padding, which follow the
// day on which the demo is made and the prices of that day.
func steadyLines(text string) []string {
	var lines []string
	for line := range strings.Lines(idOrNumber.ReplaceAllString(text, "N")) {
		if words := strings.Fields(line); len(words) > 0 {
			lines = append(lines, strings.Join(words, " "))
		}
	}
	return lines
}
