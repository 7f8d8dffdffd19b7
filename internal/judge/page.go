package judge

import (
	"context"

	"github.com/sayswho-dev/sayswho/cite"
	"github.com/sayswho-dev/sayswho/internal/anchor"
	"github.com/sayswho-dev/sayswho/internal/spec"
)

// placePage finds the local copy of the web page that an item cites.
func (j *Judge) placePage(ctx context.Context, it *Item) {
	it.Pin = cite.Pin{Origin: it.Remote.Origin}
	// The name of a capture may as well be that of another page of the same site.
	if kept := j.Specification(ctx, it.Remote.Origin); !kept.Captured || spec.IsIETF(kept.Address) {
		it.Pin.Path = kept.Path
	}
	j.takeFragment(ctx, it)
}

// takeFragment narrows an item to the section that its address names, if the local copy is
// laid out like an RFC. Other pages give their parts ids that their text does not show.
func (j *Judge) takeFragment(ctx context.Context, it *Item) {
	fragment := it.Remote.Fragment
	if fragment == "" {
		return
	}
	outline := j.outlineOf(ctx, it.Pin)
	if outline.IsIETF() && (len(outline.Find(fragment)) > 0 || outline.Lacks(fragment)) {
		it.section = fragment
	}
}

// outlineOf returns the outline of a text, which is empty if the text cannot be read.
func (j *Judge) outlineOf(ctx context.Context, pin cite.Pin) *anchor.Outline {
	outline, _ := j.outlines.Get(pin, func() (*anchor.Outline, error) {
		whole, err := j.Resolver.Select(ctx, cite.Citation{Pin: pin})
		if err != nil || len(whole) == 0 {
			return &anchor.Outline{}, nil //nolint:nilerr // resolving the citation says why
		}
		return anchor.Parse(whole[0].At.Path, whole[0].Text), nil
	})
	return outline
}
