package cli

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"lore/internal/answer/cost"
	"lore/internal/frontend/present"
	"lore/internal/frontend/terminal"
	"lore/internal/system/price"
	"lore/internal/system/price/litellm"
)

// A priceList is the result of lore prices.
type priceList struct {
	AsOf    string         `json:"as_of"`
	BuiltIn *priceSheet    `json:"built_in"`
	Updated *priceSheet    `json:"updated"`
	Prices  []price.Listed `json:"prices"`
}

type priceSheet struct {
	AsOf   string `json:"as_of"`
	Source string `json:"source"`
}

func describeSheet(s *price.Sheet) *priceSheet {
	if s == nil {
		return nil
	}
	return &priceSheet{AsOf: s.AsOf, Source: s.Source}
}

func (a *app) pricesCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "prices",
		Short: "Show the rates that costs are worked out from, or update them",
		Long: `Show the rates that costs are worked out from, in dollars per million tokens, with their dates
and where each comes from: config.json, an update, or the table that is built in.`,
		Example: "  lore prices --model opus\n  lore prices update",
		Args:    noSubcommand,
	}
	model := cmd.Flags().String("model", "", "show only the models with this `text` in their name")
	cmd.RunE = action(func(*cobra.Command, []string) error {
		table, err := a.loadPrices()
		if err != nil {
			return err
		}
		for _, warning := range a.call.Config().Warnings {
			a.warning(warning)
		}
		list := priceList{AsOf: table.AsOf, BuiltIn: describeSheet(table.Builtin), Updated: describeSheet(table.Updated), Prices: table.List(*model)}
		return emitBare(a, list, func() { a.renderPrices(list) })
	})
	cmd.AddCommand(a.pricesUpdateCommand())
	return cmd
}

// loadPrices reads the settings, and opens no store.
func (a *app) loadPrices() (*price.Table, error) {
	if err := a.call.LoadSettings(); err != nil {
		return nil, err
	}
	return price.NewTable(a.call.Config().Prices)
}

func (a *app) renderPrices(list priceList) {
	if len(list.Prices) == 0 {
		a.out.Line(plain("No model of that name has a price."))
	} else {
		var rows [][]terminal.Span
		for _, e := range list.Prices {
			rows = append(rows, priceRows(e)...)
		}
		a.out.Table([]terminal.Column{
			{Title: "Model", Elastic: true}, {Title: "Input", Right: true}, {Title: "Output", Right: true},
			{Title: "Write 5m", Right: true, Spare: true}, {Title: "Write 1h", Right: true, Spare: true}, {Title: "Cache read", Right: true},
			{Title: "Source"}, {Title: "Applies", Elastic: true},
		}, rows)
	}
	a.out.Line()
	a.out.Wrap("", dim("Dollars per million tokens. Built in: "+list.BuiltIn.AsOf+", from "+list.BuiltIn.Source+"."))
	if list.Updated != nil {
		a.out.Wrap("", dim("Updated: "+list.Updated.AsOf+", from "+list.Updated.Source+"."))
	}
	a.out.Wrap("", dim(`lore prices update fetches the current ones, and "prices" in `+a.call.Config().File()+" comes before both."))
}

// priceRows gives an entry a row for each of its tariffs.
func priceRows(e price.Listed) (rows [][]terminal.Span) {
	days := strings.TrimSpace(when(e.From != "", "from "+e.From) + when(e.Until != "", " until "+e.Until))
	add := func(tariff string, rates price.PerMillion) {
		row := []terminal.Span{plain(e.Model)}
		for _, rate := range []float64{rates.Input, rates.Output, rates.CacheWrite5m, rates.CacheWrite1h, rates.CacheRead} {
			row = append(row, plain(strconv.FormatFloat(rate, 'f', -1, 64)))
		}
		rows = append(rows, append(row, dim(strings.TrimSpace(string(e.Origin)+" "+e.AsOf)), dim(present.Joined(days, tariff))))
	}
	add("", e.PerMillion())
	if e.Fast != nil {
		add("fast", e.Fast.PerMillion())
	}
	if e.Long != nil {
		over := "over " + terminal.Int(e.Long.Over) + " tokens"
		add(over, e.Long.PerMillion())
		if e.Long.Fast != nil {
			add("fast, "+over, e.Long.Fast.PerMillion())
		}
	}
	return rows
}

// A priceUpdate is the result of lore prices update.
type priceUpdate struct {
	*litellm.Result
	Unpriced []cost.Unpriced `json:"unpriced"` // in the history, even so
}

func (a *app) pricesUpdateCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "update",
		Short: "Fetch the current prices from LiteLLM's table",
		Long: `Fetch the price table that the LiteLLM project publishes, and keep the rates of its models' makers.
lore does so only when asked. A bad table changes nothing, and a model that it lacks keeps its price.`,
		Example: "  lore prices update\n  lore prices update --from model_prices_and_context_window.json",
		Args:    noArguments,
	}
	from := cmd.Flags().String("from", litellm.URL, "read the table from this `file or URL`")
	cmd.RunE = action(func(cmd *cobra.Command, _ []string) error {
		if a.service.Demo {
			return usagef("--demo keeps nothing, so it has no prices to update")
		}
		if *from == "" {
			return usagef("--from needs a file or a URL")
		}
		return a.updatePrices(cmd.Context(), *from)
	})
	return cmd
}

func (a *app) updatePrices(ctx context.Context, from string) error {
	current, err := a.loadPrices()
	if err != nil {
		return err
	}
	saved, err := litellm.Update(ctx, current, from, a.call.Config().PricesFile(), a.call.Now())
	if err != nil {
		return fmt.Errorf("%w; the prices are as they were", err)
	}
	result := priceUpdate{Result: saved}
	result.Unpriced, err = a.call.Unpriced(ctx)
	if err != nil {
		a.warn("the prices are saved, but the history cannot be read: %v", err)
	}
	return emit(a, result, func() { a.renderPriceUpdate(result) })
}

func (a *app) renderPriceUpdate(u priceUpdate) {
	a.out.Wrap("", plain("Read the prices of "+terminal.Count(u.Models, "model")+" from "+u.Source+"."))
	sayModels := func(label string, models []string) {
		const shown = 12
		if len(models) == 0 {
			return
		}
		text := strings.Join(models[:min(len(models), shown)], ", ")
		if len(models) > shown {
			text += " and " + terminal.Int(len(models)-shown) + " more"
		}
		a.out.Wrap("", bold(label), plain(text+"."))
	}
	sayModels("New: ", u.Added)
	sayModels("Changed: ", u.Changed)
	if len(u.Added)+len(u.Changed) == 0 {
		a.out.Line(plain("None is new or changed."))
	}
	a.writer().ListUnpriced("Still unpriced: ", u.Unpriced)
	if len(u.Unpriced) > 0 {
		a.out.Wrap("", dim(`The table has no price for that. Add it to "prices" in `+a.call.Config().File()+"."))
	}
}
