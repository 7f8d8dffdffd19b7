package source

import (
	"context"
	"maps"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/sayswho-dev/sayswho/cite"
	"github.com/sayswho-dev/sayswho/internal/capture/label"
	"github.com/sayswho-dev/sayswho/internal/filekind"
	"github.com/sayswho-dev/sayswho/internal/spec"
	"github.com/sayswho-dev/sayswho/internal/spelling"
)

// A Specification says where the text at a web address is kept, or would be.
type Specification struct {
	// Address is as spec.Canonical gives it. spec.TextAddress says where to download it from.
	Address string
	// Mapped is the absolute path that the settings give for it. It outranks the others.
	Mapped string
	// Path is the file of the project that has it, or "".
	Path string
	// Captured is set if Path is a capture. Its name tells only the host and the last part of the address.
	Captured bool
	// Home is the path from the root at which a download belongs, so that both duvet and we find it.
	// It is "" for an address that names no document.
	Home string
}

// IsHere reports whether the text has a place on this machine.
func (s Specification) IsHere() bool { return s.Mapped != "" || s.Path != "" }

// Pin returns the pin that opens the text.
func (s Specification) Pin() cite.Pin { return cite.Pin{Origin: s.Address, Path: s.Path} }

// NotKept is the fault of a citation whose specification is not here.
func NotKept(address string) *cite.Fault {
	return &cite.Fault{Reason: cite.UnknownSource, Message: "there is no local copy of " + address, Hint: "run: sayswho fetch"}
}

// Specification finds the text at an address: through the settings, in any of duvet's folders,
// among the captures, or for an RFC by its name. The fragment of the address does not matter.
func (p *Project) Specification(ctx context.Context, address string) Specification {
	address, _, _ = strings.Cut(address, "#")
	found, _ := p.kept.Get(address, func() (Specification, error) {
		s := Specification{Address: spec.Canonical(address), Mapped: p.mappedAs(address)}
		name := spec.FileName(address)
		if s.Mapped != "" || name == "" {
			return s, nil
		}
		shelves := p.shelvesOf(ctx)
		s.Home = path.Join(shelves.folders[0], name)
		// duvet knows fewer of an RFC's addresses, and keeps the others as they are written.
		for _, name := range []string{name, spec.FileNameAsWritten(address)} {
			for _, folder := range shelves.folders {
				if p.now.Has(ctx, path.Join(folder, name)) {
					s.Path = path.Join(folder, name)
					return s, nil
				}
			}
		}
		s.Path = p.captureOf(ctx, address)
		s.Captured = s.Path != ""
		if !s.Captured && spec.IsIETF(address) {
			s.Path = p.copyByName(ctx, path.Base(name))
		}
		return s, nil
	})
	return found
}

// mappedAs returns the path that the settings give for an address, or for another address of the same RFC.
func (s *shared) mappedAs(address string) string {
	if to, ok := s.relocated[spelling.Identity(address)]; ok || !spec.IsIETF(address) {
		return to
	}
	for _, identity := range slices.Sorted(maps.Keys(s.relocated)) {
		if spec.TextAddress("https://"+identity) == spec.TextAddress(address) {
			return s.relocated[identity]
		}
	}
	return ""
}

// captureOf returns the capture of an address, or "". Of several versions of a page there
// is no telling which is meant, but an RFC never changes.
func (p *Project) captureOf(ctx context.Context, address string) string {
	for _, address := range []string{spec.TextAddress(address), address} {
		u, err := url.Parse(address)
		if err != nil {
			continue
		}
		versions := p.shelvesOf(ctx).captures[label.OfURL(u)]
		versions = slices.DeleteFunc(slices.Clone(versions), func(file string) bool { return !p.now.Has(ctx, file) })
		if len(versions) == 1 || len(versions) > 1 && spec.IsIETF(address) {
			return versions[0]
		}
	}
	return ""
}

// copyByName returns the first of the project's own files with a name such as rfc9000.txt, or "".
func (p *Project) copyByName(ctx context.Context, name string) string {
	for _, file := range p.now.Named(ctx, name) {
		if filekind.RoleOf(file) != filekind.TestData {
			return file
		}
	}
	return ""
}

// shelves are the places in which a project keeps texts from the web.
type shelves struct {
	// folders has duvet's, with the one that is in use first.
	folders []string
	// captures has the paths of those with each name.
	captures map[string][]string
}

func (s *shared) shelvesOf(ctx context.Context) shelves {
	found, _ := s.shelves.Get(struct{}{}, func() (shelves, error) {
		found := shelves{captures: map[string][]string{}}
		for _, file := range s.List(ctx).Paths {
			if folder := spec.FolderOf(file); folder != "" && !slices.Contains(found.folders, folder) {
				found.folders = append(found.folders, folder)
			}
			if s.IsCapture != nil && s.IsCapture(file) {
				name := path.Base(file)
				name = name[:max(0, strings.LastIndexByte(name, '-'))]
				found.captures[name] = append(found.captures[name], file)
			}
		}
		slices.SortStableFunc(found.folders, func(a, b string) int { return strings.Count(a, "/") - strings.Count(b, "/") })
		if slices.Contains(found.folders, spec.DuvetFolder) {
			found.folders = slices.Insert(found.folders, 0, spec.DuvetFolder)
		}
		// Git may ignore either of these.
		found.folders = append(found.folders, spec.DuvetFolder, spec.OldFolder)
		return found, nil
	})
	return found
}
