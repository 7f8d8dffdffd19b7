package server

import (
	"errors"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/sayswho-dev/sayswho/gate"
	"github.com/sayswho-dev/sayswho/internal/api"
	"github.com/sayswho-dev/sayswho/internal/recorder"
	"github.com/sayswho-dev/sayswho/internal/store"
	"github.com/sayswho-dev/sayswho/internal/verdict"
)

// filter reads the query, which may have the parameters of every list and its own.
func (x *exchange) filter(own ...string) (f store.Filter, err error) {
	query, err := url.ParseQuery(x.request.URL.RawQuery)
	if err != nil {
		return f, malformed("the query does not parse: %.200s", err.Error())
	}
	f = store.Filter{ID: query.Get("id"), Session: query.Get("session"), Kind: store.Tool, Tool: query.Get("tool"), Limit: api.MaxPage}
	for _, name := range slices.Sorted(maps.Keys(query)) {
		value := query.Get(name)
		if !slices.Contains(append(own, "id", "session", "since", "until", "before", "limit"), name) {
			return f, malformed("the query has an unknown parameter, %.100q", name)
		}
		want := "a date or a time such as 2026-03-01T09:00:00Z"
		switch name {
		case "since":
			f.Since, err = parseTime(value)
		case "until":
			f.Until, err = parseTime(value)
		case "verdict":
			var v gate.Verdict
			v, err = verdict.Parse(value)
			f.Verdict, want = string(v), "PASS, LOW_CONFID or REJECT"
		case "code":
			var code gate.Code
			code, err = verdict.ParseCode(value)
			f.Code, want = string(code), "one of "+strings.Join(verdict.Codes(), ", ")
		case "before", "limit":
			n, _ := strconv.ParseInt(value, 10, 64) // what is no number is 0
			if want = "a number from 1 up"; n < 1 {
				err = strconv.ErrRange
			} else if name == "before" {
				f.Before = n
			} else {
				f.Limit = int(min(n, api.MaxPage))
			}
		}
		if err != nil {
			return f, malformed("%s is %.100q, and must be %s", name, value, want)
		}
	}
	return f, nil
}

// parseTime reads an RFC 3339 time, or a date in UTC.
func parseTime(value string) (time.Time, error) {
	if len(value) == len(time.DateOnly) {
		return time.Parse(time.DateOnly, value)
	}
	return time.Parse(time.RFC3339, value)
}

// page lists the newest rows that fit, and says where any earlier ones are.
func page[R, T any](f store.Filter, list func(store.Filter) ([]R, error), show func(R) (T, int64)) (shown []T, earlier int64, err error) {
	f.Limit++
	rows, err := list(f)
	if err != nil {
		return nil, 0, &store.Error{Doing: "read the audit", Err: err}
	}
	if len(rows) == f.Limit {
		rows = rows[1:]
		_, earlier = show(rows[0])
	}
	shown = make([]T, len(rows))
	for i, row := range rows {
		shown[i], _ = show(row)
	}
	return shown, earlier, nil
}

func (x *exchange) audit() error {
	f, err := x.filter("verdict", "code")
	if err != nil {
		return err
	}
	return x.evaluations(f, true)
}

// verdicts tells a hook how often it has sent an answer back, and shows nothing
// that was answered or recorded.
func (x *exchange) verdicts() error {
	f, err := x.filter()
	if err != nil {
		return err
	}
	if f.Session == "" {
		return malformed("the query names no session")
	}
	return x.evaluations(f, false)
}

func (x *exchange) evaluations(f store.Filter, whole bool) error {
	list, earlier, err := page(f, func(f store.Filter) ([]store.Evaluation, error) { return x.rows().Evaluations(x.ctx, f) },
		func(row store.Evaluation) (api.Evaluation, int64) {
			e := api.Evaluation{ID: row.ID, Session: row.Session, Time: row.Time, Verdict: row.Verdict, Note: row.Note}
			if whole {
				e.Verifier, e.Answer = []byte(row.Detail), row.Answer
			}
			return e, row.Seq
		})
	if err != nil {
		return err
	}
	return reply(x, api.Evaluations{Evaluations: list, Earlier: earlier})
}

func headOf(row store.Invocation) (api.Invocation, int64) {
	return api.Invocation{
		ID: row.ID, Session: row.Session, Tool: row.Tool, Origin: row.Origin, Failed: row.Failed, Time: row.Time,
		Arguments: row.Arguments, Format: string(row.Format),
	}, row.Seq
}

func (x *exchange) invocations() error {
	f, err := x.filter("tool")
	if err != nil {
		return err
	}
	list, earlier, err := page(f, func(f store.Filter) ([]store.Invocation, error) { return x.rows().Invocations(x.ctx, f) }, headOf)
	if err != nil {
		return err
	}
	return reply(x, api.Invocations{Invocations: list, Earlier: earlier})
}

func (x *exchange) invocation() error {
	v, err := x.call(x.request.PathValue("id"))
	if err != nil {
		return err
	}
	return reply(x, v)
}

func (x *exchange) call(id string) (api.Invocation, error) {
	row, err := x.rows().Invocation(x.ctx, id)
	if errors.Is(err, store.ErrNotFound) || err == nil && row.Kind != store.Tool {
		return api.Invocation{}, refusal(http.StatusNotFound, string(gate.UnknownInvocation), "%v", recorder.ErrUnknownInvocation)
	}
	if err != nil {
		return api.Invocation{}, &store.Error{Doing: "read the call", Err: err}
	}
	v, _ := headOf(row)
	v.Result, v.Refs = row.Result, []byte(row.Refs)
	return v, nil
}
