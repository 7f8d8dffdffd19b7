package reading

import (
	"sort"
	"strings"
)

// AcceptComment returns the comment that records a review of cited text.
func AcceptComment(fingerprint string) string { return "<!-- sayswho:ok " + fingerprint + " -->" }

// directive splits "<!-- sayswho:verb argument -->".
func directive(comment string) (verb, argument string) {
	body, ok := strings.CutPrefix(comment, "<!--")
	body, ours := strings.CutPrefix(strings.TrimLeft(body, " "), "sayswho")
	if !ok || !ours {
		return "", ""
	}
	body, _, _ = strings.Cut(strings.TrimLeft(body, ":- "), "-->")
	verb, argument, _ = strings.Cut(body, " ")
	return strings.TrimSuffix(verb, ":"), strings.TrimSpace(argument)
}

func isDirective(comment string) bool {
	verb, _ := directive(comment[:min(len(comment), maxLabel)])
	return verb == "ok" || verb == "ignore" || verb == "ignore-file"
}

// noteComments remembers the comments to sayswho that stand in part of the text.
func (x *extractor) noteComments(in extent) {
	for at := in.From; ; at += len("<!--") {
		n := strings.Index(x.text[at:in.To], "<!--")
		if n < 0 {
			return
		}
		at += n
		if size := strings.Index(x.text[at:in.To], "-->"); size >= 0 && isDirective(x.text[at:in.To]) {
			x.comments = append(x.comments, extent{From: at, To: at + size + len("-->")})
		}
	}
}

func (x *extractor) applyComments() {
	for _, comment := range x.comments {
		next := sort.Search(len(x.found), func(i int) bool { return x.found[i].At.From >= comment.From })
		switch verb, argument := directive(comment.In(x.text)); verb {
		case "ok":
			if next > 0 && x.found[next-1].AcceptedAt.From > 0 && x.found[next-1].AcceptedAt.From <= comment.From {
				if c := &x.found[next-1]; strings.Trim(x.text[c.AcceptedAt.From:comment.From], " ") == "" {
					c.Accepted, c.AcceptedAt = argument, comment
				}
			}
		case "ignore":
			if i := x.ignoredBy(comment, next); i >= 0 {
				x.found[i].Ignored = true
			}
		case "ignore-file":
			for i := range x.found {
				x.found[i].Ignored = true
			}
			return
		}
	}
}

// ignoredBy returns the citation that an ignore comment speaks of: the one
// before it on its line, else the first in the block that it stands in or
// above. next is the first citation after the comment.
func (x *extractor) ignoredBy(comment extent, next int) int {
	if next > 0 && x.found[next-1].At.To >= lineStart(x.text, comment.From) {
		return next - 1
	}
	if next == len(x.found) {
		return -1
	}
	for line := range strings.Lines(strings.TrimLeft(x.text[comment.To:x.found[next].At.From], " \t\n")) {
		if strings.TrimLeft(line, " \t") == "\n" {
			return -1
		}
	}
	return next
}
