package judge

import (
	"context"
	"fmt"

	"github.com/sayswho-dev/sayswho/cite"
	"github.com/sayswho-dev/sayswho/internal/reading"
	"github.com/sayswho-dev/sayswho/internal/session"
	"github.com/sayswho-dev/sayswho/internal/wording"
)

// A Ruling is a finding on a file that an answer cites.
type Ruling struct {
	cite.Finding
	// Words are what the finding is about. Their Form is Reference if it is only a place.
	Words reading.Words
	// Witness is the call that shows the citation to be true, if the tree does not.
	Witness *session.Call
	// Nowhere is set if the path names no file of the project, and none that the
	// session has seen.
	Nowhere bool
}

// A Hearing judges the files that one answer cites. A citation holds if it fits the
// tree as it is, or the file as the agent read it. No ruling repeats a secret.
type Hearing struct {
	// judge is nil where there are no files, as on a server.
	judge   *Judge
	session *session.Session
	redact  func(string) string
	// masked resolves against the same files, with their secrets masked.
	masked *cite.Resolver
}

// NewHearing starts on an answer. j may be nil.
func NewHearing(j *Judge, s *session.Session, redact func(string) string) *Hearing {
	h := &Hearing{judge: j, session: s, redact: redact}
	h.masked = cite.NewResolver(func(ctx context.Context, pin cite.Pin) (cite.Source, error) {
		whole, err := j.Resolver.Select(ctx, cite.Citation{Pin: pin})
		if err != nil {
			return nil, err
		}
		return cite.NewText(whole[0].At.Path, redact(whole[0].Text), pin.Kind), nil
	})
	return h
}

// Cited returns a ruling for each range of a citation, or for its quote, and one for
// each of the words beside it. It returns none for what is no citation after all.
func (h *Hearing) Cited(ctx context.Context, c *reading.Citation) []Ruling {
	it := &Item{Citation: c, Doc: &Document{}}
	h.inTree(ctx, it)
	var rulings []Ruling
	placeHolds := true
	for i, f := range it.Findings {
		r := h.rule(ctx, it, it.claims()[i], c.Words, f)
		placeHolds = placeHolds && (r.Outcome == cite.Match || c.Form != reading.Reference && !r.Nowhere)
		rulings = append(rulings, r)
	}
	if rulings == nil || !placeHolds {
		return rulings
	}
	for i, words := range c.Beside {
		var f cite.Finding
		if i < len(it.Compared) {
			f = it.Compared[i]
		} else {
			f = h.apart(ctx, it, words)
		}
		rulings = append(rulings, h.rule(ctx, it, it.Claim(), words, f))
	}
	return rulings
}

// inTree gives an item the findings that the working tree alone would.
func (h *Hearing) inTree(ctx context.Context, it *Item) {
	if h.judge == nil {
		it.Pin, it.Named, it.stage = cite.Pin{Path: it.Path, Commit: it.Version}, &it.Name, unplaced
		if !it.Doubtful {
			it.fail(noFiles(it))
		}
		return
	}
	h.judge.Place(ctx, it)
	if it.stage != dropped {
		h.chooseRival(ctx, it)
		h.judge.resolve(ctx, it, h.judge.resolveNow)
	}
}

func noFiles(it *Item) *cite.Fault {
	return &cite.Fault{Reason: cite.SourceUnavailable, Message: "there are no files here to check " + it.Path + " against"}
}

// resolveNow judges a range of a reference that was written just now.
func (j *Judge) resolveNow(ctx context.Context, it *Item, _ int, c cite.Citation) cite.Finding {
	f, _ := j.Resolver.Resolve(ctx, c) // with an error, it is Unverified and says why
	if f.Outcome == cite.Match && c.Pin.Floats() {
		j.checkSymbol(ctx, it, c, &f)
	}
	return f
}

// apart judges against the tree the words beside a place that holds only in the record.
func (h *Hearing) apart(ctx context.Context, it *Item, words reading.Words) cite.Finding {
	c := it.Claim()
	c.Quote = words.Quote
	switch {
	case h.judge == nil:
		return noFiles(it).Finding(c)
	case !it.Placed():
		return unknownPath(it).Finding(c)
	}
	f, _ := Words(ctx, h.judge.Resolver, c, words)
	return f
}

// rule completes what the tree says of a claim with what the session's record shows.
func (h *Hearing) rule(ctx context.Context, it *Item, c cite.Citation, words reading.Words, f cite.Finding) Ruling {
	given := words
	words.Quote = h.redact(wording.Clip(words.Quote, cite.MaxQuote))
	r := Ruling{Finding: f, Words: words, Nowhere: h.judge != nil && it.stage == unplaced && it.Pin.Floats()}
	if f.Outcome == cite.Match {
		return r
	}
	if f.Nearest != nil {
		h.withoutSecrets(ctx, &r, c, given.Quote != words.Quote)
	}
	if !c.Pin.Floats() || f.Reason == cite.Ambiguous {
		return r
	}
	if words.Form == reading.Reference {
		h.placeInRecord(ctx, it, c, &r)
	} else {
		h.wordsInRecord(ctx, it, c, &r)
	}
	return r
}

// withoutSecrets words a miss anew from the masked file. A passage cut from the file as
// it is might hold a secret without the name that gives it away.
func (h *Hearing) withoutSecrets(ctx context.Context, r *Ruling, c cite.Citation, quotesSecret bool) {
	c.Pin.Path = r.Cited.Path
	masked, _ := Words(ctx, h.masked, c, r.Words)
	r.Nearest, r.Candidates, r.Omitted = masked.Nearest, masked.Candidates, masked.Omitted
	switch {
	case masked.Outcome != cite.Match:
		r.Message = masked.Message
	case quotesSecret:
		r.Message = fmt.Sprintf("the quote differs from %s in a secret", r.Cited)
	default:
		r.Message = "the quote has a mask where " + r.Cited.String() + " has a secret"
		withdraw(&r.Finding, cite.SourceUnavailable, ", which was not compared")
		r.Hint = "quote the words around the secret"
	}
}
