package retrieval

import (
	"net/url"
	"strconv"
	"strings"
)

// A Citation is one that a provider gave beside its model's answer. It has no offsets,
// since providers count them in different units, and some wrongly.
type Citation struct {
	// Names are the ids or addresses of its sources.
	Names []string
	// Title is what else the provider calls the source.
	Title string
	// Place counts from 1 in the documents of a request that was not seen, or is 0.
	Place int
	// Quote is the source's words, if the provider gives them.
	Quote string
	// Claim is the part of the answer that it is for, or is empty.
	Claim string
	// Unsure says that the source may have been retrieved without our seeing it.
	Unsure bool
}

// IsURL reports whether a name is the address of a page.
func IsURL(name string) bool {
	return strings.HasPrefix(name, "https://") || strings.HasPrefix(name, "http://")
}

// Key returns what two names of one source have in common. An address loses what does
// not change the page, such as the tracking parameters that providers add.
func Key(name string) string {
	name = strings.TrimSpace(name)
	u, err := url.Parse(name)
	if !IsURL(name) || err != nil {
		return strings.ToLower(name)
	}
	query := u.Query()
	for key := range query {
		if strings.HasPrefix(key, "utm_") {
			query.Del(key)
		}
	}
	page := strings.TrimPrefix(strings.ToLower(u.Host), "www.") + strings.TrimSuffix(u.Path, "/")
	return strings.TrimSuffix(page+"?"+query.Encode(), "?")
}

// Number reads a name such as "7", "doc7" or "Source 7". Four digits are more likely a year.
func Number(name string) (n int, ok bool) {
	name = strings.ToLower(name)
	for _, word := range []string{"source", "document", "doc"} {
		if rest, found := strings.CutPrefix(name, word); found {
			name = strings.TrimLeft(rest, " _-:#")
			break
		}
	}
	n, err := strconv.Atoi(name)
	return n, err == nil && len(name) <= 3 && strings.Trim(name, "0123456789") == ""
}
