package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// The jobs that a target names.
const (
	loreIndex    = "lore: first index"
	loreSearch   = "lore: search for a word"
	loreSentence = "lore: search for a sentence of common words"
	loreAppended = "lore: search for a line just appended"
	loreArchive  = "lore: archive the history"
	loreCost     = "lore: cost by day"
	loreReport   = "lore, all history: " // and the command
	rgScan       = "rg: scan for a word"
	ccusageCost  = "ccusage: cost by day"
)

// A job is one row of the report.
type job struct {
	name       string
	wall, cpu  []time.Duration
	peakBytes  int64
	indexBytes int64
}

func (b *bench) job(name string) *job {
	i := slices.IndexFunc(b.jobs, func(j *job) bool { return j.name == name })
	if i < 0 {
		i, b.jobs = len(b.jobs), append(b.jobs, &job{name: name})
	}
	return b.jobs[i]
}

func (b *bench) output(program string, args ...string) (string, error) {
	cmd := exec.Command(program, args...)
	cmd.Env, cmd.Stderr = b.environment(), os.Stderr
	out, err := cmd.Output()
	return string(out), err
}

// time runs a whole process and returns what it printed.
func (b *bench) time(name, program string, args ...string) (string, error) {
	return b.timeWithInput(name, "", program, args...)
}

func (b *bench) timeWithInput(name, input, program string, args ...string) (string, error) {
	var stdout, stderr bytes.Buffer
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = b.home, b.environment(), &stdout, &stderr
	if input != "" {
		cmd.Stdin = strings.NewReader(input)
	}
	start := time.Now()
	err := cmd.Run()
	wall := time.Since(start)
	exit, exited := errors.AsType[*exec.ExitError](err)
	if noMatch := exited && program == b.rg && exit.ExitCode() == 1; err != nil && !noMatch {
		return "", fmt.Errorf("%s: %w: %s", name, err, stderr.String())
	}
	j := b.job(name)
	j.wall, j.cpu = append(j.wall, wall), append(j.cpu, cmd.ProcessState.UserTime()+cmd.ProcessState.SystemTime())
	j.peakBytes = max(j.peakBytes, peakMemory(cmd.ProcessState))
	return stdout.String(), nil
}

func (b *bench) round(withSlowJobs bool) error {
	steps := []func() error{b.timeCcusage, b.timeIndex, func() error { return b.timeSearches(true) }, b.timeAppends, b.timeReports, b.timePages, b.timeVault, b.timeHooks, b.timeStatusLine, b.timeBlame}
	if withSlowJobs { // once is enough, since no target depends on their times
		steps = append(steps, b.timeArchive, b.timeAgentsview)
	}
	return inOrder(steps...)
}

func inOrder(steps ...func() error) error {
	for _, step := range steps {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}

func (b *bench) timeCcusage() error {
	// The scan also brings the history into the page cache.
	if _, err := b.time(rgScan, b.rg, "--no-ignore", "-lF", "websocket", b.projects); err != nil {
		return err
	}
	out, err := b.time(ccusageCost, b.ccusage, "claude", "daily", "--offline", "--json")
	if err != nil {
		return err
	}
	if !strings.Contains(out, `"date"`) {
		return errors.New("ccusage found no usage in the history, so its time would mean nothing")
	}
	return nil
}

func (b *bench) timeIndex() (err error) {
	if err := b.resetLore(); err != nil {
		return err
	}
	if _, err := b.time(loreIndex, b.lore, "index"); err != nil {
		return err
	}
	b.job(loreIndex).indexBytes, _, err = measureFolder(b.loreHome())
	return err
}

func (b *bench) timeArchive() (err error) {
	if err := b.configure(true); err != nil {
		return err
	}
	if _, err := b.time(loreArchive, b.lore, "index", "--archive"); err != nil {
		return err
	}
	archive := filepath.Join(b.loreHome(), "archive")
	if b.job(loreArchive).indexBytes, _, err = measureFolder(archive); err != nil {
		return err
	}
	if err := b.configure(false); err != nil {
		return err
	}
	return os.RemoveAll(archive)
}

func (b *bench) timeSearches(withPeer bool) error {
	for _, word := range []string{"websocket", "timeout", "migration", "docker", "refactor", "permission", "tokenizer"} {
		if _, err := b.time(loreSearch, b.lore, "search", word); err != nil {
			return err
		}
		if !withPeer {
			continue
		}
		if _, err := b.time(rgScan, b.rg, "--no-ignore", "-lF", word, b.projects); err != nil {
			return err
		}
	}
	for _, search := range []struct{ job, query string }{
		{loreSentence, "what did we do about the error in the test file"},
		{loreSentence, "how do I run the code and check that it works"},
		{loreSentence, "can you add a new function to this file"},
		{"lore: search for a phrase", `"no such file"`},
		{"lore: search for a misspelt word", "permision"},
	} {
		if _, err := b.time(search.job, b.lore, "search", search.query); err != nil {
			return err
		}
	}
	return nil
}

func (b *bench) timeAppends() error {
	for _, word := range []string{"quokkaberry", "zebrawhistle", "lynxparade"} {
		word += strings.Repeat("x", len(b.job(loreAppended).wall))
		if err := b.appendPrompt(word); err != nil {
			return err
		}
		out, err := b.time(loreAppended, b.lore, "search", "--json", word)
		if err != nil {
			return err
		}
		if !strings.Contains(out, `"message_id": "`+word+`"`) {
			return errors.New("lore did not find the line just appended")
		}
	}
	return nil
}

func (b *bench) timeReports() error {
	// The newest session gives names that any history has.
	newest, err := b.firstRow(`SELECT session_id, project_name, input_summary FROM tool_calls JOIN sessions USING (session_id)
		WHERE tool_name = 'Edit' AND outcome = 'ok' ORDER BY timestamp DESC LIMIT 1`)
	if err != nil {
		return err
	}
	longest, err := b.firstRow("SELECT session_id FROM sessions ORDER BY message_count DESC LIMIT 1")
	if err != nil {
		return err
	}
	changed, err := b.firstRow(mostChangedFile)
	if err != nil {
		return err
	}
	session, project, file := newest[0], newest[1], path.Base(newest[2])
	for range 3 {
		for _, report := range [][]string{
			{loreCost, "cost", "--json"},
			{loreReport + "cost by session", "cost", "--by", "session", "--json"},
			{loreReport + "dashboard"},
			{"lore: index with nothing new", "index"},
			{loreReport + "cost by block", "cost", "--by", "block"},
			{loreReport + "cost by branch", "cost", "--by", "branch"},
			{loreReport + "why it cost that much", "cost", "--why"},
			{loreReport + "hotspots", "hotspots", "--since", "all"},
			{loreReport + "loops", "loops", "--since", "all"},
			{loreReport + "health", "health", "--since", "all"},
			{loreReport + "recap", "recap"},
			{loreReport + "recap of open work", "recap", "--open"},
			{loreReport + "report", "report"},
			{loreReport + "report by tool", "report", "--by", "tool"},
			{loreReport + "report by chain", "report", "--by", "chain"},
			{loreReport + "report by model", "report", "--by", "model"},
			{loreReport + "report by project", "report", "--by", "project"},
			{loreReport + "compare", "compare", "180d"},
			{loreReport + "fixes", "fixes", "ModuleNotFoundError: No module named 'requests'"},
			{loreReport + "dead-ends", "dead-ends"},
			{loreReport + "rules", "rules"},
			{loreReport + "how pytest", "how", "pytest"},
			{loreReport + "how git", "how", "git"},
			{loreReport + "the session of a commit", "session", "list", "--commit", "1a2b3c4"},
			{loreReport + "search in a pull request's sessions", "search", "--pr", "104", "test"},
			{loreReport + "brief of the longest session", "session", "brief", longest[0]},
			{loreReport + "versions of the most changed file", "file", "versions", changed[0]},
			{loreReport + "show that file", "file", "show", changed[0]},
			{loreReport + "graph summary", "graph", "summary"},
			{loreReport + "graph project", "graph", "project", project},
			{loreReport + "graph cooccurrence", "graph", "cooccurrence", file},
			{loreReport + "graph file", "graph", "file", file},
			{loreReport + "graph siblings", "graph", "siblings", session},
			{loreReport + "graph session", "graph", "session", session},
		} {
			if _, err := b.time(report[0], b.lore, report[1:]...); err != nil {
				return err
			}
		}
	}
	return nil
}

// timeAgentsview leaves out its search, which runs only through its daemon.
func (b *bench) timeAgentsview() (err error) {
	const index = "agentsview: first index"
	if _, err := b.time(index, b.agentsview, "sync"); err != nil {
		return err
	}
	if b.job(index).indexBytes, _, err = measureFolder(b.agentsviewHome()); err != nil {
		return err
	}
	for range 3 { // the first builds a cache, and the median leaves it out
		if _, err := b.time("agentsview: cost by day", b.agentsview, "usage", "daily", "--all", "--offline", "--no-sync"); err != nil {
			return err
		}
	}
	return os.RemoveAll(b.agentsviewHome())
}
