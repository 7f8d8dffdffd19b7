package config

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/pelletier/go-toml/v2"

	"github.com/sayswho-dev/sayswho/internal/reading"
	"github.com/sayswho-dev/sayswho/internal/spec"
	"github.com/sayswho-dev/sayswho/internal/textfile"
)

// DuvetName is the path of duvet's config, from the folder of its project.
const DuvetName = ".duvet/config.toml"

// A Duvet is what we take from one of duvet's configs. Its patterns and paths are from our root.
type Duvet struct {
	// Specifications are URLs and paths.
	Specifications []string
	sources        []duvetSource
}

type duvetSource struct {
	pattern string
	style   reading.Style
}

// duvetFile leaves out the keys for duvet's own reports, and any that a later version adds.
type duvetFile struct {
	Source []struct {
		Pattern, Type string
		Style         struct{ Meta, Content string } `toml:"comment-style"`
	}
	Requirement   []struct{ Pattern string }
	Specification []struct{ Source string }
}

// ParseDuvet reads the config of the duvet project in a folder. With an error, which is an
// [*Error], it still returns the entries that are sound.
func ParseDuvet(dir string, raw []byte) (Duvet, error) {
	var file duvetFile
	text, err := textfile.Decode(raw)
	if err == nil {
		err = toml.Unmarshal([]byte(text), &file)
	}
	if err != nil {
		return Duvet{}, placed(err)
	}
	var d Duvet
	var faults []error
	add := func(pattern string, style reading.Style) {
		if pattern == "" || !doublestar.ValidatePattern(pattern) {
			faults = append(faults, &Error{lineOf(text, pattern), fmt.Sprintf("%q is not a pattern", pattern)})
			return
		}
		d.sources = append(d.sources, duvetSource{path.Join(dir, pattern), style})
	}
	for _, s := range file.Source {
		t, err := spec.ParseType(cmp.Or(s.Type, string(spec.Implementation)))
		if err != nil {
			faults = append(faults, &Error{lineOf(text, s.Type), err.Error()})
			continue
		}
		meta, content := strings.TrimSpace(s.Style.Meta), strings.TrimSpace(s.Style.Content)
		add(s.Pattern, reading.Style{Meta: cmp.Or(meta, "//="), Content: cmp.Or(content, "//#"), Type: t})
	}
	add(".duvet/{requirements,todos,exceptions}/**/*.toml", reading.Style{})
	for _, r := range file.Requirement {
		add(r.Pattern, reading.Style{})
	}
	for _, s := range file.Specification {
		switch {
		case s.Source == "":
			faults = append(faults, &Error{lineOf(text, "[[specification]]"), "a specification has no source"})
		case strings.Contains(s.Source, "://"):
			d.Specifications = append(d.Specifications, s.Source)
		default:
			d.Specifications = append(d.Specifications, path.Join(dir, slashed(s.Source)))
		}
	}
	return d, errors.Join(faults...)
}

// lineOf returns the first line of a text that has some value, or 0.
func lineOf(text, value string) int {
	before, _, found := strings.Cut(text, value)
	if !found || value == "" {
		return 0
	}
	return 1 + strings.Count(before, "\n")
}

// Styles returns what the config says of the annotations in a file. A later entry outranks an
// earlier one, so that the tests among some sources can be given their type.
func (d Duvet) Styles(name string) []reading.Style {
	var styles []reading.Style
	for i := len(d.sources) - 1; i >= 0; i-- {
		if doublestar.MatchUnvalidated(d.sources[i].pattern, name) {
			styles = append(styles, d.sources[i].style)
		}
	}
	return styles
}
