package web

import (
	"cmp"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

const pageSize = 50

// A listing is one page of a list.
type listing[T any] struct {
	Items []T
	// First and Last count from 1.
	First, Last, Total int
	Previous, Next     string
}

func whole[T any](all []T) listing[T] { return listing[T]{Items: all, Total: len(all)} }

func firstOf[T any](all []T, n int) listing[T] {
	return listing[T]{Items: all[:min(n, len(all))], Total: len(all)}
}

// paged returns the page of all that a request asks for, or else the last.
func paged[T any](r request, all []T) (listing[T], error) {
	n, err := strconv.Atoi(cmp.Or(r.query.Get("page"), "1"))
	if err != nil || n < 1 {
		return listing[T]{}, badRequest("page must be a number from 1, not %q.", r.query.Get("page"))
	}
	n = min(n, max(1, (len(all)+pageSize-1)/pageSize))
	from, to := (n-1)*pageSize, min(n*pageSize, len(all))
	l := listing[T]{Items: all[from:to], First: from + 1, Last: to, Total: len(all)}
	if n > 1 {
		l.Previous = r.with("page", strconv.Itoa(n-1))
	}
	if to < len(all) {
		l.Next = r.with("page", strconv.Itoa(n+1))
	}
	return l, nil
}

// with returns the request's address, on its first page, with one parameter changed.
func (r request) with(name, value string) string {
	q := maps.Clone(r.query)
	q.Del("page")
	q.Set(name, value)
	maps.DeleteFunc(q, func(_ string, values []string) bool { return values[0] == "" })
	return (&url.URL{Path: r.URL.Path, RawQuery: q.Encode()}).String()
}

// A form has the filters of a list.
type form struct {
	Path, Search string
	Menus        []menu
	// Chips are the filters that only links set.
	Chips    []chip
	Filtered bool
}

type menu struct {
	Name, Value string
	Options     []string
}

type chip struct{ Name, Value, Without string }

func newMenu[S ~string](name string, options ...S) menu {
	m := menu{Name: name}
	for _, o := range options {
		m.Options = append(m.Options, string(o))
	}
	return m
}

// form reads the filters of a request, and refuses a choice that is on no menu.
// A choice is put right in the query if only its case is wrong.
func (r request) form(menus []menu, chips ...string) (form, error) {
	f := form{Path: r.URL.EscapedPath(), Search: strings.TrimSpace(r.query.Get("q")), Menus: menus}
	for i, m := range menus {
		value := r.query.Get(m.Name)
		if value == "" {
			continue
		}
		at := slices.IndexFunc(m.Options, func(o string) bool { return strings.EqualFold(o, value) })
		if at < 0 {
			return f, badRequest("%s must be one of %s, not %q.", m.Name, strings.Join(m.Options, ", "), value)
		}
		menus[i].Value, f.Filtered = m.Options[at], true
		r.query.Set(m.Name, m.Options[at])
	}
	for _, name := range chips {
		if value := r.query.Get(name); value != "" {
			f.Chips = append(f.Chips, chip{name, value, r.with(name, "")})
		}
	}
	f.Filtered = f.Filtered || f.Search != "" || len(f.Chips) > 0
	return f, nil
}

// A tile is a count, and the address of what it counts.
type tile struct {
	Label, Tone, Link string
	Count             int
}
