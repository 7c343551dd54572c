package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"

	"lore/internal/upkeep/hub"
	"lore/internal/upkeep/hub/hubtest/pgtest"
)

// The hub's jobs. Each has the kind of hub after it.
const (
	hubPush   = "First push, to "
	hubPull   = "First pull, from "
	hubIdle   = "Sync with nothing new, with "
	hubAppend = "Sync of an appended turn, with "
)

// A hubBench is a bench with a PostgreSQL of its own.
type hubBench struct {
	*bench
	server *pgtest.Server
	ctx    context.Context
	notes  []string
}

// hub times the history's way through both kinds of hub, and then a search of a team's, which is made of another.
func (b *bench) hub(ofTeam *bench, o options, w io.Writer) (err error) {
	h := &hubBench{bench: b, ctx: context.Background()}
	// These are what docs/hub-postgres.md advises.
	h.server, err = pgtest.Start(o.postgres, filepath.Join(b.home, "postgres"), "shared_buffers=2GB", "max_wal_size=4GB")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, h.server.Stop()) }()
	if err := b.resetLore(); err != nil {
		return err
	}
	if _, err := b.output(b.lore, "index"); err != nil {
		return err
	}
	folder := filepath.Join(b.home, "hub")
	targets, err := h.timeSyncs("a folder", folder, o.rounds, func() (int64, error) {
		bytes, _, err := measureFolder(folder)
		return bytes, err
	})
	if err != nil {
		return err
	}
	if err := h.makeHub("alone", "ana"); err != nil {
		return err
	}
	more, err := h.timeSyncs("PostgreSQL", h.server.URL("ana", "alone"), o.rounds, func() (int64, error) { return h.databaseSize("alone") })
	if err != nil {
		return err
	}
	team := &hubBench{bench: ofTeam, server: h.server, ctx: h.ctx}
	var searches []target
	if !o.isQuick {
		if searches, err = team.timeTeam(o.model); err != nil {
			return err
		}
	}
	if ofTeam != b {
		b.jobs = append(b.jobs, ofTeam.jobs...)
	}
	missed := b.report(w, o.rounds, slices.Concat(targets, more, searches))
	_, err = fmt.Fprintln(w, "\n"+strings.Join(append(h.notes, team.notes...), "\n"))
	return errors.Join(err, missed)
}

// makeHub makes a database whose members may read every project.
func (h *hubBench) makeHub(database string, members ...string) error {
	statements := []string{"CREATE DATABASE " + database}
	for _, member := range members {
		statements = append(statements, "CREATE ROLE "+member+" LOGIN")
	}
	if err := h.server.Exec(h.ctx, "postgres", statements...); err != nil {
		return err
	}
	owner := h.server.URL(pgtest.Owner, database)
	_, err := h.output(h.lore, "hub", "init", owner)
	for _, member := range members {
		if err == nil {
			_, err = h.output(h.lore, "hub", "grant", member, "--all", "--at", owner)
		}
	}
	return err
}

func (h *hubBench) databaseSize(database string) (bytes int64, err error) {
	conn, err := pgx.Connect(h.ctx, h.server.URL(pgtest.Owner, database))
	if err != nil {
		return 0, err
	}
	defer conn.Close(h.ctx)
	err = conn.QueryRow(h.ctx, "SELECT pg_database_size(current_database())").Scan(&bytes)
	return bytes, err
}

// otherMachine returns a bench in another home, with no history.
func (h *hubBench) otherMachine(name string) (*bench, error) {
	other := &bench{home: filepath.Join(h.home, "machines", name), lore: h.lore}
	other.projects = filepath.Join(other.home, "projects")
	return other, other.resetLore()
}

func (b *bench) loreDoes(commands ...[]string) error {
	for _, args := range commands {
		if _, err := b.output(b.lore, args...); err != nil {
			return err
		}
	}
	return nil
}

func (b *bench) timeSync(name string) (report hub.Report, err error) {
	out, err := b.time(name, b.lore, "hub", "sync", "--json")
	if err != nil {
		return report, err
	}
	return report, json.Unmarshal([]byte(out), &report)
}

// timeSyncs leaves the machine in no hub.
func (h *hubBench) timeSyncs(kind, place string, rounds int, size func() (int64, error)) (_ []target, err error) {
	if err := h.loreDoes([]string{"hub", "join", place, "--as", "ana"}); err != nil {
		return nil, err
	}
	if _, err := h.time(hubPush+kind, h.lore, "hub", "share", "--all", "--yes"); err != nil {
		return nil, err
	}
	push := h.job(hubPush + kind)
	if push.indexBytes, err = size(); err != nil {
		return nil, err
	}
	if err := h.timePull(kind, place); err != nil {
		return nil, err
	}
	var turn hub.Traffic
	for round := range rounds {
		if _, err := h.timeSync(hubIdle + kind); err != nil {
			return nil, err
		}
		if turn, err = h.timeTurn(kind, round); err != nil {
			return nil, err
		}
	}
	h.notes = append(h.notes, fmt.Sprintf("With %s, a prompt and a response appended to a session of 1,000 turns sent %d message in %d bytes.", kind, turn.Messages, turn.Bytes))
	return []target{
		{hubPush + kind, h.ms(hubPush+kind) / 1000, 60, 30, "s"},
		{"Its size there", float64(push.indexBytes) / 1e6, 300, 150, "MB"},
		{hubIdle + kind, h.ms(hubIdle + kind), 100, 50, "ms"},
		{"Messages sent for an appended prompt", float64(turn.Messages), 1, 1, ""},
	}, h.loreDoes([]string{"hub", "leave", "--keep-shared", "--yes"})
}

func (h *hubBench) timePull(kind, place string) error {
	other, err := h.otherMachine("server")
	if err != nil {
		return err
	}
	if err := other.loreDoes([]string{"hub", "join", place, "--as", "ana", "--machine", "server"}); err != nil {
		return err
	}
	report, err := other.timeSync(hubPull + kind)
	h.jobs = append(h.jobs, other.job(hubPull+kind))
	h.notes = append(h.notes, fmt.Sprintf("From %s came %d messages of %d sessions, in %s.", kind, report.Received.Messages, report.Received.Sessions, size(report.Received.Bytes)))
	return errors.Join(err, os.RemoveAll(other.home))
}

// timeTurn returns what was sent for a turn at the end of a long session, which is itself sent first.
func (h *hubBench) timeTurn(kind string, round int) (hub.Traffic, error) {
	const longSession = 1000
	for i := 0; round == 0 && i < longSession; i++ {
		if err := h.appendPrompt(fmt.Sprint("earlier", len(h.jobs), "x", i)); err != nil {
			return hub.Traffic{}, err
		}
	}
	if err := h.loreDoes([]string{"hub", "sync"}); err != nil {
		return hub.Traffic{}, err
	}
	if err := h.appendPrompt(fmt.Sprint("turn", len(h.jobs), "x", round)); err != nil {
		return hub.Traffic{}, err
	}
	report, err := h.timeSync(hubAppend + kind)
	return report.Sent, err
}
