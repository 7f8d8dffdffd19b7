package transcript

import "slices"

// A draft is a run that has ended, and is held back until the next is known. A log of
// requests, or of a graph's states, has the whole conversation so far in each row, and
// only the last of those is the run.
type draft struct {
	run     Run
	entries []*entry
}

// takeOver reports whether d repeats an earlier draft and goes on from there. If so it takes
// that draft's steps, which have the lines where they happened and the provider's citations.
// A mere repeat is another trial of the same task.
func (d *draft) takeOver(earlier *draft) bool {
	if earlier == nil || earlier.run.Session != d.run.Session || len(earlier.entries) > len(d.entries) {
		return false
	}
	goesOn := len(earlier.entries) < len(d.entries)
	for i, e := range earlier.entries {
		if !e.isRepeatedBy(d.entries[i]) {
			return false
		}
		goesOn = goesOn || e.waiting != d.entries[i].waiting
	}
	if !goesOn {
		return false
	}
	for i, e := range earlier.entries {
		if !e.waiting {
			d.entries[i] = e
		}
	}
	return true
}

func (e *entry) isRepeatedBy(later *entry) bool {
	if e.waiting {
		// A response and the next request may spell the arguments differently.
		return e.Call.ID == later.Call.ID && e.Call.Tool == later.Call.Tool
	}
	return !later.waiting && e.Kind == later.Kind && e.Text == later.Text && e.Call == later.Call
}

func (d *draft) hasCallOrAnswer() bool {
	return slices.ContainsFunc(d.entries, func(e *entry) bool { return e.Kind == Call || e.Kind == Answer })
}

func (d *draft) finished() *Run {
	run := d.run
	for _, e := range d.entries {
		if e.waiting {
			run.Unanswered++
		} else {
			run.Steps = append(run.Steps, e.Step)
		}
	}
	return &run
}
