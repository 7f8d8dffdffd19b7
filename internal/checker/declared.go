package checker

import (
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/sayswho-dev/sayswho/check"
	"github.com/sayswho-dev/sayswho/cite"
	"github.com/sayswho-dev/sayswho/internal/judge"
	"github.com/sayswho-dev/sayswho/internal/reading"
	"github.com/sayswho-dev/sayswho/internal/spelling"
	"github.com/sayswho-dev/sayswho/internal/textfile"
)

// frontMatter is the keys that we read. All others are somebody else's.
type frontMatter struct {
	Source   yaml.Node `yaml:"source"`
	Snapshot yaml.Node `yaml:"snapshot_sha256"`
	Genre    yaml.Node `yaml:"genre"`
	RunID    yaml.Node `yaml:"run-id"`
}

type sourceMapping struct {
	Kind, Identity, Revision, Path, SHA256 string
	// Text is "code" or "prose".
	Text string
}

// declare finds the declared source of a document, if it has one.
func (r *run) declare(doc *document) {
	quotes := slices.ContainsFunc(doc.items, func(it item) bool { return it.Attributed() && !it.Ignored })
	file := path.Join(doc.Dir(), "boundary.md")
	d, err := r.boundaries.Get(doc.Dir(), func() (*judge.Declared, error) { return r.boundary(file) })
	if d == nil && err == nil {
		file = doc.Path
		d, err = ownSource(doc, quotes)
	}
	if doc.Declared = d; err == nil || !quotes {
		return
	}
	p := check.Problem{File: file, Message: fmt.Sprintf("%s has broken front matter: %v", file, err)}
	if d == nil {
		doc.notes = append(doc.notes, p)
		return
	}
	doc.problems = append(doc.problems, p)
}

// ownSource reads a document's front matter. If that is broken but declares
// nothing, the source is nil and there is an error all the same.
func ownSource(doc *document, quotes bool) (*judge.Declared, error) {
	front, declares, err := parseFrontMatter(doc.Text, quotes)
	var d *judge.Declared
	switch {
	case err != nil:
	case front.Snapshot.Kind != 0:
		d, err = ingest(doc.Path, front)
	case front.Source.Kind == yaml.MappingNode:
		d, err = mapping(&front.Source, "")
	}
	if err != nil && declares {
		d = &judge.Declared{Fault: &cite.Fault{Reason: cite.SourceUnavailable, Message: "the source that this document declares cannot be read"}}
	}
	return d, err
}

// parseFrontMatter also reports whether text seems to declare a source. If not,
// it is parsed only if always is set.
func parseFrontMatter(text string, always bool) (front frontMatter, declares bool, err error) {
	matter, body := reading.FrontMatter(text)
	if body == 0 && strings.HasPrefix(text, "---\n") {
		matter, _, _ = strings.Cut(text, "\n\n")
	}
	for line := range strings.Lines(matter) {
		key, value, _ := strings.Cut(line, ":")
		value = strings.TrimSpace(value)
		key = strings.Trim(key, `"' `+"\t")
		declares = declares || key == "snapshot_sha256" || key == "source" && (value == "" || strings.ContainsAny(value[:1], "{[*&!#"))
	}
	switch {
	case body == 0 && declares:
		return front, true, errors.New("no --- line closes it")
	case body == 0 || !declares && !always:
		return front, false, nil
	}
	// The blank line stands for the opening ---, so that errors give true lines.
	if err := yaml.Unmarshal([]byte("\n"+matter), &front); err != nil {
		return front, declares, yamlError(err)
	}
	for _, node := range []*yaml.Node{&front.Source, &front.Snapshot, &front.Genre} {
		if node.Kind == yaml.AliasNode {
			*node = *node.Alias
		}
	}
	return front, declares, nil
}

func yamlError(err error) error {
	if e, ok := errors.AsType[*yaml.TypeError](err); ok {
		cause, _, _ := strings.Cut(e.Errors[0], " into ")
		return errors.New(strings.Replace(cause, "cannot unmarshal", "unexpected", 1))
	}
	return errors.New(strings.TrimPrefix(err.Error(), "yaml: "))
}

func digestOf(key, value string) (string, error) {
	digest := "sha256:" + strings.TrimPrefix(strings.ToLower(value), "sha256:")
	if !spelling.IsDigest(digest) {
		return "", fmt.Errorf("%s must be 64 hex digits", key)
	}
	return digest, nil
}

// ingest pins the snapshot that has the document's own name.
func ingest(name string, front frontMatter) (*judge.Declared, error) {
	digest, err := digestOf("snapshot_sha256", front.Snapshot.Value)
	slug := strings.TrimSuffix(strings.TrimSuffix(path.Base(name), path.Ext(name)), ".ingest")
	pin := cite.Pin{
		Path: path.Join(path.Dir(name), ".snapshots", slug+".md"), Origin: front.Source.Value,
		Digest: digest, Declared: true, Kind: cite.Prose,
	}
	forges := []string{"github.com", "raw.githubusercontent.com", "gist.github.com", "gitlab.com", "bitbucket.org"}
	if u, bad := url.Parse(pin.Origin); front.Genre.Value == "code-repository" || bad == nil && slices.Contains(forges, strings.TrimPrefix(u.Hostname(), "www.")) {
		pin.Kind = cite.Code
	}
	return &judge.Declared{Pin: pin}, err
}

// mapping reads a source mapping. It returns nil for somebody else's.
func mapping(node *yaml.Node, kind cite.Kind) (*judge.Declared, error) {
	var m sourceMapping
	err := node.Decode(&m)
	ours := m.Kind == "git" || m.Kind == "capture" || m.Kind != "" && m.Identity != "" && m.Revision != ""
	switch {
	case !ours:
		return nil, nil
	case err != nil:
		return nil, yamlError(err)
	case m.Text == string(cite.Code) || m.Text == string(cite.Prose):
		kind = cite.Kind(m.Text)
	case m.Text != "":
		return nil, errors.New("source.text must be code or prose")
	}
	d := &judge.Declared{Pin: cite.Pin{Origin: m.Identity, Kind: kind}}
	switch {
	case m.Kind != "git" && m.Kind != "capture":
		return nil, fmt.Errorf("source.kind is %q; it must be git or capture", m.Kind)
	case m.Path == "":
		return nil, errors.New("source.path is missing")
	case m.Kind == "capture":
		d.Pin.Path, d.Pin.Declared, d.Label = strings.ReplaceAll(m.Path, `\`, "/"), true, m.Revision
		d.Pin.Digest, err = digestOf("source.sha256", m.SHA256)
	case !spelling.IsCommit(m.Revision):
		return nil, errors.New("source.revision must be a commit id")
	default:
		d.Pin.Checkout, d.Pin.Commit = m.Path, strings.ToLower(m.Revision)
	}
	return d, err
}

// boundary returns the source of the set that file would be the boundary of, or
// nil if its folder is no set. An ordinary page may be called boundary.md too.
func (r *run) boundary(file string) (*judge.Declared, error) {
	_, noManifest := r.Root.Stat(path.Join(path.Dir(file), "ARTIFACT.yaml"))
	isSet := noManifest == nil
	raw, err := textfile.Read(r.Root, file, textfile.Document)
	var front frontMatter
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	} else if isSet = isSet || err != nil; err == nil {
		text, _ := textfile.Decode(raw)
		var declares bool
		front, declares, err = parseFrontMatter(withLineFeeds(text), true)
		isSet = isSet || err != nil && declares || front.RunID.Kind != 0 || front.Source.Tag == "!!null"
	}
	var d *judge.Declared
	if err == nil && front.Source.Kind == yaml.MappingNode {
		d, err = mapping(&front.Source, cite.Code)
		isSet = isSet || d != nil || err != nil
	}
	switch {
	case !isSet:
		return nil, nil
	case d != nil && err == nil:
		return d, nil
	}
	return &judge.Declared{Fault: &cite.Fault{
		Reason: cite.NoBoundary, Message: "this set has quotes, but no boundary declares their source",
		Hint: "give " + file + " front matter with source: {kind, identity, revision, path, sha256}",
	}}, err
}
