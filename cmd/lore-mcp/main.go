// Command lore-mcp is lore mcp --tools tomes, under the name that the tomes tool's users have in
// their configuration. It only starts lore, so that a package need not hold all of that twice.
package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
)

func main() {
	err := run(append([]string{"mcp", "--tools", "tomes"}, os.Args[1:]...))
	if exit, hasExited := errors.AsType[*exec.ExitError](err); hasExited {
		os.Exit(exit.ExitCode())
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "lore-mcp:", err)
		os.Exit(1)
	}
}

func run(args []string) error {
	lore, err := findLore()
	if err != nil {
		return err
	}
	// This returns only where one program cannot become another, as on Windows, or if lore cannot start.
	_ = syscall.Exec(lore, append([]string{lore}, args...), os.Environ())
	cmd := exec.Command(lore, args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	return cmd.Run()
}

// findLore prefers the one that was installed with this, since the tomes tool was called lore too.
func findLore() (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	self = resolved(self)
	for _, name := range []string{filepath.Join(filepath.Dir(self), "lore"), "lore"} {
		if path, err := exec.LookPath(name); err == nil && resolved(path) != self { // or it would start itself for ever
			return path, nil
		}
	}
	return "", fmt.Errorf("lore is neither in %s nor on the PATH; install it beside lore-mcp", filepath.Dir(self))
}

func resolved(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	return path
}
