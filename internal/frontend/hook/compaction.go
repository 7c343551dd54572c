package hook

import (
	"cmp"
	"errors"
	"fmt"
	"os"

	"lore/internal/answer/cost"
	"lore/internal/answer/digest"
	"lore/internal/answer/session"
	"lore/internal/frontend/recall"
	"lore/internal/frontend/terminal"
	"lore/internal/index/activity"
	"lore/internal/index/ingest"
	"lore/internal/index/scope"
	"lore/internal/service/tally"
	"lore/internal/store"
	"lore/internal/system/config"
	"lore/internal/system/price"
	"lore/internal/system/project"
	"lore/internal/text/redact"
)

// A compaction begins, ends with its summary, and starts the session again, in that order. The
// summary reaches the transcript only after the third.

// largestLive is the size of transcript beyond which reading it would keep the session waiting.
const largestLive = 64 << 20

func (c *call) isTooLargeToRead() bool {
	info, err := os.Stat(c.Transcript)
	return err == nil && info.Size() > largestLive
}

// preCompact prints nothing, since that would go into the summariser's instructions.
func (c *call) preCompact() {
	c.takeMark(summaryMark) // of a compaction that came to nothing
	if c.maySay(config.HandBack) && c.config.IsOn(config.Ingest) && c.isTooLargeToRead() {
		c.check(c.peek().IndexSoon(0))
	}
	if c.config.IsOn(config.Burn, config.Compact) {
		c.readStore(c.judgeTokens)
	}
}

func (c *call) keepSummary() {
	if c.maySay(config.HandBack) {
		c.check(c.leaveMark(summaryMark, redact.Text(c.LastReply)))
	}
}

func (c *call) handBack() {
	summary := c.takeMark(summaryMark)
	if !c.maySay(config.HandBack) {
		return
	}
	if !c.isTooLargeToRead() {
		if err := c.handBackFromTranscript(summary); !errors.Is(err, os.ErrNotExist) {
			c.check(err)
			return
		}
	}
	c.readStore(func(tx *store.Tx) error {
		log, err := session.LogOf(tx, c.Session)
		if err != nil {
			return err
		}
		return c.tellWhatIsMissing(log, summary)
	})
}

func (c *call) handBackFromTranscript(summary string) error {
	dir := project.Clean(c.Dir)
	home, _ := project.FromGit(dir, c.config.Home)
	log, err := ingest.ReadLog(c.agent, c.Transcript, cmp.Or(home.Checkout, dir))
	if err != nil {
		return err
	}
	return c.tellWhatIsMissing(log, summary)
}

// tellWhatIsMissing hands back what a session's log has and its summary lacks. The log may be nil.
func (c *call) tellWhatIsMissing(log *activity.Log, summary string) error {
	if log == nil {
		return nil
	}
	c.tell(tally.OfHandBack, recall.HandBack(digest.Of(log).Without(summary), c.Session))
	return log.Err
}

func (c *call) judgeTokens(tx *store.Tx) error {
	prices, err := price.NewTable(c.config.Prices)
	if err != nil {
		return err
	}
	dir := project.Clean(c.Dir)
	a, err := cost.FindAnomaly(tx, prices, c.agent, c.Transcript, c.Session, scope.Filter{Project: dir, ProjectPath: dir})
	if a == nil && errors.Is(err, os.ErrNotExist) {
		return nil
	} else if a == nil {
		return err
	}
	others := "across your projects"
	if a.InProject {
		others = "in this project"
	}
	if a.USD > 0 {
		others += ", or about " + terminal.USD(a.USD) + " at list prices"
	}
	return c.leaveMark(anomalyMark, fmt.Sprintf("lore: this session has used %s tokens, %.1f times the mean of compacted sessions %s. A fresh session may cost less.",
		terminal.Compact(a.Tokens), a.Ratio, others))
}
