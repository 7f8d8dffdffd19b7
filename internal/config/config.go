// Package config reads sayswho.toml.
package config

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/pelletier/go-toml/v2"

	"github.com/sayswho-dev/sayswho/cite"
	"github.com/sayswho-dev/sayswho/internal/level"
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
	// Include has patterns for more files to check, besides those that are by default.
	Include []string `toml:"include"`
	// Dated has patterns for documents that describe the past, and Living for those that
	// do not, whatever else says so.
	Dated  []string `toml:"dated"`
	Living []string `toml:"living"`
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
	Levels  level.Settings `toml:"levels"`
	Gate    Gate           `toml:"gate"`
	Browser Browser        `toml:"browser"`
	Fetch   Fetch          `toml:"fetch"`

	// Redactor has the built-in rules and Redact.
	Redactor *redact.Redactor `toml:"-"`
}

// Fetch is the settings for bringing what is cited.
type Fetch struct {
	// Allow has the hosts that may be contacted though their addresses are loopback or private.
	Allow []string `toml:"allow"`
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
	raw, err := textfile.ReadPath(filepath.Join(root, Name), textfile.Document)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return defaults(), nil
	case err != nil:
		return defaults(), placed(err)
	}
	return parse(root, raw)
}

func defaults() Config {
	return Config{FailOn: cite.Error, Captures: "captures", Sources: map[string]string{}}
}

func parse(root string, raw []byte) (Config, error) {
	c := defaults()
	text, err := textfile.Decode(raw)
	if err == nil {
		err = toml.NewDecoder(strings.NewReader(text)).DisallowUnknownFields().Decode(&c)
	}
	if err != nil {
		return c, placed(err)
	}
	if cause := c.strayEscape(); cause != "" {
		return c, &Error{Cause: cause}
	}
	written := c.Sources
	c.Sources = map[string]string{}
	for _, identity := range slices.Sorted(maps.Keys(written)) {
		c.Sources[spelling.Identity(identity)] = Locate(root, slashed(written[identity]))
	}
	for _, list := range c.patterns() {
		for i, pattern := range list.patterns {
			list.patterns[i] = strings.TrimPrefix(slashed(pattern), "./")
		}
	}
	c.Captures = path.Clean(slashed(c.Captures))
	if cause := c.fault(); cause != "" {
		return c, &Error{Cause: cause}
	}
	return c, nil
}

func slashed(name string) string { return strings.ReplaceAll(name, `\`, "/") }

const backslashHint = `a backslash in "double quotes" starts an escape, so put a path or pattern that has one in 'single quotes'`

// strayEscape finds a backslash that made a valid escape by chance, as in
// "C:\temp" and "\bkey". The value would match nothing, and say nothing.
func (c *Config) strayEscape() string {
	paths := slices.Concat(c.Exclude, c.Include, c.Dated, c.Living, slices.Sorted(maps.Values(c.Sources)), []string{c.Captures, c.Browser.Program, c.Browser.Decisions})
	for _, name := range paths {
		if strings.ContainsFunc(name, unicode.IsControl) {
			return fmt.Sprintf("%q has a control character; %s", name, backslashHint)
		}
	}
	if i := slices.IndexFunc(c.Redact, func(pattern string) bool { return strings.Contains(pattern, "\b") }); i >= 0 {
		return fmt.Sprintf("pattern %d in redact has a backspace; %s", i+1, backslashHint)
	}
	return ""
}

func placed(err error) error {
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		line, _ := unknown.Errors[0].Position()
		return &Error{line, fmt.Sprintf("unknown key %q; the keys are exclude, include, dated, living, fail_on, captures, redact, [sources], [levels], [gate], [browser] and [fetch]", strings.Join(unknown.Errors[0].Key(), "."))}
	}
	if bad, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := bad.Position()
		cause := strings.Replace(strings.TrimPrefix(bad.Error(), "toml: "), "U+00C2 'Â'", "a no-break space, or another character that is not ASCII", 1)
		if strings.HasPrefix(cause, "cannot decode") || strings.HasPrefix(cause, "cannot store") {
			cause = "this value has the wrong type (a list needs [brackets], and a key with dots needs quotes)"
		} else if strings.Contains(cause, "escape") {
			cause += "; " + backslashHint
		}
		return &Error{line, cause}
	}
	if errors.Is(err, textfile.ErrEncoding) {
		return &Error{Cause: err.Error() + "; save it as UTF-8"}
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
	for _, list := range c.patterns() {
		for _, pattern := range list.patterns {
			if !doublestar.ValidatePattern(pattern) || strings.HasPrefix(pattern, "!") {
				return fmt.Sprintf("%q in %s is not a pattern", pattern, list.key)
			}
		}
	}
	var err error
	if c.Redactor, err = redact.New(c.Redact); err != nil {
		return err.Error()
	}
	for _, rule := range slices.Sorted(maps.Keys(c.Levels)) {
		if !slices.Contains(level.Rules, rule) {
			return fmt.Sprintf("unknown rule %q in [levels]; the rules are %s", rule, strings.Join(level.Rules, ", "))
		}
		if set := c.Levels[rule]; !slices.Contains([]cite.Level{cite.OK, cite.Info, cite.Warning, cite.Error}, set) {
			return fmt.Sprintf(`the level of %s is %q; it must be "ok", "info", "warning" or "error"`, rule, set)
		}
	}
	return cmp.Or(c.Gate.fault(), c.Browser.fault())
}
