package cost_test

import (
	"fmt"
	"math"
	"testing"
	"time"

	"lore/internal/answer/cost"
	"lore/internal/index/ingest/ingesttest"
	"lore/internal/index/scope"
	"lore/internal/store"
	"lore/internal/system/price"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// The scripts cannot set the clock, which an active block's figures depend on.
func TestTheActiveBlockAfterDaysOfUnbrokenUse(t *testing.T) {
	first := time.Date(2026, 3, 1, 0, 30, 0, 0, time.UTC)
	var lines []byte
	for hour := range 172 { // a dollar an hour, so the last block began at hour 170
		lines = fmt.Appendf(lines, `{"type":"assistant","timestamp":%q,"message":{"id":"m%d","model":"claude-haiku-4-5","usage":{"output_tokens":200000}}}`+"\n",
			first.Add(time.Duration(hour)*time.Hour).Format(time.RFC3339), hour)
	}
	prices, err := price.NewTable(nil)
	must(t, err)

	now := first.Add(171*time.Hour + 15*time.Minute) // 03:45, and 75 minutes after the block's first response
	ingesttest.Read(t, map[string][]byte{"s": lines}, func(tx *store.Tx) {
		in, err := scope.Filter{}.Resolve(tx)
		must(t, err)
		var standing cost.Report
		must(t, standing.AddStanding(tx, in, prices, now))
		today, glanced, err := cost.Glance{Prices: prices, Agent: "claude", Now: now}.Recent(tx)
		must(t, err)
		for _, b := range []*cost.ActiveBlock{&standing.ActiveBlocks[0], glanced} {
			got := fmt.Sprint(b.StartedAt, b.SecondsLeft/60, b.USD, *b.USDPerHour, math.Round(*b.ProjectedUSD*100)/100, b.TokensPerMinute)
			if want := "2026-03-08T02:00:00.000Z 195 2 1.6 7.2 5333"; got != want {
				t.Errorf("the block is %s, want %s", got, want)
			}
		}
		if today.USD != 4 || standing.ActiveBlocks[0].PeakUSD != 5 {
			t.Errorf("today cost $%v, and the costliest block $%v", today.USD, standing.ActiveBlocks[0].PeakUSD)
		}
	})
}
