package quote

import (
	"strconv"
	"strings"
	"unicode"
)

// maxHeaderLines is the tallest running header.
const maxHeaderLines = 3

// pageCuts finds the footer before each form feed and the header after it.
// Dropping a line of the body would let a quote skip it unseen, so a line must
// look the part. A header that stands on only one page might be a heading: it
// is cut in guessed and kept in sure.
func pageCuts(text string) (sure, guessed []cut) {
	if !strings.Contains(text, "\f") {
		return nil, nil
	}
	pages := strings.Split(text, "\f")
	footers, headers := map[string]int{}, map[string]int{}
	for _, page := range pages {
		_, last := lastLine(page)
		footers[shape(last)]++
		for _, line := range topLines(page) {
			headers[shape(page[line.from:line.to])]++
		}
	}
	feed := -1
	for i, page := range pages[:len(pages)-1] {
		start := feed + 1
		feed = start + len(page)
		body, footer := lastLine(page)
		numbered := isFooter(body, footer, i+1, footers[shape(footer)] > 1)
		if !numbered {
			body = page
		}
		next := pages[i+1]
		recurring, likely := headerEnds(next, headers)
		if !numbered {
			likely = recurring
		}
		likely = max(likely, numberedHeaderEnd(next))
		from := start + len(strings.TrimRightFunc(body, unicode.IsSpace))
		sure = append(sure, cut{region{from, feed + 1 + skipSpace(next, recurring)}, " ", foldPages})
		if numbered {
			body = withoutRunningTitle(body)
		}
		from = start + len(strings.TrimRightFunc(body, unicode.IsSpace))
		guessed = append(guessed, cut{region{from, feed + 1 + skipSpace(next, likely)}, " ", foldPages})
	}
	return sure, guessed
}

func lastLine(page string) (body, line string) {
	page = strings.TrimRightFunc(page, unicode.IsSpace)
	at := strings.LastIndexByte(page, '\n') + 1
	return page[:at], strings.TrimSpace(page[at:])
}

// topLines returns the first lines of a page, up to a blank one, and one more
// than a header can have.
func topLines(page string) []region {
	var top []region
	for at := skipSpace(page, 0); at < len(page) && len(top) <= maxHeaderLines; {
		line, _, _ := strings.Cut(page[at:], "\n")
		if strings.TrimSpace(line) == "" {
			break
		}
		top = append(top, region{at, at + len(line)})
		at += len(line) + 1
	}
	return top
}

// shape is what a running line has in common from page to page.
func shape(line string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsDigit(r) || unicode.IsSpace(r) {
			return -1
		}
		return r
	}, line)
}

func isFooter(body, line string, page int, recurs bool) bool {
	line = strings.TrimRight(line, "])-–— ")
	label := strings.TrimRight(line, "0123456789")
	number := line[len(label):]
	if number == "" {
		label = strings.TrimRight(line, "ivxl")
		return label != line && strings.HasSuffix(label, "[Page ")
	}
	lower := strings.ToLower(label)
	if strings.HasSuffix(lower, " of ") || strings.HasSuffix(lower, "/") {
		lower = strings.TrimRight(strings.TrimSuffix(lower, " of "), "0123456789/")
	}
	if strings.Trim(lower, "[(-–— ") == "" || strings.HasSuffix(lower, "[page ") || lower == "page " {
		return true
	}
	setOff := strings.Count(body[len(strings.TrimRightFunc(body, unicode.IsSpace)):], "\n") > 1
	return strings.HasSuffix(label, "  ") && (setOff || strings.HasSuffix(label, "   ")) ||
		titleLike(label) && (setOff || recurs || strings.HasSuffix(label, "Page ")) ||
		setOff && recurs && number == strconv.Itoa(page)
}

// headerEnds returns where a page's header ends: the part that other pages
// share, and the part that only looks like a header.
func headerEnds(page string, seen map[string]int) (recurring, likely int) {
	top := topLines(page)
	shared := true
	for _, r := range top[:min(len(top), maxHeaderLines)] {
		line := strings.TrimSpace(page[r.from:r.to])
		spread := strings.Contains(line, "   ")
		if shared = shared && seen[shape(line)] > 1 && (spread || !strings.ContainsRune(".,;:", lastRune(line))); shared {
			recurring = r.to
		} else if !spread && (len(top) > maxHeaderLines || !titleLike(line)) {
			break
		}
		likely = r.to
	}
	return recurring, likely
}

// numberedHeaderEnd returns where a header that has the page's number ends, or 0.
// The number and a title may share a line, or stand apart in either order.
func numberedHeaderEnd(page string) (end int) {
	numbered := false
	at := 0
	for range 2 {
		at = skipSpace(page, at)
		line, rest, _ := strings.Cut(page[at:], "\n")
		below, _, _ := strings.Cut(rest, "\n")
		at += len(line)
		line = strings.TrimSpace(line)
		first, title, _ := strings.Cut(line, "  ")
		switch {
		case line == "":
			return end
		case !numbered && isFooter("", line, 0, false):
			numbered = true
			end = at
		case !numbered && isFooter("", first, 0, false) && titleLike(title):
			return at
		case !titleLike(line) || numbered && strings.TrimSpace(below) != "":
			return end
		case numbered:
			end = at
		}
	}
	return end
}

// withoutRunningTitle drops a title that stands between an unfinished sentence
// and the number at the foot of its page.
func withoutRunningTitle(body string) string {
	above, title := lastLine(body)
	text := strings.TrimRightFunc(above, unicode.IsSpace)
	_, word := lastWord(text)
	setOff := strings.Count(above[len(text):], "\n") > 1
	if setOff && titleLike(title) && unicode.IsLetter(firstRune(title)) && unicode.IsLower(firstRune(word)) {
		return above
	}
	return body
}

// titleLike reports whether line reads as a title and not as part of a sentence.
func titleLike(line string) bool {
	line = strings.TrimSpace(line)
	if unicode.IsLower(firstRune(line)) || strings.ContainsRune(".,;:!?", lastRune(line)) {
		return false
	}
	lower, all := 0, 0
	for word := range strings.FieldsSeq(line) {
		if all++; unicode.IsLower(firstRune(word)) && !strings.EqualFold(word, "page") {
			lower++
		}
		if IsNegation(word) || chineseNegation(word) != "" {
			return false
		}
	}
	return lower*2 <= all
}
