package copilot

import (
	"cmp"
	"maps"
	"slices"

	"lore/internal/transcript"
	"lore/internal/transcript/emit"
	"lore/internal/transcript/loose"
)

// usage counts cached tokens as input, and reasoning as output.
type usage struct {
	InputTokens, OutputTokens, CacheReadTokens, CacheWriteTokens loose.Count
	Model                                                        string
}

func (u usage) tokens() transcript.Tokens {
	return transcript.Tokens{
		Input: int64(max(0, u.InputTokens-u.CacheReadTokens-u.CacheWriteTokens)), Output: int64(u.OutputTokens),
		CacheRead: int64(u.CacheReadTokens), CacheWrite5m: int64(u.CacheWriteTokens),
	}
}

// readTotals counts the rise since the last exit, so that a resumed session's use falls on the
// day of each sitting.
func (p *parser) readTotals(r *emit.Record, d *data) {
	if p.Totals == nil {
		p.Totals = map[string]transcript.Tokens{}
	}
	for _, model := range slices.Sorted(maps.Keys(d.ModelMetrics)) {
		if total := d.ModelMetrics[model].Usage.tokens(); total != (transcript.Tokens{}) {
			r.Spend(r.UID+"/"+model, model, transcript.Approximate, rise(p.Totals[model], total))
			p.Totals[model] = total
		}
	}
}

// rise takes a total that fell to have started again from nothing.
func rise(before, now transcript.Tokens) transcript.Tokens {
	by := transcript.Tokens{
		Input: now.Input - before.Input, Output: now.Output - before.Output,
		CacheRead: now.CacheRead - before.CacheRead, CacheWrite5m: now.CacheWrite5m - before.CacheWrite5m,
	}
	if min(by.Input, by.Output, by.CacheRead, by.CacheWrite5m) < 0 {
		return now
	}
	return by
}

// readCompaction counts the request for the summary, which the totals by model leave out.
func (p *parser) readCompaction(r *emit.Record, d *data) {
	used := d.CompactionTokensUsed
	r.Spend(r.UID, cmp.Or(used.Model, p.Model), transcript.Approximate, used.tokens())
	if d.Success {
		r.Compacted(int64(d.PreCompactionTokens), d.SummaryContent)
	}
}
