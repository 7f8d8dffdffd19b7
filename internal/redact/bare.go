package redact

import "strings"

// bare masks the unquoted value at s[i], unless it reads as code or prose.
func (sc *scanner) bare(k kind, how binding, name string, i int) int {
	s := sc.s
	if k == token && how >= env && hasSuffixFold(name, "token") {
		k = credential // no lexer's tokens are passed this way
	}
	near := s[:min(len(s), i+window)]
	end := bareEnd(near, how, i)
	v := s[i:end]
	if strings.HasPrefix(v, Marker[:len(Marker)-1]) || !sc.secret(k, name, v) {
		return 0
	}
	if how != query && !secretBare(k, how, name, v, s[end:]) {
		return 0
	}
	if len(near)-end < window/4 {
		end = bareEnd(s, how, i)
	}
	return sc.add(i, end)
}

// bareEnd returns the end of the unquoted value at s[i], without the punctuation
// of the text around it.
func bareEnd(s string, how binding, i int) int {
	start := i
	for {
		i = skipEscaped(s, i, func(c byte) bool { return c > ' ' && !isQuote(c) && !oneOf(c, `\,;&<`) })
		c := at(s, i)
		if !oneOf(c, ",;&<") || how == query {
			break
		}
		// These may be part of a password, unless another field or a tag follows.
		next := skip(s, i+1, isWord)
		if at(s, next) == ' ' && c == ';' {
			next = skip(s, next+1, isWord) // ;User Id=
		}
		if next > i+1 && oneOf(at(s, next), "=:>") || at(s, i+1) == '/' || at(s, i+1) == c {
			break
		}
		i++
	}
	return start + len(strings.TrimRight(s[start:i], ",;.:)]}>"))
}

// secretBare reports whether the unquoted v is data. rest is the text after it.
func secretBare(k kind, how binding, name, v, rest string) bool {
	if len(v) < 4 && (how != env || all(v, isDigit)) || expression(v, how) {
		return false
	}
	next := at(rest, skip(rest, 0, isBlank))
	listed := oneOf(at(rest, 0), ",)}")
	_, word := lastWord(name)
	if (how == loose || listed) && all(v, isIdent) && hasSuffixFold(v, word) {
		return false // PrivateKey: testP256Key,
	}
	if random(v) {
		return true
	}
	if how == env && !listed {
		return name[0] != '-' || has(v, isLower) || has(v, isDigit) // not the FILE of --key=FILE
	}
	if !all(v, isIdent) {
		return how != loose || has(v, isDigit)
	}
	if has(v, isDigit) {
		// hunter2, unless it is used the way a variable is.
		return how == tight && (!listed || len(v) >= 6) || len(v) >= 6 && !oneOf(next, ",;){+=|")
	}
	// Letters alone are a variable or a type unless the form is that of data.
	if k < credential || listed {
		return false
	}
	if how == tight {
		return classifyEnding(v) == plain || !strings.Contains(v, "_")
	}
	ends := isBreak(next) || next == '#' || strings.HasPrefix(rest, `\n`)
	return how == yaml && ends && all(v, isLower)
}

// expression reports whether v starts like a call, an index, a member or a
// literal of a composite type.
func expression(v string, how binding) bool {
	if oneOf(v[0], "([{<") {
		return !random(v) || strings.ContainsAny(v[1:], "([{")
	}
	start := skip(v, 0, func(c byte) bool { return oneOf(c, "&*!@$:.") })
	end, member := start, false
	for isLetter(at(v, end)) || at(v, end) == '_' {
		from := end
		if end = skip(v, end, isIdent); random(v[from:end]) && !oneOf(at(v, end), "([") {
			return false
		}
		dots := skip(v, end, func(c byte) bool { return oneOf(c, ".:->?") })
		if sep := v[end:dots]; sep != "." && sep != "::" && sep != "->" && sep != "?." {
			break
		}
		end, member = dots, true
	}
	path := v[start:end]
	switch {
	case path == "":
		return strings.HasPrefix(strings.TrimPrefix(v, "-"), "0x") && len(v) < 16 || strings.HasPrefix(v, "1*") // a constant, or ABNF
	case oneOf(at(v, end), "([{<"):
		// A generated password can hold a bracket too.
		return how == loose || member || !has(path, isDigit) && !random(v) && (how != env || end+1 == len(v) || !has(v, isDigit))
	case end < len(v):
		return member && how == loose
	case member:
		return how == loose || how != env && !has(path, isDigit)
	}
	return start > 0 && (how == loose || !has(path, isDigit))
}
