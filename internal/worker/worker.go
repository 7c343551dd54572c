// Package worker starts the detached, low-priority process that finishes what a query
// had no time for. The index lock admits one, and it exits when its work is done.
package worker

import (
	"os"
	"os/exec"
)

// Start runs this program again with args, and does not wait for it.
func Start(args ...string) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	cmd := exec.Command(self, args...)
	cmd.SysProcAttr = detached()
	if err := cmd.Start(); err != nil {
		return err
	}
	lowerPriority(cmd.Process.Pid)
	return cmd.Process.Release()
}
