package spelling

import (
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/sayswho-dev/sayswho/internal/lines"
)

// Identity returns one spelling for a repository or a page, whichever way its
// address is written: "github.com/owner/name".
func Identity(address string) string {
	address, _, _ = strings.Cut(strings.TrimSpace(address), "#")
	_, rest, hasScheme := strings.Cut(address, "://")
	if !hasScheme {
		rest = address
	}
	host, tail, _ := strings.Cut(rest, "/")
	if user := strings.LastIndexByte(host, '@'); user >= 0 {
		host = host[user+1:]
	}
	if name, after, ok := strings.Cut(host, ":"); ok && strings.Contains(name, ".") {
		if host = name; !hasScheme { // git@host:owner/name
			tail = after + "/" + tail
		}
	}
	identity := strings.TrimPrefix(host, "www.") + "/" + tail
	return strings.ToLower(strings.TrimSuffix(strings.TrimRight(identity, "/"), ".git"))
}

// webTarget reads a URL. One that shows a file on a forge gets its repository,
// revision, path and lines; any other is only an Origin.
func webTarget(text string, at Extent) Ref {
	address, fragment, _ := strings.Cut(at.In(text), "#")
	page, query, _ := strings.Cut(address, "?")
	_, rest, _ := strings.Cut(page, "://")
	parts := strings.Split(rest, "/")
	if user := strings.LastIndexByte(parts[0], '@'); user >= 0 {
		address = strings.Replace(address, rest[:user+1], "", 1) // never repeat credentials
	}
	ref := Ref{At: at, Remote: &Remote{Origin: address}}
	if slices.Contains(parts, "_git") {
		azure(&ref, page, query)
		return ref
	}
	repo, revision, file := splitForge(parts)
	if len(file) == 0 || file[len(file)-1] == "" {
		ref.Remote.Fragment = unescape(fragment)
		return ref
	}
	written := strings.Join(file, "/")
	scheme, _, _ := strings.Cut(page, "://")
	ref.Remote.Repository = withoutUser(strings.ToLower(scheme) + "://" + strings.Join(repo, "/"))
	ref.Remote.Origin, ref.Version = Identity(ref.Remote.Repository), unescape(revision)
	// A browser resolves "." and "..", and forges pass over a doubled slash.
	ref.Name = Name{path.Clean("./" + unescape(written)), Extent{at.From + len(page) - len(written), at.From + len(page)}}

	r := reader{text, at.To - len(fragment)}
	switch {
	case r.take("lines-", file[len(file)-1]+"-"):
		ref.Lines = r.bitbucketSpans()
	case r.peek(0) == 'L' || slices.Contains(parts, "+"):
		ref.Lines = r.spans(hashes, false)
	}
	if ref.Lines == nil && !strings.HasPrefix(fragment, ":~:") {
		ref.Anchor = unescape(fragment)
	}
	return ref
}

func withoutUser(address string) string {
	scheme, rest, _ := strings.Cut(address, "://")
	host, _, _ := strings.Cut(rest, "/")
	return scheme + "://" + rest[strings.LastIndexByte(host, '@')+1:]
}

// splitForge finds the marker between a repository and a revision in the parts
// of a URL, host first.
func splitForge(parts []string) (repo []string, revision string, file []string) {
	if parts[0] == "raw.githubusercontent.com" && len(parts) > 4 {
		parts = slices.Concat([]string{"github.com"}, parts[1:3], []string{"blob"}, parts[3:])
	}
	for i := 2; i+2 < len(parts); i++ {
		repo, rest := parts[:i], parts[i+1:]
		switch marker := parts[i]; {
		case marker == "-" && slices.Contains([]string{"blob", "blame", "raw", "tree"}, rest[0]):
			if strings.HasPrefix(parts[0], "sourcegraph.") {
				name, revision, pinned := strings.Cut(repo[i-1], "@")
				if !pinned {
					revision = "HEAD"
				}
				return append(slices.Clone(repo[1:i-1]), name), revision, rest[1:]
			}
			rest = rest[1:]
		case marker == "+":
		case i != 3:
			continue
		case marker == "src" && (rest[0] == "commit" || rest[0] == "branch" || rest[0] == "tag"):
			rest = rest[1:]
		case marker == "src" && (IsCommit(rest[0]) || strings.Contains(parts[0], "bitbucket")):
		case marker == "tree" && rest[1] == "item" && strings.HasPrefix(parts[1], "~"):
			return repo, rest[0], rest[2:]
		case marker == "blob" || marker == "blame" || marker == "tree":
		default:
			continue
		}
		if len(rest) > 3 && rest[0] == "refs" {
			rest = rest[2:]
		}
		return repo, rest[0], rest[1:]
	}
	return nil, "", nil
}

// bitbucketSpans consumes "22:27,30".
func (r *reader) bitbucketSpans() []Range {
	var list []Range
	for lead := ""; ; lead = "," {
		start, startAt, ok := r.number(lead)
		if !ok {
			return list
		}
		item := Range{Span: lines.Span{Start: start, End: start}, startAt: startAt, joiner: ":"}
		if end, endAt, ok := r.number(":"); ok {
			item.End, item.endAt = end, endAt
		}
		list = append(list, item)
	}
}

// azure reads ?path=/a&version=GC3f2a9c1&line=10&lineEnd=20. Only a commit is
// taken, since these parts cannot be rewritten in place.
func azure(ref *Ref, page, query string) {
	values, _ := url.ParseQuery(strings.ReplaceAll(query, "&amp;", "&"))
	commit, pinned := strings.CutPrefix(values.Get("version"), "GC")
	if !pinned || !IsCommit(commit) || values.Get("path") == "" {
		return
	}
	ref.Remote.Origin, ref.Version, ref.Path = Identity(page), commit, path.Clean("./"+values.Get("path"))
	ref.Remote.Repository = withoutUser(page)
	first, last := reader{text: values.Get("line")}, reader{text: values.Get("lineEnd")}
	if start, _, ok := first.number(""); ok {
		end, _, _ := last.number("")
		if values.Get("lineEndColumn") == "1" {
			end-- // the selection stops at the start of that line
		}
		ref.Lines = []Range{{Span: lines.Span{Start: start, End: max(start, end)}}}
	}
}
