package cost

import (
	"cmp"
	"slices"
	"strings"

	"lore/internal/answer/session"
	"lore/internal/answer/top"
	"lore/internal/index/activity"
	"lore/internal/index/request"
	"lore/internal/index/scope"
	"lore/internal/store"
	"lore/internal/system/price"
	"lore/internal/text/redact"
	"lore/internal/transcript"
)

// Causes say why a scope cost what it did. Each looks at the same total from another side, so
// they overlap.
type Causes struct {
	Scope  scope.Description `json:"scope"`
	Total  Sum               `json:"total"`
	ByKind Split             `json:"cost_usd_by_kind"`

	Prompts       top.List[*Prompt] `json:"prompts"`
	Subagents     Cause[*Subagent]  `json:"subagents"`
	ContextGrowth Cause[*Growth]    `json:"context_growth"`
	CacheRewrites Cause[*Rewrite]   `json:"cache_rewrites"`

	Unpriced   []Unpriced `json:"unpriced,omitempty"`
	PricesAsOf string     `json:"prices_as_of"`
}

// A Cause is a part of the total, and its costliest instances.
type Cause[T any] struct {
	USD   float64 `json:"cost_usd"`
	Share float64 `json:"share_of_cost"`
	top.List[T]
}

// A Spot is where to look.
type Spot struct {
	SessionID   string        `json:"session_id"`
	ShortID     string        `json:"short_id"`
	Project     string        `json:"project"`
	ProjectPath string        `json:"project_path"`
	Title       string        `json:"title"`
	SubagentID  string        `json:"subagent_id,omitempty"`
	MessageID   string        `json:"message_id,omitempty"`
	Timestamp   scope.Instant `json:"timestamp"`
	Tool        string        `json:"tool,omitempty"`
	Text        string        `json:"text"` // how the message begins

	session int64
	ref     activity.Ref
}

// A Prompt is all that followed from a request of the user's, until the next, with the
// subagents that it started. One with no message holds what came before a session's first.
type Prompt struct {
	Spot
	Figures
	SubagentUSD float64         `json:"subagent_cost_usd"`
	Reason      *request.Reason `json:"request,omitempty"`

	request *request.Request
}

// A Subagent is the usage of one. Its text is what it was asked to do.
type Subagent struct {
	Spot
	Type string `json:"type"`
	Figures
}

// Growth is what a session's main thread paid to read from the cache, with every response, the
// context that it had gained since its first. Its spot is what came before its largest jump.
type Growth struct {
	Spot
	USD         float64 `json:"cost_usd"`
	FirstTokens int64   `json:"first_context_tokens"`
	PeakTokens  int64   `json:"peak_context_tokens"`
	JumpTokens  int64   `json:"largest_jump_tokens"`
}

// A Rewrite is context that was paid for anew because the cache expired during a pause. Its
// dollars are those beyond reading it from the cache, and its spot is what ended the pause.
type Rewrite struct {
	Spot
	USD          float64 `json:"cost_usd"`
	Tokens       int64   `json:"rewritten_tokens"`
	PauseSeconds int     `json:"pause_seconds"`
}

// Why finds the causes of a scope's cost.
func Why(tx *store.Tx, in *scope.Scope, prices *price.Table, limit top.Limit) (*Causes, error) {
	t := tracer{in: in, prices: prices}
	if err := t.trace(tx); err != nil {
		return nil, err
	}
	limit, total := limit.Or(5), t.total.USD
	c := &Causes{
		Scope: in.Describe(), Total: t.total, ByKind: t.total.ByKind(), PricesAsOf: prices.AsOf,
		Prompts: causeOf(t.prompts, total, limit).List, Subagents: causeOf(t.subagents, total, limit),
		ContextGrowth: causeOf(t.growths, total, limit), CacheRewrites: causeOf(t.rewrites, total, limit),
	}
	if c.Total.UnpricedResponses > 0 {
		unpriced, err := FindUnpriced(tx, in, prices)
		if err != nil {
			return nil, err
		}
		c.Unpriced = unpriced
	}
	if err := describe(tx, c.Prompts); err != nil {
		return nil, err
	}
	if err := describe(tx, c.Subagents.List); err != nil {
		return nil, err
	}
	if err := describe(tx, c.ContextGrowth.List); err != nil {
		return nil, err
	}
	return c, describe(tx, c.CacheRewrites.List)
}

// An instance is an item of one of the lists.
type instance interface {
	spot() *Spot
	weight() (usd float64, tokens int64) // the tokens order what has no price
	describe(*store.Tx) error
}

func (s *Spot) spot() *Spot { return s }

func (p *Prompt) weight() (float64, int64)   { return p.USD, p.All() }
func (s *Subagent) weight() (float64, int64) { return s.USD, s.All() }
func (g *Growth) weight() (float64, int64)   { return g.USD, g.PeakTokens }
func (r *Rewrite) weight() (float64, int64)  { return r.USD, r.Tokens }

func causeOf[T instance](items []T, total float64, limit top.Limit) (c Cause[T]) {
	type weighed struct {
		item   T
		usd    float64
		tokens int64
	}
	var nano int64
	all := make([]weighed, len(items))
	for i, item := range items {
		usd, tokens := item.weight()
		all[i], nano = weighed{item, usd, tokens}, nano+nanos(usd)
	}
	c.USD = float64(nano) / 1e9
	if total > 0 {
		c.Share = c.USD / total
	}
	costliest := top.Of(all, limit, func(a, b weighed) int {
		if order := cmp.Or(cmp.Compare(b.usd, a.usd), cmp.Compare(b.tokens, a.tokens)); order != 0 {
			return order
		}
		x, y := a.item.spot(), b.item.spot()
		return cmp.Or(cmp.Compare(y.Timestamp, x.Timestamp), cmp.Compare(x.session, y.session), strings.Compare(x.SubagentID, y.SubagentID))
	})
	c.Items, c.LeftOut = make([]T, len(costliest.Items)), costliest.LeftOut
	for i, w := range costliest.Items {
		c.Items[i] = w.item
	}
	return c
}

// describe reads the names and texts of the items that are shown.
func describe[T instance](tx *store.Tx, list top.List[T]) error {
	rows := make([]int64, len(list.Items))
	for i, item := range list.Items {
		rows[i] = item.spot().session
	}
	sessions, err := session.ByRow(tx, rows)
	if err != nil {
		return err
	}
	for _, item := range list.Items {
		at := item.spot()
		s := sessions[at.session]
		at.SessionID, at.ShortID, at.Project, at.ProjectPath, at.Title = s.ID, s.ShortID, s.Project, s.ProjectPath, s.Title
		if err := item.describe(tx); err != nil {
			return err
		}
	}
	return nil
}

// describe finds the last thing that the model was given before a response.
func (s *Spot) describe(tx *store.Tx) error {
	given := s.ref
	for {
		var typeName string
		seq, found, err := store.First(tx, `SELECT seq, type, tool FROM message WHERE source_id = ? AND seq >= 0 AND seq < ? AND thread = ?
			AND type IN ('prompt', 'answer', 'command', 'plan', 'task', 'tool') ORDER BY seq DESC LIMIT 1`,
			func(seq *int64) []any { return []any{seq, &typeName, &s.Tool} }, given.Source, given.Seq, s.SubagentID)
		if err != nil || !found {
			return err
		}
		given.Seq = seq
		isGiven := transcript.TypeNamed(typeName) != transcript.Command
		if !isGiven {
			if isGiven, err = isRequest(tx, given); err != nil {
				return err
			}
		}
		if isGiven {
			text, err := given.Text(tx)
			s.quote(text.ID, text.Text)
			return err
		}
	}
}

// isRequest reports whether a message set the agent to work, as a local command does not.
func isRequest(tx *store.Tx, message activity.Ref) (bool, error) {
	log, err := activity.LoadLog(tx, message.Source, message.Seq, message.Seq)
	if err != nil {
		return false, err
	}
	return slices.ContainsFunc(request.Trace(log.Steps).Requests(), func(r *request.Request) bool { return r.Start.Ref == message }), nil
}

func (s *Spot) quote(messageID, text string) {
	const longest = 300
	s.MessageID, s.Text = messageID, activity.Start(strings.Join(strings.Fields(text), " "), longest)
}

func (p *Prompt) describe(tx *store.Tx) (err error) {
	p.Cost = p.Priced()
	p.Reason, err = p.request.InStore(tx)
	p.quote(p.Reason.MessageID(), p.Reason.Text())
	return err
}

func (s *Subagent) describe(tx *store.Tx) error {
	s.Cost = s.Priced()
	description, _, err := store.First(tx, `SELECT max(description), max(agent_type) FROM source CROSS JOIN thread ON source_id = source.id
		WHERE session_id = ? AND key = ?`, func(text *string) []any { return []any{text, &s.Type} }, s.session, s.SubagentID)
	if err != nil {
		return err
	}
	if err := s.Spot.describe(tx); err != nil {
		return err
	}
	s.Text, s.Type = cmp.Or(redact.Text(description), s.Text), redact.Text(s.Type)
	return nil
}
