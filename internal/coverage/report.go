// Package coverage says what covers each requirement of a project's specifications: annotations
// in code, quotes in documents, and claims of the ledger.
//
// A [Survey] takes citations that the judge has decided, and finds their words in each text.
// What follows from there is arithmetic on ranges of bytes, and does no I/O.
package coverage

import (
	"cmp"
	"slices"

	"github.com/sayswho-dev/sayswho/check"
	"github.com/sayswho-dev/sayswho/internal/lines"
	"github.com/sayswho-dev/sayswho/internal/quote"
	"github.com/sayswho-dev/sayswho/internal/spec"
)

// Options say what to report, and what fails.
type Options struct {
	// Specifications are URLs or paths from the root, each perhaps with a #section.
	// With none, the report has all that are cited, or named by duvet's config.
	Specifications []string
	// Require makes a gap at that level, or a more binding one, fail.
	Require spec.Level
	// Tested makes a gap of every requirement that lacks its code or its test.
	Tested bool
	// Since is a revision. If it is set, only coverage that was lost after it fails.
	Since string
}

// A Report is the coverage of some specifications.
type Report struct {
	Specifications []*Specification `json:"specifications"`
	Summary        Summary          `json:"summary"`
	// Problems are inputs that could not be read. The report is incomplete.
	Problems []check.Problem `json:"problems,omitzero"`
}

// A Summary adds up the specifications of a report.
type Summary struct {
	Specifications int `json:"specifications"`
	// Unverified counts those that are not here.
	Unverified int `json:"unverified"`
	Totals
	Levels map[spec.Level]Totals `json:"levels"`
	// Misquotes counts the citations that cover nothing, because they do not hold.
	Misquotes int `json:"misquotes"`
	// Lost counts the requirements that were better covered at Since.
	Lost   int  `json:"lost"`
	Failed bool `json:"failed"`
}

// Totals count requirements.
type Totals struct {
	Requirements int            `json:"requirements"`
	Covered      int            `json:"covered"`
	Statuses     map[Status]int `json:"statuses"`
}

func (t *Totals) add(r *Requirement) {
	if t.Statuses == nil {
		t.Statuses = map[Status]int{}
	}
	t.Requirements++
	t.Statuses[r.Status]++
	if r.Status.Covers() {
		t.Covered++
	}
}

// Count returns the totals of those requirements that have a level, or of all for "".
func Count(requirements []*Requirement, level spec.Level) Totals {
	var t Totals
	for _, r := range requirements {
		if level == "" || r.Level == level {
			t.add(r)
		}
	}
	return t
}

// A Specification is one text, with its requirements in order.
type Specification struct {
	// Source is its URL, or else its path.
	Source string `json:"source"`
	// Path is where its text is kept. Without one it is not here, and Message and Hint say more.
	Path         string         `json:"path,omitzero"`
	Unverified   bool           `json:"unverified,omitzero"`
	Message      string         `json:"message,omitzero"`
	Hint         string         `json:"hint,omitzero"`
	Requirements []*Requirement `json:"requirements"`
	// Citations counts all that cite it, whether or not they touch a requirement.
	Citations int `json:"citations"`
	// Misquotes are the citations that do not hold.
	Misquotes []*Citation `json:"misquotes,omitzero"`

	// Document is nil if it is not here.
	Document *spec.Document `json:"-"`
	// Others are the citations that hold, but touch no requirement.
	Others []*Citation `json:"-"`
	// Gone is set in the report of an earlier commit, if its file is there no more.
	Gone bool `json:"-"`
}

// A Requirement is one sentence of a specification, and what covers it.
type Requirement struct {
	// Section is a number such as 4.1, or else the same as Anchor, which follows "#" in a citation.
	Section string     `json:"section"`
	Anchor  string     `json:"anchor"`
	Level   spec.Level `json:"level"`
	Text    string     `json:"text"`
	Start   int        `json:"start"`
	End     int        `json:"end"`
	// CoveredBy has each type whose quotes together cover the whole sentence.
	CoveredBy []spec.Type `json:"covered_by"`
	Status    Status      `json:"status"`
	// Citations are those that hold, and quote any of it.
	Citations []*Citation `json:"citations"`
	// Misquotes are those that seem to mean it, but do not hold.
	Misquotes []*Citation `json:"misquotes,omitzero"`
	// Was is its status at Since, if coverage has been lost.
	Was Status `json:"was,omitzero"`

	// Places are its bytes in the text. There are several if it stands twice in its section.
	Places []quote.Range `json:"-"`
}

// A Citation is a place in the project that quotes a specification.
type Citation struct {
	File string    `json:"file"`
	Line int       `json:"line"`
	Type spec.Type `json:"type"`
	// Reason, Feature and Issue are as an annotation gives them.
	Reason  string `json:"reason,omitzero"`
	Feature string `json:"feature,omitzero"`
	Issue   string `json:"tracking_issue,omitzero"`
	// Claim is the id of a claim, and Verdict what it stands at.
	Claim   string `json:"claim,omitzero"`
	Verdict string `json:"verdict,omitzero"`
	// Message says what is wrong with a misquote.
	Message string `json:"message,omitzero"`

	// Document is the text of its file, and Lines all that it takes up there. A claim has neither.
	Document string     `json:"-"`
	Lines    lines.Span `json:"-"`
	// Pieces are the bytes of the text that it quotes, or that a misquote is most like.
	Pieces []quote.Range `json:"-"`
	// level is that of the requirement which it declares.
	level spec.Level
	// open and refuted mark a claim that covers nothing.
	open, refuted bool
}

// A Gap is a requirement with its specification.
type Gap struct {
	Of *Specification
	*Requirement
}

// Gaps lists what the options call wanting, MUSTs first: with Since the requirements that lost
// coverage, and otherwise those that have too little.
func (r *Report) Gaps(opts Options) []Gap {
	var gaps []Gap
	for _, level := range spec.Levels() {
		for _, s := range r.Specifications {
			for _, q := range s.Requirements {
				if q.Level == level && opts.isGap(q) {
					gaps = append(gaps, Gap{s, q})
				}
			}
		}
	}
	return gaps
}

func (o Options) isGap(r *Requirement) bool {
	switch {
	case o.Since != "":
		return r.Was != ""
	case o.Tested:
		return r.Status.rank() < Complete.rank()
	}
	return !r.Status.Covers()
}

// Fails reports whether a gap fails a report that was made with these options.
func (o Options) Fails(g Gap) bool {
	return (o.Require != "" || o.Since != "") && g.Level.AtLeast(o.Require)
}

// Conclude sets the summary. before is the report at opts.Since, or nil.
func (r *Report) Conclude(opts Options, before *Report) {
	r.followRenames(before)
	s := Summary{Specifications: len(r.Specifications), Levels: map[spec.Level]Totals{}}
	var all []*Requirement
	for _, now := range r.Specifications {
		all = append(all, now.Requirements...)
		s.Misquotes += len(now.Misquotes)
		then := before.find(now.Source)
		if now.Unverified {
			s.Unverified++
			// Nothing that is not here counts as covered.
			s.Failed = s.Failed || before == nil && opts.Require != "" || then != nil && Count(then.Requirements, "").Covered > 0
		}
		if then != nil {
			s.Lost += now.markLosses(then)
		}
	}
	s.Totals = Count(all, "")
	for _, level := range spec.Levels() {
		s.Levels[level] = Count(all, level)
	}
	s.Failed = s.Failed || slices.ContainsFunc(r.Gaps(opts), opts.Fails)
	r.Summary = s
}

// followRenames gives each specification that has gone the name of the one that has its sentences now.
func (r *Report) followRenames(before *Report) {
	if before == nil {
		return
	}
	for _, was := range slices.Clone(before.Specifications) {
		i := slices.IndexFunc(r.Specifications, func(now *Specification) bool {
			then := before.find(now.Source)
			return was.Gone && (then == nil || then.Citations == 0) && now.hasMostOf(was)
		})
		if i < 0 {
			continue
		}
		oldName, newName := was.Source, r.Specifications[i].Source
		r.Specifications = slices.DeleteFunc(r.Specifications, func(s *Specification) bool { return s.Source == oldName && s.Citations == 0 })
		before.Specifications = slices.DeleteFunc(before.Specifications, func(s *Specification) bool { return s.Source == newName })
		was.Source = newName
	}
}

// hasMostOf reports whether a specification has more than half the requirements of another.
func (s *Specification) hasMostOf(other *Specification) bool {
	has := map[string]bool{}
	for _, r := range s.Requirements {
		has[r.Text] = true
	}
	shared := 0
	for _, r := range other.Requirements {
		if has[r.Text] {
			shared++
		}
	}
	return 2*shared > len(other.Requirements)
}

func (r *Report) find(source string) *Specification {
	if r == nil {
		return nil
	}
	i := slices.IndexFunc(r.Specifications, func(s *Specification) bool { return s.Source == source })
	if i < 0 {
		return nil
	}
	return r.Specifications[i]
}

// markLosses notes the requirements that were better covered before, and counts them. A
// sentence that has left its section is known by its words.
func (s *Specification) markLosses(before *Specification) (lost int) {
	inPlace, anywhere := map[[2]string]*Requirement{}, map[string]*Requirement{}
	for _, r := range before.Requirements {
		inPlace[[2]string{r.Anchor, r.Text}] = r
	}
	stayed := map[*Requirement]bool{}
	for _, r := range s.Requirements {
		stayed[inPlace[[2]string{r.Anchor, r.Text}]] = true
	}
	for _, r := range before.Requirements {
		if !stayed[r] {
			anywhere[r.Text] = r
		}
	}
	for _, r := range s.Requirements {
		was := cmp.Or(inPlace[[2]string{r.Anchor, r.Text}], anywhere[r.Text])
		if was != nil && r.hasLost(was) {
			r.Was = was.Status
			lost++
		}
	}
	return lost
}
