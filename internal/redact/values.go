package redact

import "strings"

// nonSecrets are the words that stand after a secret's name in code and logs.
const nonSecrets = " true false yes no on off null nil none undefined empty unset missing required optional invalid valid" +
	" expired incorrect wrong correct ok set present provided enabled disabled hidden masked redacted filtered default" +
	" include omit read write inherit str string text bytes int integer number bool boolean any unknown object" +
	" int32 int64 uint32 uint64 float32 float64 bytes32 uint8array base64 sha256 "

// secret is secretLiteral, but for the version of a package with a telling name.
func (sc *scanner) secret(k kind, name, v string) bool {
	return secretLiteral(k, name, v) && (sc.firstEdition || !isVersion(v))
}

// secretLiteral reports whether v, known to be data, is a secret under its name.
func secretLiteral(k kind, name, v string) bool {
	v = v[:min(len(v), window)]
	if placeholder(v) || among(v, nonSecrets) || repeatsName(name, v) || isLocation(v) || k == token && isMeasure(v) {
		return false
	}
	spaced := strings.Contains(v, " ")
	switch k {
	case password:
		// A label or a message, such as "Enter your password", speaks of its name.
		_, word := lastWord(name)
		return !spaced || !containsFold(v, word) || has(v, isDigit) && !isUpper(v[0])
	case credential:
		return !spaced && len(v) >= 4
	case token:
		if spaced || v[0] == '#' { // a colour in a theme
			return false
		}
		if has(v, isDigit) {
			return len(v) >= 6 && has(v, isLetter)
		}
		return random(v) || len(v) >= 16 && all(v, isSlug) && !has(v, isUpper) ||
			len(v) >= 8 && isEnvName(name) && strings.HasSuffix(name, "_TOKEN") && has(v, isLower)
	case doubtful:
		return !spaced && random(v) && !isUUID(v)
	case suspect:
		return likePassword(v) && !isTerm(v)
	case reference:
		return !spaced && !isResourceName(v)
	case parameter:
		return random(v) || len(v) >= 12 && has(v, isLetter) && has(v, isDigit) && !strings.ContainsAny(v, "/.") && !among(name, " key ")
	}
	return false
}

// likePassword reports whether v mixes letters and digits in a way that names,
// numbers with units and dates do not.
func likePassword(v string) bool {
	if len(v) < 6 || !all(v, isVisible) || !has(v, isLetter) || strings.Contains(v, "://") || isVersion(v) {
		return false
	}
	if among(strings.TrimRight(v, "0123456789"), " int uint float complex bytes varchar ") {
		return false
	}
	for part := range strings.FieldsFuncSeq(v, func(r rune) bool { return strings.ContainsRune(nameSeparators, r) }) {
		if random(part) && (has(part, isUpper) || part == v) {
			return true
		}
	}
	mixedCase := has(v, isUpper) && has(v, isLower)
	switch {
	case !has(v, isDigit):
		return false
	case strings.ContainsAny(v, nameSeparators) && all(v, func(c byte) bool { return isAlnum(c) || oneOf(c, nameSeparators+"@+") }):
		return mixedCase && random(v)
	case isDigit(v[0]):
		return mixedCase && len(v) >= 8
	}
	return !all(v, isAlnum) || !inCamelCase(v)
}

// isTerm reports whether v is a word with one number inside it, such as argon2id.
func isTerm(v string) bool {
	number := skip(v, 0, isLower)
	tail := skip(v, number, isDigit)
	end := skip(v, tail, isLower)
	return number > 0 && end > tail && all(v[end:], isDigit)
}

// nameSeparators join the words of names, paths and dates.
const nameSeparators = "-_./:,"

// inCamelCase reports whether each capital of v, but for a first, starts a word or a number.
func inCamelCase(v string) bool {
	words := 0
	for i := 1; i < len(v); i++ {
		if !isUpper(v[i]) || isDigit(at(v, i+1)) {
			continue
		}
		if !isLower(at(v, i+1)) || !isLower(at(v, i+2)) {
			return false
		}
		words++
	}
	return words > 0
}

// isResourceName reports whether v could be the name of a Kubernetes object.
func isResourceName(v string) bool {
	return all(v, func(c byte) bool { return isWord(c) || c == '/' }) && (!random(v) || !has(v, isUpper) && strings.Contains(v, "-"))
}

// isVersion reports whether v is a version such as 5.0.2, or a range such as ^1.2.
func isVersion(v string) bool {
	rest := strings.TrimLeft(strings.TrimPrefix(v, "workspace:"), "^~<>= v")
	end := skip(rest, 0, func(c byte) bool { return isDigit(c) || oneOf(c, ".x*") })
	dots := strings.Count(rest[:end], ".")
	if end > len("2000.100.100") || random(v) || !oneOf(at(rest, end), "\n-+ ,") {
		return false
	}
	return isDigit(at(rest, 0)) && (dots == 2 || dots == 1 && rest != v) || v == "workspace:*"
}

// isMeasure reports whether v is like "30-day", which describes a token.
func isMeasure(v string) bool {
	number, unit, _ := strings.Cut(v, "-")
	return number != "" && len(number) <= 4 && all(number, isDigit) && among(unit, " second minute hour day week month year bit byte digit character ")
}

// placeholder reports whether v only shows where a secret would go.
func placeholder(v string) bool {
	if !has(v, func(c byte) bool { return isAlnum(c) && c|0x20 != 'x' || c >= 0x80 }) || strings.Trim(v, "•●…") == "" {
		return true // empty, ****, xxxx
	}
	for _, mark := range [...]string{"${", "$(", "{{", "#{", "%(", "<%"} {
		// A random password can hold a mark, but rarely with a word after it.
		if i := strings.Index(v, mark); i == 0 || i > 0 && !isAlnum(v[i-1]) && strings.ContainsAny(v[i:], "})>") {
			return true
		}
	}
	first, last := v[0], v[len(v)-1]
	switch first {
	case '$':
		return all(v[1:], isWord) && (!has(v, isDigit) || !has(v, isLower))
	case '%':
		return len(v) <= 4 || last == '%' || v[1] == 's' && !isAlnum(v[2])
	case '<', '{', '[': // each closes with the byte two above it
		return last == first+2 || all(v[1:], isWord) && !has(v, isDigit)
	}
	return strings.HasPrefix(v, "-----BEGIN") || // left to privateKeys
		len(v) > 5 && strings.EqualFold(v[:4], "your") && !isAlnum(v[4]) ||
		len(v) < 12 && strings.HasSuffix(v, "...")
}

// repeatsName reports whether v is the name of a field and not its content, as
// in KeyPassword = "password" or api_key: OPENAI_API_KEY.
func repeatsName(name, v string) bool {
	if !all(v, isWord) || has(v, isDigit) {
		return false
	}
	if isEnvName(v) && strings.Contains(v, "_") && classifyEnding(v) > parameter {
		return true
	}
	for v != "" {
		var a, b string
		name, a = lastWord(name)
		v, b = lastWord(v)
		if !strings.EqualFold(a, b) {
			return among(b, " x ") && v == "" // X-Api-Key
		}
	}
	return true
}

// isLocation reports whether v is a URL or a path, which says where a secret is.
func isLocation(v string) bool {
	for _, prefix := range [...]string{"http://", "https://", "file:", "arn:", "./", "../", "~/"} {
		if strings.HasPrefix(v, prefix) {
			return true
		}
	}
	return at(v, 0) == '/' && all(v, func(c byte) bool { return isWord(c) || c == '/' }) && !random(v)
}

// random reports whether v looks generated: long, and switching between digits,
// capitals and small letters more often than words do.
func random(v string) bool {
	v = v[:min(len(v), window)]
	if len(v) < 16 {
		return false
	}
	switches := 0
	for i := 1; i < len(v); i++ {
		switch a, b := v[i-1], v[i]; {
		case b <= ' ':
			return false
		case isLetter(a) && isDigit(b), isDigit(a) && isLetter(b):
			switches += 2
		case isLower(a) && isUpper(b):
			switches++
			if !isLower(at(v, i+1)) || !isLower(at(v, i+2)) {
				switches++ // not the start of a word in camel case
			}
		}
	}
	return switches*10 >= len(v)*3
}

func isUUID(v string) bool {
	return len(v) == 36 && v[8] == '-' && v[13] == '-' && v[18] == '-' && v[23] == '-'
}
