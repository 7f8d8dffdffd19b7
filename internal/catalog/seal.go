package catalog

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"hash"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/sayswho-dev/sayswho/internal/jcs"
)

// sealFormat names the scheme of docs/catalog.md, and is its public key. A seal
// is the HMAC-SHA256 of the canonical JSON (RFC 8785) of
//
//	{"by": …, "place": {…}, "record": {…}, "type": …}
//
// Records are taken as the file has them, not as this package understands them,
// so seals cover unknown fields, and a verifier needs no list of known ones.
const sealFormat = "sayswho/1"

const (
	byServer = "server"
	byAdopt  = "adopt"

	claimCounter    = "next_claim_seq"
	evidenceCounter = "next_evidence_seq"
)

// A sealer computes seals, reusing its memory.
type sealer struct {
	hash hash.Hash
	// text is the JSON of the entry in hand.
	text                        []byte
	own, record, place, message []byte
}

func newSealer() *sealer { return &sealer{hash: hmac.New(sha256.New, []byte(sealFormat))} }

// A sealable is a record in its place. It is valid until the sealer's next use.
type sealable struct {
	typ           string
	place, record []byte
	seal          **Seal
	// index says which evidence or verdict of an entry it is.
	index int
}

func (s *sealer) mac(r sealable, by string) string {
	m := appendString(append(s.message[:0], `{"by":`...), by)
	m = append(append(m, `,"place":`...), r.place...)
	m = append(append(m, `,"record":`...), r.record...)
	s.message = append(appendString(append(m, `,"type":`...), r.typ), '}')
	s.hash.Reset()
	s.hash.Write(s.message)
	return hex.EncodeToString(s.hash.Sum(s.message[:0]))
}

// stamp seals a record, keeping the origin of any seal that it has.
func (s *sealer) stamp(r sealable) {
	seal := Seal{By: byServer}
	if *r.seal != nil {
		seal = **r.seal
	}
	seal.MAC = s.mac(r, seal.By)
	*r.seal = &seal
}

// walk visits the records of e, whose valid JSON is in s.text, each after those whose
// seals it covers.
func (s *sealer) walk(e *Entry, visit func(sealable)) error {
	whole, err := jcs.Canonical(s.text)
	if err != nil {
		return err
	}
	own, parts := whole.Cut(s.own[:0], "evidence", "verdicts", "seal")
	s.own = own

	s.place = append(appendString(append(s.place[:0], `{"owner":`...), e.Ref()), '}')
	for i, item := range slices.Collect(parts[0].Items()) {
		s.record, _ = item.Cut(s.record[:0], "seal")
		visit(sealable{"evidence", s.place, s.record, &e.Evidence[i].Seal, i})
	}

	var last *Seal
	for i, item := range slices.Collect(parts[1].Items()) {
		p := strconv.AppendInt(append(s.place[:0], `{"index":`...), int64(i), 10)
		p = appendString(append(p, `,"owner":`...), e.Ref())
		s.place = append(appendMAC(append(p, `,"previous":`...), last), '}')
		s.record, _ = item.Cut(s.record[:0], "seal")
		visit(sealable{"verdict", s.place, s.record, &e.Verdicts[i].Seal, i})
		last = e.Verdicts[i].Seal
	}

	p := appendList(append(s.place[:0], `{"evidence":`...), len(e.Evidence), func(i int) string { return string(e.Evidence[i].ID) })
	s.place = append(appendMAC(append(p, `,"last_verdict":`...), last), '}')
	visit(sealable{e.noun(), s.place, own, &e.Seal, 0})
	return nil
}

// counters returns the two counters as records. Their places hold what no gap in
// the claims' ids would show to be gone: the terms, and the sum of the evidence.
func (c *Catalog) counters() [2]sealable {
	record := func(name string, value int) []byte {
		return []byte(`{"name":"` + name + `","schema_version":` + strconv.Itoa(schemaVersion) + `,"value":` + strconv.Itoa(value) + `}`)
	}
	items := 0
	for e := range c.entries() {
		items += len(e.Evidence)
	}
	terms := append(appendList([]byte(`{"terms":`), len(c.terms), func(i int) string { return c.terms[i].Name }), '}')
	return [2]sealable{
		{typ: "counter", place: terms, record: record(claimCounter, c.nextClaim.value), seal: &c.nextClaim.seal},
		{typ: "counter", place: []byte(`{"evidence":` + strconv.Itoa(items) + `}`), record: record(evidenceCounter, c.nextItem.value), seal: &c.nextItem.seal},
	}
}

// reseal brings the seals of e up to date. Only the writer calls it, and only on
// a catalog whose seals held when it was read.
func (s *sealer) reseal(e *Entry) (err error) {
	if s.text, err = json.Marshal(e); err != nil {
		return err
	}
	return s.walk(e, s.stamp)
}

func appendString(dst []byte, text string) []byte {
	dst, _ = jsontext.AppendQuote(dst, text) // the text came from valid JSON
	return dst
}

func appendMAC(dst []byte, seal *Seal) []byte {
	if seal == nil {
		return append(dst, "null"...)
	}
	return appendString(dst, seal.MAC)
}

func appendList(dst []byte, n int, item func(int) string) []byte {
	dst = append(dst, '[')
	for i := range n {
		if i > 0 {
			dst = append(dst, ',')
		}
		dst = appendString(dst, item(i))
	}
	return append(dst, ']')
}
