package codex

import (
	"cmp"

	"lore/internal/transcript"
)

// usage is as Codex counts it: Input includes what was read from or written to the cache.
type usage struct {
	Input      int64 `json:"input_tokens"`
	CacheRead  int64 `json:"cached_input_tokens"`
	CacheWrite int64 `json:"cache_write_input_tokens"`
	Output     int64 `json:"output_tokens"`
}

// since returns the rise of a running total. One that fell has started again from nothing.
func (u usage) since(before usage) usage {
	rise := usage{u.Input - before.Input, u.CacheRead - before.CacheRead, u.CacheWrite - before.CacheWrite, u.Output - before.Output}
	if rise.Input < 0 || rise.Output < 0 {
		return u
	}
	return rise
}

func tariffOf(serviceTier string) transcript.Tariff {
	switch serviceTier {
	case "priority", "fast":
		return transcript.Fast
	case "flex": // billed as a batch is
		return transcript.Batched
	}
	return 0
}

// meter is what is needed to count each response once, at its price.
type meter struct {
	Model      string            `json:"model,omitempty"`
	Tariff     transcript.Tariff `json:"tariff,omitempty"`
	Total      usage             `json:"total,omitzero"`
	Counted    usage             `json:"counted,omitzero"`      // by the last event, which a record may yet repeat
	HasRecords bool              `json:"has_records,omitempty"` // this turn has usage records, so its events add nothing
}

// readTokenCount counts an event only if the total moved, since a change of rate limits repeats the last one.
func (p *parser) readTokenCount(event *payload) {
	info := event.Info
	if info.Total == (usage{}) || info.Total == p.Total {
		return
	}
	last := info.Last
	if last == (usage{}) {
		last = info.Total.since(p.Total)
	}
	p.Total = info.Total
	if !p.HasRecords {
		p.Counted = last
		p.count(p.uid(info.Total, info.Last), last)
	}
}

func (p *parser) readUsageRecord(rec *payload) {
	if rec.Usage == (usage{}) {
		return
	}
	if p.HasRecords || rec.Usage != p.Counted {
		p.count(cmp.Or(rec.ResponseID, p.uid(p.Total, rec.Usage)), rec.Usage)
	}
	p.HasRecords, p.Counted = true, usage{}
}

func (p *parser) count(key string, u usage) {
	tokens := transcript.Tokens{Output: max(0, u.Output), CacheRead: max(0, u.CacheRead), CacheWrite5m: max(0, u.CacheWrite)}
	tokens.Input = max(0, u.Input-tokens.Prompt())
	if tokens == (transcript.Tokens{}) {
		return
	}
	response := transcript.Response{Position: p.position(), Key: key, Model: cmp.Or(p.Model, "unknown"), Tariff: p.Tariff, Tokens: tokens, Lines: 1, LineTokens: tokens}
	if i, ok := p.responses[key]; ok {
		p.batch.Responses[i].Absorb(response)
		return
	}
	p.responses[key] = len(p.batch.Responses)
	p.batch.Responses = append(p.batch.Responses, response)
}
