package session

import (
	"context"
	"math"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/sayswho-dev/sayswho/internal/runner"
)

// A Variant is a line of a result that is like some words in all but its figures.
type Variant struct {
	Call *Call
	Line string
}

var figure = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\d+(?:\.\d+)?`) })

// Variants lists the latest lines that differ from a row in their figures alone, one for
// each call. It lists none if the record has the row, or figures that round to the row's.
func (s *Session) Variants(ctx context.Context, row string) []Variant {
	const most = 8
	row = strings.TrimSuffix(strings.Join(strings.Fields(row), " "), ",")
	words := figure().Split(row, -1)
	if len(words) == 1 {
		return nil
	}
	key := longestWord(strings.Join(words, " "))
	for i := range words {
		words[i] = strings.ReplaceAll(regexp.QuoteMeta(words[i]), " ", `\s*`)
	}
	shape, err := regexp.Compile(strings.Join(words, `(`+figure().String()+`)`))
	if err != nil || key == "" {
		return nil
	}
	given := figure().FindAllString(row, -1)
	var variants []Variant
	for c := range s.seen(ctx) {
		if !strings.Contains(c.Result, key) {
			continue
		}
		other := ""
		for line := range strings.Lines(c.AsText()) {
			if !strings.Contains(line, key) {
				continue
			}
			for _, found := range shape.FindAllStringSubmatch(line, -1) {
				if roundsTo(found[1:], given) && voiceOf(c) != ours {
					return nil
				}
				other = strings.TrimSpace(line)
				if len(other) > 2*len(row) {
					other = found[0]
				}
			}
		}
		if other != "" && len(variants) < most && voiceOf(c) == program {
			variants = append(variants, Variant{c, other})
		}
	}
	return variants
}

// AsText returns all that a result shows: its strings as they read and, if it is JSON, that too.
func (c *Call) AsText() string {
	text := runner.Plain(c.Printed())
	if c.Root.Scalar() {
		return text
	}
	return text + "\n" + c.Result
}

// roundsTo reports whether recorded figures may be written as some others.
func roundsTo(recorded, given []string) bool {
	for i := range given {
		x, _ := strconv.ParseFloat(recorded[i], 64)
		y, _ := strconv.ParseFloat(given[i], 64)
		_, kept, _ := strings.Cut(given[i], ".")
		_, all, _ := strings.Cut(recorded[i], ".")
		isRounded := len(kept) < len(all) && math.Abs(x-y) < math.Pow10(-len(kept))
		if x != y && !isRounded {
			return false
		}
	}
	return true
}
