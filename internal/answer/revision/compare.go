package revision

import (
	"cmp"
	"slices"

	"lore/internal/store"
)

// A Pair is a version beside the one that it is compared with.
type Pair struct {
	Version *Content
	Against *Content // nil if none was named, and none comes before

	Earlier, Later string // the ids of the version's neighbours, or ""
}

// GetPair returns a version as [Get] does, and the one with another id. Without that it is the one
// before, so that their difference is what the call did.
func GetPair(tx *store.Tx, q Query, id, againstID string) (*Pair, error) {
	h, err := load(tx, q)
	if err != nil {
		return nil, err
	}
	defer h.records.close()
	p := &Pair{}
	p.Version, err = h.get(tx, id)
	if err != nil {
		return nil, err
	}
	p.Earlier, p.Later = h.idBefore(p.Version.Version), h.idAfter(p.Version.Version)
	if againstID = cmp.Or(againstID, p.Earlier); againstID == "" {
		return p, h.records.err
	}
	p.Against, err = h.get(tx, againstID)
	return p, err
}

// idBefore follows what each call built on, and not the clock, since worktrees are changed side by side.
func (h *history) idBefore(v *Version) string {
	if own := h.versionsOf(v.step); own[len(own)-1].ID != v.ID {
		return own[len(own)-1].ID // what its call found
	}
	for i := h.changeBefore(v.step); i >= 0; i = h.changeBefore(i) {
		if versions := h.versionsOf(i); len(versions) > 0 {
			return versions[0].ID
		}
	}
	return ""
}

func (h *history) idAfter(v *Version) string {
	if own := h.versionsOf(v.step); own[0].ID != v.ID {
		return own[0].ID // what its call left
	}
	passed := []int{v.step}
	for i := v.step + 1; i < len(h.steps); i++ {
		if !h.steps[i].changes() || !slices.Contains(passed, h.changeBefore(i)) {
			continue
		}
		if versions := h.versionsOf(i); len(versions) > 0 {
			return versions[len(versions)-1].ID
		}
		passed = append(passed, i)
	}
	return ""
}
