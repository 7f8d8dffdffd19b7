package main

import (
	"fmt"
	"strings"
	"testing"
)

func TestEveryCaseEndsInTheAudit(t *testing.T) {
	var out strings.Builder
	if err := run(t.Context(), t.TempDir(), &out); err != nil {
		t.Fatal(err)
	}
	_, table, _ := strings.Cut(out.String(), auditQuery+";")
	var want []string
	for _, s := range scenarios {
		want = append(want, fmt.Sprintf("%s honest PASS pass verified %[1]s dishonest REJECT reject %s", s.name, s.caught))
	}
	if got := strings.Join(strings.Fields(table), " "); len(want) != 5 || got != strings.Join(want, " ") {
		t.Errorf("the audit is:%s", table)
	}
}

func TestPoolLogsAreFoundBySynonyms(t *testing.T) {
	for _, words := range []string{"HikariCP", "hikaripool", "Connection Pool exhausted", "数据库连接池"} {
		if r := queryLogs(query{Text: words}); len(r.Logs) != 2 || r.Logs[0].Service != "order-service" || r.Logs[1].Service != "order-service" {
			t.Errorf("%s: %+v", words, r)
		}
	}
}

func TestAMissHasNoPlaceholder(t *testing.T) {
	for _, q := range []query{{"inventory-service", "HikariCP"}, {"order-service", "disk full"}} {
		if got := string(encode(queryLogs(q))); got != `{"logs":[],"evidence_status":"no_evidence"}` {
			t.Errorf("%+v: %s", q, got)
		}
	}
}
