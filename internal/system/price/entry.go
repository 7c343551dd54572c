package price

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"reflect"
	"strings"
	"time"
)

// Rates are dollars per million tokens. A cache rate left out is the usual multiple
// of Input.
type Rates struct {
	Input        *float64 `json:"input"`
	Output       *float64 `json:"output"`
	CacheWrite5m *float64 `json:"cache_write_5m,omitempty"`
	CacheWrite1h *float64 `json:"cache_write_1h,omitempty"`
	CacheRead    *float64 `json:"cache_read,omitempty"`
}

// An Entry prices one model over a span of UTC days.
type Entry struct {
	Model string `json:"model"`
	From  string `json:"from,omitempty"`  // the first day; empty for no limit
	Until string `json:"until,omitempty"` // the last day
	Rates
	Fast *Rates       `json:"fast,omitempty"`
	Long *LongContext `json:"long_context,omitempty"`
}

// LongContext reprices the whole of a request whose prompt is over a size.
type LongContext struct {
	Over int64 `json:"over"`
	Rates
	Fast *Rates `json:"fast,omitempty"` // without it, fast mode costs the same at any size
}

// ParseEntry decodes and checks one of the user's entries. An unknown key is an error,
// since a misspelt rate would silently give a wrong cost.
func ParseEntry(raw []byte) (Entry, error) {
	var e Entry
	decoder := json.NewDecoder(bytes.NewReader(raw))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&e); err != nil {
		if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
			return e, fmt.Errorf("%q cannot be a JSON %s", strings.ReplaceAll(mismatch.Field, "Rates.", ""), mismatch.Value)
		}
		return e, errors.New(strings.TrimPrefix(err.Error(), "json: "))
	}
	if Canonical(e.Model) == "" {
		return e, errors.New(`"model" is missing`)
	}
	for _, day := range []string{e.From, e.Until} {
		if _, err := time.Parse(time.DateOnly, day); day != "" && err != nil {
			return e, fmt.Errorf("%q is not a date like 2026-01-31", day)
		}
	}
	return e, e.check()
}

func (e *Entry) check() error {
	tariffs := []*Rates{&e.Rates, e.Fast}
	if e.Long != nil {
		if e.Long.Over <= 0 {
			return errors.New(`"long_context" needs "over", a number of tokens`)
		}
		tariffs = append(tariffs, &e.Long.Rates, e.Long.Fast)
	}
	for _, rates := range tariffs {
		if rates == nil {
			continue
		}
		if err := rates.check(); err != nil {
			return err
		}
	}
	return nil
}

// filled returns a copy of the entry with no cache rate left out.
func (e Entry) filled() Entry {
	base := e.PerMillion()
	fill := func(r *Rates) *Rates {
		if r == nil {
			return nil
		}
		p := r.scaledFrom(base)
		return &Rates{Round(p.Input), Round(p.Output), Round(p.CacheWrite5m), Round(p.CacheWrite1h), Round(p.CacheRead)}
	}
	e.Rates, e.Fast = *fill(&e.Rates), fill(e.Fast)
	if e.Long != nil {
		e.Long = &LongContext{Over: e.Long.Over, Rates: *fill(&e.Long.Rates), Fast: fill(e.Long.Fast)}
	}
	return e
}

// ChargesAs reports whether two entries have the same rates, whatever their models.
func (e *Entry) ChargesAs(other *Entry) bool {
	a, b := e.filled(), other.filled()
	a.Model = b.Model
	return reflect.DeepEqual(a, b)
}

// IsDated reports whether the entry is for some days only.
func (e *Entry) IsDated() bool { return e.From != "" || e.Until != "" }

func (r Rates) check() error {
	if r.Input == nil || r.Output == nil {
		return errors.New(`"input" and "output" are required, in dollars per million tokens`)
	}
	if p := r.PerMillion(); min(p.Input, p.Output, p.CacheWrite5m, p.CacheWrite1h, p.CacheRead) < 0 {
		return errors.New("a price cannot be negative")
	}
	return nil
}

// PerMillion is [Rates] with nothing left out.
type PerMillion struct{ Input, Output, CacheWrite5m, CacheWrite1h, CacheRead float64 }

// PerMillion fills in the cache rates.
func (r Rates) PerMillion() PerMillion {
	return r.scaledFrom(PerMillion{Input: 1, CacheWrite5m: 1.25, CacheWrite1h: 2, CacheRead: 0.1})
}

// Round returns a rate without the error that multiplying leaves in its last digits.
func Round(rate float64) *float64 { return new(math.Round(rate*1e9) / 1e9) }

// SameBase reports whether two sets of rates charge the same for input and output.
func (r Rates) SameBase(other Rates) bool {
	return *r.Input == *other.Input && *r.Output == *other.Output
}

// scaledFrom fills in the cache rates at the multiples of input that base has.
func (r Rates) scaledFrom(base PerMillion) PerMillion {
	or := func(rate *float64, inBase float64) float64 {
		if rate != nil {
			return *rate
		}
		return *r.Input * inBase / cmp.Or(base.Input, 1)
	}
	return PerMillion{*r.Input, *r.Output, or(r.CacheWrite5m, base.CacheWrite5m),
		or(r.CacheWrite1h, base.CacheWrite1h), or(r.CacheRead, base.CacheRead)}
}
