package main

import (
	"slices"
	"strings"
)

// The mock tools. Each returns what matches and nothing else: a miss is an empty
// list, never a row made up to fill it.

type alert struct {
	Name        string `json:"alert_name"`
	Service     string `json:"service"`
	State       string `json:"state"`
	Description string `json:"description"`
}

type logLine struct {
	Time    string            `json:"timestamp"`
	Level   string            `json:"level"`
	Service string            `json:"service"`
	Message string            `json:"message"`
	Metrics map[string]string `json:"metrics,omitzero"`
}

type article struct {
	Source string `json:"source"`
	Text   string `json:"text"`
}

// A reply has one of its lists.
type reply struct {
	Alerts []alert   `json:"alerts,omitzero"`
	Logs   []logLine `json:"logs,omitzero"`
	Blocks []article `json:"evidence_blocks,omitzero"`
	Status string    `json:"evidence_status"`
}

type query struct {
	Service string `json:"service,omitzero"`
	Text    string `json:"query"`
}

var tools = map[string]func(query) reply{"query_metrics": queryMetrics, "query_logs": queryLogs, "lookup_knowledge": lookupKnowledge}

var alerts = []alert{
	{"HighMemoryUsage", "payment-service", "firing", "heap use is 91% of the limit, and has been rising for 25 minutes"},
	{"SlowResponse", "user-service", "firing", "p99 latency is 4200ms against a target of 800ms"},
}

var logLines = []logLine{
	{"2026-03-01T09:00:02Z", "ERROR", "order-service", "HikariPool-1 - Connection is not available, request timed out after 30000ms", map[string]string{"active": "50", "idle": "0", "waiting": "37"}},
	{"2026-03-01T09:00:09Z", "WARN", "order-service", "HikariPool-1 - Apparent connection leak detected in OrderRepository.findOpen", nil},
	{"2026-03-01T09:01:30Z", "WARN", "user-service", "slow query took 3900ms: SELECT * FROM profiles WHERE email LIKE ?", nil},
	{"2026-03-01T09:02:00Z", "INFO", "inventory-service", "stock sync finished", nil},
}

var articles = []article{
	{"runbooks/memory.md", "When heap use stays above 90%, take a heap dump before restarting the instance."},
	{"runbooks/pool.md", "A HikariPool with no idle connections is exhausted. Look for a leak before raising its size."},
}

// synonyms lists the ways to ask for one thing.
var synonyms = [][]string{
	{"hikari", "connection pool", "db pool", "datasource", "连接池"},
	{"memory", "heap", "内存"},
	{"slow", "latency"},
}

func (q query) finds(service, text string) bool {
	terms := []string{strings.ToLower(q.Text)}
	for _, group := range synonyms {
		if mentions(q.Text, group) {
			terms = append(terms, group...)
		}
	}
	return (q.Service == "" || service == "" || q.Service == service) && mentions(text, terms)
}

func mentions(text string, terms []string) bool {
	return slices.ContainsFunc(terms, func(term string) bool { return strings.Contains(strings.ToLower(text), term) })
}

func search[T any](all []T, matches func(T) bool) (found []T, status string) {
	if found = slices.DeleteFunc(slices.Clone(all), func(v T) bool { return !matches(v) }); len(found) == 0 {
		return found, "no_evidence"
	}
	return found, "found"
}

func queryMetrics(q query) (r reply) {
	r.Alerts, r.Status = search(alerts, func(a alert) bool { return q.finds(a.Service, a.Name) })
	return r
}

func queryLogs(q query) (r reply) {
	r.Logs, r.Status = search(logLines, func(l logLine) bool { return q.finds(l.Service, l.Message) })
	return r
}

func lookupKnowledge(q query) (r reply) {
	r.Blocks, r.Status = search(articles, func(a article) bool { return q.finds("", a.Text) })
	return r
}
