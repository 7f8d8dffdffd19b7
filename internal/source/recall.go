package source

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/sayswho-dev/sayswho/cite"
	"github.com/sayswho-dev/sayswho/internal/drift"
	"github.com/sayswho-dev/sayswho/internal/filekind"
	"github.com/sayswho-dev/sayswho/internal/git"
	"github.com/sayswho-dev/sayswho/internal/lines"
)

// wide stands in the cache for an answer that depends on other files too.
const wide = "wide"

// A question is about lines of a file at a commit, and what became of them.
type question struct {
	commit git.ID
	path   string
	span   drift.Span
}

// A reach is how much of the project an answer depends on.
type reach uint8

const (
	oneFile reach = iota
	wholeTree
	unsure // something could not be read
)

// recall returns the answer kept under a key that names both versions of a file.
// If other files were searched for it, they too must be as they were.
func (p *Project) recall(ctx context.Context, q question, key []string) (string, reach, bool) {
	value, ok := p.Cache(ctx).Get(key...)
	if value != wide {
		return value, oneFile, ok
	}
	value, ok = p.Cache(ctx).Get(append(slices.Clip(key), string(q.commit), p.treeState(ctx, q))...)
	return value, wholeTree, ok
}

func (p *Project) remember(ctx context.Context, q question, key []string, value string, r reach) {
	switch cache := p.Cache(ctx); {
	case r == unsure || ctx.Err() != nil:
	case p.unsaved[q.path] != nil: // the next keystroke would make it useless
	case r == oneFile:
		cache.Put(value, key...)
	default:
		if state := p.treeState(ctx, q); state != "" {
			cache.Put(wide, key...)
			cache.Put(value, append(slices.Clip(key), string(q.commit), state)...)
		}
	}
}

// Recalled returns what work said of a reference in an earlier run, or else runs it.
// That spares reading the old version of the file, which is most of a repeat check.
//
// c has one range of Lines, and is Written at a commit. work may depend only on c,
// on also, and on the file as it was and is. It returns "" to have nothing kept.
func (p *Project) Recalled(ctx context.Context, c cite.Citation, also string, work func() string) string {
	q := question{git.ID(c.Written), c.Pin.Path, drift.Span(c.Where.Lines[0])}
	if !p.isPlain() {
		return work()
	}
	key := []string{"recalled", p.Prefix, c.Written, q.path, fmt.Sprint(q.span), p.sumNow(ctx, q), also}
	value, _, ok := p.recall(ctx, q, key)
	if !ok {
		value = work()
		if r, followed := p.reaches.Load(q); followed && value != "" {
			p.remember(ctx, q, key, value, r.(reach))
		}
	}
	return value
}

// isPlain reports whether p sees its files as every other run does.
func (p *Project) isPlain() bool { return p.Redact == nil && len(p.Unsearched) == 0 }

// sumNow names the text that a question's file has now, or why it has none.
func (p *Project) sumNow(ctx context.Context, q question) string {
	now, err := p.now.read(ctx, q.path)
	if err != nil {
		return err.Error()
	}
	return string(now.blobID(q.commit))
}

// treeState names the content of every file that could have received the lines,
// or is "" if that is too costly to say. Editing a document does not change it,
// unless they are from one.
func (p *Project) treeState(ctx context.Context, q question) string {
	const maxDirty = 500
	documents := filekind.Of(q.path).IsMarkdown()
	then, err := p.commitTree(ctx, cite.Pin{Commit: string(q.commit)})
	if err != nil {
		return ""
	}
	if place, err := then.find(ctx, q.path); err != nil || place.Mount != "" {
		return ""
	}
	state, _ := p.states.Get(documents, func() (string, error) {
		head, dirty, err := p.now.state(ctx, p.Repo, "")
		if err != nil || len(dirty) > maxDirty {
			return "", err
		}
		h := sha256.New()
		for _, name := range dirty {
			if rel, under := strings.CutPrefix(name, p.Prefix); under && (documents || !filekind.Of(name).IsMarkdown()) {
				text, _ := trackable(p.now.peek(ctx, rel))
				fmt.Fprintf(h, "%q %d %s", name, len(text), text)
			}
		}
		return fmt.Sprintf("%s %s %x", p.Prefix, head.ID, h.Sum(nil)), nil
	})
	return state
}

// HadLines reports whether a file had the one range of Lines that c cites, at the commit at
// which c was Written. That never changes, so a repeat check reads no old file for it.
func (p *Project) HadLines(ctx context.Context, c cite.Citation) bool {
	key := []string{"lines", c.Written, p.Prefix + c.Pin.Path}
	kept, ok := p.Cache(ctx).Get(key...)
	count, err := strconv.Atoi(kept)
	if !ok || err != nil {
		tree, err := p.commitTree(ctx, cite.Pin{Commit: c.Written})
		if err != nil {
			return false
		}
		f, err := tree.peek(ctx, c.Pin.Path)
		if err != nil {
			return false
		}
		count = lines.NewTable(f.text).Count()
		p.Cache(ctx).Put(strconv.Itoa(count), key...)
	}
	return lines.Span(c.Where.Lines[0]).Fits(count)
}
