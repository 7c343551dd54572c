package main

import (
	"fmt"
	"strings"
)

const loreStatusLine = "lore: status line"

// timeStatusLine runs it for the session with the longest transcript.
func (b *bench) timeStatusLine() error {
	row, err := b.firstRow("SELECT key, folder || '/' || name FROM session JOIN source ON source.id = main_source ORDER BY read_to DESC LIMIT 1")
	if err != nil {
		return err
	}
	input := fmt.Sprintf(`{"session_id": %q, "transcript_path": %q, "cost": {"total_cost_usd": 1.25}, "context_window": {"used_percentage": 40}}`, row[0], row[1])
	for range 9 {
		out, err := b.timeWithInput(loreStatusLine, input, b.lore, "statusline")
		if err != nil {
			return err
		}
		if !strings.Contains(out, "today") {
			return fmt.Errorf("the status line is %q", out)
		}
	}
	return nil
}
