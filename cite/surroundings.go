package cite

import (
	"cmp"
	"context"
	"fmt"
	"hash/fnv"
	"slices"
	"strconv"
	"strings"

	"github.com/sayswho-dev/sayswho/internal/lines"
)

const (
	neighbours = 3  // rows remembered on each side
	shortRows  = 10 // longer text identifies itself
)

// Surroundings tell a few cited lines from their twins once the old file is
// gone. A row is a line that is not blank, and is known by a short hash.
type surroundings struct {
	above, own, below []string
	// twins counts the other copies that the file had, and rival is the most
	// neighbours that one of them shared.
	twins, rival int
}

func (s surroundings) String() string {
	join := func(rows []string) string { return strings.Join(rows, ",") }
	return fmt.Sprintf("%s/%s/%s/%d/%d", join(s.above), join(s.own), join(s.below), s.twins, s.rival)
}

func parseSurroundings(text string) (s surroundings, ok bool) {
	parts := strings.Split(text, "/")
	if len(parts) != 5 {
		return s, false
	}
	s.above, s.own, s.below = strings.Split(parts[0], ","), strings.Split(parts[1], ","), strings.Split(parts[2], ",")
	twins, errTwins := strconv.Atoi(parts[3])
	rival, errRival := strconv.Atoi(parts[4])
	s.twins, s.rival = twins, rival
	return s, cmp.Or(errTwins, errRival) == nil && len(s.own) <= shortRows && max(len(s.above), len(s.below)) <= neighbours
}

// rows are those of one file, between two that stand for its edges.
type rows struct {
	hashes []string
	lines  []int
}

func rowsOf(text string) rows {
	r, n := rows{[]string{"^"}, []int{0}}, 0
	for line := range strings.Lines(text) {
		n++
		if line = strings.TrimSpace(line); line != "" {
			hash := fnv.New32a()
			_, _ = hash.Write([]byte(line))
			r.hashes, r.lines = append(r.hashes, strconv.FormatUint(uint64(hash.Sum32()), 36)), append(r.lines, n)
		}
	}
	return rows{append(r.hashes, "$"), append(r.lines, n+1)}
}

// from returns the first row at or after a line.
func (r rows) from(line int) int {
	i, _ := slices.BinarySearch(r.lines, line)
	return i
}

func (r rows) span(i, n int) lines.Span { return lines.Span{Start: r.lines[i], End: r.lines[i+n-1]} }

func (r rows) around(i, n int) (above, below []string) {
	return r.hashes[max(i-neighbours, 0):i], r.hashes[i+n : min(i+n+neighbours, len(r.hashes))]
}

// surroundingsOf returns those of a passage, or "" if it needs none.
func surroundingsOf(p Passage) string {
	if p.whole == nil || p.At.Start == 0 {
		return ""
	}
	r := rowsOf(p.whole.text)
	at := r.from(p.At.Start)
	s := surroundings{own: r.hashes[at:r.from(p.At.End+1)]}
	if len(s.own) == 0 || len(s.own) > shortRows {
		return ""
	}
	s.above, s.below = r.around(at, len(s.own))
	for _, i := range s.copies(r) {
		if i != at {
			s.twins, s.rival = s.twins+1, max(s.rival, s.score(r, i))
		}
	}
	return s.String()
}

// copies returns the rows at which the cited text starts, however it is indented.
func (s surroundings) copies(r rows) (starts []int) {
	for i := 1; i+len(s.own) < len(r.hashes); i++ {
		if slices.Equal(r.hashes[i:i+len(s.own)], s.own) {
			starts = append(starts, i)
		}
	}
	return starts
}

// score counts the old neighbours that stand around the place at row i.
func (s surroundings) score(r rows, i int) (n int) {
	above, below := r.around(i, len(s.own))
	for _, side := range [][2][]string{{s.above, above}, {s.below, below}} {
		for _, row := range side[0] {
			if slices.Contains(side[1], row) {
				n++
			}
		}
	}
	return n
}

// full is the score of the place as it was.
func (s surroundings) full() int { return len(s.above) + len(s.below) }

// sure reports whether a score is that of most of the neighbours.
func (s surroundings) sure(score int) bool { return 2*score > s.full() }

// original reports whether a score is nearer the original's than any twin's.
// To beat the twins is not enough: they gain neighbours when it is deleted.
func (s surroundings) original(score int) bool { return 2*score > s.full()+s.rival }

// best returns the place with the most neighbours, and of those the nearest to a line.
func (s surroundings) best(r rows, starts []int, line int) (at, score int) {
	distance := func(i int) int { return max(r.lines[i]-line, line-r.lines[i]) }
	for _, i := range starts {
		if n := s.score(r, i); at == 0 || n > score || n == score && distance(i) < distance(at) {
			at, score = i, n
		}
	}
	return at, score
}

// usurped reports whether p, which has the cited text at the cited lines, may be
// a twin that slid there when the original was deleted.
func (s surroundings) usurped(p Passage) bool {
	if s.twins == 0 || p.whole == nil {
		return false
	}
	r := rowsOf(p.whole.text)
	at, copies := r.from(p.At.Start), s.copies(r)
	return len(copies) <= s.twins && slices.Contains(copies, at) && s.rival < s.full() && !s.original(s.score(r, at))
}

// rewritten returns the lines that have most of the neighbours, more than
// beat, and text that is like the quote without being a copy.
func (s surroundings) rewritten(t *Text, r rows, quote string, line, beat int) (lines.Span, bool) {
	n := len(s.own)
	var starts []int
	for i := 1; i+n < len(r.hashes); i++ {
		if !slices.Equal(r.hashes[i:i+n], s.own) {
			starts = append(starts, i)
		}
	}
	at, score := s.best(r, starts, line)
	if !s.sure(score) || score <= beat {
		return lines.Span{}, false
	}
	_, alike := t.matcher.Nearest(quote, []lines.Span{r.span(at, n)})
	return r.span(at, n), alike
}

// text returns a file of the working tree, or nil.
func (r *Resolver) text(ctx context.Context, path string) *Text {
	whole, err := r.Select(ctx, Citation{Pin: Pin{Path: path}})
	if err != nil {
		return nil
	}
	return whole[0].whole
}

// traceShort follows a record by its surroundings, as far as they go.
func (r *Resolver) traceShort(ctx context.Context, project tracer, rec Record, s surroundings, was Excerpt) Drift {
	var now rows
	t := r.text(ctx, was.Path)
	if t != nil {
		now = rowsOf(t.text)
	}
	copies := s.copies(now)
	if len(copies) == 0 {
		d := r.traceText(ctx, project, rec, was)
		if d.Status == Unknown || d.Status == Missing {
			return r.traceAway(ctx, project, rec, s, was)
		}
		return d
	}
	at, score := s.best(now, copies, was.Start)
	// Where the file has fewer copies than it had, the one that went may be ours.
	lost, beat := len(copies) <= s.twins, score+1
	doubted := lost && !s.original(score)
	if doubted {
		beat = score - 1
	}
	if edit, ok := s.rewritten(t, now, rec.Quote, was.Start, beat); ok {
		return changedAt(t, edit, rec.Quote)
	}
	switch {
	case !doubted && (len(copies) == 1 || score > s.rival || s.sure(score)):
		return arrived(ctx, project, rec, t, now.span(at, len(s.own)))
	case doubted && s.rival < s.full():
		return Drift{Status: Missing, Was: rec.Quote}
	}
	return Drift{Status: Unknown}
}

// traceAway looks in other files for the text among most of its neighbours.
func (r *Resolver) traceAway(ctx context.Context, project tracer, rec Record, s surroundings, was Excerpt) Drift {
	var found []Drift
	for _, path := range filesWith(ctx, project, rec.Quote) {
		if t := r.text(ctx, path); t != nil && path != was.Path {
			there := rowsOf(t.text)
			if at, score := s.best(there, s.copies(there), was.Start); s.sure(score) {
				found = append(found, arrived(ctx, project, rec, t, there.span(at, len(s.own))))
			}
		}
	}
	if len(found) == 1 {
		return found[0]
	}
	return Drift{Status: Missing, Was: rec.Quote}
}

// arrived judges the rows of a record at their new place, where other
// indentation may mean something else.
func arrived(ctx context.Context, project tracer, rec Record, t *Text, at lines.Span) Drift {
	table, was := t.matcher.Lines, rec.Where.Lines[0]
	moved := func(to lines.Span) Drift {
		return Drift{Status: Moved, Excerpt: Excerpt{Path: t.path, Start: to.Start, End: to.End}}
	}
	// The cited lines may begin or end with blank ones.
	for start := max(at.End-(was.End-was.Start), 1); start <= at.Start; start++ {
		if to := (lines.Span{Start: start, End: start + was.End - was.Start}); to.Fits(table.Count()) && fingerprint(table.Text(to)) == rec.Fingerprint {
			return moved(to)
		}
	}
	if fingerprint(rec.Quote) != rec.Fingerprint {
		return changedAt(t, at, rec.Quote)
	}
	switch d := project.Trace(ctx, Excerpt{Path: t.path, Start: at.Start, End: at.End, Text: rec.Quote}); {
	case d.Status != Current:
		return changedAt(t, at, rec.Quote)
	case t.path == rec.Pin.Path && Span(at) == was:
		return d
	}
	return moved(at)
}

func changedAt(t *Text, at lines.Span, was string) Drift {
	return Drift{Status: Changed, Was: was, Excerpt: Excerpt{Path: t.path, Start: at.Start, End: at.End, Text: t.matcher.Lines.Text(at)}}
}
