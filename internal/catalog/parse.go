package catalog

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/sayswho-dev/sayswho/internal/jcs"
	"github.com/sayswho-dev/sayswho/internal/textfile"
)

const (
	schemaVersion = 2
	maxDepth      = 256
)

// Parse reads a catalog and checks its seals. name is what messages call it.
// Broken seals are not an error: see [Catalog.Verify]. The content must not
// change afterwards. look may be nil if no evidence is to be rechecked.
func Parse(name string, content []byte, look Look) (*Catalog, error) {
	text, err := textfile.Decode(content)
	if err != nil {
		return nil, &Error{codeBadCatalog, fmt.Sprintf("cannot read %s: %v", name, err), "save it as UTF-8, or restore it from version control"}
	}
	p := parser{Catalog: &Catalog{name: name, look: look}, text: text, line: 1}
	if err := p.split(); err != nil {
		return nil, p.malformed(err)
	}
	if err := p.header(); err != nil {
		return nil, err
	}
	if err := p.decode(); err != nil {
		return nil, err
	}
	if err := p.index(); err != nil {
		return nil, err
	}
	p.auditWhole()
	return p.Catalog, nil
}

// A parser first finds where each entry is, so that all cores can decode them.
type parser struct {
	*Catalog
	text string
	// line is the number of the line that holds the offset counted.
	line, counted int
	members       []member
}

func (c *Catalog) errorAt(line int, code, hint, format string, args ...any) *Error {
	return &Error{code, fmt.Sprintf("%s:%d: %s", c.name, line, fmt.Sprintf(format, args...)), hint}
}

// next returns the text of the next value, and its line.
func (p *parser) next(dec *jsontext.Decoder) (string, int, error) {
	value, err := dec.ReadValue()
	if err != nil {
		return "", 0, err
	}
	start := int(dec.InputOffset()) - len(value)
	p.line, p.counted = p.line+strings.Count(p.text[p.counted:start], "\n"), start
	return p.text[start : start+len(value)], p.line, nil
}

var errTrailing = errors.New("there is more text after the catalog's closing brace")

func (p *parser) split() error {
	dec := jsontext.NewDecoder(strings.NewReader(p.text))
	if dec.PeekKind() != '{' {
		return dec.SkipValue()
	}
	_, err := dec.ReadToken()
	for err == nil && dec.PeekKind() != '}' {
		err = p.splitMember(dec)
	}
	if err == nil {
		_, err = dec.ReadToken()
	}
	if rest := strings.TrimLeft(p.text[dec.InputOffset():], " \t\r\n"); err == nil && rest != "" {
		return &jsontext.SyntacticError{ByteOffset: int64(len(p.text) - len(rest)), Err: errTrailing}
	}
	return err
}

func (p *parser) splitMember(dec *jsontext.Decoder) error {
	token, err := dec.ReadToken()
	if err != nil {
		return err
	}
	name := token.String()
	list := map[string]*[]*Entry{"claims": &p.claims, "terms": &p.terms}[name]
	if list == nil || dec.PeekKind() != '[' {
		value, line, err := p.next(dec)
		p.members = append(p.members, member{name, jsontext.Value(value), line})
		return err
	}
	*list = []*Entry{}
	for _, err = dec.ReadToken(); err == nil && dec.PeekKind() != ']'; {
		e := &Entry{}
		e.stored, e.line, err = p.next(dec)
		*list = append(*list, e)
	}
	if err == nil {
		_, err = dec.ReadToken()
	}
	return err
}

// malformed words an error in the JSON itself.
func (p *parser) malformed(err error) *Error {
	lineAt := func(offset int) int { return 1 + strings.Count(p.text[:min(offset, len(p.text))], "\n") }
	if at := regexp.MustCompile(`(?m)^(<{7}|={7}|>{7})`).FindStringIndex(p.text); at != nil {
		return p.errorAt(lineAt(at[0]), codeBadCatalog, hintRebase, "it has merge conflict markers")
	}
	body := strings.TrimRight(p.text, " \t\r\n")
	syntax, ok := errors.AsType[*jsontext.SyntacticError](err)
	switch {
	case body == "":
		return p.errorAt(1, codeBadCatalog, `restore it from version control, or delete it and run "sayswho init"`, "the file is empty")
	case !ok || errors.Is(err, io.ErrUnexpectedEOF) || int(syntax.ByteOffset) >= len(body):
		return p.errorAt(lineAt(len(body)), p.badOrOther(), "restore the file from version control", "the file is truncated: it ends in the middle of its JSON")
	case errors.Is(err, jsontext.ErrDuplicateName):
		return p.errorAt(lineAt(int(syntax.ByteOffset)), p.badOrOther(), hintRestore, "the field %q is given twice", syntax.JSONPointer.LastToken())
	}
	return p.errorAt(lineAt(int(syntax.ByteOffset)), p.badOrOther(), hintRestore, "it is not valid JSON: %v", syntax.Err)
}

// badOrOther tells a damaged catalog from some other file of the same name.
func (p *parser) badOrOther() string {
	const opening = `{"schema_version":2,"seal_format":"` + sealFormat + `",`
	start := strings.Join(strings.Fields(p.text[:min(len(p.text), 4*len(opening))]), "")
	if strings.HasPrefix(opening, start) || strings.Contains(p.text, `"next_claim_seq`) || strings.Contains(p.text, `"seal_format"`) || strings.Contains(p.text, `"CLM-`) {
		return codeBadCatalog
	}
	return CodeNotCatalog
}

// header reads all but the entries. The version comes first, since nothing else
// has a known meaning without it.
func (p *parser) header() error {
	at := slices.IndexFunc(p.members, func(m member) bool { return m.name == "schema_version" })
	if at < 0 {
		return p.errorAt(1, p.badOrOther(), "name the catalog with --catalog, or restore this one from version control", "it has no schema_version, so it is not a claims catalog")
	}
	if m := p.members[at]; json.Unmarshal(m.value, &p.version) != nil || p.version != 1 && p.version != schemaVersion {
		code := codeVersion
		if p.badOrOther() == CodeNotCatalog && p.claims == nil {
			code = CodeNotCatalog
		}
		return p.errorAt(m.line, code, "use a version of sayswho that reads it", "schema_version is %.40s, but only 1 and 2 can be read", m.value)
	}
	for _, m := range p.members {
		var err error
		switch m.name {
		case "schema_version":
		case "seal_format":
			err = json.Unmarshal(m.value, &p.sealFormat)
		case claimCounter:
			err = json.Unmarshal(m.value, &p.nextClaim.value)
		case claimCounter + "_seal":
			err = json.Unmarshal(m.value, &p.nextClaim.seal)
		case evidenceCounter:
			err = json.Unmarshal(m.value, &p.nextItem.value)
		case evidenceCounter + "_seal":
			err = json.Unmarshal(m.value, &p.nextItem.seal)
		case "claims", "terms":
			err = json.Unmarshal(m.value, new([]struct{}))
		default:
			p.unknown = append(p.unknown, m)
		}
		if err != nil {
			return p.errorAt(m.line, p.badOrOther(), hintRestore, "%s cannot be %.40s", m.name, m.value)
		}
		if jcs.Deeper(m.value, maxDepth-1) {
			return p.tooDeep(m.line)
		}
	}
	const most = 1<<31 - 1
	if p.claims == nil || min(p.nextClaim.value, p.nextItem.value) < 1 || max(p.nextClaim.value, p.nextItem.value) >= most {
		return p.errorAt(1, p.badOrOther(), hintRestore, "a catalog needs a list of claims, and a %s and a %s of at least 1", claimCounter, evidenceCounter)
	}
	return nil
}

func (p *parser) tooDeep(line int) *Error {
	return p.errorAt(line, codeBadCatalog, hintRestore, "it is over the limit of %d levels of JSON", maxDepth)
}

// decode reads the entries and checks their seals.
func (p *parser) decode() error {
	entries := slices.Concat(p.claims, p.terms)
	parts := min(runtime.GOMAXPROCS(0), 1+len(entries)/64)
	audits, errs := make([]audit, parts), make([]error, parts)
	var workers sync.WaitGroup
	for part := range parts {
		workers.Go(func() {
			s := newSealer()
			for i := part * len(entries) / parts; i < (part+1)*len(entries)/parts && errs[part] == nil; i++ {
				errs[part] = p.decodeEntry(entries[i], i >= len(p.claims), s, &audits[part])
			}
		})
	}
	workers.Wait()
	for _, a := range audits {
		p.audit.add(a)
	}
	return cmp.Or(errs...)
}

func (p *parser) decodeEntry(e *Entry, isTerm bool, s *sealer, a *audit) error {
	stored, line := e.stored, e.line
	s.text = append(s.text[:0], stored...)
	if jcs.Deeper(s.text, maxDepth-2) {
		return p.tooDeep(line)
	}
	if err := json.Unmarshal(s.text, e); err != nil {
		what := err.Error()
		if wrong, ok := errors.AsType[*json.SemanticError](err); ok {
			line += strings.Count(stored[:min(int(wrong.ByteOffset), len(stored))], "\n")
			what = cmp.Or(strings.TrimPrefix(string(wrong.JSONPointer), "/"), "the record") + " has the wrong type of value"
		}
		return p.errorAt(line, codeBadCatalog, hintRestore, "%s", what)
	}
	e.stored, e.line = stored, line
	if err := e.normalize(isTerm); err != nil {
		return p.errorAt(line, codeBadCatalog, hintRestore, "%v", err)
	}
	a.hasUIDs = a.hasUIDs || e.UID != ""
	e.deriveUIDs()
	if err := a.checkSeals(e, s); err != nil {
		return p.errorAt(line, codeBadCatalog, hintRestore, "%v", err)
	}
	a.checkValues(e)
	return nil
}
