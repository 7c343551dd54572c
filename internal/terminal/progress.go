package terminal

import (
	"fmt"
	"strings"
	"time"
)

// A Progress is a bar that is drawn only on a terminal, and only for work that is slow
// enough to wait for.
type Progress struct {
	out   *Output
	label string
	next  time.Time
	drawn bool
}

// NewProgress returns a bar that starts now.
func NewProgress(out *Output, label string) *Progress {
	return &Progress{out: out, label: label, next: time.Now().Add(100 * time.Millisecond)}
}

// Update shows that done of total bytes have been dealt with.
func (p *Progress) Update(done, total int64) {
	if !p.out.IsTerminal || total == 0 || time.Now().Before(p.next) {
		return
	}
	p.next, p.drawn = time.Now().Add(50*time.Millisecond), true
	figures := fmt.Sprintf(" %3d%%  %s of %s", 100*done/total, Bytes(done), Bytes(total))
	const widest, textWidth = 30, 32
	width := max(0, min(widest, p.out.Width-len(p.label)-textWidth))
	filled := int(int64(width) * done / total)
	fmt.Fprint(p.out, "\r"+p.label+" ")
	p.out.write(Accent, strings.Repeat("━", filled))
	p.out.write(Dim, strings.Repeat("─", width-filled))
	fmt.Fprint(p.out, figures+"\x1b[K")
	_ = p.out.Flush() // a bar that cannot be drawn is no reason to stop
}

// Clear removes the bar.
func (p *Progress) Clear() {
	if p.drawn {
		fmt.Fprint(p.out, "\r\x1b[K")
		_ = p.out.Flush()
	}
}
