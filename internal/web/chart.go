package web

import (
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"
	"time"
)

// A chart's own units are one across for each period, and percent from the top.
const periods = 48

// A chart is verdicts over time, as stacked bars.
type chart struct {
	From, To time.Time
	Period   string
	Peak     int
	Bars     []bar
}

type bar struct {
	X           int
	Title, Link string
	Parts       []part
}

type part struct {
	Tone      string
	Y, Height float64
}

// newChart draws some answers, or is nil for none. A bar links to its answers,
// under the given filters.
func newChart(all []run, filters url.Values) *chart {
	if len(all) == 0 {
		return nil
	}
	byTime := func(a, b run) int { return a.Time.Compare(b.Time) }
	first, last := slices.MinFunc(all, byTime).Time, slices.MaxFunc(all, byTime).Time
	step, name := period(last.Sub(first))
	c := &chart{Period: name, To: last.UTC().Truncate(step).Add(step)}
	c.From = c.To.Add(-periods * step)
	var counts [periods][3]int
	for _, r := range all {
		if v := slices.Index(verdicts(), r.Verdict); v >= 0 {
			n := &counts[max(0, r.Time.Sub(c.From)/step)]
			n[v]++
			c.Peak = max(c.Peak, n[0]+n[1]+n[2])
		}
	}
	for x, n := range counts {
		b, y, tally := bar{X: x}, 100.0, []string{}
		for v, verdict := range verdicts() {
			if height := 100 * float64(n[v]) / float64(c.Peak); n[v] > 0 {
				y -= height
				b.Parts, tally = append(b.Parts, part{tone(string(verdict)), y, height}), append(tally, fmt.Sprint(n[v], " ", verdict))
			}
		}
		if b.Parts == nil {
			continue
		}
		start, q := c.From.Add(time.Duration(x)*step), url.Values{}
		maps.Copy(q, filters)
		q.Del("page")
		q.Set("since", start.Format(time.RFC3339))
		q.Set("until", start.Add(step).Format(time.RFC3339))
		b.Title, b.Link = start.Format(time.DateTime)+": "+strings.Join(tally, ", "), "/answers?"+q.Encode()
		c.Bars = append(c.Bars, b)
	}
	return c
}

// period returns the shortest round one with which a chart covers a time.
func period(covered time.Duration) (time.Duration, string) {
	const day = 24 * time.Hour
	for _, p := range []struct {
		step time.Duration
		name string
	}{
		{time.Second, "second"}, {10 * time.Second, "10 seconds"}, {time.Minute, "minute"}, {10 * time.Minute, "10 minutes"},
		{time.Hour, "hour"}, {6 * time.Hour, "6 hours"}, {day, "day"}, {7 * day, "week"}, {30 * day, "30 days"},
	} {
		if covered < (periods-1)*p.step {
			return p.step, p.name
		}
	}
	return 365 * day, "year"
}
