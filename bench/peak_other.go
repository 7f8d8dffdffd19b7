//go:build !unix

package main

import "os"

// peakMemory returns 0, for unknown: only Unix keeps it for a finished process.
func peakMemory(*os.ProcessState) int64 { return 0 }
