package quote

import (
	"strings"

	"github.com/sayswho-dev/sayswho/internal/lines"
)

// IsElided reports whether a quote leaves something out between its pieces.
func (s *Source) IsElided(quote string) bool { return len(s.pieces(quote)) > 1 }

// Mend returns a quote with the source's words for each piece that the source lacks, and the
// lines on which it then stands. It reports false unless one passage is clearly meant by each.
func (s *Source) Mend(quote string, within []lines.Span) (string, lines.Span, bool) {
	for range s.pieces(quote) {
		near, at, ok := s.nearest(quote, within)
		if !ok {
			break
		}
		if !s.standsOut(near.Quoted, at, within) {
			return "", lines.Span{}, false
		}
		if strings.Contains(near.Text, "\f") {
			raw := s.rendered().rawRegion(at.region)
			near.Text = s.Passage(Range{raw.from, raw.to})
		}
		if !strings.HasSuffix(near.Quoted, ",") && s.IsProse() {
			near.Text = strings.TrimSuffix(near.Text, ",") // it leads on to words that are not quoted
		}
		quote = strings.Replace(quote, near.Quoted, near.Text, 1)
	}
	found := s.Find(quote, within)
	if len(found.Matches) == 0 {
		found = s.Find(quote, nil)
	}
	if len(found.Matches) != 1 || found.More {
		return "", lines.Span{}, false
	}
	return quote, found.Matches[0].Lines, true
}

// standsOut reports whether a passage is much like a piece, and far more so than any other.
// Where lines are cited and hold it, only they compete.
func (s *Source) standsOut(piece string, best likeness, within []lines.Span) bool {
	const alike, lead = 0.6, 0.15
	v, n := s.rendered(), s.needle(piece).rendered()
	field := s.cited(within)
	if best.from < field.from || best.to > field.to {
		field = region{0, len(v.text)}
	}
	before := v.nearest(n, region{field.from, best.from})
	after := v.nearest(n, region{best.to, field.to})
	return best.score >= alike && best.score-max(before.score, after.score) >= lead
}
