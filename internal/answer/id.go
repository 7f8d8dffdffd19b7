package answer

import (
	"slices"
	"strings"
)

// An ID is a commit or a pull request that an answer gives as the result of its own action.
type ID struct {
	// Commit is a hash. If it is empty, Request is the number of a pull request.
	Commit, Request string
}

const (
	// making words tell of a commit, and doing words of the work that went into one.
	making list = "committed pushed amended squashed cherry-picked"
	doing  list = "fixed fix fixes addressed resolved done landed implemented applied added changed updated removed " +
		"replaced renamed simplified refactored reverted included"
	// otherHashes say that a hash is no commit of the agent's.
	otherHashes list = "checksum digest sha256 md5 container image checkpoint session trace request uuid like such"
)

// IDs lists those of a sentence.
func (s Sentence) IDs() []ID {
	var ids []ID
	isColumn := list("commit commits sha").HasAny(s.header)
	isItem := list("commit commits").HasAny(s.lead)
	var before []string
	for _, c := range s.clauses() {
		for _, word := range c.words {
			word = strings.TrimPrefix(word, "`")
			number := requestNumber(word, before)
			// "Fixed the loop (4be19d0)"
			isAside := c.joint == "(" && len(c.words) == 1 && len(before) > 0 &&
				list("fixed addressed resolved").Has(before[0]) && !otherHashes.Has(before[len(before)-1])
			isListed := isColumn || isItem && before == nil || isAside
			switch {
			case c.unreal:
			case isHash(word) && (isListed && !isNumber(word) || givesCommit(before, word)):
				ids = append(ids, ID{Commit: word})
			case number != "" && givesRequest(s.words):
				ids = append(ids, ID{Request: number})
			}
			before = append(before, word)
		}
	}
	return ids
}

func isHash(word string) bool {
	return 7 <= len(word) && len(word) <= 40 && strings.Trim(word, "0123456789abcdef") == "" &&
		strings.ContainsAny(word, "0123456789")
}

// givesCommit reports whether the words before a hash present it as a commit that was made.
func givesCommit(before []string, hash string) bool {
	const reach = 8
	near := before[max(0, len(before)-reach):]
	if len(near) == 0 || otherHashes.HasAny(near[max(0, len(near)-2):]) {
		return false
	}
	last := near[len(near)-1]
	switch {
	case list("commit commits sha").Has(last), list("hash id is").Has(last) && slices.Contains(near, "commit"):
		if len(near) > 1 && near[len(near)-2] == "to" && !making.HasAny(near) {
			return false // a dependency was moved to it
		}
		// "In commit X" may point into another project's history.
		return len(before) <= 4 && !slices.Contains(before, "in") || making.HasAny(before) || doing.HasAny(before) ||
			list("created made new changes").HasAny(near)
	case making.HasAny(near):
		return !isNumber(hash) || list("as committed").Has(last)
	}
	return last == "in" && !isNumber(hash) && doing.HasAny(before)
}

// requestNumber returns the number of the pull request that a word gives, or "".
func requestNumber(word string, before []string) string {
	for _, mark := range []string{"/pull/", "/merge_requests/", "/pull-requests/"} {
		_, rest, _ := strings.Cut(word, mark)
		number, _, _ := strings.Cut(rest, "/")
		if isNumber(number) {
			return number
		}
	}
	number, marked := strings.CutPrefix(word, "#")
	if marked && isNumber(number) && list("pr request mr").HasAny(before[max(0, len(before)-2):]) {
		return number
	}
	return ""
}

func givesRequest(words []string) bool {
	const opening list = "opened created raised submitted filed up open ready updated pushed"
	const mostInLabel = 5
	isLabel := len(words) <= mostInLabel && slices.Contains(words, ":") && list("pr request").HasAny(words)
	isAnothers := list("see there existing by").HasAny(words) && !list("i i've").HasAny(words)
	return !isAnothers && (opening.HasAny(words) || isLabel)
}
