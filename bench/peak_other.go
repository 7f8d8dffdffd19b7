//go:build !unix

package main

import (
	"os"
	"time"
)

// peakMemory returns 0, for unknown: only Unix keeps it for a finished process.
func peakMemory(*os.ProcessState) int64 { return 0 }

// spent stands in for the processor time of this process with the time of day.
func spent() time.Duration { return time.Duration(time.Now().UnixNano()) }
