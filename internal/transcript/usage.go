package transcript

// Tokens are the counts of one response. Input excludes cached tokens, and Output
// includes reasoning.
type Tokens struct {
	Input, Output              int64
	CacheWrite5m, CacheWrite1h int64
	CacheRead                  int64
}

// Prompt returns the size of the request, cached or not.
func (t Tokens) Prompt() int64 { return t.Input + t.CacheWrite5m + t.CacheWrite1h + t.CacheRead }

// Plus returns the sum of t and u.
func (t Tokens) Plus(u Tokens) Tokens {
	return Tokens{t.Input + u.Input, t.Output + u.Output, t.CacheWrite5m + u.CacheWrite5m,
		t.CacheWrite1h + u.CacheWrite1h, t.CacheRead + u.CacheRead}
}

// Minus returns what t has beyond u.
func (t Tokens) Minus(u Tokens) Tokens {
	return Tokens{t.Input - u.Input, t.Output - u.Output, t.CacheWrite5m - u.CacheWrite5m,
		t.CacheWrite1h - u.CacheWrite1h, t.CacheRead - u.CacheRead}
}

// Exceeds reports whether t is a later, fuller record of a response than u.
func (t Tokens) Exceeds(u Tokens) bool {
	return t.Output > u.Output || t.Output == u.Output && t.Prompt() > u.Prompt()
}

// Tariff is the set of things besides the model that change a response's price.
// The store keeps these bits: only append.
type Tariff uint8

// The tariff bits.
const (
	Fast Tariff = 1 << iota
	Regional
	Batched

	// Approximate marks counts that may repeat another's, or be the sum of many. They
	// are priced at base rates, since the size of the prompt is not known.
	Approximate
)

// A Response is the usage of one model response, as one source records it.
type Response struct {
	Position
	Key         string // the same wherever the response is recorded
	Model       string
	Tariff      Tariff
	Tokens      Tokens
	WebSearches int64
	Echo        bool   // recorded only as a copy of another thread's message
	Lines       int64  // how many records repeat it
	LineTokens  Tokens // the plain sum over those records

	// Replaces says that the agent changes this record in place, as it does a session's total.
	Replaces bool
}

// UnknownModel is the Model of a response whose record names none.
const UnknownModel = "unknown"

// WithCacheApart returns the counts of an agent whose input includes what was cached.
func (t Tokens) WithCacheApart() Tokens {
	t.Input = max(0, t.Input-t.CacheRead-t.CacheWrite5m-t.CacheWrite1h)
	return t
}

// Absorb merges a later record of the same response into r. The result does not
// depend on how the records were grouped before.
func (r *Response) Absorb(later Response) {
	if later.Tokens.Exceeds(r.Tokens) {
		r.Tokens, r.Model, r.Tariff = later.Tokens, later.Model, later.Tariff
	}
	r.WebSearches = max(r.WebSearches, later.WebSearches)
	r.Echo = r.Echo && later.Echo
	r.Lines += later.Lines
	r.LineTokens = r.LineTokens.Plus(later.LineTokens)
}

// A ClientCost is the agent's own running total for one model in a session.
type ClientCost struct {
	Seq, Time int64
	Model     string
	USD       float64
}

// ImplausibleUSD is more than any response costs. A sum of such figures could overflow.
const ImplausibleUSD = 1e6

// A RateLimit is the agent's own reading of how much of an account's allowance is used.
type RateLimit struct {
	Name, Plan     string
	Minutes        int64 // the length of its window
	UsedPercent    float64
	Time, ResetsAt int64
}
