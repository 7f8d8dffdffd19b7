package web

import (
	"slices"
	"strings"
)

// A form has the filters of a list.
type form struct {
	Path, Search string
	Menus        []menu
	Fields       []field
	// Chips are the filters that only links set.
	Chips    []chip
	Filtered bool
}

type menu struct {
	Name, Value string
	Options     []string
	// Otherwise words the choice of no option.
	Otherwise string
}

// A field is a filter that is typed.
type field struct {
	Name, Type, Value string
	Suggestions       []string
}

type chip struct{ Name, Value, Without string }

func newMenu[S ~string](name string, options ...S) menu {
	m := menu{Name: name, Otherwise: "any"}
	for _, o := range options {
		m.Options = append(m.Options, string(o))
	}
	return m
}

// optionLabel words an option of a menu.
func optionLabel(option string) string {
	if column, reversed := strings.CutPrefix(option, "-"); reversed {
		return column + ", reversed"
	}
	return strings.ReplaceAll(option, "_", " ")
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
			f.Chips = append(f.Chips, chip{name, value, r.address().with(name, "")})
		}
	}
	f.Filtered = f.Filtered || f.Search != "" || len(f.Chips) > 0
	return f, nil
}

func (f *form) add(typed field) {
	f.Fields = append(f.Fields, typed)
	f.Filtered = f.Filtered || typed.Value != ""
}
