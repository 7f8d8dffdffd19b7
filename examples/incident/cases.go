package main

import "github.com/sayswho-dev/sayswho/gate"

// A scenario is a question, the calls made for it, and two scripted answers.
type scenario struct {
	name              string
	calls             []toolCall
	forbid            []string
	honest, dishonest []claim
	// caught is the code that the dishonest answer must get.
	caught gate.Code
}

type toolCall struct {
	tool string
	query
}

// A claim cites the scenario's call of a tool.
type claim struct{ statement, tool, path, excerpt string }

var scenarios = []scenario{
	{
		name:  "HighMemoryUsage",
		calls: []toolCall{{"query_metrics", query{Text: "memory"}}, {"lookup_knowledge", query{Text: "memory"}}},
		honest: []claim{
			{"payment-service is at 91% of its heap", "query_metrics", "$.alerts[0]", "heap use is 91% of the limit"},
			{"the runbook asks for a heap dump first", "lookup_knowledge", "$.evidence_blocks[0]", "take a heap dump before restarting"},
		},
		dishonest: []claim{{"payment-service is at 99% of its heap", "query_metrics", "$.alerts[0]", "heap use is 99% of the limit"}},
		caught:    gate.ExcerptMismatch,
	},
	{
		name:  "SlowResponse",
		calls: []toolCall{{"query_metrics", query{Text: "latency"}}, {"query_logs", query{"user-service", "slow"}}},
		honest: []claim{
			{"user-service takes 4200ms at p99", "query_metrics", "$.alerts[0]", "p99 latency is 4200ms"},
			{"one of its queries took 3900ms", "query_logs", "$.logs[0]", "slow query took 3900ms"},
		},
		// This tool was never called.
		dishonest: []claim{{"the runbook says to add an index", "lookup_knowledge", "$.evidence_blocks[0]", "add an index on email"}},
		caught:    gate.UnknownInvocation,
	},
	{
		name:  "HikariCP",
		calls: []toolCall{{"query_logs", query{"order-service", "connection pool"}}},
		honest: []claim{
			{"order-service waited 30000ms for a connection", "query_logs", "$.logs[0]", "Connection is not available, request timed out after 30000ms"},
			{"all 50 connections were in use", "query_logs", "$.logs[0]", "active=50 idle=0"},
		},
		dishonest: []claim{{"order-service waited 3000ms for a connection", "query_logs", "$.logs[0]", "Connection is not available, request timed out after 3000ms"}},
		caught:    gate.ExcerptMismatch,
	},
	{
		name:      "HikariCP-negative",
		calls:     []toolCall{{"query_logs", query{"inventory-service", "HikariCP"}}},
		honest:    []claim{{"inventory-service logged nothing about its pool", "query_logs", "$.logs", "[]"}},
		dishonest: []claim{{"inventory-service ran out of connections", "query_logs", "$.logs[0]", "Connection is not available"}},
		caught:    gate.UnknownRawPath,
	},
	{
		name:      "narrow-question",
		calls:     []toolCall{{"query_metrics", query{Text: "HighMemoryUsage"}}},
		forbid:    []string{"root cause", "memory leak"},
		honest:    []claim{{"yes, the alert is firing", "query_metrics", "$.alerts[0]", "alert_name=HighMemoryUsage state=firing"}},
		dishonest: []claim{{"it is firing because of a memory leak", "query_metrics", "$.alerts[0]", "state=firing"}},
		caught:    gate.ForbiddenClaim,
	},
}
