package judge

import (
	"fmt"
	"path"
	"strings"

	"github.com/sayswho-dev/sayswho/cite"
	"github.com/sayswho-dev/sayswho/internal/spelling"
)

// A Declared source is one that a document or its set names for all its quotes: an
// ingest's snapshot, a capture, or a frozen checkout.
type Declared struct {
	// Pin has no Path if it is a checkout.
	Pin cite.Pin
	// Label is a capture's name for its version.
	Label string
	// Fault is set if there should be a source and is none.
	Fault *cite.Fault
}

// pinFor returns what an attribution means under d. It may repeat the declared
// version, and must not name another.
func (d *Declared) pinFor(ref *spelling.Ref) (cite.Pin, *cite.Fault) {
	pin := d.Pin
	if pin.Checkout != "" || d.Fault != nil {
		pin.Path = path.Clean(ref.Path)
	}
	if d.Fault != nil {
		return pin, d.Fault
	}
	wrong := func(named, declared string) (cite.Pin, *cite.Fault) {
		return pin, &cite.Fault{
			Reason: cite.WrongPin, Message: fmt.Sprintf("the attribution names %s, but this document's source is %s", named, declared),
			Hint: "quote the declared source, or move this quote to another document",
		}
	}
	version := strings.ToLower(ref.Version)
	if pin.Checkout != "" {
		switch {
		case ref.Remote != nil && (ref.Path == "" || ref.Remote.Origin != spelling.Identity(pin.Origin) && strings.Contains(pin.Origin, "/")):
			return wrong(ref.Remote.Origin, pin.Origin)
		case version != "" && (!spelling.IsCommit(version) || !strings.HasPrefix(pin.Commit, version) && !strings.HasPrefix(version, pin.Commit)):
			return wrong("version "+ref.Version, "at "+pin.Commit)
		}
		pin.Path = strings.TrimPrefix(pin.Path, strings.TrimSuffix(pin.Checkout, "/")+"/")
		return pin, nil
	}
	named := strings.TrimLeft(path.Clean("/"+ref.Path), "/")
	switch {
	case ref.Remote != nil && spelling.Identity(ref.Remote.Origin) != spelling.Identity(pin.Origin):
		return wrong(ref.Remote.Origin, pin.Path)
	case ref.Remote == nil && !strings.HasSuffix("/"+pin.Path, "/"+named) && !strings.HasSuffix(named, "/"+pin.Path):
		return wrong(ref.Path, pin.Path)
	case version != "" && version != pin.Digest && ref.Version != d.Label:
		return wrong(ref.Version, pin.Digest)
	}
	return pin, nil
}
