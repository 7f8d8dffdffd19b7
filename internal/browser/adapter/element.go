package adapter

import (
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/sayswho-dev/sayswho/internal/browser/page"
)

const inlineTags = " a abbr b bdi bdo cite code data dfn em font i ins kbd mark q samp small span strong sub sup time u var wbr "

// tagRoles pairs tags with the roles that they have by themselves.
const tagRoles = " article:article aside:complementary blockquote:blockquote button:button dd:definition del:deletion" +
	" dialog:dialog dt:term fieldset:group figure:figure form:form h1:heading h2:heading h3:heading h4:heading h5:heading" +
	" h6:heading img:img li:listitem main:main meter:meter nav:navigation ol:list option:option output:status p:paragraph" +
	" progress:progressbar s:deletion search:search section:region select:combobox summary:button table:table td:cell" +
	" textarea:textbox th:columnheader tr:row ul:list "

func roleOf(e *html.Node) string {
	role, _, _ := strings.Cut(strings.ToLower(strings.TrimSpace(attr(e, "role"))), " ")
	switch {
	case has(e, "contenteditable") && attr(e, "contenteditable") != "false":
		return "textbox"
	case e.Data == "input" && !in(role, " combobox searchbox spinbutton switch "):
		return inputRole(strings.ToLower(attr(e, "type")))
	case isRole(role) && !in(role, " none presentation text inline "):
		return role
	case (e.Data == "a" || e.Data == "area") && has(e, "href"):
		return "link"
	case e.Data == "select" && has(e, "multiple"):
		return "listbox"
	case e.Data == "th" && attr(e, "scope") == "row":
		return "rowheader"
	case in(e.Data, inlineTags):
		return page.InlineRole
	}
	if _, rest, ok := strings.Cut(tagRoles, " "+e.Data+":"); ok {
		role, _, _ = strings.Cut(rest, " ")
		return role
	}
	return page.GenericRole
}

func inputRole(kind string) string {
	switch kind {
	case "button", "submit", "reset", "image", "file":
		return "button"
	case "checkbox", "radio":
		return kind
	case "range":
		return "slider"
	case "number":
		return "spinbutton"
	case "search":
		return "searchbox"
	}
	return "textbox"
}

// isField reports whether the content of e is what somebody typed or chose.
func isField(e *html.Node) bool {
	return in(e.Data, " input textarea select ") || len(e.Attr) > 0 && in(roleOf(e), " textbox searchbox combobox spinbutton ")
}

// hidden reports whether an element keeps itself from showing.
func hidden(e *html.Node) bool {
	style := strings.ToLower(strings.Join(strings.Fields(attr(e, "style")), ""))
	return in(e.Data, " head title script style template noscript iframe datalist noembed noframes desc defs ") ||
		has(e, "hidden") || has(e, "inert") || has(e, "popover") && !has(e, "open") || strings.EqualFold(attr(e, "aria-hidden"), "true") || folded(e) ||
		e.Data == "input" && strings.EqualFold(attr(e, "type"), "hidden") || e.Data == "dialog" && !has(e, "open") ||
		strings.Contains(style, "display:none") || strings.Contains(style, "visibility:hidden")
}

// folded reports whether n is in the closed part of a details element, or is
// what a player shows only in a browser that has none.
func folded(n *html.Node) bool {
	p := n.Parent
	return p != nil && (p.Data == "video" || p.Data == "audio" || p.Data == "details" && n.Data != "summary" && !has(p, "open"))
}

// inDisabledSet reports whether a fieldset around the control e disables it.
func inDisabledSet(e *html.Node) bool {
	for part := e; part.Parent != nil; part = part.Parent {
		if part.Parent.Data == "fieldset" && part.Data != "legend" && has(part.Parent, "disabled") {
			return true
		}
	}
	return false
}

// shown reports whether neither e nor anything around it is hidden or a field.
func shown(e *html.Node) bool {
	for around := range e.Ancestors() {
		if hidden(around) || isField(around) {
			return false
		}
	}
	return !hidden(e)
}

func attr(e *html.Node, key string) string {
	for _, a := range e.Attr {
		if a.Key == key {
			return a.Val
		}
	}
	return ""
}

func has(e *html.Node, key string) bool {
	return slices.ContainsFunc(e.Attr, func(a html.Attribute) bool { return a.Key == key })
}

// in reports whether a list of words, with a space at each end, has word.
func in(word, list string) bool {
	return word != "" && len(word) < 24 && strings.Contains(list, " "+word+" ")
}
