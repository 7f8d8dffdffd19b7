// Package host holds what is known of each coding agent: its settings, what it
// sends to a hook and takes in reply, its tools and its transcripts. It does no
// I/O, and imports nothing above the core, so any layer may ask it.
//
// A host is one value in a file of its own, which All lists.
package host

import (
	"slices"
	"strings"
	"sync"
)

// A Host is a coding agent.
type Host struct {
	// Name is what the user types, and Title what the maker calls it.
	Name, Title string
	Settings    Settings
	// RootVariable is where a hook's environment has the folder in which the
	// session began, if it has.
	RootVariable string
	Transcripts  Transcripts

	hooks hooks
	tools []tool
	// aliases gives the name that the host reports for a name that it shows the model.
	aliases map[string]string
	// exitLabel stands before the exit status in a failed command's result.
	exitLabel string
	// textOnlyClient begins the host's name as an MCP client, if it never shows
	// its model structured content.
	textOnlyClient string
}

// Settings says how a host is told to start sayswho.
type Settings struct {
	// Hooks and Servers are files under the project's root, perhaps the same.
	Hooks, Servers string
	// Comments says that its JSON may have comments.
	Comments bool
	// Timeout is a minute, in the host's own unit.
	Timeout int
	// Off is the setting that turns all hooks off, if there is one.
	Off Switch
	// OnlyAtRoot says that the host reads these files only in the folder where it starts.
	OnlyAtRoot bool
	// Next is what the user must still do, and Caveat what most often keeps a
	// hook that is set up from running.
	Next, Caveat string
}

// A Switch is a setting, by its keys, with one of its two values.
type Switch struct {
	Keys  []string
	Value bool
}

// Files returns the files that hold the settings.
func (s Settings) Files() []string { return slices.Compact([]string{s.Hooks, s.Servers}) }

// All returns the hosts. Callers must not change them.
func All() []*Host { return all() }

var all = sync.OnceValue(func() []*Host {
	return []*Host{claude(), codex(), gemini()}
})

// Named returns the host that the user calls name, or nil.
func Named(name string) *Host {
	for _, h := range All() {
		if h.Name == name {
			return h
		}
	}
	return nil
}

// Names returns the name of each host.
func Names() []string { return collect(func(h *Host) string { return h.Name }) }

// Titles returns the title of each host.
func Titles() []string { return collect(func(h *Host) string { return h.Title }) }

// RootVariables returns the RootVariable of each host that has one.
func RootVariables() []string { return collect(func(h *Host) string { return h.RootVariable }) }

// Caveats returns the Caveat of each host that has one.
func Caveats() []string { return collect(func(h *Host) string { return h.Settings.Caveat }) }

// ExitLabels returns what hosts put before the exit status of a failed command.
func ExitLabels() []string { return collect(func(h *Host) string { return h.exitLabel }) }

func collect(field func(*Host) string) []string {
	var values []string
	for _, h := range All() {
		if value := field(h); value != "" {
			values = append(values, value)
		}
	}
	return values
}

// Printed returns what a command printed, without the line by which a host says that
// it went well.
func Printed(result string) string { return strings.TrimPrefix(result, codexExited+"0\n") }

// ShowsOnlyText reports whether the MCP client of this name keeps a result's
// structured content from its model.
func ShowsOnlyText(client string) bool {
	return slices.ContainsFunc(All(), func(h *Host) bool {
		return h.textOnlyClient != "" && strings.HasPrefix(client, h.textOnlyClient)
	})
}
