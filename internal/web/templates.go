package web

import (
	"embed"
	"html/template"
	"io"
	"net/url"
	"path"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/sayswho-dev/sayswho/internal/render"
	"github.com/sayswho-dev/sayswho/internal/wording"
)

//go:embed templates static
var files embed.FS

// A medium is where pages end up. Both have the same templates, and differ in
// where their links lead.
type medium int

const (
	served  medium = iota
	printed        // in one file
)

// parsed is filled on first use, since most runs of the program show no page.
var parsed [2]struct {
	once sync.Once
	set  *template.Template
}

func (m medium) templates() *template.Template {
	p := &parsed[m]
	p.once.Do(func() {
		p.set = template.Must(template.New("").Funcs(template.FuncMap{
			"served":   func() bool { return m == served },
			"link":     m.link,
			"lineLink": m.lineLink,
			"fileName": fileName,
			"count":    wording.Count,
			"when":     func(t time.Time) string { return t.UTC().Format("2006-01-02 15:04:05 UTC") },
			"dated":    dated,
			"words":    func(code any) string { return strings.ReplaceAll(text(code), "_", " ") },
			"tone":     func(word any) string { return tone(text(word)) },
			"short":    shorten,
			"option":   optionLabel,
		}).ParseFS(files, "templates/*.html"))
	})
	return p.set
}

// link returns the address of one item of a section.
func (m medium) link(section string, item any) string {
	name := url.PathEscape(text(item))
	switch {
	case m == printed:
		return "#" + section + "-" + name
	case section == "documents", section == "coverage", section == "code":
		name = strings.ReplaceAll(name, "%2F", "/")
	}
	return "/" + section + "/" + name
}

// lineLink returns the address of a line of code that cites a specification.
func (m medium) lineLink(file string, line int) string {
	joint := "#L"
	if m == printed {
		joint = "-L"
	}
	return m.link("code", file) + joint + strconv.Itoa(line)
}

// fileName shortens a path to its name, with its folder if there is room for that in a note.
func fileName(file string) string {
	const room = 30
	if name := path.Join(path.Base(path.Dir(file)), path.Base(file)); len(name) <= room {
		return name
	}
	return path.Base(file)
}

// execute writes some templates, one after another.
func execute(w io.Writer, m medium, data any, names ...string) error {
	for _, name := range names {
		var out strings.Builder
		if err := m.templates().ExecuteTemplate(&out, name, data); err != nil {
			return err
		}
		if _, err := io.WriteString(w, visible(out.String())); err != nil {
			return err
		}
	}
	return nil
}

func visible(text string) string { return render.Visible(text, "\t\n\r") }

// dated shortens a time of the catalog, which may be anything.
func dated(stamp string) string {
	t, err := time.Parse(time.RFC3339, stamp)
	if err != nil {
		return stamp
	}
	return t.UTC().Format("2006-01-02 15:04 UTC")
}

// tone returns the class that colours a state, verdict, level or status.
func tone(word string) string {
	switch strings.ToLower(word) {
	case "holds", "supported", "pass", "ok", "current", "passed", "backed":
		return "good"
	case "drifted", "low_confid", "warning", "changed", "missing", "overturned":
		return "warn"
	case "refuted", "disputed", "reject", "error", "mismatch", "failed":
		return "bad"
	case "open", "moved", "info", "not_enough_info":
		return "note"
	}
	return "dim"
}
