package result

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// ReceiptOpening starts the line with which the proxy and run tell a model what a
// call is recorded as. That line then reaches us as part of the tool's result.
const ReceiptOpening = "sayswho: "

const receiptHead = ReceiptOpening + `(inv_[0-9a-z]+) records `

var (
	startOfReceipt = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("^" + receiptHead) })
	// A whole receipt ends its line, as one that a page only shows, in quotes, does not.
	wholeReceipt = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)` + receiptHead + `.*; .*\.[ \t\r]*$`) })
)

// ReceiptIDs returns the ids of the last receipts in a text, each once.
func ReceiptIDs(text string) (ids []string) {
	const opening, most = ReceiptOpening + "inv_", 64
	for len(ids) < most {
		at := strings.LastIndex(text, opening)
		if at < 0 {
			break
		}
		if m := startOfReceipt().FindStringSubmatch(text[at:min(len(text), at+64)]); m != nil && !slices.Contains(ids, m[1]) {
			ids = append(ids, m[1])
		}
		text = text[:at]
	}
	slices.Reverse(ids)
	return ids
}

// WithoutReceipts drops our receipts from a text, and keeps its line breaks. A
// host may have joined one to the last line of the result.
func WithoutReceipts(text string) string {
	if !strings.Contains(text, ReceiptOpening+"inv_") {
		return text
	}
	return wholeReceipt().ReplaceAllString(text, "")
}
