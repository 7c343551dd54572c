package hook

import (
	"strings"
	"time"

	"lore/internal/frontend/recall"
	"lore/internal/service/tally"
	"lore/internal/system/config"
	"lore/internal/transcript/hooking"
	"lore/internal/written/vault"
)

// workerRest is how long after one worker the hooks that come in bursts call no other.
const workerRest = time.Minute

func (c *call) sessionStart() {
	v, session := c.vault(), c.session()
	if v != nil && c.config.IsOn(config.VaultHooks) && !c.config.IgnoresDir(c.Dir) {
		const longest = time.Second // git may be slow, and the briefing matters more
		c.check(within(longest, func() error { return followUp(v.StartSessionSoon(session)) }))
	}
	var messages []string
	if warning := c.takeMark(anomalyMark); warning != "" && c.config.IsOn(config.Burn, config.Compact, config.Recall) {
		messages = append(messages, warning)
	}
	if c.Start == hooking.Resumed {
		c.check(c.peek().NoteResumed(c.Session))
	}
	if c.Start == hooking.AfterCompaction {
		c.handBack()
	}
	if c.config.IsOn(config.Briefing, config.Recall) {
		c.brief(v, session)
		if notice := c.vaultNotice(v != nil); notice != "" {
			messages = append(messages, notice)
		}
	}
	if c.ShowsNotices {
		c.reply.Notice = strings.Join(messages, "\n")
	}
	if c.config.IsOn(config.AutoBackfill) { // last, so that it does not compete for the cores
		c.check(c.peek().IndexSoon(workerRest))
	}
}

func (c *call) brief(v *vault.Vault, session vault.Session) {
	reader, err := c.peek().Reader()
	c.check(err) // the vault and tomes are still worth telling of
	budget := c.config.BriefingChars
	if c.reply.Context != "" {
		budget = min(budget, config.MostContext-recall.HandBackChars-len("\n"))
	}
	told := recall.Briefing(recall.Request{Config: c.config, Store: reader, Vault: v, Session: session, Budget: budget, Warn: c.check, WasSaid: c.wasSaid})
	c.tell(tally.OfBriefing, told.Text)
	if c.noteSaid(told.Due) {
		c.count(tally.OfDueNotes, "")
	}
}

func (c *call) indexNow() {
	switch {
	case !c.config.IsOn(config.Ingest):
	case c.WritesLate:
		c.check(c.peek().IndexLater())
	default:
		c.check(c.peek().IndexSoon(0))
	}
}

func (c *call) sessionEnd() {
	c.indexNow() // first, since the client may kill this
	if v := c.vault(); v != nil && c.config.IsOn(config.VaultHooks) {
		c.check(followUp(v.Tidy(c.session())))
	}
	c.check(c.dropMarks())
}

func (c *call) subagentStop() {
	c.indexNow()
	if v := c.vault(); v != nil && c.config.IsOn(config.VaultHooks) && !c.config.IgnoresDir(c.Dir) {
		c.check(followUp(v.Collect(c.session(), c.AgentType, c.LastReply)))
	}
}

// isForgotten reports whether the user has had lore forget the session while it goes on.
func (c *call) isForgotten() bool {
	isForgotten, err := c.peek().IsForgotten(c.Session)
	c.check(err)
	return isForgotten
}
