package cost

import (
	"maps"
	"slices"

	"lore/internal/index/activity"
	"lore/internal/index/scope"
	"lore/internal/store"
	"lore/internal/system/price"
	"lore/internal/transcript"
)

// anomalyRatio is how many times the usual tokens a session may use without a warning.
const anomalyRatio = 2

// An Anomaly is a session that has used far more than others that were compacted. Only
// main threads are compared.
type Anomaly struct {
	Tokens    int64
	Ratio     float64
	InProject bool    // the others are of its project, and not of all
	USD       float64 // of the responses that have a price
}

// FindAnomaly judges a session by its transcript as it is now, against the stored sessions of
// a project or, failing those, of all. It returns nil if there is nothing to warn of.
func FindAnomaly(tx *store.Tx, prices *price.Table, agent transcript.Agent, path, session string, project scope.Filter) (*Anomaly, error) {
	responses := map[string]*transcript.Response{}
	for batch, err := range agent.Read(transcript.Source{Path: path}, transcript.Checkpoint{}) {
		if err != nil {
			return nil, err
		}
		for _, r := range batch.Responses {
			if earlier := responses[r.Key]; earlier != nil {
				earlier.Absorb(r)
			} else if r.Thread == "" {
				responses[r.Key] = &r
			}
		}
	}
	a := &Anomaly{}
	for _, key := range slices.Sorted(maps.Keys(responses)) {
		r := responses[key]
		a.Tokens += r.Tokens.Prompt() + r.Tokens.Output
		a.USD += prices.Quote(price.Request{Model: r.Model, Time: r.Time, Tariff: r.Tariff, Prompt: r.Tokens.Prompt()}).USD(r.Tokens, r.WebSearches)
	}
	for _, filter := range []scope.Filter{project, {}} {
		usual, err := meanOfCompacted(tx, filter, session)
		if err != nil {
			return nil, err
		}
		if usual == 0 {
			continue
		}
		a.Ratio, a.InProject = float64(a.Tokens)/usual, filter.Project != ""
		if a.Ratio > anomalyRatio {
			return a, nil
		}
		break
	}
	return nil, nil
}

func meanOfCompacted(tx *store.Tx, filter scope.Filter, except string) (float64, error) {
	in, err := filter.Resolve(tx)
	if err != nil {
		return 0, err
	}
	var compacted []int64
	err = activity.Each(tx, in, func(s *activity.Session) {
		if slices.ContainsFunc(s.Steps, func(step activity.Step) bool { return step.Type == transcript.Compaction && step.Thread == "" }) {
			compacted = append(compacted, s.Row)
		}
	})
	if err != nil {
		return 0, err
	}
	return store.Value[float64](tx, `SELECT coalesce(avg((SELECT total(input + output + cache_write_5m + cache_write_1h + cache_read)
		FROM response WHERE source_id = main_source AND thread = '')), 0) FROM session WHERE id IN (SELECT value FROM json_each(?)) AND key <> ?`, store.List(compacted), except)
}
