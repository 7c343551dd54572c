//go:build !windows

package safefile

import "os"

func lockFolder() string { return os.TempDir() }
