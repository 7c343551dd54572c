package hook

import (
	"crypto/sha256"
	"fmt"
	"os"
	"time"

	"lore/internal/system/safefile"
	"lore/internal/transcript/hooking"
)

// isEcho reports whether an event has just been handled. An agent that also runs Claude Code's hooks
// sends it once by each route, in either order, if lore is set up for both. Other advice is given once anyway.
func (c *call) isEcho() (isEcho bool) {
	const longestGap = 30 * time.Second
	if _, borrows := c.agent.(hooking.Borrower); !borrows || c.Kind != hooking.SessionStarted && c.Kind != hooking.Prompted {
		return false
	}
	name := fmt.Sprint("heard ", c.Kind)
	heardBy := func(isBorrowed bool) string {
		return fmt.Sprintf("%t %.2x", isBorrowed, sha256.Sum256([]byte(c.Prompt))) // too little to tell the prompt from
	}
	c.check(os.MkdirAll(c.marksDir(), 0o700))
	c.check(safefile.Locked(c.marksDir(), func() error {
		info, err := os.Stat(c.markPath(c.Session, name))
		isEcho = err == nil && time.Since(info.ModTime()) < longestGap && c.takeMark(name) == heardBy(!c.isBorrowed)
		if isEcho {
			return nil
		}
		return c.leaveMark(name, heardBy(c.isBorrowed))
	}))
	return isEcho
}
