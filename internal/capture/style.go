package capture

import (
	"strings"

	"golang.org/x/net/html"
)

// A style is how an element shows, from its tag and its own attributes. Style
// sheets are not read, so text that only a class hides is kept.
type style struct {
	hidden     bool   // the element and all inside it
	visibility string // inherited, and a descendant may turn it back on
	breaks     int    // line ends before and after
	pre        bool
	struck     bool
	script     string // "super" or "sub"
}

func styleOf(n *html.Node) style {
	s := tagStyle(n)
	never := s.hidden
	if v, ok := lookupAttr(n, "hidden"); ok && !strings.EqualFold(v, "until-found") {
		s.hidden = true
	}
	for declaration := range strings.SplitSeq(strings.ToLower(attr(n, "style")), ";") {
		property, value, _ := strings.Cut(declaration, ":")
		value, _, _ = strings.Cut(value, "!")
		s.apply(strings.TrimSpace(property), strings.TrimSpace(value))
	}
	s.hidden = s.hidden || never
	return s
}

func (s *style) apply(property, value string) {
	switch property {
	case "display":
		s.hidden = value == "none"
		switch value {
		case "block", "flex", "grid", "list-item", "table", "table-row", "table-cell":
			s.breaks = max(s.breaks, lineBreak)
		case "inline":
			s.breaks = 0
		}
	case "visibility":
		s.visibility = value
	case "white-space":
		s.pre = s.pre || strings.HasPrefix(value, "pre") || value == "break-spaces"
	case "text-decoration", "text-decoration-line":
		s.struck = s.struck || strings.Contains(value, "line-through")
	case "vertical-align":
		if value == "super" || value == "sub" {
			s.script = value
		}
	}
}

func tagStyle(n *html.Node) style {
	switch n.Data {
	case "head", "title", "script", "style", "iframe", "noembed", "noframes", "datalist", "rp",
		"audio", "video", "annotation", "annotation-xml", "mphantom":
		return style{hidden: true}
	case "template":
		// A declarative shadow root is shown; other templates are inert.
		return style{hidden: attr(n, "shadowrootmode") == ""}
	case "desc", "metadata", "defs", "symbol":
		return style{hidden: n.Namespace == "svg"}
	case "text", "foreignObject":
		if n.Namespace == "svg" {
			return style{breaks: lineBreak}
		}
	case "p", "h1", "h2", "h3", "h4", "h5", "h6", "blockquote", "table", "dl", "figure", "hr":
		return style{breaks: paragraphBreak}
	case "ul", "ol", "menu", "dir":
		if n.Parent.Data == "li" || n.Parent.Data == "ul" || n.Parent.Data == "ol" {
			return style{breaks: lineBreak}
		}
		return style{breaks: paragraphBreak}
	case "pre", "listing", "xmp", "plaintext", "textarea":
		return style{breaks: paragraphBreak, pre: true}
	case "address", "article", "aside", "caption", "center", "dd", "details", "dialog", "div", "dt",
		"fieldset", "figcaption", "footer", "form", "header", "hgroup", "legend", "main", "nav",
		"optgroup", "option", "search", "section", "summary":
		return style{breaks: lineBreak}
	case "del", "s", "strike":
		return style{struck: true}
	case "sup":
		return style{script: "super"}
	case "sub":
		return style{script: "sub"}
	}
	return style{}
}

func lookupAttr(n *html.Node, key string) (string, bool) {
	for _, a := range n.Attr {
		if a.Key == key {
			return a.Val, true
		}
	}
	return "", false
}

func attr(n *html.Node, key string) string {
	v, _ := lookupAttr(n, key)
	return v
}

// shownChildren returns the child elements of n that are not hidden.
func shownChildren(n *html.Node) []*html.Node {
	var shown []*html.Node
	for c := range n.ChildNodes() {
		if c.Type == html.ElementNode && !styleOf(c).hidden {
			shown = append(shown, c)
		}
	}
	return shown
}
