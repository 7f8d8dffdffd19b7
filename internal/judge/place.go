package judge

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/sayswho-dev/sayswho/cite"
	"github.com/sayswho-dev/sayswho/internal/filekind"
	"github.com/sayswho-dev/sayswho/internal/reading"
	"github.com/sayswho-dev/sayswho/internal/source"
	"github.com/sayswho-dev/sayswho/internal/spelling"
)

// A stage is how far an item has come.
type stage uint8

const (
	// placed items have their file, or a fault.
	placed stage = iota
	// unplaced items name no file that is there.
	unplaced
	// elsewhere is for items that name their own source, here or not.
	elsewhere
	// dropped items are no citations after all.
	dropped
)

// Place works out which file an item names, as the project is now.
func (j *Judge) Place(ctx context.Context, it *Item) {
	it.Named, it.stage = &it.Name, elsewhere
	d := it.Doc.Declared
	switch {
	case it.Ignored:
		it.stage = dropped
		return
	case it.Annotation != nil:
		j.placeAnnotation(ctx, it)
		return
	case it.Remote != nil && it.Remote.Invocation != "":
		it.Pin = cite.Pin{Invocation: it.Remote.Invocation}
		return
	case d != nil && (it.Attributed() || d.Pin.Checkout != "" && it.Remote == nil && it.Version == "" && !it.Link):
		if it.Pin, it.fault = d.pinFor(&it.Ref); it.fault != nil || it.Pin.Digest != "" {
			return
		}
	case spelling.IsDigest(it.Version):
		j.placeSnapshot(ctx, it)
		return
	case it.Version != "" && (!spelling.IsRevision(it.Version) || strings.HasPrefix(it.Version, "sha256")) && it.Remote == nil:
		it.Pin = cite.Pin{Path: it.Path}
		it.fault = &cite.Fault{Reason: cite.Malformed, Message: fmt.Sprintf("%q is not a version", it.Version), Hint: "give a commit id, or sha256: and 64 hex digits"}
		return
	case it.Remote != nil && it.Path == "":
		j.placePage(ctx, it)
		return
	case it.Remote != nil:
		if it.Pin = j.Permalink(ctx, it.Remote.Origin, it.Version, it.Path); !it.Pin.Floats() {
			return
		}
	default:
		it.Pin = cite.Pin{Commit: it.Version}
	}
	if it.Pin.Path == "" {
		it.Pin.Path = j.asWritten(it)
	}
	if it.stage = unplaced; j.find(ctx, it, it.Pin) || !it.Doubtful {
		return
	}
	if it.stage = dropped; it.Attributed() && it.Link {
		it.stage, it.fault = elsewhere, unknownPath(it)
	}
}

func (j *Judge) placeSnapshot(ctx context.Context, it *Item) {
	if it.Remote != nil {
		it.Pin = cite.Pin{Origin: it.Remote.Origin}
	} else if it.Pin.Path = j.asWritten(it); j.find(ctx, it, cite.Pin{}) && it.rivals != nil {
		it.Pin.Path, it.rivals = j.asWritten(it), nil
	}
	it.Pin.Digest, it.stage = strings.ToLower(it.Version), elsewhere
	if it.Remote != nil {
		j.takeFragment(ctx, it)
	}
}

// asWritten returns the path from the root that an item names on its face.
func (j *Judge) asWritten(it *Item) string {
	return j.meanings(it, it.Path)[0]
}

// meanings returns the paths from the root that a written path may be exactly.
// An attribution has one meaning. A reference may have been meant either way.
func (j *Judge) meanings(it *Item, written string) []string {
	rooted, relative := path.Clean(written), path.Join(it.dir(), written)
	if rest, ok := strings.CutPrefix(rooted, filepath.ToSlash(j.Dir)+"/"); ok {
		return []string{rest}
	}
	switch {
	case path.IsAbs(written) && it.Link:
		return []string{rooted[1:]}
	case path.IsAbs(written):
		return []string{rooted, rooted[1:]}
	case it.Link && it.Attributed():
		return []string{relative}
	case it.Link, !it.Attributed() && strings.HasPrefix(written, "../"):
		return []string{relative, rooted}
	case !it.Attributed() && relative != rooted:
		return []string{rooted, relative}
	}
	return []string{rooted}
}

// find looks for an item's file in the version that a pin names, and reports
// whether it is placed. If that version is not here, it is placed as written,
// and resolving it will say why.
func (j *Judge) find(ctx context.Context, it *Item, in cite.Pin) bool {
	tree, err := j.Tree(ctx, in)
	if err != nil {
		if !it.Doubtful {
			it.stage = elsewhere
		}
		return !it.Doubtful
	}
	var paths []string
	name := &it.Name
	switch {
	case it.Remote != nil || in.Checkout != "" && (it.Attributed() || tree.Has(ctx, in.Path)):
		if tree.Has(ctx, in.Path) {
			paths = []string{in.Path}
		}
	default:
		for i := len(it.Longer) - 1; i >= 0 && paths == nil; i-- {
			paths, name = j.lookUp(ctx, tree, it, it.Longer[i].Path), &it.Longer[i]
		}
		if paths == nil {
			paths, name = j.lookUp(ctx, tree, it, it.Path), &it.Name
		}
	}
	if len(paths) == 0 {
		return false
	}
	written := path.Clean(name.Path)
	it.inferred = len(written) > len(paths[0]) && endsWith(written, paths[0]) && j.standsFor(written, paths[0]) == perhaps
	if len(paths) > 1 && it.Form == reading.Reference {
		if meant := cmp.Or(it.Doc.spelledOut(name.Path, paths), it.besideGuide(name.Path, paths)); meant != "" {
			paths, it.inferred = []string{meant}, true
		}
	}
	it.Pin.Path, it.Named, it.rivals, it.stage = paths[0], name, nil, placed
	if len(paths) > 1 {
		it.Pin.Path, it.rivals = path.Clean(name.Path), paths
	}
	return true
}

// lookUp returns the files that a written path may mean.
func (j *Judge) lookUp(ctx context.Context, tree source.Tree, it *Item, written string) []string {
	meanings := j.meanings(it, written)
	exact := slices.DeleteFunc(slices.Clone(meanings), func(p string) bool { return !fs.ValidPath(p) || !tree.Has(ctx, p) })
	if it.Kind == reading.Included && it.Link {
		// Its tool looks beside the page, and for no namesake. That of reST or AsciiDoc may be run from the root.
		if filekind.Of(it.Doc.Path).IsMarkdown() {
			exact = slices.DeleteFunc(exact, func(p string) bool { return p != meanings[0] })
		}
		return exact[:min(len(exact), 1)]
	}
	clean := path.Clean(written)
	relative := it.Link || strings.HasPrefix(written, ".") && strings.Contains(written, "./")
	switch {
	case len(exact) > 1 && !it.Link && strings.HasPrefix(written, "./"):
		return exact // a shell at the root would write it so, and so would the document
	case len(exact) > 0 && relative:
		return exact[:1]
	case len(exact) > 0 && exact[0] == meanings[0]:
		return append(exact, inFoldersAbove(ctx, tree, it, clean)...) // all, if several of its folders have one
	case path.IsAbs(written) && len(exact) > 0:
		return exact
	case strings.HasPrefix(clean, "../"), it.Link && it.Attributed() && !path.IsAbs(written):
		return nil
	case it.Doubtful && !strings.Contains(path.Base(clean), "."):
		return nil // library/redis:7 is not the end of some path
	}
	named := tree.Named(ctx, path.Base(clean))
	if ending := slices.DeleteFunc(slices.Clone(named), func(p string) bool { return !endsWith(p, clean) }); len(ending) > 0 {
		return ending
	}
	var longest []string
	for _, p := range named {
		telling := len(clean) == len(p)+len("a/") || !filekind.IsEverywhere(p)
		if endsWith(clean, p) && telling && j.standsFor(clean, p) != no && (longest == nil || len(p) > len(longest[0])) {
			longest = []string{p}
		}
	}
	return longest
}

// inFoldersAbove returns the files that a path names from the folders between the root and a
// document's own. A package's guide writes paths from the top of the package.
func inFoldersAbove(ctx context.Context, tree source.Tree, it *Item, written string) []string {
	var files []string
	for dir := path.Dir(it.dir()); fs.ValidPath(dir) && dir != "." && !it.Attributed(); dir = path.Dir(dir) {
		if file := path.Join(dir, written); tree.Has(ctx, file) {
			files = append(files, file)
		}
	}
	return files
}

// dir is the folder from which an item's path may have been written.
func (it *Item) dir() string { return cmp.Or(it.formerDir, it.Doc.Dir()) }

// findAsWritten looks for an item's file in the commit that wrote it, from the folder that
// its document was in then. A namesake of the file may have come near to the new one.
func (j *Judge) findAsWritten(ctx context.Context, it *Item) bool {
	former, inProject := strings.CutPrefix(it.Written.Document, j.Prefix)
	// A link that the move broke leads nowhere, whatever it once meant.
	if inProject && former != "" && (!it.Link || it.stage == placed) {
		it.formerDir = path.Dir(former)
		defer func() { it.formerDir = "" }()
	}
	return j.find(ctx, it, cite.Pin{Path: it.Pin.Path, Commit: string(it.Written.Commit)})
}

// Fits reports whether the path of an item, as it is written, names a file of the
// working tree and no other.
func (j *Judge) Fits(ctx context.Context, it *Item, file string) bool {
	now, _ := j.Tree(ctx, cite.Pin{})
	return slices.Equal(j.lookUp(ctx, now, it, it.Named.Path), []string{file})
}

// endsWith compares whole names, however their accents are composed.
func endsWith(whole, end string) bool {
	return strings.HasSuffix("/"+norm.NFC.String(whole), "/"+norm.NFC.String(end))
}

func unknownPath(it *Item) *cite.Fault {
	return &cite.Fault{Reason: cite.UnknownSource, Message: "this project has no file " + it.Path}
}
