package checker

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/sayswho-dev/sayswho/check"
	"github.com/sayswho-dev/sayswho/cite"
	"github.com/sayswho-dev/sayswho/internal/cache"
	"github.com/sayswho-dev/sayswho/internal/history"
	"github.com/sayswho-dev/sayswho/internal/markdown"
	"github.com/sayswho-dev/sayswho/internal/spelling"
	"github.com/sayswho-dev/sayswho/internal/textfile"
)

// A document is one Markdown file. Its content is kept only if it cites something.
type document struct {
	// path is from the root. It is absolute for a file outside that was asked for.
	path                  string
	named, draft, skipped bool

	raw      []byte
	text     string
	declared *declared
	items    []item
	// mentions are the findings on the claim ids that it names.
	mentions []cite.Finding

	problems, notes []check.Problem
}

// dir is what the document's links are relative to.
func (d *document) dir() string {
	if filepath.IsAbs(d.path) {
		return "."
	}
	return path.Dir(d.path)
}

// An item is a citation on its way to a verdict.
type item struct {
	*markdown.Citation
	doc *document

	pin     cite.Pin
	name    *spelling.Name // the reading of the path that named a file
	written history.Baseline
	// fault is set if the item cannot be put to the resolver.
	fault *cite.Fault
	// rivals are the files that the path may mean, if there are several.
	rivals []string
	stage  stage
	// later marks a file that was added after the citation was written.
	later bool
	// undated marks one that is judged from a stand-in for the commit that wrote it.
	undated bool

	// findings has one for a quote or an anchor, and else one for each range.
	findings   []cite.Finding
	edits      []textfile.Edit
	accepting  bool // the edits were asked for by Accept
	unreadable error
}

// guess reports whether the item is only our reading of what its author meant.
func (it *item) guess() bool { return it.Form != markdown.Block }

// A loader reads neighbouring documents. Most cite nothing, so it keeps their
// folder open and reads each into the memory of the last.
type loader struct {
	*run
	silent  silence
	dirName string
	dir     *os.Root
	spare   []byte
}

func (r *run) loadAll(ctx context.Context, docs []*document) {
	batch, silent := min(64, 1+len(docs)/32), r.silence(ctx, len(docs))
	r.each(ctx, "", (len(docs)+batch-1)/batch, func(i int) {
		r.opts.Progress("reading documents", i*batch, len(docs))
		l := loader{run: r, silent: silent}
		defer l.closeDir()
		for _, doc := range docs[i*batch : min(len(docs), (i+1)*batch)] {
			l.load(doc)
		}
	})
}

func (r *loader) closeDir() {
	if r.dir != nil {
		_ = r.dir.Close()
		r.dir = nil
	}
}

func (r *loader) load(doc *document) {
	stamp, err := r.read(doc)
	if err == nil && !doc.skipped {
		doc.text, err = textfile.Decode(doc.raw)
	}
	doc.text = withLineFeeds(doc.text)
	r.checkMentions(doc)
	citations := markdown.Extract(doc.text)
	if nul := textfile.NoNUL(doc.text); nul != nil {
		message := fmt.Sprintf("part of %s may not be text: %v", doc.path, nul)
		doc.notes = append(doc.notes, check.Problem{File: doc.path, Message: message})
	}
	if len(citations) == 0 {
		if err == nil && len(doc.notes) == 0 && !markdown.MayMention(doc.text) {
			r.silent.add(doc.path, stamp)
		}
		if !doc.draft && doc.raw != nil {
			r.spare = doc.raw
		}
		doc.raw, doc.text = nil, ""
	}
	if err != nil {
		p := check.Problem{File: doc.path, Message: fmt.Sprintf("cannot read %s: %v", doc.path, err), Hint: hintFor(err)}
		if errors.Is(err, textfile.ErrEncoding) && len(citations) == 0 && !doc.named {
			p.Message = fmt.Sprintf("%s seems to cite nothing, but %v", doc.path, err)
			doc.notes = append(doc.notes, p)
			return
		}
		doc.problems = append(doc.problems, p)
		return
	}
	doc.items = make([]item, len(citations))
	for i := range citations {
		doc.items[i] = item{Citation: &citations[i], doc: doc}
	}
	if len(citations) > 0 {
		r.declare(doc)
	}
}

// withLineFeeds mends a document whose lines mostly end in CR alone, as Markdown
// allows. A stray one is left, so that lines count as they do in an editor.
func withLineFeeds(text string) string {
	if returns := strings.Count(text, "\r"); returns == 0 || returns <= strings.Count(text, "\n") {
		return text
	}
	return strings.ReplaceAll(text, "\r", "\n")
}

func (r *run) checkMentions(doc *document) {
	if r.extra.Claim == nil {
		return
	}
	for _, m := range markdown.Mentions(doc.text) {
		if !m.OfClaim() || m.Ignored {
			continue
		}
		if f, ok := r.extra.Claim(strings.Clone(m.ID)); ok {
			f.File, f.Line, f.Column = doc.path, m.Line, m.Column
			doc.mentions = append(doc.mentions, f)
		}
	}
}

// read sets doc.raw, and returns the stamp of the file if it has one.
func (r *loader) read(doc *document) (stamp string, err error) {
	switch {
	case doc.draft:
		return "", textfile.Document.Check(int64(len(doc.raw)))
	case filepath.IsAbs(doc.path):
		doc.raw, err = textfile.ReadPath(doc.path, textfile.Document)
		return "", err
	}
	dir, name := path.Split(doc.path)
	if r.dir == nil || dir != r.dirName {
		r.closeDir()
		r.dirName = dir
		r.dir, err = r.Root.OpenRoot(filepath.FromSlash(dir + "."))
	}
	var info fs.FileInfo
	if err == nil {
		info, err = r.dir.Lstat(name)
	}
	// Git lists files that were deleted. A link is checked where it leads.
	switch {
	case errors.Is(err, fs.ErrNotExist), err == nil && (info.IsDir() || info.Mode()&fs.ModeSymlink != 0):
		doc.skipped = true
		return "", nil
	case err != nil:
		return "", errors.Unwrap(err)
	case r.silent.has(doc.path, info):
		return "", nil
	}
	stamp = cache.Stamp(info)
	doc.raw, err = textfile.ReadInto(r.spare, r.dir, name, textfile.Document)
	r.spare = nil
	return stamp, err
}

func hintFor(err error) string {
	switch {
	case errors.Is(err, textfile.ErrEncoding):
		return "save it as UTF-8"
	case errors.Is(err, textfile.ErrTooLarge):
		return "split it, or leave it out with exclude in sayswho.toml"
	}
	return ""
}
