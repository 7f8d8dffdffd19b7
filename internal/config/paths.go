package config

import (
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Locate makes absolute a path that is relative to dir or starts with "~/".
func Locate(dir, name string) string {
	if rest, ok := strings.CutPrefix(name, "~/"); ok {
		if home, err := os.UserHomeDir(); err == nil {
			return filepath.Join(home, rest)
		}
	}
	if filepath.IsAbs(name) {
		return filepath.Clean(name)
	}
	return filepath.Join(dir, name)
}

// A patternList is the value of one of the keys that pick files.
type patternList struct {
	key      string
	patterns []string
}

func (c *Config) patterns() []patternList {
	return []patternList{{"exclude", c.Exclude}, {"include", c.Include}, {"dated", c.Dated}, {"living", c.Living}}
}

// Excludes reports whether a document is excluded.
func (c *Config) Excludes(name string) bool { return fits(c.Exclude, name) }

// Includes reports whether a file is checked whatever its kind.
func (c *Config) Includes(name string) bool { return fits(c.Include, name) }

// IsDated reports whether a document describes the past. seems is asked unless the settings say.
func (c *Config) IsDated(name string, seems func() bool) bool {
	return !fits(c.Living, name) && (fits(c.Dated, name) || seems())
}

// fits reports whether any of some patterns fits a path. As in .gitignore, a pattern
// without a slash fits at any depth, and one that fits a folder fits all in it.
func fits(patterns []string, name string) bool {
	for _, pattern := range patterns {
		if pattern = strings.TrimSuffix(pattern, "/"); !strings.Contains(pattern, "/") {
			pattern = "**/" + pattern
		}
		pattern = strings.TrimPrefix(pattern, "/")
		if doublestar.MatchUnvalidated(pattern, name) || doublestar.MatchUnvalidated(pattern+"/**", name) {
			return true
		}
	}
	return false
}

// CaptureName returns the path under which a capture is stored. Its name ends
// in the start of its digest, so new bytes never replace old ones.
func (c *Config) CaptureName(stem, digest, ext string) string {
	return path.Join(c.Captures, stem+"-"+strings.TrimPrefix(digest, "sha256:")[:captureTag]+ext)
}

const captureTag = 12

// IsCapture reports whether a path is one that CaptureName gives.
func (c *Config) IsCapture(name string) bool {
	stem := strings.TrimSuffix(name, path.Ext(name))
	tag := stem[strings.LastIndexByte(stem, '-')+1:]
	return path.Dir(name) == c.Captures && len(tag) == captureTag && strings.Trim(tag, "0123456789abcdef") == ""
}
