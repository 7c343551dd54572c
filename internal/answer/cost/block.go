package cost

import (
	"maps"
	"slices"
	"time"

	"lore/internal/index/spend"
	"lore/internal/store"
)

// Subscriptions meter use in windows of five hours. Transcripts do not say when one began, so a
// block is taken to start at the whole UTC hour of the first response after the block before. That
// goes by all of an agent's responses, whatever a report is narrowed to.

// BlockLength is how long a block lasts.
const BlockLength = 5 * time.Hour

const (
	hourMillis  = int64(time.Hour / time.Millisecond)
	blockMillis = int64(BlockLength / time.Millisecond)
)

// blockStarts are the times at which each agent's blocks began, in order.
type blockStarts map[string][]int64

// at returns the start of the agent's block that holds a time, or 0.
func (b blockStarts) at(agent string, at int64) int64 {
	starts := b[agent]
	if i, _ := slices.BinarySearch(starts, at+1); i > 0 && at < starts[i-1]+blockMillis {
		return starts[i-1]
	}
	return 0
}

// busyHours are the starts of the hours in which each agent had a response.
type busyHours map[string]map[int64]bool

func (b busyHours) add(agent string, at int64) {
	if b[agent] == nil {
		b[agent] = map[int64]bool{}
	}
	b[agent][at-at%hourMillis] = true
}

// findBlocks returns the blocks of the responses from a time on, those in hours included. One
// block's start depends on the last one's, so it looks back for as far as use was unbroken. Blocks are
// an account's, and so join all of a person's machines: whose is an SQL condition on a session.
func findBlocks(tx *store.Tx, whose string, from int64, hours busyHours) (blockStarts, error) {
	from = max(0, from-from%hourMillis)
	for back := int64(spend.DayMillis); ; back *= 4 {
		if err := hours.load(tx, whose, from-back); err != nil {
			return nil, err
		}
		if blocks, areCertain := hours.blocks(from-back, from); areCertain {
			return blocks, nil
		}
	}
}

func (b busyHours) load(tx *store.Tx, whose string, from int64) error {
	return tx.Each("SELECT agent, packed FROM spend CROSS JOIN session ON session.id = session_id WHERE "+sumsSince(from)+" AND "+whose, func(row store.Row) error {
		agent, hour := string(row.Bytes(0)), int64(0)
		return spend.Unpack(row.Bytes(1), func(r spend.Response) {
			if r.Time > 0 && r.Time/hourMillis != hour && !r.IsNothing() {
				hour = r.Time / hourMillis
				b.add(agent, r.Time)
			}
		})
	})
}

// blocks divides the hours, of which all from known on are there. It is certain of those from
// wanted on if each agent rested for a block's length between the two times.
func (b busyHours) blocks(known, wanted int64) (blocks blockStarts, areCertain bool) {
	blocks, areCertain = blockStarts{}, true
	for agent, hours := range b {
		previous, end, hasRested := known, int64(0), false
		for _, hour := range slices.Sorted(maps.Keys(hours)) {
			if hour >= end {
				blocks[agent] = append(blocks[agent], hour)
				end = hour + blockMillis
			}
			hasRested = hasRested || previous < wanted && hour-previous >= blockMillis
			previous = max(previous, hour)
		}
		areCertain = areCertain && (hasRested || previous < wanted)
	}
	return blocks, areCertain
}
