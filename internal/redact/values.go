package redact

import "strings"

// nonSecrets are the words that stand after a secret's name in code and logs.
const nonSecrets = " true false yes no on off null nil none undefined empty unset missing required optional invalid valid" +
	" expired incorrect wrong correct ok set present provided enabled disabled hidden masked redacted filtered default" +
	" include omit read write inherit str string text bytes int integer number bool boolean any unknown object" +
	" int32 int64 uint32 uint64 float32 float64 bytes32 uint8array base64 sha256 "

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
	case parameter:
		return random(v) || len(v) >= 12 && has(v, isLetter) && has(v, isDigit) && !strings.ContainsAny(v, "/.") && !among(name, " key ")
	}
	return false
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
	if isEnvName(v) && strings.Contains(v, "_") && classify(v) > parameter {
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
