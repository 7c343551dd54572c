package cost_test

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"testing"
	"time"
	_ "time/tzdata"

	"lore/internal/answer/cost"
	"lore/internal/index/ingest/ingesttest"
	"lore/internal/index/scope"
	"lore/internal/store"
	"lore/internal/system/price"
)

// A report on all sessions reads each UTC day's totals, which no zone or period need fit.
func TestDaysAddUpInEveryZoneAndPeriod(t *testing.T) {
	type response struct {
		at     time.Time
		output int64
	}
	random, first := rand.New(rand.NewPCG(1, 2)), time.Date(2026, 4, 1, 0, 0, 0, 0, time.UTC)
	anyTime := func() time.Time { return first.Add(time.Duration(random.IntN(8*24*3600)) * time.Second) }
	var responses []response
	transcripts := map[string][]byte{}
	for i := range 2000 {
		r, session := response{anyTime(), 1 + random.Int64N(1000)}, fmt.Sprint("s", i%7)
		responses = append(responses, r)
		transcripts[session] = fmt.Appendf(transcripts[session],
			`{"type":"assistant","timestamp":%q,"message":{"id":"m%d","model":"claude-haiku-4-5","usage":{"output_tokens":%d}}}`+"\n", r.at.Format(time.RFC3339), i, r.output)
	}
	prices, err := price.NewTable(nil)
	must(t, err)
	changesByHalfAnHour, err := time.LoadLocation("Australia/Lord_Howe") // on 5 April
	must(t, err)
	zones := []*time.Location{time.UTC, time.FixedZone("+5:45", 345*60), time.FixedZone("-0:44", -44*60), changesByHalfAnHour}

	ingesttest.Read(t, transcripts, func(tx *store.Tx) {
		for round := range 40 {
			filter := scope.Filter{Zone: zones[round%len(zones)]}
			from, to := first, first.AddDate(1, 0, 0)
			if round >= len(zones) {
				from = anyTime()
				to = from.Add(time.Duration(1+random.IntN(4*24*60)) * time.Minute)
				filter.Period = scope.Period{From: from, To: to}
			}
			want, got := map[string]int64{}, map[string]int64{}
			for _, r := range responses {
				if !r.at.Before(from) && r.at.Before(to) {
					want[r.at.In(filter.Zone).Format(time.DateOnly)] += r.output
				}
			}
			in, err := filter.Resolve(tx)
			must(t, err)
			report, err := cost.Calculate(tx, in, prices, cost.Day)
			must(t, err)
			for _, row := range report.Rows {
				got[row.Key] = row.Output
			}
			if !reflect.DeepEqual(got, want) {
				t.Errorf("from %v to %v in %v: got %v, want %v", from, to, filter.Zone, got, want)
			}
		}
	})
}
