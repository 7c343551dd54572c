package litellm

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"lore/internal/system/price"
)

// base is $2 in and $10 out.
const base = `"input_cost_per_token": 2e-6, "output_cost_per_token": 1e-5`

func noneKnown(string) *price.Entry { return nil }

func describe(t *testing.T, rows []price.Row) string {
	t.Helper()
	var lines []string
	for _, row := range rows {
		line, err := json.Marshal(row.Entry)
		if err != nil {
			t.Fatal(err)
		}
		lines = append(lines, strings.ReplaceAll(string(line), `"`, ""))
	}
	return strings.Join(lines, " ")
}

func TestConvert(t *testing.T) {
	const plain = "input:2,output:10,cache_write_5m:2,cache_write_1h:2,cache_read:2"
	for _, c := range []struct{ rule, table, want string }{
		{
			"cached tokens with no rate are input",
			`"m": {BASE, "cache_creation_input_token_cost": 0, "cache_read_input_token_cost": null}`,
			"{model:m," + plain + "}",
		},
		{
			"Claude's fast mode is a multiple",
			`"claude-x-9": {BASE, "cache_creation_input_token_cost_above_1hr": 4e-6, "provider_specific_entry": {"fast": 3}}`,
			"{model:claude-x-9,input:2,output:10,cache_write_1h:4,fast:{input:6,output:30}}",
		},
		{
			"long context has a priority tier of its own",
			`"m": {BASE, "input_cost_per_token_above_272k_tokens": 4e-6, "output_cost_per_token_above_272k_tokens": 1.5e-5,
				"input_cost_per_token_above_272k_tokens_priority": 8e-6, "output_cost_per_token_above_272k_tokens_priority": 3e-5}`,
			"{model:m," + plain + ",long_context:{over:272000,input:4,output:15,fast:{input:8,output:30}}}",
		},
		{
			"the maker's price counts",
			`"zai/m": {BASE, "litellm_provider": "zai"}, "m": {CHEAP, "litellm_provider": "vertex_ai"}, "groq/n": {CHEAP},
				"us.anthropic.claude-x-9": {CHEAP, "litellm_provider": "bedrock_converse"}`,
			"{model:m," + plain + "}",
		},
		{
			"a snapshot is kept only if its price differs",
			`"m": {BASE}, "m-2026-01-01": {BASE}, "m-2025-01-01": {CHEAP}`,
			"{model:m," + plain + "} {model:m-2025-01-01,input:1,output:1,cache_write_5m:1,cache_write_1h:1,cache_read:1}",
		},
	} {
		members := strings.NewReplacer("BASE", base, "CHEAP", `"input_cost_per_token": 1e-6, "output_cost_per_token": 1e-6`).Replace(c.table)
		rows, err := Convert([]byte("{"+members+"}"), noneKnown)
		if got := describe(t, rows); err != nil || got != c.want {
			t.Errorf("%s: %v\n got %s\nwant %s", c.rule, err, got, c.want)
		}
	}
}

func TestWhatATableLeavesOutIsKept(t *testing.T) {
	const rest = `"cache_read": 0.1, "fast": {"input": 4, "output": 20}, "long_context": {"over": 9, "input": 3, "output": 15}}`
	for known, want := range map[string]string{
		`{"model": "claude-x", "input": 2, "output": 10, ` + rest: "{model:claude-x,input:2,output:10,cache_read:0.1,fast:{input:4,output:20},long_context:{over:9,input:3,output:15}}",
		`{"model": "claude-x", "input": 1, "output": 10, ` + rest: "{model:claude-x,input:2,output:10,fast:{input:4,output:20}}",
	} {
		entry, err := price.ParseEntry([]byte(known))
		if err != nil {
			t.Fatal(err)
		}
		rows, err := Convert([]byte(`{"claude-x": {`+base+`}}`), func(string) *price.Entry { return &entry })
		if got := describe(t, rows); err != nil || got != want {
			t.Errorf("after %s: %v\n got %s\nwant %s", known, err, got, want)
		}
	}
}

func TestUpdateFromAServer(t *testing.T) {
	const table = `{"acme-1": {` + base + `}}`
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/good":
			fmt.Fprint(w, table)
		case "/cut":
			w.Header().Set("Content-Length", "1000")
			fmt.Fprint(w, table)
		case "/endless":
			for err := error(nil); err == nil; {
				_, err = io.WriteString(w, strings.Repeat(" ", 1<<20))
			}
		case "/many":
			fmt.Fprint(w, "{")
			for i := range 40_000 {
				fmt.Fprintf(w, `"acme-%d": {%s},`, i, base)
			}
			fmt.Fprint(w, table[1:])
		default:
			http.Error(w, table, http.StatusServiceUnavailable)
		}
	}))
	defer server.Close()
	current, err := price.NewTable(nil)
	if err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(t.TempDir(), "lore", "prices.json")
	update := func(route string) (*Result, error) {
		return Update(t.Context(), current, server.URL+route+"?token=hush", path, time.Unix(0, 0))
	}

	for route, cause := range map[string]string{"/cut": "cut short", "/endless": "larger than 32 MiB", "/many": "too many models", "/busy": "503"} {
		_, err := update(route)
		if err == nil || !strings.Contains(err.Error(), cause) || strings.Contains(err.Error(), "hush") {
			t.Errorf("%s gives %v, want %q and no token", route, err, cause)
		}
		if _, err := os.Stat(path); err == nil {
			t.Fatalf("%s was saved", route)
		}
	}

	result, err := update("/good")
	if err != nil {
		t.Fatal(err)
	}
	if result.AsOf != current.Builtin.AsOf {
		t.Errorf("with a clock in 1970, the update is dated %s", result.AsOf)
	}
	saved, err := os.ReadFile(path)
	if err != nil || !strings.Contains(string(saved), "acme-1") || strings.Contains(string(saved), "hush") {
		t.Errorf("saved %s, %v", saved, err)
	}
}

// FuzzConvert checks that whatever is accepted can be saved and read back whole.
func FuzzConvert(f *testing.F) {
	f.Add(`{"gemini/m-2026-01-01": {` + base + `, "provider_specific_entry": {"fast": 2}}, "x": 1}`)
	f.Fuzz(func(t *testing.T, table string) {
		rows, err := Convert([]byte(table), noneKnown)
		if err != nil {
			return
		}
		text, err := price.FormatSheet("2026-01-01", table, rows)
		if err != nil {
			t.Fatal(err)
		}
		sheet, err := price.ParseSheet(text)
		if err != nil || len(sheet.Rows()) != len(rows) {
			t.Fatalf("%s is not read back: %v", text, err)
		}
	})
}
