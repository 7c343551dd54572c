package hook

import (
	"fmt"

	"lore/internal/frontend/recall"
	"lore/internal/service/tally"
	"lore/internal/store"
	"lore/internal/system/config"
	"lore/internal/system/logfile"
	"lore/internal/text/failure"
	"lore/internal/text/verdict"
	"lore/internal/text/visible"
	"lore/internal/transcript"
)

// judgeCall logs a failure, and offers a fix. The index gets it from the transcript, which has it only later.
func (c *call) judgeCall() {
	const end = 32 << 10
	m := c.Call
	if output := m.Call.Output; len(output) > 2*end {
		m.Call.Output = output[:end] + "\n" + output[len(output)-end:]
	}
	m.Call.Output = visible.StripColours(m.Call.Output)
	if !c.config.IsOn(config.Mistakes) || !verdict.Of(&m).Failed() || c.config.IgnoresDir(c.Dir) || c.isForgotten() {
		return
	}
	logfile.Add(c.config.StateDir, "info", c.Name, fmt.Sprintf("%s failed in session %s: %s", m.Call.Name, c.Session, failure.Headline(m.Call.Output)))
	if m.Call.Action == transcript.Shell && c.config.IsOn(config.Recall) {
		c.readStore(func(tx *store.Tx) error {
			text, id, err := recall.Fix(tx, c.Dir, m.Text, m.Call.Output)
			c.tellOnce(tally.OfFixes, text, id)
			return err
		})
	}
	if c.config.IsOn(config.Ingest) { // so that a long session's own fixes come to be known
		c.check(c.peek().IndexSoon(workerRest))
	}
}
