package keeper

import (
	"testing"
	"time"
)

func TestOnlyLooksThatStaySlowLengthenTheRest(t *testing.T) {
	const quick, slow = 2 * time.Millisecond, 300 * time.Millisecond
	for _, c := range []struct {
		name      string
		looks     []time.Duration
		sinceNews time.Duration
		isPolling bool
		want      time.Duration
	}{
		{"the first look made the store", []time.Duration{slow}, 0, true, time.Second},
		{"the disk stalled once", []time.Duration{quick, quick, slow}, time.Hour, true, time.Second},
		{"a large history, in use", []time.Duration{slow, slow}, 0, true, 6 * time.Second},
		{"a large history, at rest", []time.Duration{slow, slow}, time.Hour, true, 150 * time.Second},
		{"watches report changes", []time.Duration{quick, quick}, 0, false, 2 * time.Minute},
	} {
		p := pace{lastNews: time.Now().Add(-c.sinceNews)}
		for _, look := range c.looks {
			p.noteLook(look)
		}
		if got := p.rest(c.isPolling); got != c.want {
			t.Errorf("%s: it rests for %v, want %v", c.name, got, c.want)
		}
	}
}
