package server

import (
	"bytes"
	"fmt"
	"maps"
	"net/http"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/sayswho-dev/sayswho/gate"
)

// buckets are the bounds of the latency histogram, in seconds.
var buckets = [...]float64{.001, .0025, .005, .01, .025, .05, .1, .25, .5, 1, 2.5, 5, 10}

// metrics have no label that a caller can choose, so they say nothing of any one
// project, and need no token.
type metrics struct {
	sync.Mutex
	routes   map[string]*routeMetrics
	verdicts map[gate.Verdict]int64
	recorded int64
	// rejected counts spans.
	rejected int64
}

type routeMetrics struct {
	statuses map[int]int64
	within   [len(buckets)]int64
	count    int64
	seconds  float64
}

func (m *metrics) request(route string, status int, took time.Duration) {
	m.Lock()
	defer m.Unlock()
	r := m.routes[route]
	if r == nil {
		r = &routeMetrics{statuses: map[int]int64{}}
		m.routes[route] = r
	}
	r.statuses[status]++
	r.count++
	r.seconds += took.Seconds()
	for i, bound := range buckets {
		if took.Seconds() <= bound {
			r.within[i]++
		}
	}
}

func (m *metrics) record(list []gate.Invocation) {
	m.Lock()
	defer m.Unlock()
	for _, v := range list {
		if !v.Repeat {
			m.recorded++
		}
	}
}

func (m *metrics) spans(recorded, rejected int) {
	m.Lock()
	defer m.Unlock()
	m.recorded += int64(recorded)
	m.rejected += int64(rejected)
}

func (m *metrics) verdict(v gate.Verdict) {
	m.Lock()
	defer m.Unlock()
	m.verdicts[v]++
}

// text returns the metrics in Prometheus's format.
func (m *metrics) text() []byte {
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	m.Lock()
	defer m.Unlock()
	var b bytes.Buffer
	family := func(name, kind, help string) func(string, ...any) {
		fmt.Fprintf(&b, "# HELP %s %s\n# TYPE %s %s\n", name, help, name, kind)
		return func(format string, args ...any) { fmt.Fprintf(&b, name+format+"\n", args...) }
	}
	routes := slices.Sorted(maps.Keys(m.routes))
	sample := family("sayswho_http_requests_total", "counter", "Requests answered.")
	for _, name := range routes {
		for _, status := range slices.Sorted(maps.Keys(m.routes[name].statuses)) {
			sample(`{route=%q,status="%d"} %d`, name, status, m.routes[name].statuses[status])
		}
	}
	sample = family("sayswho_http_request_duration_seconds", "histogram", "Time taken to answer.")
	for _, name := range routes {
		r := m.routes[name]
		for i, bound := range buckets {
			sample(`_bucket{route=%q,le="%g"} %d`, name, bound, r.within[i])
		}
		sample(`_bucket{route=%q,le="+Inf"} %d`, name, r.count)
		sample(`_sum{route=%q} %g`, name, r.seconds)
		sample(`_count{route=%q} %d`, name, r.count)
	}
	family("sayswho_invocations_recorded_total", "counter", "Tool calls stored, without repeats.")(" %d", m.recorded)
	family("sayswho_spans_rejected_total", "counter", "Spans that were left out of their exports.")(" %d", m.rejected)
	sample = family("sayswho_verdicts_total", "counter", "Verdicts given.")
	for _, v := range []gate.Verdict{gate.Pass, gate.LowConfid, gate.Reject} {
		sample(`{verdict=%q} %d`, v, m.verdicts[v])
	}
	family("go_goroutines", "gauge", "Goroutines that exist.")(" %d", runtime.NumGoroutine())
	family("go_memstats_heap_inuse_bytes", "gauge", "Heap bytes in use.")(" %d", memory.HeapInuse)
	return b.Bytes()
}

func (x *exchange) scrape() error {
	x.send(http.StatusOK, "text/plain; version=0.0.4; charset=utf-8", x.metrics.text())
	return nil
}
