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
	"sync"

	"github.com/sayswho-dev/sayswho/check"
	"github.com/sayswho-dev/sayswho/cite"
	"github.com/sayswho-dev/sayswho/internal/cache"
	"github.com/sayswho-dev/sayswho/internal/dated"
	"github.com/sayswho-dev/sayswho/internal/filekind"
	"github.com/sayswho-dev/sayswho/internal/judge"
	"github.com/sayswho-dev/sayswho/internal/lfs"
	"github.com/sayswho-dev/sayswho/internal/parallel"
	"github.com/sayswho-dev/sayswho/internal/reading"
	"github.com/sayswho-dev/sayswho/internal/spelling"
	"github.com/sayswho-dev/sayswho/internal/textfile"
)

// A document is one file that may cite. Its content is kept only if it cites something.
type document struct {
	judge.Document
	named, draft, skipped bool

	// styles are what duvet's config says of its annotations.
	styles []reading.Style

	raw   []byte
	items []item
	// revisions returns those that it gives for all its lines.
	revisions func() []reading.Revision
	// mentions are the findings on the claim ids that it names.
	mentions []cite.Finding
	names    namesOf
	// judged has where the citations stand that got a verdict, in order.
	judged []spelling.Extent
	// recalled is set, and there are no items, if an earlier check has judged it as it is.
	recalled *outcome

	problems, notes []check.Problem
}

func newDocument(path string) *document { return &document{Document: judge.Document{Path: path}} }

// seemsDated goes by the document's own text, and its path within the project. The name
// of a source file, such as a migration's, says nothing of its comments.
func (d *document) seemsDated() bool {
	name := d.Path
	if filepath.IsAbs(name) {
		name = filepath.Base(name)
	}
	return !reading.IsSource(name) && dated.Is(name, d.Text)
}

// An item is a citation, and what the check does about it.
type item struct {
	*judge.Item
	plan
	// unaffected is set if Since leaves the item out.
	unaffected bool
}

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
	parallel.Each(ctx, (len(docs)+batch-1)/batch, func(i int) {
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
	doc.styles = r.stylesOf(doc.Path)
	if r.recollection.recall(doc) {
		return
	}
	isSource := reading.IsSource(doc.Path) || doc.styles != nil && !reading.IsDocument(doc.Path)
	stamp, err := r.read(doc)
	if err == nil && !doc.skipped {
		doc.Text, err = textfile.Decode(doc.raw)
	}
	if isSource && !doc.named && (err != nil || textfile.NoNUL(doc.Text) != nil || doc.styles == nil && filekind.IsGenerated(doc.Text)) {
		doc.Text, err = "", nil // nobody asked about it, and nobody keeps its comments
	}
	doc.Text = withLineFeeds(doc.Text)
	r.checkMentions(doc)
	citations := reading.Extract(doc.Path, doc.Text, doc.styles...)
	if nul := textfile.NoNUL(doc.Text); nul != nil {
		message := fmt.Sprintf("part of %s may not be text: %v", doc.Path, nul)
		doc.notes = append(doc.notes, check.Problem{File: doc.Path, Message: message})
	}
	if _, isPointer := lfs.Parse(doc.Text); isPointer && !isSource {
		message := fmt.Sprintf("%s was not checked: %v", doc.Path, lfs.ErrAbsent)
		doc.notes = append(doc.notes, check.Problem{File: doc.Path, Message: message, Hint: "run: git lfs pull"})
	}
	if len(citations) == 0 {
		if err == nil && len(doc.notes) == 0 && (isSource || !reading.MayMention(doc.Text)) {
			r.silent.add(doc.silentKey(), stamp)
		}
		if !doc.draft && doc.raw != nil {
			r.spare = doc.raw
		}
		if !doc.draft { // its names are read later, and it is not on the disk
			doc.raw, doc.Text = nil, ""
		}
		doc.skipped = doc.skipped || isSource && !doc.named
	}
	if err != nil {
		doc.complain(err, len(citations) > 0)
		return
	}
	if len(citations) > 0 {
		r.take(doc, citations)
	}
}

// complain says why a document cannot be read. That fails the check, unless it was not
// asked for and either seems to cite nothing or is no Markdown.
func (d *document) complain(err error, cites bool) {
	p := check.Problem{File: d.Path, Message: fmt.Sprintf("cannot read %s: %v", d.Path, err), Hint: hintFor(err)}
	switch {
	case !d.named && !cites && errors.Is(err, textfile.ErrEncoding):
		p.Message = fmt.Sprintf("%s seems to cite nothing, but %v", d.Path, err)
		d.notes = append(d.notes, p)
	case !d.named && !filekind.Of(d.Path).IsMarkdown():
		d.notes = append(d.notes, p)
	default:
		d.problems = append(d.problems, p)
	}
}

// take gives a document its citations, and reads what it says about them all.
func (r *run) take(doc *document, citations []reading.Citation) {
	doc.Cites(citations)
	doc.revisions = sync.OnceValue(func() []reading.Revision { return reading.RevisionsOf(doc.Text) })
	doc.items = make([]item, len(citations))
	for i := range doc.items {
		doc.items[i].Item = &doc.Items[i]
	}
	doc.Dated = r.config.IsDated(doc.Path, doc.seemsDated)
	if !reading.IsSource(doc.Path) {
		r.declare(doc)
		doc.Describes = dated.Commit(doc.Text)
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
	for _, m := range reading.Mentions(doc.Path, doc.Text) {
		if !m.OfClaim() || m.Ignored {
			continue
		}
		if f, ok := r.extra.Claim(strings.Clone(m.ID)); ok {
			f.File, f.Line, f.Column = doc.Path, m.Line, m.Column
			doc.mentions = append(doc.mentions, f)
		}
	}
}

// maxSource is the size in bytes of the largest source file whose comments are read unasked.
const maxSource = 2 << 20

// isOversized reports whether a file of some size is left unread, since neither a user nor a config named it.
func (d *document) isOversized(size int64) bool {
	return size > maxSource && !d.named && d.styles == nil && reading.IsSource(d.Path)
}

// read sets doc.raw, and returns the stamp of the file if it has one.
func (r *loader) read(doc *document) (stamp string, err error) {
	switch {
	case doc.draft && doc.isOversized(int64(len(doc.raw))):
		doc.raw = nil
		return "", nil
	case doc.draft:
		return "", textfile.Document.Check(int64(len(doc.raw)))
	case filepath.IsAbs(doc.Path):
		doc.raw, err = textfile.ReadPath(doc.Path, textfile.Document)
		return "", err
	}
	dir, name := path.Split(doc.Path)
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
	case r.silent.has(doc.silentKey(), info), doc.isOversized(info.Size()):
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
