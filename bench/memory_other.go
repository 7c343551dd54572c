//go:build !unix

package main

import "os"

// peakMemory is not known here once a process has ended.
func peakMemory(*os.ProcessState) int64 { return 0 }
