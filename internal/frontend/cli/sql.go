package cli

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"lore/internal/frontend/terminal"
	"lore/internal/service"
	"lore/internal/upkeep/exchange"
)

func (a *app) sqlCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "sql QUERY",
		Short: "Run a read-only SQL query on the store",
		Long: `Run one read-only SQL query on the store. With -, it is read from standard input.

The views: sessions, messages, tool_calls, errors, responses, notes, session_costs, project_costs,
daily_costs, tool_usage, file_cooccurrences, prices, anthropic_session_index.`,
		Example: `  lore sql "SELECT * FROM tool_usage ORDER BY total_uses DESC LIMIT 5"
  lore sql "PRAGMA table_info(session_costs)"`,
		Args: oneArgument("the query, in quotes"),
	}
	format := "text"
	addChoice(cmd, &format, "format", "the form of the output", "text", "csv", "json")
	cmd.RunE = action(func(cmd *cobra.Command, args []string) error {
		query, err := orStandardInput(args[0])
		if err != nil {
			return err
		}
		var out rowWriter = &tableRows{out: a.out}
		if err := a.followFormat(format); err != nil {
			return err
		}
		if a.json {
			out = &jsonRows{app: a}
		} else if format == "csv" {
			out = csvRows{exchange.NewCSV(a.out), a.out.IsTerminal}
		}
		if err := a.call.SQL(cmd.Context(), query, out.head, out.row); err != nil {
			return err
		}
		return out.end()
	})
	return cmd
}

type rowWriter interface {
	head(names []string) error
	row([]service.Cell) error
	end() error
}

type tableRows struct {
	out     *terminal.Output
	columns []terminal.Column
	rows    [][]terminal.Span
}

func (t *tableRows) head(names []string) error {
	for _, name := range names {
		t.columns = append(t.columns, terminal.Column{Title: name, Right: true, Always: true})
	}
	return nil
}

func (t *tableRows) row(row []service.Cell) error {
	spans := make([]terminal.Span, len(row))
	for i, cell := range row {
		spans[i] = plain(cell.Text)
		if cell.IsNull {
			spans[i] = dim("NULL")
		} else if !cell.IsNumber {
			t.columns[i].Right, t.columns[i].Elastic = false, true
		}
	}
	t.rows = append(t.rows, spans)
	return nil
}

func (t *tableRows) leastWidth(ofText int) (total int) {
	for i, c := range t.columns {
		width := 0
		for _, row := range t.rows {
			width = max(width, min(ofText, len(row[i].Text)))
		}
		total += max(width, len(c.Title)) + len("  ")
	}
	return total
}

// end shows a field to a line where a table would not fit the terminal.
func (t *tableRows) end() error {
	const narrowest = 20 // that a column can be read in
	width := 0
	for _, c := range t.columns {
		width = max(width, terminal.Width(c.Title))
	}
	if t.out.Width == 0 || len(t.rows) == 0 || t.leastWidth(narrowest) <= t.out.Width {
		t.out.Table(t.columns, t.rows)
		return nil
	}
	for n, row := range t.rows {
		if n > 0 {
			t.out.Line()
		}
		for i, cell := range row {
			t.out.Hang(dim(fmt.Sprintf("%-*s  ", width, terminal.Safe(t.columns[i].Title))), cell)
		}
	}
	return nil
}

type csvRows struct {
	*exchange.CSV
	toTerminal bool
}

func (c csvRows) head(names []string) error { return c.Header(collect(names, terminal.Safe)...) }

func (c csvRows) row(row []service.Cell) error {
	for i := 0; c.toTerminal && i < len(row); i++ {
		row[i].Text = terminal.Safe(row[i].Text)
	}
	return c.Row(row...)
}

func (c csvRows) end() error { return c.Flush() }

// jsonRows writes each row as an object with its keys in order, which no struct can.
type jsonRows struct {
	*app
	keys []string
	rows int
}

func quoteJSON(text string) string {
	var quoted strings.Builder
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // a string always encodes
	return escapeHidden(strings.TrimSpace(quoted.String()))
}

func (j *jsonRows) head(names []string) error {
	for _, name := range names {
		key := quoteJSON(name)
		for n := 2; slices.Contains(j.keys, key); n++ {
			key = quoteJSON(fmt.Sprintf("%s_%d", name, n))
		}
		j.keys = append(j.keys, key)
	}
	_, err := fmt.Fprintf(j.out, "{\n  \"columns\": [%s],\n  \"rows\": [", strings.Join(j.keys, ", "))
	return err
}

func (j *jsonRows) row(row []service.Cell) error {
	members := make([]string, len(row))
	for i, cell := range row {
		if cell.IsNull {
			cell.Text = "null"
		} else if !cell.IsNumber {
			cell.Text = quoteJSON(cell.Text)
		}
		members[i] = j.keys[i] + ": " + cell.Text
	}
	j.rows++
	_, err := fmt.Fprintf(j.out, "%s\n    {%s}", when(j.rows > 1, ","), strings.Join(members, ", "))
	return err
}

func (j *jsonRows) end() error {
	_, err := fmt.Fprintf(j.out, "%s],\n  \"stale\": %t\n}\n", when(j.rows > 0, "\n  "), j.call.IsStale())
	return err
}
