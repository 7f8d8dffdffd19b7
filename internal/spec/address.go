package spec

import (
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/sayswho-dev/sayswho/internal/filekind"
	"github.com/sayswho-dev/sayswho/internal/origin"
)

const rfcEditor = "https://www.rfc-editor.org/rfc/"

// Canonical returns the one address of a specification, without its fragment. All the
// addresses of an RFC become https://www.rfc-editor.org/rfc/rfcN.
func Canonical(address string) string {
	address, _, _ = strings.Cut(address, "#")
	if name, ok := rfcName(address); ok {
		return rfcEditor + name
	}
	return address
}

// TextAddress returns where the text of a specification is published. For an RFC or an
// Internet-Draft, that is its plain text and not its web page.
func TextAddress(address string) string {
	address = Canonical(address)
	switch name := ietfName(address); {
	case strings.HasPrefix(address, rfcEditor+"rfc"):
		return address + ".txt"
	case isNumberedDraft(name):
		return "https://www.ietf.org/archive/id/" + name + ".txt"
	}
	return address
}

// IsIETF reports whether an address is that of an RFC, or of one version of an Internet-Draft.
func IsIETF(address string) bool {
	_, isRFC := rfcName(address)
	return isRFC || isNumberedDraft(ietfName(address))
}

// IsPlain reports whether an address is that of plain text or Markdown, and not of a web page.
func IsPlain(address string) bool {
	file := filekind.Of(TextAddress(address))
	return file.IsMarkdown() || file.Markup == filekind.PlainText && path.Ext(TextAddress(address)) == ".txt"
}

func isNumberedDraft(name string) bool {
	version := name[strings.LastIndexByte(name, '-')+1:]
	return strings.HasPrefix(name, "draft-") && len(version) == 2 && isNumber(version)
}

func isNumber(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }

// rfcName returns the "rfc9000" in any of that RFC's addresses.
func rfcName(address string) (string, bool) {
	number, ok := strings.CutPrefix(ietfName(address), "rfc")
	return "rfc" + strings.TrimLeft(number, "0"), ok && isNumber(number)
}

// ietfName returns the name of the document that an address at the IETF shows, or "".
func ietfName(address string) string {
	u, err := url.Parse(address)
	if err != nil {
		return ""
	}
	hosts := []string{"rfc-editor.org", "ietf.org", "tools.ietf.org", "datatracker.ietf.org"}
	folder, name := path.Split(strings.TrimRight(u.Path, "/"))
	folders := []string{"/rfc/", "/html/", "/doc/", "/doc/html/", "/id/", "/doc/id/", "/archive/id/"}
	if !slices.Contains(hosts, strings.TrimPrefix(strings.ToLower(u.Host), "www.")) || !slices.Contains(folders, folder) {
		return ""
	}
	for _, ext := range []string{".txt", ".html", ".xml", ".pdf"} {
		name = strings.TrimSuffix(name, ext)
	}
	return name
}

// FileName returns HOST/PATH.txt, the path under which duvet keeps the text at an address.
// It is "" for what is not the http or https address of a document.
func FileName(address string) string { return FileNameAsWritten(Canonical(address)) }

// FileNameAsWritten is FileName, but does not replace the address of an RFC by its canonical one.
func FileNameAsWritten(address string) string {
	u, err := url.Parse(address)
	if _, invalid := origin.Of(address); err != nil || invalid != nil {
		return ""
	}
	name := path.Clean("/" + u.EscapedPath())
	host := strings.ToLower(u.Hostname())
	if name == "/" || strings.Trim(host, ".") == "" || strings.Contains(host, ":") {
		return ""
	}
	return host + strings.TrimSuffix(name, path.Ext(name)) + ".txt"
}

// The folders in which duvet keeps specifications, from the root of its project.
const (
	DuvetFolder = ".duvet/specifications"
	// OldFolder is that of projects that have no .duvet folder.
	OldFolder = "specs"
)

// FolderOf returns the folder of specifications that a file shows there to be, or "". The file
// is duvet's config, or lies under such a folder's HOST.
func FolderOf(file string) string {
	if before, _, ok := strings.Cut("/"+file, "/.duvet/"); ok {
		return strings.TrimPrefix(before+"/"+DuvetFolder, "/")
	}
	before, after, ok := strings.Cut("/"+file, "/"+OldFolder+"/")
	host, _, isFolder := strings.Cut(after, "/")
	domain := path.Ext(host)
	isKept := strings.HasSuffix(file, ".txt") || strings.HasSuffix(file, ".toml")
	if !ok || !isFolder || !isKept || len(domain) < len(".io") || strings.ContainsAny(domain, "0123456789") {
		return ""
	}
	return strings.TrimPrefix(before+"/"+OldFolder, "/")
}

// AddressOf returns the address of the RFC that duvet keeps at a path, or "". The paths of
// other texts have lost their extensions.
func AddressOf(file string) string {
	_, kept, ok := strings.Cut(file, FolderOf(file)+"/")
	if address := "https://" + kept; ok && FolderOf(file) != "" && IsIETF(address) && FileName(address) == kept {
		return strings.TrimSuffix(address, ".txt")
	}
	return ""
}

// Expand turns a name such as rfc9000 or RFC9000#section-4 into its address, and leaves anything else.
func Expand(name string) string {
	document, _, _ := strings.Cut(name, "#")
	number, ok := strings.CutPrefix(strings.ToLower(document), "rfc")
	if number = strings.TrimLeft(number, " -"); ok && isNumber(number) {
		return rfcEditor + "rfc" + number + name[len(document):]
	}
	return name
}
