package doctor

import "lore/internal/upkeep/setup"

// checkPeers makes a check for each installed agent besides Claude Code, under the agent's name.
func (e *exam) checkPeers() {
	peers, _ := setup.InspectPeers(e.config, e.Binary) // the plugin's check reports a record that cannot be read
	for _, w := range peers {
		e.run(w.Agent, func() string { return e.checkPeer(w) })
	}
}

func (e *exam) checkPeer(w setup.PeerWiring) string {
	const again = "lore setup"
	switch {
	case w.Err != nil:
		e.problem("mend that file", "%s", cause(w.Err))
	case w.Binary != "":
		e.problem(again, "%s runs %s, and not this program", w.Title, w.Binary)
	case w.Outdated != "":
		e.advise(again, "%s has lore's %s as set up by another release, or with other variables", w.Title, w.Outdated)
	}
	if w.Missing != "" {
		e.advise(again, "%s lacks lore's %s", w.Title, w.Missing)
	}
	for _, obstacle := range w.Obstacles {
		e.advise(obstacle.Remedy, "%s", obstacle.Detail)
	}
	return w.Title + " has lore's " + w.Present
}
