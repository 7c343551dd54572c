package terminal

import "strings"

// A Column heads a column of a table.
type Column struct {
	Title   string
	Right   bool // aligned to the right, as numbers are
	Elastic bool // cut when the table is wider than the terminal
	Spare   bool // left out, from the left, before an elastic column is cut much
}

// Table writes rows under their headings. A column that is empty throughout is left out.
func (o *Output) Table(columns []Column, rows [][]Span) {
	const gap = "  "
	widths := make([]int, len(columns))
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = max(widths[i], Width(cell.Text))
		}
	}
	header, total := make([]Span, len(columns)), -len(gap)
	for i, c := range columns {
		if header[i] = S(Dim, c.Title); widths[i] > 0 {
			widths[i] = max(widths[i], Width(c.Title))
			total += widths[i] + len(gap)
		}
	}
	const comfortable = 42
	slack := 0
	for i, c := range columns {
		if c.Elastic {
			slack += max(0, widths[i]-comfortable)
		}
	}
	for i := 0; i < len(columns) && o.Width > 0 && total-slack > o.Width; i++ {
		if columns[i].Spare && widths[i] > 0 {
			widths[i], total = 0, total-widths[i]-len(gap)
		}
	}
	for i := len(columns) - 1; i >= 0 && o.Width > 0 && total > o.Width; i-- {
		const narrowest = 14
		if cut := min(total-o.Width, widths[i]-narrowest); columns[i].Elastic && cut > 0 {
			widths[i], total = widths[i]-cut, total-cut
		}
	}
	for _, row := range append([][]Span{header}, rows...) {
		var line []Span
		owed := "" // spaces, written only if something follows them
		for i, cell := range row {
			if widths[i] == 0 {
				continue
			}
			cell.Text = Truncate(cell.Text, widths[i])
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
