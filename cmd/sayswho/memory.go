package main

import (
	"os"
	"runtime"
	"runtime/debug"
)

// tuneCollector suits the garbage collector to a check, whose heap only grows
// until its report is printed. Call the result when the check is done.
//
// By default a small check collects many times for nothing, and a large one
// takes twice the memory that it needs. The collector allows a share of the live
// heap as garbage, so a smaller share and a block that is never touched, and
// so takes no real memory, mend both.
func tuneCollector() (done func()) {
	if os.Getenv("GOGC") != "" {
		return func() {}
	}
	debug.SetGCPercent(25)
	ballast := make([]byte, 48<<20)
	return func() { runtime.KeepAlive(ballast) }
}
