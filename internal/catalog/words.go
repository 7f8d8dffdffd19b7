package catalog

import (
	"fmt"
	"slices"
	"strings"
)

// A Kind is what a claim is about.
type Kind string

// Values lists the kinds, the default first.
func (Kind) Values() []Kind { return slices.Clone(kinds) }

// A Level is how much of a system a claim is about.
type Level string

// Values lists the levels.
func (Level) Values() []Level { return slices.Clone(levels) }

// A Method is how a claim is to be verified.
type Method string

// Values lists the methods.
func (Method) Values() []Method { return slices.Clone(methods) }

// An EvidenceKind is how evidence was come by.
type EvidenceKind string

// Values lists the kinds of evidence.
func (EvidenceKind) Values() []EvidenceKind { return slices.Clone(evidenceKinds) }

// A Stance is which way evidence points.
type Stance string

// The stances.
const (
	Supports Stance = "supports"
	Refutes  Stance = "refutes"
	Neutral  Stance = "neutral"
)

// Values lists the stances.
func (Stance) Values() []Stance { return slices.Clone(stances) }

// A Judgement is what a verdict finds.
type Judgement string

// The judgements. The last two are derived, and are never recorded.
const (
	Supported     Judgement = "supported"
	Refuted       Judgement = "refuted"
	NotEnoughInfo Judgement = "not_enough_info"
	Unverified    Judgement = "unverified" // there is no verdict
	Disputed      Judgement = "disputed"   // verdicts made on different branches disagree
)

// Values lists the judgements that can be recorded.
func (Judgement) Values() []Judgement { return slices.Clone(judgements) }

const (
	active  = "active"
	retired = "retired"

	inspection = "inspection"
	// critical is the least integrity level at which inspection is too little.
	critical = 3
)

var (
	kinds         = []Kind{"functional", "non_functional", "interface", "performance", "safety", "security", "documentation", "constraint"}
	levels        = []Level{"system", "software", "component", "unit", "artifact"}
	methods       = []Method{inspection, "analysis", "demonstration", "test", "formal_proof"}
	evidenceKinds = []EvidenceKind{"test", inspection, "analysis", "demonstration", "proof", "log", "other"}
	stances       = []Stance{Supports, Refutes, Neutral}
	judgements    = []Judgement{Supported, Refuted, NotEnoughInfo}
	standings     = []Judgement{Supported, Refuted, NotEnoughInfo, Unverified, Disputed}
)

// oneOf refuses a word that is not in a vocabulary.
func oneOf[W ~string](field string, word W, vocabulary []W) error {
	switch {
	case slices.Contains(vocabulary, word):
		return nil
	case word == "":
		return refuse("%s is required: it is one of %s", field, join(vocabulary))
	}
	return refuse("%s %q is not one of %s", field, word, join(vocabulary))
}

func join[W ~string](words []W) string {
	const most = 12
	var b strings.Builder
	for i, w := range words {
		if i == most {
			return fmt.Sprintf("%s and %d more", b.String(), len(words)-most)
		} else if i > 0 {
			b.WriteString(", ")
		}
		b.WriteString(string(w))
	}
	return b.String()
}
