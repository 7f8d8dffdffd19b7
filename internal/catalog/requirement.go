package catalog

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/sayswho-dev/sayswho/cite"
	"github.com/sayswho-dev/sayswho/internal/spec"
)

// The tags that say where in its specification a requirement stands, and how binding it is.
const (
	sectionTag = "section:"
	levelTag   = "level:"
)

// waiver opens the rationale of a verdict that sets a claim aside. To v0.1.0, which has no
// word for that, it is a verdict of not_enough_info with a reason.
const waiver = "Waived: "

// A Requirement is a sentence of a specification.
type Requirement struct {
	Text, Section, Level string
	// Source is the specification as people know it, with the section. Place cites the sentence.
	Source string
	Place  Citation
}

// An Intake is what became of some requirements.
type Intake struct {
	Added []Row `json:"added"`
	// Known counts those that were claims already, retired or not.
	Known int `json:"known"`
}

// AddRequirements makes a claim of each requirement that is not one yet, with the fields of
// usual. Its uid comes from its place and words, so two branches that enter the same
// requirement make one claim when they merge.
func (l *Ledger) AddRequirements(ctx context.Context, usual Fields, requirements []Requirement) (*Intake, error) {
	return change(ctx, l, func(ed *edit) (*Intake, error) {
		known := ed.requirementKeys()
		if err := ed.addMovedKeys(ctx, known, requirements); err != nil {
			return nil, err
		}
		intake := &Intake{Added: []Row{}}
		for _, r := range requirements {
			uid := requirementKey(&r.Place, r.Section, r.Text)
			if known[uid] || known[requirementKey(&r.Place, "", ed.redact(r.Text))] {
				intake.Known++
				continue
			}
			e, err := ed.addRequirement(usual, r)
			if err != nil {
				return nil, err
			}
			e.UID, known[uid] = uid, true
			intake.Added = append(intake.Added, newRow(e, e.standing()))
		}
		return intake, nil
	})
}

func (ed *edit) addRequirement(f Fields, r Requirement) (*Entry, error) {
	place := r.Place
	place.Excerpt = r.Text
	if _, err := ed.record(place); errors.As(err, new(*cite.Fault)) {
		place.Excerpt = "" // its lines say the same words twice, so they are cited whole
	}
	f.Statement, f.Source, f.SourceCitation = &r.Text, &r.Source, &place
	f.Tags = append(slices.Clone(f.Tags), levelTag+r.Level)
	if r.Section != "" {
		f.Tags = append(f.Tags, sectionTag+r.Section)
	}
	added, err := ed.addClaims([]Fields{f.WithDefaults()})
	if err != nil {
		return nil, err
	}
	return added[0], nil
}

// requirementKeys has the uid of each claim, and the key of the words that it has for its source.
func (c *Catalog) requirementKeys() map[string]bool {
	keys := map[string]bool{}
	for _, e := range c.claims {
		keys[e.UID] = true
		if source := e.source(); source != nil {
			keys[requirementKey(source, e.tagged(sectionTag), source.Excerpt)] = true
		}
	}
	return keys
}

// keepSentence takes back a change to the lines of a requirement, if they still have its whole
// sentence. In Markdown, one line often has several.
func keepSentence(f *cite.Finding, sentence string) {
	d := f.Drift
	if d == nil || d.Status != cite.Changed {
		return
	}
	isSame := func(r spec.Requirement) bool { return r.Text == sentence }
	if !slices.ContainsFunc(spec.Parse(d.Path, d.Text).Requirements(), isSame) {
		return
	}
	f.Drift, f.Message, f.Hint = &cite.Drift{Status: cite.Current, Excerpt: d.Excerpt}, "", ""
	if d.Path != f.Cited.Path || d.Span() != f.Cited.Span() {
		f.Drift.Status, f.Message = cite.Moved, f.Cited.String()+" has moved to "+d.String()
	}
}

// addMovedKeys adds the key that each requirement has where its sentence stands now, if that is in another file.
func (ed *edit) addMovedKeys(ctx context.Context, keys map[string]bool, wanted []Requirement) error {
	files := map[string]string{}
	for _, r := range wanted {
		files[r.Text] = r.Place.Path
	}
	elsewhere := slices.DeleteFunc(slices.Clone(ed.claims), func(e *Entry) bool {
		source := e.source()
		return source == nil || files[source.Excerpt] == "" || files[source.Excerpt] == source.Path
	})
	moved, err := ed.survey(ctx, elsewhere, func(_ *Entry, item *Evidence) bool { return item == nil })
	if err != nil {
		return err
	}
	for _, it := range moved.Items {
		if d := it.Finding.Drift; d != nil {
			keys[requirementKey(&Citation{Path: d.Path}, it.entry.tagged(sectionTag), it.cites.Excerpt)] = true
		}
	}
	return nil
}

func requirementKey(in *Citation, section, text string) string {
	return digest("requirement", cmp.Or(in.Path, in.URI), section, strings.Join(strings.Fields(text), " "))
}

// tagged returns the rest of the first tag with a prefix, or "".
func (e *Entry) tagged(prefix string) string {
	for _, tag := range e.Tags {
		if rest, ok := strings.CutPrefix(tag, prefix); ok {
			return rest
		}
	}
	return ""
}

// section returns the part of its source that a claim is from, or "".
func (e *Entry) section() string {
	if source := e.source(); source != nil {
		return cmp.Or(e.tagged(sectionTag), source.Anchor)
	}
	return e.tagged(sectionTag)
}

// place returns where a claim is made: the place that it cites for that, or else what it says.
func (e *Entry) place() string {
	if source := e.source(); source != nil {
		return source.String()
	}
	return e.Source
}

func (v *Verdict) waives() bool {
	return v.Verdict == NotEnoughInfo && strings.HasPrefix(v.Rationale, waiver)
}

// Waive sets a claim aside, for a reason. Any later verdict takes it up again.
func (l *Ledger) Waive(ctx context.Context, ref, reason, auditor string) (*Detail, error) {
	if err := required("reason", reason); err != nil {
		return nil, err
	}
	return l.Judge(ctx, ref, Verdict{Verdict: NotEnoughInfo, Rationale: waiver + strings.TrimSpace(reason), Auditor: auditor})
}
