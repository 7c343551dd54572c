package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"lore/internal/embed"
	"lore/internal/system/config"
	"lore/internal/upkeep/hub"
	"lore/internal/upkeep/hub/depot"
	"lore/internal/upkeep/hub/depot/postgres"
)

const (
	teamMembers, teamMessages = 50, 2_000_000
	teamPushers, teamQueries  = 10, 200

	teamDatabase = "team"
)

func memberName(i int) string { return fmt.Sprint("member", i) }

// timeTeam fills a hub with the history several times over, and searches it while some members push.
func (h *hubBench) timeTeam(model string) ([]target, error) {
	var members []string
	for i := range teamMembers {
		members = append(members, memberName(i))
	}
	if err := h.makeHub(teamDatabase, members...); err != nil {
		return nil, err
	}
	messages, err := h.fillTeam(members, model)
	if err != nil {
		return nil, err
	}
	// A hub that has grown over months has been vacuumed all along.
	if err := h.server.Exec(h.ctx, teamDatabase, "VACUUM ANALYZE", "CHECKPOINT"); err != nil {
		return nil, err
	}
	bytes, err := h.databaseSize(teamDatabase)
	if err != nil {
		return nil, err
	}
	h.notes = append(h.notes, fmt.Sprintf("The team's hub has %d members and %d messages, in %s.", len(members), messages, size(bytes)))
	prompts, err := h.column(fmt.Sprintf("SELECT substr(text, 1, 2000) AS value FROM messages WHERE type = 'prompt' AND length(text) > 30 ORDER BY message_id LIMIT %d", teamQueries))
	if err != nil {
		return nil, err
	}
	return h.timeSearchesOfTeam(prompts, model)
}

func (h *hubBench) column(query string) (values []string, err error) {
	out, err := h.output(h.lore, "sql", "--json", query)
	if err != nil {
		return nil, err
	}
	var result struct{ Rows []struct{ Value string } }
	err = json.Unmarshal([]byte(out), &result)
	for _, row := range result.Rows {
		values = append(values, row.Value)
	}
	return values, err
}

// fillTeam has the one store join as each member in turn and share all that it has. If that is too little,
// some members get a second machine.
func (h *hubBench) fillTeam(members []string, model string) (messages int, err error) {
	if err := h.resetLore(); err != nil {
		return 0, err
	}
	vectors := &teamVectors{modelDir: model, byText: map[string][]float32{}}
	for i := 0; i < len(members) || messages < teamMessages; i++ {
		fmt.Fprintf(os.Stderr, "%d messages of %d\n", messages, teamMessages)
		member := members[i%len(members)]
		place := h.server.URL(member, teamDatabase)
		if err := h.loreDoes([]string{"hub", "join", place, "--as", member, "--follow", "none"}); err != nil {
			return 0, err
		}
		out, err := h.output(h.lore, "hub", "share", "--all", "--yes", "--json")
		var share struct{ Sync hub.Report }
		if err := errors.Join(err, json.Unmarshal([]byte(out), &share)); err != nil {
			return 0, err
		}
		if share.Sync.Sent.Messages == 0 {
			return 0, errors.New("the team's history sent nothing")
		}
		messages += share.Sync.Sent.Messages
		if err := vectors.add(h.ctx, place, h.loreHome()); err != nil {
			return 0, err
		}
		if err := h.loreDoes([]string{"hub", "leave", "--keep-shared", "--yes"}); err != nil {
			return 0, err
		}
	}
	return messages, nil
}

// teamVectors embeds each text once, since the members' histories are copies.
type teamVectors struct {
	modelDir    string // "" for no vectors
	model       *embed.Model
	fingerprint int64
	byText      map[string][]float32
}

func (v *teamVectors) add(ctx context.Context, place, loreHome string) (err error) {
	if v.modelDir == "" {
		return nil
	}
	if v.model == nil {
		if v.model, err = embed.Open(v.modelDir); err != nil {
			return err
		}
		if v.fingerprint, err = v.model.Fingerprint(); err != nil {
			return err
		}
	}
	settings, err := hub.Load(&config.Config{StateDir: loreHome})
	if err != nil {
		return err
	}
	onHub, err := postgres.Open(ctx, place, depot.Machine{ID: settings.MachineID})
	if err != nil {
		return err
	}
	defer onHub.Close()
	for {
		gists, err := onHub.Unembedded(ctx, 500)
		if err != nil || len(gists) == 0 {
			return err
		}
		if err := v.fill(ctx, gists); err != nil {
			return err
		}
		if err := onHub.AddVectors(ctx, v.fingerprint, gists); err != nil {
			return err
		}
	}
}

// fill moves each copy of a vector a little, since an index keeps equal ones as one and would have less to do.
func (v *teamVectors) fill(ctx context.Context, gists []depot.Gist) error {
	var texts []string
	var passages []embed.Passage
	for _, gist := range gists {
		if v.byText[gist.Text] == nil && !slices.Contains(texts, gist.Text) {
			texts, passages = append(texts, gist.Text), append(passages, v.model.Whole(gist.Text))
		}
	}
	vectors, err := v.model.Embed(ctx, passages, runtime.GOMAXPROCS(0), nil)
	if err != nil {
		return err
	}
	for i, text := range texts {
		v.byText[text] = vectors[i]
	}
	for i := range gists {
		for _, element := range v.byText[gists[i].Text] {
			gists[i].Vector = append(gists[i].Vector, element+0.01*float32(rand.NormFloat64()))
		}
	}
	return nil
}

// timeSearchesOfTeam asks for the first dozen words of each prompt, from a machine that has pulled nothing.
func (h *hubBench) timeSearchesOfTeam(prompts []string, model string) (targets []target, err error) {
	searcher, err := h.joinTeam(teamPushers)
	if err != nil {
		return nil, err
	}
	modes := []string{"keyword"}
	if searcher.model, searcher.usesModel = model, model != ""; model != "" {
		modes = append(modes, "hybrid")
		if err := searcher.loreDoes([]string{"embed"}); err != nil {
			return nil, err
		}
	}
	stop, err := h.startPushers(prompts)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, stop()) }()
	for _, mode := range modes {
		name := "search --hub, " + mode + ", while 10 members push"
		for _, prompt := range prompts {
			words := strings.Fields(strings.ReplaceAll(prompt, `"`, " "))
			out, err := searcher.time(name, h.lore, "search", "--hub", "--json", "--mode", mode, "--", strings.Join(words[:min(len(words), 12)], " "))
			if err != nil {
				return nil, err
			}
			if !strings.Contains(out, `"mode": "`+mode) && !strings.Contains(out, `"mode":"`+mode) {
				return nil, fmt.Errorf("the search was not by %s: %s", mode, out)
			}
		}
		times := slices.Sorted(slices.Values(searcher.job(name).wall))
		h.jobs = append(h.jobs, searcher.job(name))
		targets = append(targets, target{name + ": 95th percentile", 1000 * times[len(times)*95/100].Seconds(), 300, 150, "ms"})
	}
	return targets, nil
}

// joinTeam gives a member another machine.
func (h *hubBench) joinTeam(i int) (*bench, error) {
	name := memberName(i)
	machine, err := h.otherMachine(name)
	if err != nil {
		return nil, err
	}
	return machine, errors.Join(machine.appendPrompt("first"+name), machine.loreDoes(
		[]string{"hub", "join", h.server.URL(name, teamDatabase), "--as", name, "--follow", "none"}, []string{"hub", "share", "--all", "--yes"}))
}

// startPushers has each of them push a turn every second, which is 180 times as often as the worker does.
func (h *hubBench) startPushers(prompts []string) (stop func() error, err error) {
	var machines []*bench
	for i := range teamPushers {
		machine, err := h.joinTeam(i)
		if err != nil {
			return nil, err
		}
		machines = append(machines, machine)
	}
	var pushers errgroup.Group
	var isStopped atomic.Bool
	var pushes atomic.Int64
	for i, machine := range machines {
		pushers.Go(func() error {
			time.Sleep(time.Duration(i) * time.Second / teamPushers)
			for tick := time.Tick(time.Second); !isStopped.Load(); <-tick {
				n := int(pushes.Add(1))
				if err := errors.Join(machine.appendText(fmt.Sprint("push", n), prompts[n%len(prompts)]), machine.loreDoes([]string{"hub", "sync"})); err != nil {
					return err
				}
			}
			return nil
		})
	}
	return func() error {
		isStopped.Store(true)
		err := pushers.Wait()
		h.notes = append(h.notes, fmt.Sprintf("They pushed %d turns meanwhile.", pushes.Load()))
		return err
	}, nil
}
