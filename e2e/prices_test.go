//go:build e2e

package e2e

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
)

type pricedReport struct {
	costReport
	UnpricedModels []string `json:"unpriced_models"`
}

// expectCost checks that all has a price, and the total to the cent.
func (h home) expectCost(want string, filters ...string) tokens {
	h.Helper()
	var cost pricedReport
	h.loreJSON(&cost, append([]string{"cost"}, filters...)...)
	equal(h, "unpriced models", strings.Join(cost.UnpricedModels, " "), "")
	equal(h, fmt.Sprint("the cost of ", filters), fmt.Sprintf("%.2f", cost.Total.USD), want)
	return cost.Total.tokens
}

func (h home) writeText(name, text string) {
	h.Helper()
	h.check(os.MkdirAll(filepath.Dir(h.path(name)), 0o700))
	h.check(os.WriteFile(h.path(name), []byte(text), 0o600))
}

// The figures are ccusage 20.0.24's.
func TestCostOfTheRealHistory(t *testing.T) {
	h := historyHome(t)
	equal(h, "tokens", h.expectCost("2039.94"), tokens{821_663, 5_698_304, 64_140_583, 2_366_651_182})
}

func TestCostOfTheOtherSampleAgents(t *testing.T) {
	h := sampleHome(t, "samples/home")
	h.expectCost("30.59", "--agent", "pi")
	h.expectCost("40.97", "--agent", "codex")

	// ccusage charges these two models' July and August at what they cost later. At those rates the totals agree.
	h.writeText(".claude/lore/config.json", `{"prices": [
		{"model": "gpt-5.6-sol", "input": 4, "output": 20, "fast": {"input": 8, "output": 40}},
		{"model": "gpt-5.6-terra", "input": 2, "output": 12, "fast": {"input": 4, "output": 24}}]}`)
	h.expectCost("37.72", "--agent", "codex")
}

func TestRecordedSessionsCostWhatTheClientSays(t *testing.T) {
	h := sampleHome(t, "samples/recorded/home")
	var cost pricedReport
	h.loreJSON(&cost, "cost")
	equal(h, "unpriced models", strings.Join(cost.UnpricedModels, " "), "")

	// The client's total has side calls that leave no response, and a fork's has its origin's.
	// So sessions are compared where the client counted the same tokens as lore.
	transcripts, err := filepath.Glob(h.path(".claude/projects/*/*.jsonl"))
	h.check(err)
	compared := 0
	for _, path := range transcripts {
		clientOutput, clientUSD := h.lastCostState(path)
		h.loreJSON(&cost, "cost", "--session", strings.TrimSuffix(filepath.Base(path), ".jsonl"))
		if clientOutput == 0 || clientOutput != cost.Total.Output {
			continue
		}
		compared++
		if math.Abs(cost.Total.USD-clientUSD) > 1e-9 {
			t.Errorf("%s costs %v, and %v by the client", path, cost.Total.USD, clientUSD)
		}
	}
	t.Log(compared, "of", len(transcripts), "sessions compared")
	if compared < len(transcripts)/2 {
		t.Error("too few sessions were compared")
	}
}

func (h home) lastCostState(path string) (output int64, usd float64) {
	text, err := os.ReadFile(path)
	h.check(err)
	for line := range strings.Lines(string(text)) {
		var record struct {
			Type         string
			TotalCostUSD float64
			ModelUsage   map[string]struct{ OutputTokens int64 }
		}
		h.check(json.Unmarshal([]byte(line), &record))
		if record.Type != "cost-state" {
			continue
		}
		output, usd = 0, record.TotalCostUSD
		for _, usage := range record.ModelUsage {
			output += usage.OutputTokens
		}
	}
	return output, usd
}

const (
	unpricedSession = `{"type":"user","uuid":"u","cwd":"/w/shop","timestamp":"2026-03-01T10:00:00Z","message":{"content":"go"}}
{"type":"assistant","uuid":"a","timestamp":"2026-03-01T10:00:01Z","message":{"id":"a","model":"acme-1","content":"ok","usage":{"input_tokens":1000000}}}
{"type":"cost-state","modelUsage":{"acme-1":{"costUSD":7.25}}}
`
	unpricedAdvice = "the client's own figure is $7.25."
)

func TestTheDaemonFollowsAPriceUpdate(t *testing.T) {
	h := newHome(t)
	h.writeText(".claude/projects/-w-shop/one.jsonl", unpricedSession)
	s := h.serve()
	report := func() string {
		_, text, err := s.request("POST", "/mcp", `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"report","arguments":{"kind":"cost"}}}`)
		h.check(err)
		return text
	}
	if text := report(); !strings.Contains(text, unpricedAdvice) || !strings.Contains(text, "lore prices update") {
		t.Errorf("before the update, the report is %s", text)
	}

	// The file is made in another home, so that only the daemon can have changed the views.
	other := newHome(t)
	other.writeText("table.json", `{"acme-1": {"input_cost_per_token": 7e-6, "output_cost_per_token": 9e-6}}`)
	other.lore("prices", "update", "--from", "table.json")
	const file = ".claude/lore/updated-prices.json"
	h.check(os.Rename(other.path(file), h.path(file)))

	if text := report(); !strings.Contains(text, "$7.00") {
		t.Errorf("after the update, the report is %s", text)
	}
	h.waitFor("the views to follow", func() bool {
		usd, _ := strconv.ParseFloat(h.sqlite("SELECT estimated_cost_usd FROM responses"), 64)
		return usd == 7
	})
}

func TestPagesSayHowToPriceAModel(t *testing.T) {
	withBrowser(t, func(b *browser) {
		b.writeText(".claude/projects/-w-shop/one.jsonl", unpricedSession)
		b.do(chromedp.Navigate(b.start()))
		for _, page := range []string{"/", "/why", "/projects", "/project?project=shop", "/session/one"} {
			b.open(page)
			b.sees(".warning", unpricedAdvice+" The costs leave that out. Run lore prices update")
		}
	})
}
