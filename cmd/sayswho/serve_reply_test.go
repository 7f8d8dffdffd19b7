package main

import "testing"

func TestAUsedKeyNeitherLosesNorShowsACall(t *testing.T) {
	l := newLoop(t)
	recorder, reader := l.token("", "shop", "record").Secret, l.token("", "shop", "record,read").Secret
	r := l.serve()
	const call, guess = `{"session":"s","tool":"t","key":"1","result":{"logs":["the pool is full"]}}`, `{"session":"s","tool":"t","key":"1"}`
	id := r.expect(r.send("POST /v1/record", recorder, call), 200, "the pool is full").ID
	r.expect(r.send("POST /v1/record", recorder, call), 200, id, "the pool is full")
	other := r.expect(r.send("POST /v1/record", recorder, guess), 200, "!"+id, "!pool", "!repeat").ID
	r.expect(r.send("POST /v1/record", recorder, `{"calls":[`+guess+`]}`), 200, other, "!pool", "repeat")

	r.expect(r.send("GET /v1/invocations?since=2001-01-01", reader, ""), 200, id)
	r.expect(r.send("GET /v1/invocations?until=2001-01-01", reader, ""), 200, "!"+id)
}
