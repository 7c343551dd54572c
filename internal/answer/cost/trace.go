package cost

import (
	"bytes"
	"cmp"
	"math"
	"slices"
	"sort"
	"time"

	"lore/internal/index/activity"
	"lore/internal/index/request"
	"lore/internal/index/scope"
	"lore/internal/index/spend"
	"lore/internal/store"
	"lore/internal/system/price"
	"lore/internal/transcript"
)

// A tracer follows each session response by response. Those outside the scope cost nothing
// here, but tell how large the context was and how long a pause.
type tracer struct {
	in     *scope.Scope
	prices *price.Table

	total     Sum
	prompts   []*Prompt
	subagents []*Subagent
	growths   []*Growth
	rewrites  []*Rewrite

	responses []response // of the session at hand
	open      account
	pending   usage // by the open account
}

type packedSum struct {
	usage
	packed []byte
}

type response struct {
	spend.Response
	of    *packedSum
	quote *price.Quote
}

func (r *response) spot() Spot {
	return Spot{SubagentID: r.Thread, Timestamp: scope.Instant(r.Time), session: r.of.session, ref: activity.Ref{Source: r.of.source, Seq: r.Seq}}
}

// A thread is what is known of one so far.
type thread struct {
	first, last *response
	cacheLife   time.Duration
	compactions []int64 // times
	subagent    *Subagent
	growth      *Growth
	hasReread   bool // some of its growth, which is then listed
}

func (t *tracer) trace(tx *store.Tx) error {
	sums, condition := map[int64][]*packedSum{}, "TRUE"
	if !t.in.IsEverything() {
		condition = "session_id IN (SELECT session_id FROM spend WHERE " + sumsIn(t.in) + ")"
	}
	err := eachSum(tx, condition, func(u *usage, packed []byte) error {
		sums[u.session] = append(sums[u.session], &packedSum{*u, bytes.Clone(packed)})
		return nil
	})
	if err != nil {
		return err
	}
	whole := t.in.During(scope.Period{})
	whole.Places = nil
	if !t.in.IsEverything() {
		whole.Sessions = map[int64]bool{}
		for session := range sums {
			whole.Sessions[session] = true
		}
	}
	var traceErr error
	err = activity.Each(tx, whole, func(s *activity.Session) {
		if traceErr == nil {
			traceErr = t.traceSession(sums[s.Row], s.Steps)
		}
		delete(sums, s.Row)
	})
	if err != nil {
		return err
	}
	if traceErr != nil {
		return traceErr
	}
	for _, withoutSteps := range sums {
		if err := t.traceSession(withoutSteps, nil); err != nil {
			return err
		}
	}
	return nil
}

// unpack puts a session's responses in order.
func (t *tracer) unpack(sums []*packedSum) error {
	t.responses = t.responses[:0]
	for _, sum := range sums {
		usual, hasOnePrice := t.prices.Quote(sum.request(sum.maxPrompt)), sum.hasOnePrice(t.prices)
		err := spend.Unpack(sum.packed, func(r spend.Response) {
			quote := &usual
			if !hasOnePrice {
				quote = new(t.prices.Quote(sum.request(r.Tokens.Prompt())))
			}
			if r.Tokens != (transcript.Tokens{}) || r.WebSearches != 0 {
				t.responses = append(t.responses, response{r, sum, quote})
			}
		})
		if err != nil {
			return err
		}
	}
	slices.SortFunc(t.responses, func(a, b response) int { return cmp.Or(cmp.Compare(a.Time, b.Time), cmp.Compare(a.Seq, b.Seq)) })
	return nil
}

func (t *tracer) traceSession(sums []*packedSum, steps []activity.Step) error {
	if err := t.unpack(sums); err != nil || len(t.responses) == 0 {
		return err
	}
	threads := map[string]*thread{}
	threadOf := func(key string) *thread {
		if threads[key] == nil {
			threads[key] = &thread{}
		}
		return threads[key]
	}
	for i := range steps {
		if step := &steps[i]; step.Type == transcript.Compaction {
			th := threadOf(step.Thread)
			th.compactions = append(th.compactions, step.Time)
		}
	}
	turns := turnsOf(steps)
	for i := range t.responses {
		r := &t.responses[i]
		th := threadOf(r.Thread)
		th.first = cmp.Or(th.first, r)
		if t.in.HasTime(r.Time) && t.in.HasPlace(r.of.place) {
			t.charge(r, th, turns)
		}
		th.follow(r)
	}
	t.priceRun()
	return nil
}

func (th *thread) follow(r *response) {
	th.last = r
	switch {
	case r.Tokens.CacheWrite1h > 0:
		th.cacheLife = time.Hour
	case r.Tokens.CacheWrite5m > 0, th.cacheLife == 0:
		th.cacheLife = 5 * time.Minute
	}
}

// A turn begins with a request.
type turn struct {
	at      int64
	ref     activity.Ref
	request *request.Request
	prompt  *Prompt // nil until it has cost something
}

// turnsOf returns a session's turns in order. The first is for whatever precedes the others.
func turnsOf(steps []activity.Step) []turn {
	turns := []turn{{at: math.MinInt64}}
	for _, r := range request.Trace(steps).Requests() {
		turns = append(turns, turn{at: r.Start.Time, ref: r.Start.Ref, request: r})
	}
	slices.SortStableFunc(turns, func(a, b turn) int { return cmp.Compare(a.at, b.at) })
	return turns
}

// promptOf returns the prompt that a response follows.
func (t *tracer) promptOf(r *response, turns []turn) *Prompt {
	i := sort.Search(len(turns), func(i int) bool {
		u := &turns[i]
		return u.at > r.Time || u.at == r.Time && u.ref.Source == r.of.source && u.ref.Seq > r.Seq
	}) - 1
	u := &turns[i]
	if u.prompt == nil {
		u.prompt = &Prompt{Spot: Spot{Timestamp: scope.Instant(u.at), session: r.of.session, ref: u.ref}, request: u.request}
		t.prompts = append(t.prompts, u.prompt)
		if i == 0 {
			u.prompt.Timestamp = scope.Instant(r.Time)
		}
	}
	return u.prompt
}

// An account is who pays for a run of responses, and at what price. Pricing a run at a time is
// several times quicker.
type account struct {
	prompt   *Prompt
	subagent *Subagent // nil for the main thread
	of       *packedSum
	quote    *price.Quote
}

// priceRun prices the responses since the last run, and adds them to the open account.
func (t *tracer) priceRun() {
	if t.pending.responses == 0 {
		return
	}
	t.pending.tariff = t.open.of.tariff
	run, prompt := sumOf(&t.pending, *t.open.quote), t.open.prompt
	t.total.Merge(run)
	prompt.Sum.Merge(run)
	t.pending = usage{}
	if t.open.subagent != nil {
		t.open.subagent.Sum.Merge(run)
		prompt.SubagentUSD = float64(nanos(prompt.SubagentUSD)+run.nano.all) / 1e9
	}
}

func (t *tracer) charge(r *response, th *thread, turns []turn) {
	start := r
	if r.Thread != "" {
		start = th.first
		if th.subagent == nil { // one that runs in the background outlasts the turn that started it
			th.subagent = &Subagent{Spot: start.spot()}
			t.subagents = append(t.subagents, th.subagent)
		}
	}
	if next := (account{t.promptOf(start, turns), th.subagent, r.of, r.quote}); next != t.open {
		t.priceRun()
		t.open = next
	}
	t.pending.responses++
	t.pending.tokens = t.pending.tokens.Plus(r.Tokens)
	t.pending.webSearches += r.WebSearches
	if th.last == nil || r.of.tariff&transcript.Approximate != 0 { // such counts are not of one prompt
		return
	}
	if r.Thread == "" {
		t.chargeGrowth(r, th)
	}
	if rewrite := th.rewrite(r); rewrite != nil {
		t.rewrites = append(t.rewrites, rewrite)
	}
}

func (t *tracer) chargeGrowth(r *response, th *thread) {
	first, size := th.first.Tokens.Prompt(), r.Tokens.Prompt()
	if th.growth == nil {
		th.growth = &Growth{Spot: r.spot(), FirstTokens: first}
	}
	g := th.growth
	if reread := r.Tokens.CacheRead - first; reread > 0 {
		g.USD += float64(reread) * r.quote.Rates.CacheRead / 1e6
		if !th.hasReread {
			th.hasReread = true
			t.growths = append(t.growths, g)
		}
	}
	g.PeakTokens = max(g.PeakTokens, size)
	if jump := size - th.last.Tokens.Prompt(); jump > g.JumpTokens && r.of.model == th.last.of.model {
		g.JumpTokens, g.Spot = jump, r.spot()
	}
}

// rewrite returns nil unless a response follows a pause longer than the cache lives, and did miss
// what was cached. A compaction or another model would have missed it anyway.
func (th *thread) rewrite(r *response) *Rewrite {
	const leastCached = 1024 // no provider caches less
	before, now, pause := th.last.Tokens, r.Tokens, time.Duration(r.Time-th.last.Time)*time.Millisecond
	lost := min(before.Prompt(), now.Prompt()) - now.CacheRead
	if pause <= th.cacheLife || th.last.Time == 0 || lost < leastCached || now.CacheRead > before.CacheRead || before.Prompt() == before.Input ||
		r.of.model != th.last.of.model || slices.ContainsFunc(th.compactions, func(at int64) bool { return th.last.Time <= at && at <= r.Time }) {
		return nil
	}
	uncached := transcript.Tokens{Input: now.Input, CacheWrite5m: now.CacheWrite5m, CacheWrite1h: now.CacheWrite1h}
	extraEach := r.quote.USD(uncached, 0)/float64(uncached.Prompt()) - r.quote.Rates.CacheRead/1e6
	return &Rewrite{Spot: r.spot(), USD: float64(lost) * max(0, extraEach), Tokens: lost, PauseSeconds: int(pause.Seconds())}
}
