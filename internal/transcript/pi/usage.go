package pi

import (
	"encoding/json"
	"math"

	"lore/internal/transcript"
	"lore/internal/transcript/emit"
	"lore/internal/transcript/loose"
)

type usage struct {
	Input, Output, CacheRead loose.Count
	CacheWrite, CacheWrite1h loose.Count // the second is part of the first
	Cost                     json.RawMessage
}

func (u usage) tokens() transcript.Tokens {
	return transcript.Tokens{
		Input: int64(u.Input), Output: int64(u.Output), CacheRead: int64(u.CacheRead),
		CacheWrite5m: int64(max(0, u.CacheWrite-u.CacheWrite1h)), CacheWrite1h: int64(u.CacheWrite1h),
	}
}

func (u usage) dollars() float64 {
	if total := loose.Decode[struct{ Total float64 }](u.Cost).Total; total < transcript.ImplausibleUSD {
		return total
	}
	return 0
}

// outputRate returns what pi charged for a token of output, or 0 if it does not say.
func (u usage) outputRate() float64 {
	usd := loose.Decode[struct{ Output float64 }](u.Cost).Output
	if u.Output == 0 || usd <= 0 || usd >= transcript.ImplausibleUSD {
		return 0
	}
	return usd / float64(u.Output)
}

// modelOfToolUsage is needed because a tool's own requests name no model. They are taken to be the
// session's, unless pi charged another rate for them: then pi's own figure is all that is known.
func (p *parser) modelOfToolUsage(u usage) string {
	const tolerance = 0.01
	rate := u.outputRate()
	if rate > 0 && p.OutputRate > 0 && math.Abs(rate/p.OutputRate-1) > tolerance {
		return transcript.UnknownModel
	}
	return p.Model
}

// spend leaves what a fork inherited out of its running total, since the origin's has that.
func (p *parser) spend(r *emit.Record, model string, tariff transcript.Tariff, u usage) {
	r.Spend(r.UID, model, tariff, u.tokens())
	if dollars := u.dollars(); dollars > 0 && r.At.Seq >= p.InheritedUntil {
		if p.Dollars == nil {
			p.Dollars = map[string]float64{}
		}
		p.Dollars[model] += dollars
		r.Batch.ClientCosts = append(r.Batch.ClientCosts, transcript.ClientCost{Seq: r.At.Seq, Time: r.At.Time, Model: model, USD: p.Dollars[model]})
	}
}
