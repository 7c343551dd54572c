package opencode

import (
	"cmp"

	"lore/internal/transcript"
)

type tokenCounts struct {
	Total, Input, Output, Reasoning int64
	Cache                           struct{ Read, Write int64 }
}

func (u tokenCounts) tokens() transcript.Tokens {
	// Up to release 1.3.15, output included reasoning for some providers. The total shows
	// which form a row has: where it does, the others reach the total without reasoning.
	output := u.Output
	if u.Total == 0 || u.Total != u.Input+u.Output+u.Cache.Read+u.Cache.Write {
		output += u.Reasoning
	}
	return transcript.Tokens{
		Input: max(0, u.Input), Output: max(0, output), CacheWrite5m: max(0, u.Cache.Write), CacheRead: max(0, u.Cache.Read),
	}
}

// readUsage takes counts that are all zero for unknown: a message has those until it ends.
func (r *reader) readUsage(m *message) {
	tokens := m.Tokens.tokens()
	if tokens == (transcript.Tokens{}) {
		return
	}
	model := cmp.Or(m.ModelID, m.Model.ID, m.Model.ModelID)
	r.sink.Response(transcript.Response{Position: r.at, Key: r.key(""), Model: model, Tokens: tokens, Lines: 1, LineTokens: tokens})

	// What a fork inherited is in its origin's total.
	if m.Cost > 0 && m.Cost < transcript.ImplausibleUSD && !r.isInherited(m) {
		r.dollars[model] += m.Cost
		r.sink.ClientCost(transcript.ClientCost{Time: r.at.Time, Model: model, USD: r.dollars[model]})
	}
}
