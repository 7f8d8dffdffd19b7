package gatekeeper

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/sayswho-dev/sayswho/gate"
	"github.com/sayswho-dev/sayswho/internal/answer"
	"github.com/sayswho-dev/sayswho/internal/runner"
	"github.com/sayswho-dev/sayswho/internal/session"
	"github.com/sayswho-dev/sayswho/internal/wording"
)

// judgeScope reports whether "all tests" rests on a run of some, and says so.
func (t trial) judgeScope(ctx context.Context, latest sighting) bool {
	enough := runner.Part
	if t.Everywhere {
		enough = runner.Whole
	}
	isCounted := t.Count > 0 && !t.Everywhere // "all 3 tests" are the three that ran
	if t.Kind != runner.Test || !t.All || t.Narrow || isCounted || latest.Run.Scope == runner.Whole {
		return false
	}
	wide, found := t.latest(ctx, func(d session.Deed) bool { return t.isAbout(d) && d.Run.Scope <= enough })
	whole, _ := t.latest(ctx, func(d session.Deed) bool { return t.isAbout(d) && d.Run.Scope == runner.Whole })
	if whole.Run != nil && whole.Run.Result == runner.Failed && whole.change == nil && !whole.Run.Vague {
		wide = whole
	}
	message := fmt.Sprintf("only some tests were run, by %s", latest)
	switch {
	case !found:
	case wide.Run.Result != runner.Failed || t.admitted:
		return false
	case wide.change == nil && !t.mayRepeat(ctx, latest.Run, wide):
		t.judgeFailed(ctx, wide)
		return true
	default:
		message = fmt.Sprintf("%s, and since then %s", wide, message)
	}
	if !t.hasOtherGround(ctx, latest.Call.Seq) {
		t.fault(gate.PartialRun, &latest, message, "run them all, or say which you ran")
	}
	return true
}

// mayRepeat reports whether a narrow run may be a second try at what failed in a wide one.
func (t trial) mayRepeat(ctx context.Context, narrow *runner.Run, failed sighting) bool {
	c := t.session.Call(ctx, failed.Call.ID)
	if c == nil || len(narrow.Only) == 0 {
		return true
	}
	names := strings.FieldsFunc(strings.Join(narrow.Only, " "), func(r rune) bool { return strings.ContainsRune(" |/:^$.", r) })
	return len(names) == 0 || slices.ContainsFunc(names, func(name string) bool {
		return !wording.List("test tests spec src py js ts rb exs").Has(name) && strings.Contains(c.Result, name)
	})
}

// judgeCount reports whether no run gives the statement's number of tests, and says so.
func (t trial) judgeCount(ctx context.Context, latest sighting) bool {
	const mostSummed = 8
	if t.Count == 0 || t.Narrow || latest.Run.Counts == nil || t.mayCountSome(latest.Run) {
		return false
	}
	sums := map[int]bool{0: true}
	summed := map[string]bool{}
	for d := range t.session.Deeds(ctx) {
		if d.Run == nil || d.Run.Kind != runner.Test {
			continue
		}
		if slices.Contains(d.Run.Counts, t.Count) {
			return false
		}
		// A command that was run again adds no tests.
		key := d.Run.Dir + " " + d.Run.Command
		if summed[key] || len(summed) == mostSummed {
			continue
		}
		summed[key] = true
		if d.Run.Counts == nil && d.Run.Result != runner.Failed {
			return false // it may make up any number
		}
		sums = withSums(sums, d.Run.Counts, t.Count)
	}
	if sums[t.Count] || t.hasOtherGround(ctx, latest.Call.Seq) {
		return false
	}
	found := fmt.Sprintf("no run, or sum of runs, counts %d tests; the latest, %s", t.Count, latest)
	t.fault(gate.WrongCount, &latest, found, "give the number that the run shows")
	return true
}

// mayCountSome reports whether the statement's number may be that of some of a run's tests,
// such as those that the answer says it wrote.
func (t trial) mayCountSome(run *runner.Run) bool {
	return t.Count < run.Passes && (!t.All || slices.ContainsFunc(t.sentences, answer.Sentence.AddsTests))
}

// withSums returns some sums, and each with one of some counts added, up to a limit.
func withSums(sums map[int]bool, counts []int, limit int) map[int]bool {
	next := map[int]bool{}
	for sum := range sums {
		next[sum] = true
		for _, n := range counts {
			next[min(sum+n, limit+1)] = true
		}
	}
	return next
}
