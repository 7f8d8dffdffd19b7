package catalog

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"strconv"
	"strings"
)

// An ID numbers a claim, as in CLM-0007, or evidence, as in EVD-0014. It is
// read in any case and with any number of digits.
type ID string

// A series is the prefix of the ids that one counter gives out.
type series string

const (
	claimSeries    series = "CLM-"
	evidenceSeries series = "EVD-"
)

func (s series) id(n int) ID {
	digits := strconv.Itoa(n)
	return ID(string(s) + "0000"[min(len(digits), 4):] + digits)
}

// parse returns the one spelling of an id of the series.
func (s series) parse(text ID) (ID, bool) {
	if len(text) <= len(s) || !strings.EqualFold(string(text[:len(s)]), string(s)) {
		return text, false
	}
	n, err := strconv.ParseUint(string(text[len(s):]), 10, 31)
	if err != nil {
		return text, false
	}
	return s.id(int(n)), true
}

// number is for an id that has been parsed.
func (id ID) number() int {
	n, _ := strconv.Atoi(string(id[len(claimSeries):]))
	return n
}

func newUID() string {
	var random [16]byte
	rand.Read(random[:])
	return hex.EncodeToString(random[:])
}

// digest sums up some texts in 32 hex digits.
func digest(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\n")))
	return hex.EncodeToString(sum[:16])
}

// deriveUIDs names the records that came without a uid. The names depend only on
// the records, so two branches that adopt one catalog agree on them, and so
// does a comparison with the catalog as it was before.
func (e *Entry) deriveUIDs() {
	if e.UID == "" {
		e.UID = digest(e.Ref(), e.CreatedAt, e.Text())
	}
	for i := range e.Evidence {
		if v := &e.Evidence[i]; v.UID == "" {
			v.UID = digest(e.UID, string(v.ID), v.RecordedAt, v.Locator)
		}
	}
	for i := range e.Verdicts {
		if v := &e.Verdicts[i]; v.UID == "" {
			v.UID = digest(e.UID, strconv.Itoa(i), v.RecordedAt, v.Rationale)
		}
	}
}
