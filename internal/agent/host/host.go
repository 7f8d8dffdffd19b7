// Package host holds what is known of each coding agent. It does no I/O, and
// imports nothing above the core, so any layer may ask it.
//
// A host is one value in a file of its own, and a line in All.
package host

import "sync"

// A Host is a coding agent.
type Host struct {
	// Name is what the user types, and Title what the maker calls it.
	Name, Title string

	tools []tool
	// aliases gives the name that the host reports for a name that it shows the model.
	aliases map[string]string
}

// All returns the hosts. Callers must not change them.
func All() []*Host { return all() }

var all = sync.OnceValue(func() []*Host {
	return []*Host{claude(), codex(), gemini()}
})
