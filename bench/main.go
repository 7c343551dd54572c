// Command bench times lore beside its peers on one history, in one run.
//
//	bench/install-peers /tmp/peers
//	go run ./bench -peers /tmp/peers HISTORY
//
// It only reads HISTORY. Every program runs in a scratch home with an empty environment,
// and the rounds are interleaved, so a noisy machine slows all of them alike. It prints
// Markdown, and exits with 1 if a required figure is missed.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
)

func main() {
	peers := flag.String("peers", "", "the `folder` that bench/install-peers filled")
	lore := flag.String("lore", "", "the lore `binary` to time (default: build this checkout)")
	model := flag.String("model", "", "the default embedding model's `folder`, which lore embed --download-only prints (default: skip embedding)")
	quick := flag.Bool("quick", false, "leave out the archive and agentsview, which take long")
	larger := flag.String("scale", "", "a `history` ten times the size: time only how indexing, search and hooks grow")
	release := flag.String("upgrade-from", "", "an earlier release's `binary`: time only the upgrade of a store that it made")
	rounds := flag.Int("rounds", 5, "how often to repeat each job")
	flag.Usage = func() {
		fmt.Fprintln(os.Stderr, "usage: go run ./bench -peers FOLDER [flags] HISTORY\n\nHISTORY is a folder of Claude Code projects, or one that holds it as projects or .claude/projects.")
		flag.PrintDefaults()
	}
	flag.Parse()
	if flag.NArg() != 1 || *peers == "" || *rounds < 1 {
		flag.Usage()
		os.Exit(2)
	}
	if err := run(flag.Arg(0), *larger, *release, *peers, *lore, *model, *rounds, *quick); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(history, larger, release, peers, lore, model string, rounds int, isQuick bool) (err error) {
	scratch, err := os.MkdirTemp("", "lore-bench-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(scratch)) }()
	if larger != "" {
		return scale(scratch, history, larger, peers, lore, os.Stdout)
	}
	b, err := newBench(scratch, history, peers, lore)
	if err != nil {
		return err
	}
	if release != "" {
		if release, err = filepath.Abs(release); err != nil {
			return err
		}
		return b.upgrade(release, rounds, os.Stdout)
	}
	if model != "" {
		if b.model, err = filepath.Abs(model); err != nil {
			return err
		}
	}
	for round := range rounds {
		fmt.Fprintf(os.Stderr, "round %d of %d\n", round+1, rounds)
		if err := b.round(round == 0 && !isQuick); err != nil {
			return err
		}
	}
	if b.model != "" {
		fmt.Fprintln(os.Stderr, "embedding the history")
		if err := b.timeMeaning(); err != nil {
			return err
		}
		// Last, since the model swells this process, whose peak memory Linux passes on to its children.
		for range rounds {
			if err := b.timeEncoders(); err != nil {
				return err
			}
		}
	}
	return b.report(os.Stdout, rounds)
}
