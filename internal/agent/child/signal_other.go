//go:build !unix

package child

import "os"

var relayed = [...]os.Signal{os.Interrupt}

// needsRelay is false because a console interrupts all of its processes.
func needsRelay(os.Signal) bool { return false }
