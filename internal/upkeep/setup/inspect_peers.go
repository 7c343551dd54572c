package setup

import (
	"slices"

	"lore/internal/system/config"
	"lore/internal/transcript/hooking"
)

// PeerWiring is how lore is connected to an agent other than Claude Code.
type PeerWiring struct {
	Agent, Title string
	Err          error // if its settings cannot be read

	// These name some of its hooks, MCP server and skill, in words.
	Present, Missing, Outdated string

	Binary    string // that setup registered, if that is not this one
	Obstacles []hooking.Obstacle
}

// InspectPeers looks at the agents that are installed, and changes nothing.
func InspectPeers(cfg *config.Config, binary string) (all []PeerWiring, err error) {
	j := &job{cfg: cfg}
	if err := readJSON(j.inState(recordFile), &j.record); err != nil {
		return nil, err
	}
	for _, p := range installedPeers(cfg, binary) {
		all = append(all, j.inspect(p, binary))
	}
	return all, nil
}

func (j *job) inspect(p peer, binary string) PeerWiring {
	r := j.registrationOf(p)
	parts, err := j.partsOf(p, r)
	w := PeerWiring{Agent: p.name, Title: p.Title, Err: err}
	var present, missing, outdated []string
	for _, next := range parts {
		if next.isMissing {
			missing = append(missing, next.name)
		} else {
			present = append(present, next.name)
		}
		if next.isAstray {
			w.Obstacles = append(w.Obstacles, hooking.Obstacle{Detail: "a hook that you changed does not run this program", Remedy: "mend its path in " + p.Entries.File})
		}
		if next.isOurs && !next.isCurrent {
			outdated = append(outdated, next.name)
		}
	}
	w.Present, w.Missing, w.Outdated = inWords(present), inWords(missing), inWords(outdated)
	if len(outdated) > 0 && len(r.Launches) > 0 && !sameFile(r.Launches[0].Command[0], binary) {
		w.Binary = r.Launches[0].Command[0]
	}
	if p.Obstacles != nil && slices.Contains(present, hooksPart) {
		w.Obstacles = append(w.Obstacles, p.Obstacles(placesOfHooks(p))...)
	}
	return w
}

func placesOfHooks(p peer) map[string]int {
	places := map[string]int{}
	if f, err := readHookFile(p.Entries.File, ""); err == nil {
		for _, entry := range p.Entries.List {
			places[entry.Event] = f.placeOfAny(entry.Event, p)
		}
	}
	return places
}
