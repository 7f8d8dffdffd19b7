package transcript

import (
	"cmp"
	"crypto/sha256"
	"slices"

	"github.com/sayswho-dev/sayswho/internal/agent/call"
	"github.com/sayswho-dev/sayswho/internal/agent/rawjson"
	"github.com/sayswho-dev/sayswho/internal/agent/span"
)

// A trace reads the tool spans of OTLP JSON. Spans are listed as they end, so the one that
// names the session of a call may come much later, and it holds them all.
type trace struct {
	spans []toolSpan
	// links has every span of each trace.
	links map[string][]span.Link
	// met has the spans that were read, since an exporter that retries sends one twice.
	met map[[sha256.Size]byte]bool
}

func newTrace() Reader {
	return &trace{links: map[string][]span.Link{}, met: map[[sha256.Size]byte]bool{}}
}

type toolSpan struct {
	span.Head
	call call.Call
	// resource is the session that its resource names.
	resource string
	line     int
}

func (t *trace) Read(b *Builder, v *rawjson.Value) bool {
	resources := v.First("resourceSpans", "resource_spans")
	if resources == nil {
		return false
	}
	if resources.Kind() != '[' {
		b.Skip(resources, resources.Name+" is not a list")
	}
	for _, resource := range resources.Array() {
		shared := span.SessionOf(resource.Get("resource"))
		for _, scope := range resource.First("scopeSpans", "scope_spans").Array() {
			for _, s := range scope.Get("spans").Array() {
				t.add(b, s, shared)
			}
		}
	}
	return true
}

func (t *trace) add(b *Builder, v *rawjson.Value, resource string) {
	head, err := span.ReadHead(v)
	if err != nil {
		b.Skip(v, err.Error())
	}
	t.links[head.Trace] = append(t.links[head.Trace], head.Link)
	if !head.IsCall {
		return
	}
	sum := sha256.Sum256(v.Raw())
	if head.ID == "" || !t.met[sum] {
		t.spans = append(t.spans, toolSpan{head, span.ReadCall(v), resource, b.file.values.lineOf(v)})
	}
	t.met[sum] = true
}

// finish makes a run of each session.
func (t *trace) finish(b *Builder) {
	slices.SortStableFunc(t.spans, func(p, q toolSpan) int { return cmp.Compare(p.Began, q.Began) })
	trees := map[string]*span.Tree{}
	var sessions []string
	spansOf := map[string][]toolSpan{}
	for _, s := range t.spans {
		if trees[s.Trace] == nil {
			trees[s.Trace] = span.NewTree(t.links[s.Trace])
		}
		session := trees[s.Trace].Owner(s.Link, s.resource).Session
		if spansOf[session] == nil {
			sessions = append(sessions, session)
		}
		s.call.Session = session
		spansOf[session] = append(spansOf[session], s)
	}
	for _, session := range sessions {
		b.EndRun()
		b.run.Session = session
		for _, s := range spansOf[session] {
			e := b.newEntry(Call, s.line, "")
			e.Call = s.call
			b.entries = append(b.entries, e)
		}
	}
}
