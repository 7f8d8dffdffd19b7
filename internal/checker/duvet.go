package checker

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sayswho-dev/sayswho/check"
	"github.com/sayswho-dev/sayswho/cite"
	"github.com/sayswho-dev/sayswho/internal/config"
	"github.com/sayswho-dev/sayswho/internal/filekind"
	"github.com/sayswho-dev/sayswho/internal/judge"
	"github.com/sayswho-dev/sayswho/internal/reading"
	"github.com/sayswho-dev/sayswho/internal/textfile"
)

// loadDuvetsAbove reads the config of each duvet project that a file or folder lies in.
func (r *run) loadDuvetsAbove(name string, report *check.Report) {
	for dir := name; !filepath.IsAbs(name) && fs.ValidPath(name); dir = path.Dir(dir) {
		r.loadDuvet(dir, report)
		if dir == "." {
			return
		}
	}
}

// loadDuvetsAmong reads those configs of duvet's that are among some files.
func (r *run) loadDuvetsAmong(names []string, report *check.Report) {
	for _, name := range names {
		dir, isConfig := strings.CutSuffix(name, "/"+config.DuvetName)
		if isConfig && filekind.RoleOf(name).Maintained() && !r.config.Excludes(name) {
			r.loadDuvet(dir, report)
		}
	}
}

func (r *run) loadDuvet(dir string, report *check.Report) {
	if r.duvetDirs[dir] {
		return
	}
	r.duvetDirs[dir] = true
	name := path.Join(dir, config.DuvetName)
	if _, err := r.Root.Lstat(name); err != nil {
		return
	}
	raw, err := textfile.Read(r.Root, name, textfile.Document)
	if err == nil {
		var d config.Duvet
		d, err = config.ParseDuvet(dir, raw)
		r.duvets = append(r.duvets, d)
	}
	if bad, ok := errors.AsType[*config.Error](err); ok && bad.Line > 0 {
		message := fmt.Sprintf("%s:%d: %s", name, bad.Line, bad.Cause)
		report.Problems = append(report.Problems, check.Problem{File: name, Line: bad.Line, Message: message})
	} else if ok {
		report.Problems = append(report.Problems, check.Problem{File: name, Message: name + ": " + bad.Cause})
	} else if err != nil {
		report.Problems = append(report.Problems, check.Problem{File: name, Message: fmt.Sprintf("cannot read %s: %v", name, err)})
	}
}

// stylesOf returns what duvet's configs say of the annotations in a file.
func (r *run) stylesOf(name string) []reading.Style {
	var styles []reading.Style
	for _, d := range r.duvets {
		styles = append(styles, d.Styles(name)...)
	}
	return styles
}

// needsMending reports whether an annotation has the wrong words or the wrong section.
func needsMending(it *item) bool {
	f := &it.Findings[0]
	return f.Basis == cite.ByQuote && f.Outcome == cite.Mismatch && it.Malformed == ""
}

// offerMending words the next step for an annotation that --requote may mend.
func (it *item) offerMending() {
	if len(it.Findings) == 0 || !needsMending(it) {
		return
	}
	f := &it.Findings[0]
	if f.Reason == cite.NotFound && f.Nearest != nil && len(f.Candidates) == 0 {
		f.Hint = "check that the code does what the source says, then run: " + it.command("--requote")
	}
}

// planMending plans the edit that gives an annotation its source's words, or names the section that has its own.
func (r *run) planMending(ctx context.Context, it *item) *check.Refusal {
	if !needsMending(it) {
		return &check.Refusal{Message: "it has no words that differ from their source"}
	}
	f := &it.Findings[0]
	var edit textfile.Edit
	if len(f.Candidates) > 0 {
		section, ok := r.SectionMeant(ctx, it.Item)
		if ok {
			edit, ok = reading.MoveAnnotation(it.Doc.Text, it.Annotation, section)
		}
		if !ok {
			return &check.Refusal{Message: "its words are in another section", Hint: "correct its target by hand"}
		}
	} else {
		meant, ok := r.Meant(ctx, it.Item, f, it.Words)
		if !ok {
			return &check.Refusal{Message: "no one passage of " + f.Cited.String() + " is clearly meant", Hint: "copy the words by hand"}
		}
		if edit, ok = reading.RequoteAnnotation(it.Doc.Text, it.Annotation, meant.Text); !ok {
			return &check.Refusal{Message: "the source's words would break its comment", Hint: "copy them by hand, with ... for the marks"}
		}
	}
	it.plan = plan{purpose: requoting, edits: []textfile.Edit{edit}}
	return nil
}

// isMended reports whether a rewritten annotation holds, and is otherwise as it was.
func (r *run) isMended(ctx context.Context, was *item, now *judge.Item) bool {
	if now.Annotation == nil || now.Annotation.Source != was.Annotation.Source || now.Annotation.Type != was.Annotation.Type {
		return false
	}
	r.Now(ctx, now)
	return len(now.Findings) > 0 && !slices.ContainsFunc(now.Findings, func(f cite.Finding) bool { return f.Outcome != cite.Match })
}
