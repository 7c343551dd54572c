package service

import (
	"lore/internal/answer/top"
	"lore/internal/service/tally"
	"lore/internal/store"
	"lore/internal/upkeep/daemon"
	"lore/internal/upkeep/hub"
	"lore/internal/upkeep/setup"
	"lore/internal/upkeep/status"
)

// A State is what lore holds, ignores and has said, and whether its daemon runs.
type State struct {
	status.Status
	Ignoring status.Ignoring `json:"ignore"`
	Spoken   tally.Tally     `json:"spoken"`
	Daemon   DaemonState     `json:"daemon"`
	Hub      *hub.Summary    `json:"hub,omitempty"`
}

// A DaemonState has the daemon's record only while it runs.
type DaemonState struct {
	IsInstalled bool `json:"installed"`
	IsRunning   bool `json:"running"`
	daemon.Record
}

// Status is the state of the installation. With problems, it lists what could not be read.
func Status(withProblems bool) Report[State] {
	return Report[State]{build: func(s *Snapshot, _ top.Limit) (state State, err error) {
		cfg := s.call.config
		state.Status, err = s.call.readStatus(s.Tx, withProblems)
		if err != nil {
			return state, err
		}
		state.Spoken, err = tally.Read(cfg.StateDir)
		if err != nil {
			return state, err
		}
		state.Ignoring, err = status.ReadIgnoring(s.Tx, cfg)
		if err != nil {
			return state, err
		}
		state.Hub, err = hub.Summarise(s.Tx, cfg)
		if err != nil {
			return state, err
		}
		state.Daemon.Record, state.Daemon.IsRunning = daemon.Find(cfg.StateDir)
		state.Daemon.IsInstalled = setup.DaemonPort(cfg) != 0
		return state, nil
	}}
}

func (c *Call) readStatus(tx *store.Tx, withProblems bool) (status.Status, error) {
	held, err := status.Read(tx, c.store.Path, c.agents)
	if err != nil || !withProblems {
		return held, err
	}
	held.Problems, err = status.Problems(tx)
	return held, err
}
