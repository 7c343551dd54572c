// Package setup owns putting lore into Claude Code and other agents, and taking it out again.
//
// The binary writes its copy of the plugin into lore's folder as a marketplace, and has the
// client install from there. Each change is entered in a record before it is made, so
// [Uninstall] undoes those and no others, even after a run that was killed.
package setup

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"lore/internal/system/config"
	"lore/internal/system/safefile"
)

const (
	marketplaceName = "lore"
	pluginID        = "lore@" + marketplaceName

	// An offer is made below enoughDays, to keep transcripts for raisedDays.
	defaultDays, enoughDays, raisedDays = 30, 365, 3650
)

// An Outcome says what was done, in sentences.
type Outcome struct {
	Changes  []string `json:"changes"`
	Declined []string `json:"declined,omitempty"` // the offers that were not taken
	Warnings []string `json:"warnings,omitempty"`

	IsUnfinished bool `json:"-"` // an agent could not be given all of lore

	// ToApprove is what the user must still do in an agent. Setup never does it for them.
	ToApprove []string `json:"to_approve,omitempty"`

	FoundNoAgent bool `json:"no_agent,omitempty"`
}

// A job is one run of [Install] or [Uninstall].
type job struct {
	Outcome
	cfg    *config.Config
	client client
	record record
}

func newJob(cfg *config.Config) (*job, error) {
	j := &job{Outcome: Outcome{Changes: []string{}}, cfg: cfg, client: findClient(cfg)}
	if _, err := j.settings(); err != nil {
		return j, err
	}
	return j, readJSON(j.inState(recordFile), &j.record)
}

func (j *job) inState(name string) string { return filepath.Join(j.cfg.StateDir, name) }

func (j *job) did(format string, args ...any) {
	j.Changes = append(j.Changes, fmt.Sprintf(format, args...))
}

func (j *job) warn(format string, args ...any) {
	j.Warnings = append(j.Warnings, fmt.Sprintf(format, args...))
}

// A Request says what to install.
type Request struct {
	Binary string
	Daemon bool // without it, one that was installed is removed
	Port   int
	Accept func(offer string) bool
}

// Install sets up the plugin, and makes each offer. The outcome holds what was done before any error.
func Install(ctx context.Context, cfg *config.Config, r Request) (Outcome, error) {
	j, err := newJob(cfg)
	if err != nil {
		return j.Outcome, err
	}
	peers, hasClaude := installedPeers(cfg, r.Binary), j.client.program != ""
	switch {
	case !hasClaude && (r.Daemon || j.record.Daemon != nil):
		return j.Outcome, errors.New("claude is not on the PATH, so nothing was changed; the daemon is set up only for Claude Code")
	case !hasClaude && len(peers) == 0:
		j.FoundNoAgent = true
		j.warn("claude is not on the PATH, and no other agent with hooks was found, so no agent was given lore.\n" +
			"Your history is still indexed, and lore's commands work; run lore setup again once an agent is installed")
		return j.Outcome, nil
	}
	if err := os.MkdirAll(cfg.StateDir, 0o700); err != nil {
		return j.Outcome, err
	}
	err = safefile.Locked(cfg.StateDir, func() error {
		// Another setup may have finished meanwhile.
		if err := readJSON(j.inState(recordFile), &j.record); err != nil {
			return err
		}
		if !hasClaude {
			j.warn("claude is not on the PATH, so Claude Code is left as it is")
		} else if err := j.installInClaude(ctx, r); err != nil {
			return err
		}
		j.registerPeers(peers, r.Accept)
		return nil
	})
	return j.Outcome, err
}

func (j *job) installInClaude(ctx context.Context, r Request) error {
	if err := os.MkdirAll(j.cfg.ClaudeDir, 0o700); err != nil {
		return err
	}
	if old := j.client.oldVersion(ctx); old != "" {
		j.warn("%s; run claude update", DescribeOldClient(old))
	}
	if err := j.installPlugin(ctx, r.Binary); err != nil {
		return err
	}
	if err := j.pointAt(ctx, r.Binary); err != nil {
		return err
	}
	if err := j.makeOffers(r.Accept); err != nil {
		return err
	}
	switch err := j.offerStatusLine(r); {
	case err == nil && r.Daemon:
		return j.installDaemon(ctx, r.Binary, r.Port)
	case err == nil && j.record.Daemon != nil:
		return j.removeDaemon(ctx)
	default:
		return err
	}
}

func (j *job) installPlugin(ctx context.Context, binary string) error {
	own := j.inState(marketplaceDir)
	known, err := j.client.marketplace()
	if err != nil {
		return err
	}
	isOwn := known == "" || sameFile(known, own)
	if !isOwn && !holdsOurPlugin(known) {
		return fmt.Errorf("another marketplace is named lore, at %s, so nothing was changed.\n"+
			"Remove it with claude plugin marketplace remove lore, and run lore setup again", known)
	}
	installed, err := j.client.hasPlugin()
	if err != nil {
		return err
	}
	before, err := j.settings()
	if err != nil {
		return err
	}
	j.record.noteWhatIsMissing(before)
	j.record.Marketplace, j.record.Plugin = j.record.Marketplace || isOwn, j.record.Plugin || isOwn || !installed
	if err := j.saveRecord(); err != nil {
		return err
	}
	if isOwn {
		if err := j.writeMarketplace(binary); err != nil {
			return err
		}
	} else if !canRunLauncher {
		j.warn("Windows cannot start the hooks or the MCP server of the plugin in %s; run claude plugin marketplace remove lore, and then lore setup again", known)
	}
	if known == "" {
		if err := j.runClient(ctx, "marketplace", "add", own); err != nil {
			return err
		}
		j.did("Added the marketplace %s to Claude Code.", marketplaceName)
	}
	if !installed {
		if at := (place{pluginsKey, pluginID}); before.get(at) == "false" { // installing overwrites that
			if _, err := j.change(at, "true"); err != nil {
				return err
			}
		}
		if err := j.runClient(ctx, "install", pluginID); err != nil {
			return err
		}
		j.did("Installed the plugin %s, which starts with the next session.", pluginID)
	}
	changed, err := j.change(place{pluginsKey, pluginID}, "true")
	if changed && installed {
		j.did("Enabled the plugin %s.", pluginID)
	}
	return err
}

// An offer is a change of settings that is the user's to choose.
type offer struct {
	at                    place
	value, question, done string
}

func offersFor(s *settings) (offers []offer) {
	retention := place{Key: retentionKey}
	days, err := strconv.ParseFloat(s.get(retention), 64)
	if err != nil {
		days = defaultDays
	}
	if days < enoughDays {
		offers = append(offers, offer{retention, strconv.Itoa(raisedDays),
			fmt.Sprintf("Raise %s from %g to %d, so that Claude Code keeps old sessions for you to resume?", retentionKey, days, raisedDays),
			fmt.Sprintf("Raised %s from %g to %d in %s.", retentionKey, days, raisedDays, s.path)})
	}
	for _, plugin := range predecessors(s) {
		offers = append(offers, offer{place{pluginsKey, plugin}, "false",
			fmt.Sprintf("Disable the plugin %s, whose work lore takes over?", plugin), fmt.Sprintf("Disabled the plugin %s.", plugin)})
	}
	return offers
}

func (j *job) makeOffers(accept func(string) bool) error {
	s, err := j.settings()
	if err != nil {
		return err
	}
	for _, o := range offersFor(s) {
		if !accept(o.question) {
			j.Declined = append(j.Declined, o.question)
			continue
		}
		if _, err := j.change(o.at, o.value); err != nil {
			return err
		}
		j.did("%s", o.done)
	}
	return nil
}

// change sets a value, and records the one before. It reads the settings afresh, since a
// question may have waited long for its answer.
func (j *job) change(at place, value string) (changed bool, err error) {
	s, err := j.settings()
	if err != nil || s.get(at) == value {
		return false, err
	}
	j.record.Edits = slices.DeleteFunc(j.record.Edits, func(e edit) bool { return e.At == at })
	j.record.Edits = append(j.record.Edits, edit{At: at, Before: s.get(at), After: value})
	if err := j.saveRecord(); err != nil {
		return false, err
	}
	s.set(at, value)
	err = s.save()
	return err == nil, err
}
