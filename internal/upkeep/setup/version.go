package setup

import (
	"context"
	"fmt"
	"os/exec"
	"strings"
	"time"

	"golang.org/x/mod/semver"
)

// leastClient is the first Claude Code that runs a hook with its arguments, and with no shell.
const leastClient = "2.1.139"

// oldVersion returns the client's version if that is before [leastClient], and else "".
func (c client) oldVersion(ctx context.Context) string {
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	cmd := exec.CommandContext(ctx, c.program, "--version")
	cmd.WaitDelay = time.Second
	answer, _ := cmd.Output() // a client that is missing or does not say is not known to be old
	version, _, _ := strings.Cut(strings.TrimSpace(string(answer)), " ")
	if semver.IsValid("v"+version) && semver.Compare("v"+version, "v"+leastClient) < 0 {
		return version
	}
	return ""
}

// DescribeOldClient says what is wrong with a version of Claude Code that is too old.
func DescribeOldClient(version string) string {
	return fmt.Sprintf("Claude Code is at %s, and lore needs %s or later: before that, hooks do not run if the plugin's path has a space in it", version, leastClient)
}
