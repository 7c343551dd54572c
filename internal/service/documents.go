package service

import (
	"cmp"
	"maps"
	"slices"

	"lore/internal/index/document"
	"lore/internal/written/vault"
)

// Sources say where the vault notes and tomes that are kept current come from.
type Sources struct {
	Vault        string   // the folder that is read as the vault, or in which one is looked for
	HasVault     bool     // there is one
	VaultIsNamed bool     // by LORE_VAULT
	TomeProjects []string // whose tomes are followed, in order
	Problems     []string // what is wrong with any of their files
}

// Has reports whether a stored file is one that is kept current.
func (s *Sources) Has(f document.File) bool {
	if f.Kind == document.Vault {
		return f.Root == s.Vault
	}
	return slices.Contains(s.TomeProjects, f.Root)
}

// Sources returns those of the snapshot's vault notes and tomes.
func (s *Snapshot) Sources() (*Sources, error) {
	stored, err := document.Stored(s.Tx)
	if err != nil {
		return nil, err
	}
	settings := s.call.config
	sources := &Sources{Vault: s.call.Vault(), VaultIsNamed: settings.VaultIsNamed, TomeProjects: slices.Sorted(slices.Values(s.call.tomeProjects))}
	sources.HasVault = vault.Exists(sources.Vault, settings.VaultIsNamed || sources.Vault != settings.Vault)
	for _, path := range slices.Sorted(maps.Keys(stored)) {
		if f := stored[path]; f.Problem != "" && sources.Has(f) {
			sources.Problems = append(sources.Problems, f.Problem)
		}
	}
	return sources, nil
}

// Vault returns the folder of the vault that the call reads. A server that has none of its own
// may follow that of another command.
func (c *Call) Vault() string { return cmp.Or(c.followedVault, c.config.Vault) }
