package config

import (
	"errors"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/sayswho-dev/sayswho/cite"
)

func TestBackslashes(t *testing.T) {
	for _, text := range []string{
		`sources.x = "C:\Users\me"`, `sources.x = "C:\temp\new"`, `exclude = ["docs\old"]`,
		`exclude = ["docs\build"]`, `captures = "a\raw"`, `redact = ["\bACME-[0-9]+"]`,
	} {
		if _, err := parse("", []byte(text)); err == nil || !strings.Contains(err.Error(), "'single quotes'") {
			t.Errorf("%s: got %v, want the hint", text, err)
		}
	}
	root := t.TempDir()
	c, err := parse(root, []byte(`sources.x = 'deps\lib'`+"\n"+`redact = ['\bACME', "a\tb"]`))
	if want := filepath.Join(root, "deps", "lib"); err != nil || c.Sources["x"] != want {
		t.Errorf("got %v, %v; want %s", c.Sources, err, want)
	}
}

// Settings are refused with a place in the file, or are fit for use. How they
// were saved makes no difference.
func FuzzParse(f *testing.F) {
	f.Add("exclude = ['vendor', './a\\*.md', '/b/**']\nfail_on = 'warning'\ncaptures = 'a\\b/'\nredact = ['A-[0-9]{8}']\n")
	f.Add("[sources]\n'git@Host.example:a/b.git' = '../b'\n[levels]\nmoved = 'info'\n")
	f.Add("[gate]\nforbid = ['x']\nverifier_timeout = '90s'\n[browser]\norigins = ['HTTP://a:80/']\ntimeout = '1m'\n")
	f.Add("\nexclude = 'a'\nother.key = 1")
	root := f.TempDir()
	f.Fuzz(func(t *testing.T, text string) {
		c, err := parse(root, []byte(text))
		if err != nil {
			if e, ok := errors.AsType[*Error](err); !ok || e.Cause == "" || e.Line > 1+strings.Count(text, "\n") {
				t.Fatalf("%q: %#v", text, err)
			}
			return
		}
		if c.FailOn != cite.Error && c.FailOn != cite.Warning || c.Gate.Patience() <= 0 || c.Browser.Limit() <= 0 {
			t.Fatalf("%q gives %+v", text, c)
		}
		if name := c.CaptureName("a", "sha256:0123456789abcdef", ".txt"); !fs.ValidPath(name) || !c.IsCapture(name) {
			t.Fatalf("%q stores a capture at %q", text, name)
		}
		for _, dir := range c.Sources {
			if !filepath.IsAbs(dir) {
				t.Fatalf("%q has a source at %q", text, dir)
			}
		}
		if strings.ContainsAny(text, "\r\x00\uFEFF\uFFFD") {
			return
		}
		saved, err := parse(root, []byte("\uFEFF"+strings.ReplaceAll(text, "\n", "\r\n")))
		if err != nil || !slices.Equal(saved.Exclude, c.Exclude) || !slices.Equal(saved.Redact, c.Redact) ||
			!maps.Equal(saved.Sources, c.Sources) || !maps.Equal(saved.Levels, c.Levels) || saved.Captures != c.Captures {
			t.Fatalf("%q with a BOM and CRLF gives %+v, %v", text, saved, err)
		}
	})
}
