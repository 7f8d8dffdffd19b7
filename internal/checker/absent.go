package checker

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/sayswho-dev/sayswho/check"
	"github.com/sayswho-dev/sayswho/cite"
	"github.com/sayswho-dev/sayswho/internal/config"
	"github.com/sayswho-dev/sayswho/internal/judge"
	"github.com/sayswho-dev/sayswho/internal/reading"
	"github.com/sayswho-dev/sayswho/internal/source"
	"github.com/sayswho-dev/sayswho/internal/spec"
)

// Absences are what some documents cite that is not here, and could be brought.
type Absences struct {
	// Specifications are addresses, in order.
	Specifications []string
	// Repositories has, by address, the files that are cited at each revision.
	Repositories map[string]map[string][]string
	Problems     []check.Problem
}

// Absent reads the documents at some paths, or all of them, and asks nothing of history.
func Absent(ctx context.Context, p *source.Project, cfg config.Config, paths []string) (Absences, error) {
	r := newRun(p, cfg, check.Options{Paths: paths})
	report := &check.Report{}
	docs := r.discover(ctx, report)
	r.loadAll(ctx, docs)
	absent := Absences{Repositories: map[string]map[string][]string{}, Problems: report.Problems}
	addresses := map[string]bool{}
	for _, d := range r.duvets {
		for _, address := range d.Specifications {
			if len(paths) == 0 && strings.Contains(address, "://") {
				addresses[spec.Canonical(address)] = true
			}
		}
	}
	for _, doc := range docs {
		absent.Problems = append(absent.Problems, doc.problems...)
		for i := range doc.items {
			it := doc.items[i].Item
			if it.Remote == nil || it.OfCall() || it.Ignored {
				continue
			}
			r.Place(ctx, it)
			if r.lacksFile(ctx, it) {
				absent.addFile(it.Remote.Repository, it.Pin)
			} else if address := specificationOf(it); address != "" {
				addresses[spec.Canonical(address)] = true
			}
		}
	}
	absent.Specifications = slices.DeleteFunc(slices.Sorted(maps.Keys(addresses)), func(address string) bool {
		return p.Specification(ctx, address).IsHere()
	})
	return absent, ctx.Err()
}

// lacksFile reports whether an item names a file of another repository that is not here.
func (r *run) lacksFile(ctx context.Context, it *judge.Item) bool {
	if it.Pin.Origin == "" || it.Remote.Repository == "" || !source.IsFetchable(it.Pin.Commit) || r.IsMapped(it.Pin.Origin) {
		return false
	}
	_, err := r.Resolver.Select(ctx, cite.Citation{Pin: it.Pin})
	fault, ok := errors.AsType[*cite.Fault](err)
	return ok && fault.Reason.Outcome() == cite.Unverified
}

func (a *Absences) addFile(address string, pin cite.Pin) {
	if a.Repositories[address] == nil {
		a.Repositories[address] = map[string][]string{}
	}
	if files := a.Repositories[address]; !slices.Contains(files[pin.Commit], pin.Path) {
		files[pin.Commit] = append(files[pin.Commit], pin.Path)
	}
}

// specificationOf returns the address of the specification that an item quotes, or "". Any
// other page may have changed since it was quoted, and is for its author to capture.
func specificationOf(it *judge.Item) string {
	if it.Annotation != nil && it.Malformed == "" && it.Pin.Origin == spec.Canonical(it.Annotation.Source) {
		return it.Annotation.Source
	}
	if it.Form == reading.Reference || it.Version != "" || !spec.IsPlain(it.Remote.Origin) {
		return ""
	}
	return it.Remote.Origin
}
