package git

import (
	"fmt"
	"os"
	"path/filepath"

	"lore/internal/shell"
)

// Git calls back into lore from a hook and from a merge driver, long after they were set up.

const (
	// IdentifyCommand prints Identity. Two older tools are named lore too, and one of them
	// answers any command with success.
	IdentifyCommand = "identify"
	Identity        = "lore-agent-memory"

	// CheckedVariable tells the hook that lore is the one committing, and has checked.
	CheckedVariable = "LORE_CHECKED"
)

// CallBack returns a line of shell that replaces itself with lore, given args, if that is
// still where it is now or else on the PATH. Otherwise the script goes on.
func CallBack(args string) string {
	self, _ := os.Executable() // without it, the PATH is still tried
	return fmt.Sprintf(`for lore in %s lore; do if [ "$("$lore" %s 2>/dev/null </dev/null)" = %s ]; then exec "$lore" %s; fi; done`,
		shell.Quote(filepath.ToSlash(self)), IdentifyCommand, Identity, args)
}
