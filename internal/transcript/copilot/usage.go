package copilot

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"lore/internal/transcript"
	"lore/internal/transcript/emit"
	"lore/internal/transcript/loose"
)

// A session is run in sittings, each of which ends with totals by model. Releases differ in
// what those are after a resume: 1.0.40's start again from nothing, and 1.0.102's carry on.
// The latter also records each request, which is exact, and there even if the client is killed.

// usage counts cached tokens as input, and reasoning as output.
type usage struct {
	InputTokens, OutputTokens, CacheReadTokens, CacheWriteTokens loose.Count
	Model, InteractionType                                       string
}

func (u usage) tokens() transcript.Tokens {
	return transcript.Tokens{
		Input: int64(max(0, u.InputTokens-u.CacheReadTokens-u.CacheWriteTokens)), Output: int64(u.OutputTokens),
		CacheRead: int64(u.CacheReadTokens), CacheWrite5m: int64(u.CacheWriteTokens),
	}
}

type modelMetrics struct {
	Usage    usage
	Requests struct{ Count loose.Count }
}

// A total is one model's, at an exit.
type total struct {
	transcript.Tokens
	Requests int64 `json:"requests,omitempty"`
}

// A sitting is what has been seen since the client last started or exited.
type sitting struct {
	ReplyOutput int64 `json:"reply_output,omitempty"` // the tokens that its replies say they had
	HasRecords  bool  `json:"has_records,omitempty"`  // of each request, so its totals add nothing
}

func (p *parser) readUsageRecord(r *emit.Record, u usage) {
	if strings.Contains(u.InteractionType, "compact") || u.tokens() == (transcript.Tokens{}) {
		return // a compaction is counted where it completes
	}
	p.Sitting.HasRecords = true
	r.Spend(r.UID, cmp.Or(u.Model, p.Model), 0, u.tokens())
}

// readTotals counts the rise since the last exit, so that a resumed session's use falls on the
// day of each sitting.
func (p *parser) readTotals(r *emit.Record, d *data) {
	totals := map[string]total{}
	for model, metrics := range d.ModelMetrics {
		if tokens := metrics.Usage.tokens(); tokens != (transcript.Tokens{}) {
			totals[model] = total{tokens, int64(metrics.Requests.Count)}
		}
	}
	if len(totals) == 0 {
		return
	}
	before := p.Totals
	if startedAgain(before, totals, p.Sitting.ReplyOutput) {
		before = nil
	}
	if !p.Sitting.HasRecords {
		for _, model := range slices.Sorted(maps.Keys(totals)) {
			r.Spend(r.UID+"/"+model, model, transcript.Approximate, totals[model].Minus(before[model].Tokens))
		}
	}
	p.Totals, p.Sitting = totals, sitting{}
}

// startedAgain reports whether totals are of one sitting alone, rather than of the whole session.
func startedAgain(before, now map[string]total, replyOutput int64) bool {
	var outputBefore, outputNow int64
	grewWithoutRequests := false
	for model, earlier := range before {
		rise := now[model].Minus(earlier.Tokens)
		if min(rise.Input, rise.Output, rise.CacheRead, rise.CacheWrite5m) < 0 {
			return true
		}
		if rise != (transcript.Tokens{}) && earlier.Requests > 0 && now[model].Requests <= earlier.Requests {
			grewWithoutRequests = true
		}
		outputBefore += earlier.Output
	}
	if replyOutput == 0 {
		return grewWithoutRequests
	}
	for _, t := range now {
		outputNow += t.Output
	}
	// The replies add up to the total if it started again, and to its rise if it carried on.
	// A request can lack a reply, or be cut off uncounted, so the nearer of the two decides.
	return distance(replyOutput, outputNow) < distance(replyOutput, outputNow-outputBefore)
}

func distance(a, b int64) int64 { return max(a-b, b-a) }

// readCompaction counts the request for the summary, which the totals by model leave out.
func (p *parser) readCompaction(r *emit.Record, d *data) {
	used := d.CompactionTokensUsed
	r.Spend(r.UID, cmp.Or(used.Model, p.Model), transcript.Approximate, used.tokens())
	if d.Success {
		r.Compacted(int64(d.PreCompactionTokens), d.SummaryContent)
	}
}
