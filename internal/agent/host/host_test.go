package host

import (
	"slices"
	"testing"
)

// A host that lacked one of these would be set up, and then check nothing.
func TestEveryHostIsWhole(t *testing.T) {
	for _, h := range All() {
		if Named(h.Name) != h || h.Title == "" || h.Settings.Hooks == "" || h.Settings.Timeout == 0 {
			t.Errorf("%s lacks a name of its own, or its settings", h.Name)
		}
		var kinds []Kind
		for _, name := range h.Events() {
			keys := h.hooks.keys
			e, err := ParseEvent([]byte(`{"` + keys.event + `":"` + name + `","` + keys.tool + `":"t","` + keys.answer + `":"a"}`))
			if err != nil || e.Kind == Stop && e.Answer != "a" {
				t.Errorf("%s of %s is read as %+v, %v", name, h.Name, e, err)
			}
			kinds = append(kinds, e.Kind)
		}
		for _, kind := range []Kind{Start, Tool, Stop} {
			if !slices.Contains(kinds, kind) {
				t.Errorf("%s has no hook for events of kind %d", h.Name, kind)
			}
		}
	}
}
