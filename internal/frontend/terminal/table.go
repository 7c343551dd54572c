package terminal

import "strings"

// A Column heads a column of a table.
type Column struct {
	Title   string
	Right   bool // aligned to the right, as numbers are
	Elastic bool // cut when the table is wider than the terminal
	IsPath  bool // cut at its start, if it looks like a path
	Always  bool // shown even if it is empty throughout
	Spare   bool // left out, from the left, before an elastic column is cut much
}

const gap = "  "

// Table writes rows under their headings. A column that is empty throughout is left out.
func (o *Output) Table(columns []Column, rows [][]Span) {
	widths := make([]int, len(columns))
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = max(widths[i], Width(cell.Text))
		}
	}
	header, total := make([]Span, len(columns)), -len(gap)
	for i, c := range columns {
		header[i] = S(Dim, c.Title)
		if widths[i] > 0 || c.Always {
			widths[i] = max(widths[i], Width(c.Title))
			total += widths[i] + len(gap)
		}
	}
	if o.Width > 0 {
		narrow(columns, widths, total-o.Width)
	}
	for _, row := range append([][]Span{header}, rows...) {
		var line []Span
		owed := "" // spaces, written only if something follows them
		for i, cell := range row {
			if widths[i] == 0 {
				continue
			}
			cell.Text = columns[i].fit(cell.Text, widths[i])
			padding := strings.Repeat(" ", max(0, widths[i]-Width(cell.Text)))
			if columns[i].Right {
				owed, padding = owed+padding, ""
			}
			if cell.Text != "" {
				line, owed = append(line, S(Plain, owed), cell), ""
			}
			owed += padding + gap
		}
		o.Line(line...)
	}
}

// narrow takes columns away from widths: first the spare ones, if the elastic ones would
// otherwise be cramped, then from whichever elastic one is widest.
func narrow(columns []Column, widths []int, excess int) {
	const comfortable, narrowest = 42, 10
	slack, last := 0, 0
	for i, c := range columns {
		if c.Elastic {
			slack, last = slack+max(0, widths[i]-comfortable), i
		}
	}
	for i := 0; i < len(columns) && excess > slack; i++ {
		if columns[i].Spare && widths[i] > 0 {
			widths[i], excess = 0, excess-widths[i]-len(gap)
		}
	}
	// The last elastic column is the one that is read, so it keeps three times the room.
	room := func(i int) int {
		if i == last {
			return widths[i]
		}
		return 3 * widths[i]
	}
	for excess > 0 {
		widest := -1
		for i, c := range columns {
			if c.Elastic && widths[i] > narrowest && (widest < 0 || room(i) > room(widest)) {
				widest = i
			}
		}
		if widest < 0 {
			return
		}
		cut := min(excess, max(1, widths[widest]/20))
		widths[widest], excess = widths[widest]-cut, excess-cut
	}
}

func (c Column) fit(text string, width int) string {
	if !c.IsPath || Width(text) <= width || strings.Contains(text, " ") {
		return Truncate(text, width)
	}
	end := []rune(text)
	end = end[max(0, len(end)-width):]
	for len(end) > 0 && Width(string(end)) >= width {
		end = end[1:]
	}
	return "…" + string(end)
}
