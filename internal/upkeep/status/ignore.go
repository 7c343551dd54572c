package status

import (
	"slices"

	"lore/internal/index/atlas"
	"lore/internal/store"
	"lore/internal/system/config"
)

// Ignoring says what .loreignore does.
type Ignoring struct {
	Patterns int `json:"patterns"`

	// Unmatched are the patterns that fit no session's folder, which may be spelled wrongly.
	Unmatched []string `json:"unmatched"`

	// Stored counts the sessions with work in an ignored folder that was indexed or archived before its pattern was added.
	Stored int `json:"sessions_still_stored"`
}

// ReadIgnoring holds .loreignore against the history.
func ReadIgnoring(tx *store.Tx, cfg *config.Config) (Ignoring, error) {
	result := Ignoring{Patterns: len(cfg.Ignore), Unmatched: []string{}}
	if len(cfg.Ignore) == 0 {
		return result, nil
	}
	matched, err := store.Column[string](tx, "SELECT DISTINCT pattern FROM ignore_match")
	if err != nil {
		return result, err
	}
	identities, err := atlas.Identities(tx)
	if err != nil {
		return result, err
	}
	byRemote := map[string][]string{} // the patterns that name each project so
	for _, i := range identities {
		byRemote[i.Project] = append(byRemote[i.Project], cfg.Ignore.MatchingRemote(i.Identity)...)
	}
	var ignoredPlaces []int64
	err = tx.Each("SELECT id, dir, coalesce(project, '') FROM place LEFT JOIN workdir ON path = dir", func(row store.Row) error {
		var id int64
		var dir, project string
		err := row.Scan(&id, &dir, &project)
		if patterns := slices.Concat(cfg.PatternsFor(dir), byRemote[project]); len(patterns) > 0 {
			matched = append(matched, patterns...)
			ignoredPlaces = append(ignoredPlaces, id)
		}
		return err
	})
	if err != nil {
		return result, err
	}
	for _, pattern := range cfg.Ignore {
		if !slices.Contains(matched, pattern.Line) {
			result.Unmatched = append(result.Unmatched, pattern.Line)
		}
	}
	result.Stored, err = store.Value[int](tx, `SELECT count(DISTINCT session_id) + (SELECT count(*) FROM archived WHERE ignored_dir <> '' AND NOT EXISTS (
			SELECT 1 FROM session WHERE session.agent = archived.agent AND key = session_key))
		FROM source_place CROSS JOIN source ON source.id = source_id
		WHERE place_id IN (SELECT value FROM json_each(?))`, store.List(ignoredPlaces))
	return result, err
}
