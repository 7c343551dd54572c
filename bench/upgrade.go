package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"lore/internal/system/worker"
)

// The migration is all that a user waits for.
const (
	loreMigration    = "lore: the first search, which migrates"
	longestMigration = 10 * time.Second
)

// upgrade times what a user meets on a store that an earlier release made. The searches and hooks run
// while the worker brings that up to date.
func (b *bench) upgrade(release string, rounds int, out io.Writer) error {
	b.isUpgrading = true
	for _, notes := range []int{usualNotes, vaultNotes} { // or writing them would count toward the upgrade
		if _, err := b.vaultOf(notes); err != nil {
			return err
		}
	}
	for range rounds {
		if err := b.timeUpgrade(release); err != nil {
			return err
		}
	}
	fmt.Fprint(out, "| Job | Median | Slowest |\n|---|--:|--:|\n")
	for _, j := range b.jobs {
		fmt.Fprintf(out, "| %s | %s | %s |\n", j.name, duration(median(j.wall)), duration(slices.Max(j.wall)))
	}
	if median(b.job(loreMigration).wall) > longestMigration {
		return errMissed
	}
	return nil
}

func (b *bench) timeUpgrade(release string) error {
	if err := b.resetLore(); err != nil {
		return err
	}
	if _, err := b.time("the release: first index", release, "index"); err != nil {
		return err
	}
	start := time.Now()
	if _, err := b.time(loreMigration, b.lore, "search", "websocket"); err != nil {
		return err
	}
	if err := b.timeSearches(false); err != nil {
		return err
	}
	if err := b.timeHooks(); err != nil {
		return err
	}
	outdated, err := b.outdatedFiles()
	if err != nil {
		return err
	}
	if outdated == 0 {
		return errors.New("the upgrade ended before the searches and hooks did; use a larger history")
	}
	// This waits for the worker that is at work.
	if err := worker.Work(b.loreHome(), func() error { return nil }); err != nil {
		return err
	}
	if _, err := b.output(b.lore, "index"); err != nil {
		return err
	}
	whole := b.job("lore: until all is up to date, in the background")
	whole.wall = append(whole.wall, time.Since(start))
	return nil
}

func (b *bench) outdatedFiles() (int, error) {
	out, err := b.output(b.lore, "status", "--json")
	if err != nil {
		return 0, err
	}
	var status struct {
		Outdated int `json:"outdated_files"`
	}
	err = json.Unmarshal([]byte(out), &status)
	return status.Outdated, err
}
