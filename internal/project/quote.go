package project

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/sayswho-dev/sayswho/cite"
	"github.com/sayswho-dev/sayswho/internal/lines"
	"github.com/sayswho-dev/sayswho/internal/reading"
	"github.com/sayswho-dev/sayswho/internal/source"
)

// Quote writes a block quote that is sure to pass a check. With text, it quotes
// those words, which must occur once in the part of the file that where selects.
// Without, it quotes all of that part.
func (p *Project) Quote(ctx context.Context, path string, where cite.Selector, text string, pinning cite.Pinning) (cite.Quotation, error) {
	return with(p, func(files *source.Project) (cite.Quotation, error) {
		return p.quote(ctx, files, cite.Citation{Pin: cite.Pin{Path: path}, Where: where, Quote: text}, pinning)
	})
}

func (p *Project) quote(ctx context.Context, files *source.Project, c cite.Citation, pinning cite.Pinning) (cite.Quotation, error) {
	resolver := cite.NewResolver(files.Open)
	c.Quote = strings.Trim(strings.ReplaceAll(c.Quote, "\r\n", "\n"), "\n")
	if c.Quote == "" {
		passages, err := resolver.Select(ctx, c)
		if err != nil {
			return cite.Quotation{}, err
		}
		if c.Quote = joinPassages(passages); c.Quote == "" {
			return cite.Quotation{}, &cite.Fault{Reason: cite.EmptyQuote, Message: c.Location().String() + " is blank"}
		}
	}
	f, err := resolver.Resolve(ctx, c)
	if f.Outcome != cite.Match {
		return cite.Quotation{Finding: f}, err
	}
	if len(c.Where.Lines) < 2 && c.Where.Anchor == "" {
		c.Where.Lines = []cite.Span{f.Found.Span()}
	}
	if c.Pin, err = p.pin(ctx, files, resolver, c, pinning); err != nil {
		return cite.Quotation{}, err
	}
	f, err = resolver.Resolve(ctx, c)
	return cite.Quotation{Markdown: reading.BlockQuote(c.Quote, f.Cited.Attribution()), Finding: f}, err
}

// joinPassages puts an ellipsis between passages that do not touch.
func joinPassages(passages []cite.Passage) string {
	slices.SortFunc(passages, func(a, b cite.Passage) int { return a.At.Start - b.At.Start })
	var b strings.Builder
	for i, passage := range passages {
		if i > 0 && passage.At.Start > passages[i-1].At.End+1 {
			b.WriteString("...\n")
		}
		b.WriteString(passage.Text + "\n")
	}
	return strings.Trim(lines.Dedent(strings.ReplaceAll(b.String(), "\f", "")), "\n")
}

func (p *Project) pin(ctx context.Context, files *source.Project, resolver *cite.Resolver, c cite.Citation, pinning cite.Pinning) (cite.Pin, error) {
	floating := c.Pin
	if _, isUnsaved := files.Unsaved(floating.Path); pinning == cite.PinAuto && isUnsaved && !files.List(ctx).Has(floating.Path) {
		return floating, nil // a digest is of a file on the disk
	}
	if pinning == cite.PinAuto && (files.Repo == nil || p.config.IsCapture(floating.Path) || !files.List(ctx).Has(floating.Path)) {
		pinning = cite.PinDigest
	}
	switch pinning {
	case cite.PinNone:
		return floating, nil
	case cite.PinDigest:
		digest, err := files.DigestOf(floating.Path)
		return cite.Pin{Path: floating.Path, Digest: digest}, err
	case cite.PinAuto, cite.PinCommit:
	default:
		return floating, fmt.Errorf("%q is not a way to pin: use auto, commit, digest or none", pinning)
	}
	for _, id := range files.DurableCommits(ctx) {
		// Twelve digits stay unique as a repository grows.
		c.Pin.Commit = string(id[:12])
		if f, _ := resolver.Resolve(ctx, c); f.Outcome == cite.Match && f.Drift.Status == cite.Current {
			return c.Pin, nil
		}
	}
	if pinning == cite.PinCommit {
		return floating, errors.New("no commit has this text at " + cite.Citation{Pin: floating, Where: c.Where}.Location().String() + ": commit it first")
	}
	return floating, nil
}
