// Package storetest is the conformance suite for the store contract.
package storetest

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/sayswho-dev/sayswho/internal/store"
)

// An Opener opens one database, which is empty at first, as often as it is called.
type Opener func() (store.Store, error)

// Run holds a store to the contract. fresh makes a database for each test.
func Run(t *testing.T, fresh func(*testing.T) Opener) {
	for name, test := range map[string]func(suite){
		"KeepsRowsWhole": keepsRowsWhole, "AddsAllOrNone": addsAllOrNone, "AddsAKeyOnce": addsAKeyOnce,
		"Adopts": adopts, "Filters": filters, "Prunes": prunes, "KeepsProjectsApart": keepsProjectsApart,
		"TakesWritersAtOnce": takesWritersAtOnce, "HeedsItsContext": heedsItsContext, "KeepsTokens": keepsTokens,
		"Moves": moves, "TellsWhichIDsAreTaken": tellsWhichIDsAreTaken,
	} {
		t.Run(name, func(t *testing.T) {
			s := suite{T: t, open: fresh(t)}
			s.db = s.reopen()
			test(s)
		})
	}
}

type suite struct {
	*testing.T
	open Opener
	db   store.Store
}

func (s suite) reopen() store.Store {
	db, err := s.open()
	s.ok(err)
	s.Cleanup(func() { _ = db.Close() })
	return db
}

func (s suite) ok(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func equal[T any](s suite, what string, got, want T) {
	s.Helper()
	if !reflect.DeepEqual(got, want) {
		s.Errorf("%s: got %.300v, want %.300v", what, fmt.Sprint(got), fmt.Sprint(want))
	}
}

func day(n int) time.Time { return time.Date(2026, 3, n, 12, 0, 0, 5e6, time.UTC) }

func call(id, session string) store.Invocation {
	return store.Invocation{ID: id, Session: session, Kind: store.Tool, Tool: "grep", Origin: "manual", Time: day(1), Format: store.Text, Result: "found " + id, Refs: "[]"}
}

func run(id, session string) store.Evaluation {
	return store.Evaluation{ID: id, Session: session, Time: day(1), Verdict: "PASS", Severity: "pass", Detail: "{}"}
}

func (s suite) add(list ...store.Invocation) []store.Invocation {
	s.Helper()
	stored, err := s.db.AddInvocations(s.Context(), list)
	s.ok(err)
	return stored
}

func (s suite) evaluate(e store.Evaluation) store.Evaluation {
	s.Helper()
	stored, err := s.db.AddEvaluation(s.Context(), e)
	s.ok(err)
	return stored
}

func (s suite) calls(f store.Filter) string {
	rows, err := s.db.Invocations(s.Context(), f)
	s.ok(err)
	var ids []string
	for _, row := range rows {
		ids = append(ids, row.ID)
	}
	return strings.Join(ids, " ")
}

func (s suite) runs(f store.Filter) string {
	rows, err := s.db.Evaluations(s.Context(), f)
	s.ok(err)
	var ids []string
	for _, row := range rows {
		ids = append(ids, row.ID)
	}
	return strings.Join(ids, " ")
}

func keepsRowsWhole(s suite) {
	v := store.Invocation{
		ID: "a", Key: "k", Session: `s'; DROP TABLE invocations; --`, Kind: store.Tool, Tool: "查询", Arguments: `{"b":1.50,"a":2}`, Origin: "hook",
		Failed: true, Time: day(2), Format: store.JSON, Result: `{"n":9007199254740993,"s":"` + strings.Repeat("é", 1<<18) + `"}`, Refs: `[{"raw_path":"$","text":"x"}]`,
	}
	e := store.Evaluation{ID: "e", Key: "k", Session: v.Session, Time: day(3), Verdict: "REJECT", Severity: "reject", Note: "n", Answer: "007", Detail: `{"z":1,"a":2}`}
	v.Seq, e.Seq = s.add(v)[0].Seq, s.evaluate(e).Seq
	s.ok(s.db.Close())
	s.db = s.reopen()
	got, err := s.db.Invocation(s.Context(), "a")
	s.ok(err)
	equal(s, "the invocation", got, v)
	heads, err := s.db.Invocations(s.Context(), store.Filter{Session: v.Session})
	s.ok(err)
	whole, err := s.db.Invocations(s.Context(), store.Filter{Session: v.Session, Results: true})
	s.ok(err)
	v.Refs = ""
	equal(s, "it with its result", whole, []store.Invocation{v})
	v.Result = ""
	equal(s, "its head", heads, []store.Invocation{v})
	runs, err := s.db.Evaluations(s.Context(), store.Filter{Session: v.Session})
	s.ok(err)
	equal(s, "the evaluation", runs, []store.Evaluation{e})
	_, err = s.db.Invocation(s.Context(), "A")
	equal(s, "another id is not found", errors.Is(err, store.ErrNotFound), true)
}

func addsAllOrNone(s suite) {
	s.add(call("a", "s"))
	_, err := s.db.AddInvocations(s.Context(), []store.Invocation{call("b", "s"), call("a", "t")})
	equal(s, "a taken id is refused", errors.Is(err, store.ErrDuplicateID), true)
	equal(s, "calls", s.calls(store.Filter{}), "a")
	s.evaluate(run("e", "s"))
	_, err = s.db.AddEvaluation(s.Context(), run("e", "t"))
	equal(s, "a taken id is refused", errors.Is(err, store.ErrDuplicateID), true)
}

func addsAKeyOnce(s suite) {
	keyed := func(id, session string) store.Invocation {
		v := call(id, session)
		v.Key = "k"
		return v
	}
	var got []string
	for _, v := range slices.Concat(s.add(keyed("a", "")), s.add(keyed("b", ""), keyed("c", "s"), keyed("d", "s"), keyed("e", "t"), keyed("f", ""), keyed("g", "s"))) {
		got = append(got, v.ID+":"+v.Session)
	}
	equal(s, "the rows", strings.Join(got, " "), "a: a: a:s a:s e:t f: a:s")
	owner, err := s.db.Adopt(s.Context(), "f", "s")
	s.ok(err)
	equal(s, "the owner", owner, "s")
	equal(s, "the row after that", s.add(keyed("h", "s"))[0].ID, "a")
	first, second := run("e", "s"), run("f", "s")
	first.Key, second.Key, second.Verdict = "k", "k", "REJECT"
	want := s.evaluate(first)
	equal(s, "the evaluation", s.evaluate(second), want)
	equal(s, "runs", s.runs(store.Filter{}), "e")
}

func adopts(s suite) {
	s.ok(s.db.Ready(s.Context()))
	s.add(call("a", ""))
	for _, session := range []string{"s", "s", "t"} {
		owner, err := s.db.Adopt(s.Context(), "a", session)
		s.ok(err)
		equal(s, "the owner", owner, "s")
	}
	equal(s, "calls", s.calls(store.Filter{Session: "s"}), "a")
	_, err := s.db.Adopt(s.Context(), "b", "s")
	equal(s, "another id is not found", errors.Is(err, store.ErrNotFound), true)
}

func moves(s suite) {
	keyed := func(id, session, key string) store.Invocation {
		v := call(id, session)
		v.Key = key
		return v
	}
	s.add(keyed("a", "", "1"), call("b", "guess"), call("c", "other"), keyed("e", "s", "2"), keyed("d", "", "2"), call("f", ""))
	s.ok(s.db.Project("theirs").Move(s.Context(), []string{"f"}, []string{""}, "s"))
	s.ok(s.db.Move(s.Context(), []string{"a", "b", "c", "d", "absent"}, []string{"", "guess"}, "s"))
	equal(s, "the session's calls", s.calls(store.Filter{Session: "s"}), "a b e")
	equal(s, "a moved call that is sent again", s.add(keyed("g", "s", "1"))[0].ID, "a")
}

func tellsWhichIDsAreTaken(s suite) {
	s.add(call("a", "s"))
	taken, err := s.db.Project("theirs").Taken(s.Context(), []string{"b", "a", "A"})
	s.ok(err)
	equal(s, "the ids", taken, []string{"a"})
}

// fill adds c, a and b, in that order, on three days.
func (s suite) fill() (seqs []int64) {
	for i, id := range []string{"c", "a", "b"} {
		v, e := call(id, "s"), run(id, "s")
		if v.Time, e.Time = day(i+1), day(i+1); id == "a" {
			v.Session, v.Tool, v.Kind = "t", "ls", store.Prompt
			e.Session, e.Verdict, e.Detail = "t", "REJECT", `{"gatekeeper_result":{"checked_bindings":[{"code":"wrong_session","message":"verified"}]}}`
		}
		seqs = append(seqs, s.add(v)[0].Seq, s.evaluate(e).Seq)
	}
	return seqs
}

func filters(s suite) {
	seqs := s.fill()
	for f, want := range map[store.Filter]string{
		{}: "c a b", {Session: "s"}: "c b", {Session: "S"}: "", {Session: "%"}: "", {ID: "a"}: "a", {Limit: 2}: "a b",
		{Session: "s", Limit: 1}: "b", {Since: day(2)}: "a b", {Until: day(2)}: "c", {Tool: "ls", Verdict: "REJECT"}: "a",
		{Kind: store.Prompt, Code: "wrong_session"}: "a", {Tool: "cat", Code: "verified"}: "",
	} {
		equal(s, fmt.Sprintf("calls of %+v", f), s.calls(f), want)
		equal(s, fmt.Sprintf("runs of %+v", f), s.runs(f), want)
	}
	equal(s, "the page of calls before b", s.calls(store.Filter{Before: seqs[4], Limit: 1}), "a")
	equal(s, "the page of runs before b", s.runs(store.Filter{Before: seqs[5], Limit: 1}), "a")
}

func prunes(s suite) {
	s.fill()
	for _, left := range []string{"c a b", "b"} {
		n, err := s.db.Prune(s.Context(), day(3), left != "b")
		s.ok(err)
		equal(s, "the count", n, store.Pruned{Invocations: 2, Evaluations: 2})
		equal(s, "what is left", s.calls(store.Filter{})+", "+s.runs(store.Filter{}), left+", "+left)
	}
}

func keepsProjectsApart(s suite) {
	mine, theirs, other := call("a", ""), call("b", "s"), s
	mine.Key, theirs.Key, other.db = "k", "k", s.db.Project("other")
	s.add(mine)
	s.evaluate(run("e", "s"))
	equal(s, "the same key in another project", other.add(theirs)[0].ID, "b")
	equal(s, "its rows", other.calls(store.Filter{})+other.runs(store.Filter{}), "b")
	_, read := other.db.Invocation(s.Context(), "a")
	_, adopted := other.db.Adopt(s.Context(), "a", "s")
	equal(s, "it finds none of ours", errors.Is(read, store.ErrNotFound) && errors.Is(adopted, store.ErrNotFound), true)
	_, err := other.db.Prune(s.Context(), day(9), false)
	s.ok(err)
	equal(s, "our rows", s.calls(store.Filter{})+s.runs(store.Filter{}), "ae")
}

func takesWritersAtOnce(s suite) {
	const writers, each = 6, 5
	s.add(call("unowned", ""))
	owners := make([]string, writers)
	var all sync.WaitGroup
	for w := range writers {
		db := s.reopen()
		all.Go(func() {
			var err error
			owners[w], err = db.Adopt(s.Context(), "unowned", fmt.Sprint("s", w))
			for i := 0; i < each && err == nil; i++ {
				shared := call(fmt.Sprintf("shared%d.%d", w, i), "shared")
				shared.Key = fmt.Sprint(i)
				_, err = db.AddInvocations(s.Context(), []store.Invocation{call(fmt.Sprintf("own%d.%d", w, i), "own"), shared})
			}
			if err != nil {
				s.Error(err)
			}
		})
	}
	all.Wait()
	equal(s, "own rows", len(strings.Fields(s.calls(store.Filter{Session: "own"}))), writers*each)
	equal(s, "shared rows", len(strings.Fields(s.calls(store.Filter{Session: "shared"}))), each)
	equal(s, "owners", len(slices.Compact(owners)), 1)
}

func heedsItsContext(s suite) {
	ctx, cancel := context.WithCancel(s.Context())
	cancel()
	_, err := s.db.AddInvocations(ctx, []store.Invocation{call("a", "s")})
	equal(s, "it is cancelled", errors.Is(err, context.Canceled), true)
	equal(s, "calls", s.calls(store.Filter{}), "")
}

func keepsTokens(s suite) {
	db, ok := s.db.(store.Database)
	if !ok {
		s.Skip("no service runs on this store")
	}
	first := store.Token{ID: "z", Hash: "h1", Project: "p", Scopes: "gate,read", Name: "n", Time: day(1)}
	second := store.Token{ID: "a", Hash: "h2", Scopes: "record", Time: day(2)}
	s.ok(errors.Join(db.AddToken(s.Context(), first), db.AddToken(s.Context(), second)))
	equal(s, "a taken id is refused", errors.Is(db.AddToken(s.Context(), first), store.ErrDuplicateID), true)
	s.ok(errors.Join(db.Revoke(s.Context(), "z"), db.Revoke(s.Context(), "z")))
	first.Revoked, db = true, s.reopen().(store.Database)
	got, err := db.Token(s.Context(), "h1")
	s.ok(err)
	equal(s, "the token", got, first)
	all, err := db.Tokens(s.Context())
	s.ok(err)
	equal(s, "all tokens", all, []store.Token{first, second})
	_, err = db.Token(s.Context(), "z")
	equal(s, "another hash or id is not found", errors.Is(err, store.ErrNotFound) && errors.Is(db.Revoke(s.Context(), "h1"), store.ErrNotFound), true)
}
