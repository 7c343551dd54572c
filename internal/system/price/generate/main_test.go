package main

import (
	"slices"
	"strings"
	"testing"

	"lore/internal/system/price"
)

func TestTheBuiltinTableHasWhatWasReviewed(t *testing.T) {
	reviewed, err := parseReviewed(reviewedText)
	if err != nil {
		t.Fatal(err)
	}
	table, err := price.NewTable(nil)
	if err != nil {
		t.Fatal(err)
	}
	builtin := table.Builtin.Rows()
	for _, want := range reviewed {
		isThere := slices.ContainsFunc(builtin, func(row price.Row) bool {
			hasTariffs := (want.Fast == nil || row.Fast != nil) && (want.Long == nil || row.Long != nil)
			return row.Key == want.Key && row.From == want.From && row.Until == want.Until && row.SameBase(want.Rates) && hasTariffs
		})
		if !isThere {
			t.Errorf("%s is not built in as reviewed; generate the table again", want.Model)
		}
	}
	if err := checkNoneLost(table, reviewed); err == nil || !strings.Contains(err.Error(), "gpt-5.4 would lose its price") {
		t.Errorf("dropping LiteLLM's models gives %v", err)
	}
}

func TestAReviewedPriceThatLiteLLMContradictsIsAnError(t *testing.T) {
	reviewed, err := parseReviewed(`[{"model": "m", "input": 1, "output": 1}]`)
	if err != nil {
		t.Fatal(err)
	}
	_, err = merge([]byte(`{"m": {"input_cost_per_token": 2e-6, "output_cost_per_token": 1e-6}}`), reviewed)
	if err == nil || !strings.Contains(err.Error(), "disagree on m") {
		t.Errorf("got %v", err)
	}
}
