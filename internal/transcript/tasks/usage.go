package tasks

import (
	"cmp"

	"lore/internal/transcript"
	"lore/internal/transcript/loose"
	"lore/internal/transcript/snapshot"
)

type counts struct{ TokensIn, TokensOut, CacheReads, CacheWrites loose.Count }

func (c counts) tokens(inputHasCache bool) transcript.Tokens {
	t := transcript.Tokens{Input: int64(c.TokensIn), Output: int64(c.TokensOut), CacheRead: int64(c.CacheReads), CacheWrite5m: int64(c.CacheWrites)}
	if inputHasCache && c.TokensIn >= c.CacheReads+c.CacheWrites { // earlier releases left it out
		return t.WithCacheApart()
	}
	return t
}

// A request is announced when it is made, and its counts are filled in afterwards.
type request struct {
	counts
	Cost  float64
	time  int64
	model string
}

func requestsIn(folder string) (requests []request) {
	type shown struct {
		Say, Text string
		Time      loose.Time `json:"ts"`
		ModelInfo modelInfo
	}
	for _, m := range sideFile[[]shown](folder, shownFile) {
		if m.Say == "api_req_started" {
			r := loose.Decode[request]([]byte(m.Text))
			r.time, r.model = int64(m.Time), m.ModelInfo.ModelID
			requests = append(requests, r)
		}
	}
	return requests
}

type modelInfo struct{ ModelID string }

type metadata struct {
	Models []struct {
		Time  loose.Time `json:"ts"`
		Model string     `json:"model_id"`
	} `json:"model_usage"`
}

// modelAt returns the model that was in use at a time. The first is listed a moment after its request.
func (m metadata) modelAt(time int64) (model string) {
	const moment = 2000
	for i, use := range m.Models {
		if i == 0 || int64(use.Time) <= time+moment {
			model = use.Model
		}
	}
	return model
}

// A turn is where a reply of the model stands in the conversation.
type turn struct {
	at    transcript.Position
	model string
}

// charge takes the requests that were answered for the replies, in order. Neither names the other.
func (t *task) charge(inputHasCache bool, listed metadata) {
	answered := 0
	turnOf := func(index int) turn {
		if len(t.turns) == 0 {
			return turn{at: t.start}
		}
		return t.turns[min(index, len(t.turns)-1)]
	}
	for _, r := range t.requests {
		if r.counts == (counts{}) {
			continue
		}
		reply := turnOf(answered)
		reply.at.Time = cmp.Or(r.time, reply.at.Time)
		model := cmp.Or(r.model, reply.model, listed.modelAt(r.time), t.item.ModelID)
		t.Charge(transcript.Response{Position: reply.at, Key: snapshot.UID(t.id, r.time), Model: model, Tokens: r.tokens(inputHasCache)}, r.Cost)
		answered++
	}
	if len(t.requests) == 0 {
		first := turnOf(0)
		total := transcript.Response{Position: first.at, Key: t.id, Model: cmp.Or(first.model, t.item.ModelID), Tariff: transcript.Approximate}
		total.Tokens = t.item.tokens(inputHasCache)
		t.Charge(total, t.item.TotalCost)
	}
}
