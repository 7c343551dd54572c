package terminal

import (
	"fmt"
	"strings"
	"time"
)

// A Progress is a bar that is drawn only on a terminal, and only for work that is slow
// enough to wait for.
type Progress struct {
	out         *Output
	label       string
	start, next time.Time
	isLong      bool
	drawn       bool
}

// NewProgress returns a bar that starts now.
func NewProgress(out *Output, label string) *Progress {
	return &Progress{out: out, label: label, start: time.Now(), next: time.Now().Add(100 * time.Millisecond)}
}

// lineInterval is how often long work is reported where there is no terminal.
const lineInterval = 15 * time.Second

// NewLongProgress returns a bar that also shows the time left. Without a terminal it writes
// a line now and then.
func NewLongProgress(out *Output, label string) *Progress {
	p := NewProgress(out, label)
	p.isLong = true
	if !out.IsTerminal {
		p.next = p.start.Add(lineInterval)
	}
	return p
}

// Update shows that done of total bytes have been dealt with.
func (p *Progress) Update(done, total int64) {
	if !p.out.IsTerminal && !p.isLong || total == 0 || time.Now().Before(p.next) {
		return
	}
	defer p.out.Flush() // a bar that cannot be drawn is no reason to stop
	figures, textWidth := fmt.Sprintf(" %3d%%  %s of %s", 100*done/total, Bytes(done), Bytes(total)), 32
	if p.isLong && done > 0 {
		left := time.Duration(float64(time.Since(p.start)) * float64(total-done) / float64(done))
		figures, textWidth = figures+", "+Duration(left)+" left", 48
	}
	if !p.out.IsTerminal {
		p.next = time.Now().Add(lineInterval)
		fmt.Fprintln(p.out, p.label+figures)
		return
	}
	p.next, p.drawn = time.Now().Add(50*time.Millisecond), true
	const widest = 30
	width := max(0, min(widest, p.out.Width-len(p.label)-textWidth))
	filled := int(int64(width) * done / total)
	fmt.Fprint(p.out, "\r"+Truncate(p.label, max(1, p.out.Width-len(figures)-2))+" ")
	p.out.write(Accent, strings.Repeat("━", filled))
	p.out.write(Dim, strings.Repeat("─", width-filled))
	fmt.Fprint(p.out, figures+"\x1b[K")
}

// Clear removes the bar.
func (p *Progress) Clear() {
	if p.drawn {
		fmt.Fprint(p.out, "\r\x1b[K")
		_ = p.out.Flush()
	}
}
