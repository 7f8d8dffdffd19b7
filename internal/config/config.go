// Package config reads sayswho.toml.
package config

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/pelletier/go-toml/v2"

	"github.com/sayswho-dev/sayswho/cite"
	"github.com/sayswho-dev/sayswho/internal/redact"
	"github.com/sayswho-dev/sayswho/internal/spelling"
	"github.com/sayswho-dev/sayswho/internal/textfile"
)

// Name is the file's name, in the root.
const Name = "sayswho.toml"

// A Config is the settings of a project.
type Config struct {
	// Exclude has patterns for documents that are not checked.
	Exclude []string `toml:"exclude"`
	// FailOn is the least level that fails a check.
	FailOn cite.Level `toml:"fail_on"`
	// Captures is the folder, under the root, that captures are stored in.
	Captures string `toml:"captures"`
	// Sources says where the source with each identity is. Once loaded, keys
	// are as spelling.Identity gives them, and paths are absolute.
	Sources map[string]string `toml:"sources"`
	// Redact has patterns for secrets that the built-in rules do not know.
	Redact []string `toml:"redact"`
	// Levels overrides the level of findings, by rule.
	Levels  map[string]cite.Level `toml:"levels"`
	Gate    Gate                  `toml:"gate"`
	Browser Browser               `toml:"browser"`

	// Redactor has the built-in rules and Redact.
	Redactor *redact.Redactor `toml:"-"`
}

// Rules are the keys of Levels.
var Rules = []string{
	"not_found", "ambiguous", "outside_range", "bad_range", "wrong_pin", "no_such_file", "escapes_root",
	"elided_negation", "empty_quote", "malformed", "no_boundary",
	"source_unavailable", "history_unavailable", "unknown_source", "ambiguous_path",
	"moved", "changed", "missing", "unknown", "wrong_symbol", "quote_changed", "quote_missing", "pinned_drift",
}

// An Error is a fault in the file.
type Error struct {
	Line  int // 0 if it has no one place
	Cause string
}

func (e *Error) Error() string {
	if e.Line > 0 {
		return fmt.Sprintf("%s:%d: %s", Name, e.Line, e.Cause)
	}
	return Name + ": " + e.Cause
}

// Load reads the settings of the project at root. Without a file, they are the
// defaults.
func Load(root string) (Config, error) {
	c := Config{FailOn: cite.Error, Captures: "captures", Sources: map[string]string{}}
	raw, err := textfile.ReadPath(filepath.Join(root, Name), textfile.Document)
	if errors.Is(err, fs.ErrNotExist) {
		return c, nil
	}
	var text string
	if err == nil {
		text, err = textfile.Decode(raw)
	}
	if err == nil {
		err = toml.NewDecoder(strings.NewReader(text)).DisallowUnknownFields().Decode(&c)
	}
	if err != nil {
		return c, placed(err)
	}
	written := c.Sources
	c.Sources = map[string]string{}
	for _, identity := range slices.Sorted(maps.Keys(written)) {
		c.Sources[spelling.Identity(identity)] = Locate(root, written[identity])
	}
	for i, pattern := range c.Exclude {
		c.Exclude[i] = strings.TrimPrefix(strings.ReplaceAll(pattern, `\`, "/"), "./")
	}
	c.Captures = path.Clean(strings.ReplaceAll(c.Captures, `\`, "/"))
	if cause := c.fault(); cause != "" {
		return c, &Error{Cause: cause}
	}
	return c, nil
}

func placed(err error) error {
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		line, _ := unknown.Errors[0].Position()
		return &Error{line, fmt.Sprintf("unknown key %q; the keys are exclude, fail_on, captures, redact, [sources], [levels], [gate] and [browser]", strings.Join(unknown.Errors[0].Key(), "."))}
	}
	if bad, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := bad.Position()
		cause := strings.Replace(strings.TrimPrefix(bad.Error(), "toml: "), "U+00C2 'Â'", "a no-break space, or another character that is not ASCII", 1)
		if strings.HasPrefix(cause, "cannot decode") || strings.HasPrefix(cause, "cannot store") {
			cause = "this value has the wrong type (a list needs [brackets], and a key with dots needs quotes)"
		}
		return &Error{line, cause}
	}
	return &Error{Cause: strings.TrimPrefix(err.Error(), "toml: ")}
}

func (c *Config) fault() string {
	if c.FailOn != cite.Error && c.FailOn != cite.Warning {
		return fmt.Sprintf(`fail_on is %q; it must be "error" or "warning"`, c.FailOn)
	}
	if !fs.ValidPath(c.Captures) {
		return fmt.Sprintf("captures is %q; it must be a folder under the root", c.Captures)
	}
	for _, pattern := range c.Exclude {
		if !doublestar.ValidatePattern(pattern) || strings.HasPrefix(pattern, "!") {
			return fmt.Sprintf("%q in exclude is not a pattern", pattern)
		}
	}
	var err error
	if c.Redactor, err = redact.New(c.Redact); err != nil {
		return err.Error()
	}
	for _, rule := range slices.Sorted(maps.Keys(c.Levels)) {
		if !slices.Contains(Rules, rule) {
			return fmt.Sprintf("unknown rule %q in [levels]; the rules are %s", rule, strings.Join(Rules, ", "))
		}
		if level := c.Levels[rule]; !slices.Contains([]cite.Level{cite.OK, cite.Info, cite.Warning, cite.Error}, level) {
			return fmt.Sprintf(`the level of %s is %q; it must be "ok", "info", "warning" or "error"`, rule, level)
		}
	}
	return cmp.Or(c.Gate.fault(), c.Browser.fault())
}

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

// Excludes reports whether a document is excluded. As in .gitignore, a pattern
// without a slash fits at any depth, and one that fits a folder fits all in it.
func (c *Config) Excludes(name string) bool {
	for _, pattern := range c.Exclude {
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
