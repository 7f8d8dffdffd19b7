// Package label names captures. It stands apart from capture, so that a check can find one by
// its name without being linked to the network.
package label

import (
	"net/url"
	"path"
	"strings"
)

const maxNameLen = 60

// OfFile names a capture after a file, given without its folder.
func OfFile(name string) string { return safeName(stem(name)) }

// OfURL names a capture after its host and the last telling path segment.
func OfURL(u *url.URL) string {
	last := stem(path.Base(u.Path))
	if last == "index" {
		last = path.Base(path.Dir(u.Path))
	}
	return safeName(strings.TrimPrefix(u.Hostname(), "www.") + "-" + last)
}

// stem removes a file extension, but not the tail of a version like 2401.01234.
func stem(name string) string {
	ext := path.Ext(name)
	if len(ext) < 2 || ext == name || '0' <= ext[1] && ext[1] <= '9' {
		return name
	}
	return strings.TrimSuffix(name, ext)
}

// safeName reduces s to a name that every file system and shell accepts.
func safeName(s string) string {
	words := strings.FieldsFunc(strings.ToLower(s), func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < '0' || r > '9')
	})
	name := strings.Join(words, "-")
	name = strings.TrimRight(name[:min(len(name), maxNameLen)], "-")
	switch strings.TrimRight(name, "0123456789") {
	case "con", "prn", "aux", "nul", "com", "lpt": // devices on Windows
		return name + "-capture"
	}
	if name == "" {
		return "capture"
	}
	return name
}
