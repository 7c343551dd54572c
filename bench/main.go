// Command bench times lore beside its peers on one history, in one run.
//
//	bench/install-peers /tmp/peers
//	go run ./bench -peers /tmp/peers HISTORY [OTHER_HISTORY...]
//
// It only reads the histories. Every program runs in a scratch home with an empty environment,
// and the rounds are interleaved, so a noisy machine slows all of them alike. It prints
// Markdown, and exits with 1 if a required figure is missed.
package main

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
)

type options struct {
	histories                                     []string
	peers, lore, model, larger, release, postgres string
	rounds                                        int
	isQuick                                       bool
}

func main() {
	var o options
	flag.StringVar(&o.peers, "peers", "", "the `folder` that bench/install-peers filled")
	flag.StringVar(&o.lore, "lore", "", "the lore `binary` to time (default: build this checkout)")
	flag.StringVar(&o.model, "model", "", "the default embedding model's `folder`, which lore embed --download-only prints (default: skip embedding)")
	flag.BoolVar(&o.isQuick, "quick", false, "leave out what takes long: the archive, agentsview, embedding the history, and a team's hub")
	flag.StringVar(&o.larger, "scale", "", "a `history` ten times the size: time only how indexing, search, cost and hooks grow")
	flag.StringVar(&o.release, "upgrade-from", "", "an earlier release's `binary`: time only the upgrade of a store that it made")
	flag.StringVar(&o.postgres, "hub", "", "the `folder` of PostgreSQL's programs, with pgvector: time only the hub, whose team shares the last history")
	flag.IntVar(&o.rounds, "rounds", 5, "how often to repeat each job")
	flag.Usage = func() {
		fmt.Fprintln(os.Stderr, `usage: go run ./bench -peers FOLDER [flags] HISTORY [OTHER_HISTORY...]

A history is a folder of Claude Code projects, or one that holds it as projects or .claude/projects.
The required figures are for a first history of a gigabyte. Of the others, only the first index has one.`)
		flag.PrintDefaults()
	}
	flag.Parse()
	o.histories = flag.Args()
	if len(o.histories) == 0 || o.peers == "" || o.rounds < 1 {
		flag.Usage()
		os.Exit(2)
	}
	if err := run(o); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(o options) (err error) {
	scratch, err := os.MkdirTemp("", "lore-bench-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(scratch)) }()
	if o.larger != "" {
		return scale(scratch, o, os.Stdout)
	}
	runs, err := newBenches(scratch, o.histories, o)
	if err != nil {
		return err
	}
	if o.postgres != "" {
		return runs[0].hub(runs[len(runs)-1], o, os.Stdout)
	}
	if o.release != "" {
		release, err := filepath.Abs(o.release)
		if err != nil {
			return err
		}
		return runs[0].upgrade(release, o.rounds, os.Stdout)
	}
	for round := range o.rounds {
		fmt.Fprintf(os.Stderr, "round %d of %d\n", round+1, o.rounds)
		for i, b := range runs {
			if err := b.round(i == 0 && round == 0 && !o.isQuick); err != nil {
				return err
			}
		}
	}
	if o.model != "" {
		if err := runs[0].timeModel(o); err != nil {
			return err
		}
	}
	missed := runs[0].report(os.Stdout, o.rounds, runs[0].targets())
	for _, b := range runs[1:] {
		fmt.Println()
		missed = cmp.Or(b.report(os.Stdout, o.rounds, b.indexTargets()), missed)
	}
	return missed
}

// newBenches gives each history a home of its own.
func newBenches(scratch string, histories []string, o options) (runs []*bench, err error) {
	for i, history := range histories {
		home := filepath.Join(scratch, fmt.Sprint("home", i))
		if err := os.Mkdir(home, 0o700); err != nil {
			return nil, err
		}
		b, err := newBench(home, history, o.peers, o.lore)
		if err != nil {
			return nil, err
		}
		o.lore, runs = b.lore, append(runs, b) // so that it is built only once
	}
	return runs, nil
}
