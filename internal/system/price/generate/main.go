// Generate writes lore's built-in price table, from LiteLLM's and from reviewed.jsonc.
// Run it in the repository's root:
//
//	go run ./internal/system/price/generate TABLE VERSION DATE
//
// TABLE is model_prices_and_context_window_backup.json from a release of the litellm package,
// and VERSION and DATE are that release's.
package main

import (
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/tailscale/hujson"

	"lore/internal/system/price"
	"lore/internal/system/price/litellm"
)

const output = "internal/system/price/prices.json"

//go:embed reviewed.jsonc
var reviewedText string

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "generate:", err)
		os.Exit(1)
	}
}

func run(args []string) error {
	if len(args) != 3 {
		return errors.New("give LiteLLM's table, its version and its date")
	}
	path, version, date := args[0], args[1], args[2]
	if _, err := time.Parse(time.DateOnly, date); err != nil {
		return fmt.Errorf("%q is not a date like 2026-01-31", date)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	reviewed, err := parseReviewed(reviewedText)
	if err != nil {
		return fmt.Errorf("reviewed.jsonc: %w", err)
	}
	rows, err := merge(data, reviewed)
	if err != nil {
		return err
	}
	previous, err := price.NewTable(nil)
	if err != nil {
		return err
	}
	if err := checkNoneLost(previous, rows); err != nil {
		return err
	}
	source := "LiteLLM " + version + " (github.com/BerriAI/litellm, MIT licence), with lore's additions"
	text, err := price.FormatSheet(date, source, rows)
	if err != nil {
		return err
	}
	return os.WriteFile(output, []byte(text), 0o644)
}

func parseReviewed(text string) ([]price.Row, error) {
	plain, err := hujson.Standardize([]byte(text))
	if err != nil {
		return nil, err
	}
	var items []json.RawMessage
	if err := json.Unmarshal(plain, &items); err != nil {
		return nil, err
	}
	var rows []price.Row
	for i, item := range items {
		entry, err := price.ParseEntry(item)
		if err != nil {
			return nil, fmt.Errorf("entry %d: %w", i+1, err)
		}
		rows = append(rows, price.Row{Key: price.Key(entry.Model), Entry: entry})
	}
	return rows, nil
}

// merge returns the dated reviewed rows, then LiteLLM's, then the reviewed models that it lacks.
func merge(table []byte, reviewed []price.Row) ([]price.Row, error) {
	var dated, undated []price.Row
	for _, row := range reviewed {
		if row.IsDated() {
			dated = append(dated, row)
		} else {
			undated = append(undated, row)
		}
	}
	converted, err := litellm.Convert(table, func(model string) *price.Entry { return find(undated, price.Canonical(model)) })
	if err != nil {
		return nil, err
	}
	rows := slices.Concat(dated, converted)
	for _, row := range undated {
		listed := find(converted, row.Key)
		if listed == nil {
			rows = append(rows, row)
		} else if !listed.SameBase(row.Rates) {
			return nil, fmt.Errorf("LiteLLM and reviewed.jsonc disagree on %s; give the reviewed entry its dates, or remove it", row.Model)
		}
	}
	return rows, nil
}

func find(rows []price.Row, key string) *price.Entry {
	for _, row := range rows {
		if row.Key == key {
			return &row.Entry
		}
	}
	return nil
}

// checkNoneLost is needed because LiteLLM drops retired models, which people's history still has.
func checkNoneLost(previous *price.Table, rows []price.Row) error {
	var lost []error
	for _, old := range previous.Builtin.Rows() {
		if find(rows, old.Key) == nil && find(rows, price.Canonical(old.Key)) == nil {
			lost = append(lost, fmt.Errorf("%s would lose its price; copy its entry to reviewed.jsonc", old.Model))
		}
	}
	return errors.Join(lost...)
}
