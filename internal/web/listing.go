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
	// More is set if the list goes on beyond what was read.
	More           bool
	Previous, Next string
	// at is where it is shown, if it has filters and an order of its own.
	at address
}

func whole[T any](all []T) listing[T] { return listing[T]{Items: all, Total: len(all)} }

func firstOf[T any](all []T, n int) listing[T] {
	return listing[T]{Items: all[:min(n, len(all))], Total: len(all)}
}

// Count is the total, marked if there may be more.
func (l listing[T]) Count() string { return countOf(l.Total, l.More) }

func countOf(n int, more bool) string {
	if more {
		return strconv.Itoa(n) + "+"
	}
	return strconv.Itoa(n)
}

// Keep adds the list's filters to the address of one of its items, whose page leads back.
func (l listing[T]) Keep(link string) string { return link + l.at.filters() }

// Narrow returns the address of a list with one more filter. Those of this list stay.
func (l listing[T]) Narrow(path, name, value string) string {
	return address{path, l.at.query}.with(name, value)
}

// paged returns the page of all that a request asks for, or else the last.
func paged[T any](r request, all []T) (listing[T], error) {
	n, err := strconv.Atoi(cmp.Or(r.query.Get("page"), "1"))
	if err != nil || n < 1 {
		return listing[T]{}, badRequest("page must be a number from 1, not %q.", r.query.Get("page"))
	}
	n = min(n, max(1, (len(all)+pageSize-1)/pageSize))
	from, to := (n-1)*pageSize, min(n*pageSize, len(all))
	l := listing[T]{Items: all[from:to], First: from + 1, Last: to, Total: len(all), at: r.address()}
	if n > 1 {
		l.Previous = l.at.with("page", strconv.Itoa(n-1))
	}
	if to < len(all) {
		l.Next = l.at.with("page", strconv.Itoa(n+1))
	}
	return l, nil
}

// An address is a page with its filters.
type address struct {
	// path is escaped.
	path  string
	query url.Values
}

func (r request) address() address { return address{r.URL.EscapedPath(), r.query} }

// with returns the address of its first page, with one parameter changed.
func (a address) with(name, value string) string {
	q := url.Values{}
	maps.Copy(q, a.query)
	q.Del("page")
	q.Set(name, value)
	maps.DeleteFunc(q, func(_ string, values []string) bool { return values[0] == "" })
	if len(q) == 0 {
		return a.path
	}
	return a.path + "?" + q.Encode()
}

// filters returns what follows the path.
func (a address) filters() string { return address{query: a.query}.with("page", "") }

// A column is one by which a list can be sorted. Its order puts first what a reader most
// likely wants: the worst, the most, the newest.
type column[T any] struct {
	name    string
	compare func(a, b T) int
}

func byText[T any](name string, of func(T) string) column[T] {
	return column[T]{name, func(a, b T) int { return strings.Compare(strings.ToLower(of(a)), strings.ToLower(of(b))) }}
}

func byCount[T any](name string, of func(T) int) column[T] {
	return column[T]{name, func(a, b T) int { return cmp.Compare(of(b), of(a)) }}
}

// sortMenu offers each column, and each in reverse.
func sortMenu[T any](columns []column[T]) menu {
	m := menu{Name: "sort", Otherwise: "default"}
	for _, c := range columns {
		m.Options = append(m.Options, c.name, "-"+c.name)
	}
	return m
}

// sorted returns all in the order that a request asks for. Among equals, their own order stays.
func sorted[T any](r request, all []T, columns []column[T]) (listing[T], error) {
	if _, err := r.form([]menu{sortMenu(columns)}); err != nil {
		return listing[T]{}, err
	}
	name, reversed := strings.CutPrefix(r.query.Get("sort"), "-")
	if i := slices.IndexFunc(columns, func(c column[T]) bool { return c.name == name }); i >= 0 {
		all = slices.Clone(all)
		slices.SortStableFunc(all, func(a, b T) int {
			if reversed {
				a, b = b, a
			}
			return columns[i].compare(a, b)
		})
	}
	l := whole(all)
	l.at = r.address()
	return l, nil
}

// table is the page that a request asks for, in the order that it asks for.
func table[T any](r request, all []T, columns []column[T]) (listing[T], error) {
	l, err := sorted(r, all, columns)
	if err != nil {
		return l, err
	}
	return paged(r, l.Items)
}

// A heading stands over a column. It has a Link if the list can be sorted there.
type heading struct {
	Label, Class, Link string
	// Arrow is set on the column by which the list is sorted.
	Arrow string
}

// Column returns the heading of the column with a name.
func (l listing[T]) Column(name, label, class string) heading {
	h := heading{Label: label, Class: class}
	if l.at.path == "" {
		return h
	}
	switch l.at.query.Get("sort") {
	case name:
		h.Arrow = "▾"
		name = "-" + name
	case "-" + name:
		h.Arrow = "▴"
	}
	h.Link = l.at.with("sort", name)
	return h
}

// A tile is a count, and the address of what it counts.
type tile struct {
	Label, Tone, Link string
	Count             int
	More              bool
}

// Shown is the count, marked if there may be more.
func (t tile) Shown() string { return countOf(t.Count, t.More) }
