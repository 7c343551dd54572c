package exchange

import (
	"lore/internal/index/derive"
)

// The format's name, and the version that this lore writes and is the newest to read. Version 1 made
// its fingerprints of redacted text, and named no machine or person.
const (
	formatName    = "lore-export"
	formatVersion = 2
)

const manifestFile = "manifest.json"

type manifest struct {
	Format  string `json:"format"`
	Version int    `json:"version"`
	MadeBy  madeBy `json:"made_by,omitzero"`
}

// madeBy gives the versions that made an export's rows.
type madeBy struct {
	Lore        string           `json:"lore"`
	Derivations map[string]int64 `json:"derivations"`
}

func (e *Export) manifest() (manifest, error) {
	versions, err := derive.Stored(e.Tx)
	return manifest{Format: formatName, Version: formatVersion, MadeBy: madeBy{Lore: e.LoreVersion, Derivations: versions}}, err
}
