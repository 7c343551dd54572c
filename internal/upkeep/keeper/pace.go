package keeper

import "time"

// A pace says how long to rest between looks at everything, so that they take a small share of the time.
type pace struct {
	lastNews time.Time

	// The lesser of the last two looks counts. One alone may be slow for a reason that passes:
	// it made the store, or the disk was busy.
	lastLook, lookBefore time.Duration
}

// noteLook takes the length of a look that found nothing.
func (p *pace) noteLook(took time.Duration) { p.lastLook, p.lookBefore = took, p.lastLook }

func (p *pace) rest(isPolling bool) time.Duration {
	const (
		// lookAround is for what no watch reports, such as a network drive.
		lookAround = 2 * time.Minute

		shortestPoll = time.Second

		// An agent is taken to be at work for this long after it last wrote.
		busyFor = 2 * time.Minute

		// How many times as long as a look the rest after it is.
		whileBusy, whileIdle = 20, 500
	)
	cost := min(p.lastLook, p.lookBefore)
	switch {
	case !isPolling:
		return max(lookAround, whileIdle*cost)
	case time.Since(p.lastNews) < busyFor:
		return max(shortestPoll, whileBusy*cost)
	}
	return max(shortestPoll, whileIdle*cost)
}
