package spelling

import "strings"

// Version reads " @ 3f2a9c1" at text[at:], with or without backticks, and
// returns where it ends. ok is true if there is an "@", whatever follows it.
func Version(text string, at int) (version string, end int, ok bool) {
	r := reader{text, at}
	r.spaces()
	if !r.take("@") {
		return "", at, false
	}
	r.spaces()
	if r.take("`") {
		version = r.while(func(c byte) bool { return c != '`' && c != '\n' }).In(text)
		r.take("`")
		return strings.TrimSpace(version), r.at, true
	}
	word := r.while(func(c byte) bool { return c > ' ' && strings.IndexByte("`)],;<", c) < 0 })
	version = strings.TrimRight(word.In(text), ".:")
	return version, word.From + len(version), true
}

// IsCommit reports whether version is a commit id, whole or abbreviated.
func IsCommit(version string) bool {
	return len(version) >= 7 && len(version) <= 64 && strings.Trim(version, "0123456789abcdefABCDEF") == ""
}

// IsVersion reports whether a name is like that of a release's tag: v1.2 or 1.72.0-rc1.
func IsVersion(name string) bool {
	r := reader{text: name}
	_, _, hasMajor := r.number("v", "")
	_, _, hasMinor := r.number(".")
	return hasMajor && hasMinor && !r.take(".x") && IsRevision(name) && !strings.Contains(name, "/")
}

// IsDigest reports whether version is "sha256:" and 64 hex digits.
func IsDigest(version string) bool {
	hex, ok := strings.CutPrefix(version, "sha256:")
	return ok && len(hex) == 64 && IsCommit(hex)
}

// IsRevision reports whether version is a commit id, or could be a tag's or a
// branch's name.
func IsRevision(version string) bool {
	r := reader{text: version}
	r.while(func(c byte) bool { return isAlnum(c) || strings.IndexByte("._/-+", c) >= 0 })
	return r.rest() == "" && version != "" && isAlnum(version[0]) && !strings.Contains(version, "..")
}
