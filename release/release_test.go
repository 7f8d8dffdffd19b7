package main

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"
	"time"
)

var hostFolder = "sayswho_0.7.3_" + host.os + "_" + host.arch

func TestSameCommitSameBytes(t *testing.T) {
	first, p := released(t), temp(t)
	p.write("gitconfig", "[core]\nautocrlf = true\n[tar]\numask = 077\n")
	p.write("goenv", "GOFLAGS=-tags=man\nGOEXPERIMENT=nogreenteagc\n")
	p.write("go.work", "go 1.26.0\n")
	p = p.with("GIT_CONFIG_GLOBAL="+p.path("gitconfig"), "GOENV="+p.path("goenv"), "GOWORK="+p.path("go.work"),
		"TZ=Asia/Tokyo", "LC_ALL=C", "TMPDIR="+p.dir, "USER=other", "SAYSWHO_STORE=other.db",
		"GOFLAGS=-gcflags=-N -buildvcs=true", "GOAMD64=v3", "GOARM64=v9.0", "GOFIPS140=latest", "CGO_ENABLED=1")
	p.git("clone", "-q", "--depth=1", "--no-tags", project(t).url(), "another folder")
	p = p.in("another folder")
	p.write("internal/web/static/ignored.prof", "git ignores this, and Go would embed it")
	p.write("docs/ignored.prof", "and this would be packed")
	p.in("docs").run("sh", "-c", `umask 077 && exec "$@"`, "sh", first.path("release"), "-version", testVersion, "-only", host.String())

	archive := first.read("dist/" + hostFolder + ".tar.gz")
	if p.read("dist/"+hostFolder+".tar.gz") != archive {
		t.Error("the two archives differ")
	}
	if got, want := p.read("dist/SHA256SUMS"), fmt.Sprintf("%x  %s.tar.gz\n", sha256.Sum256([]byte(archive)), hostFolder); got != want {
		t.Errorf("SHA256SUMS is %q, want %q", got, want)
	}
	if status := p.git("status", "--porcelain"); status != "" {
		t.Errorf("a release leaves the tree dirty:\n%s", status)
	}
}

func TestVersionAndDate(t *testing.T) {
	p := temp(t)
	id := p.commit()
	t.Chdir(p.dir)
	is := func(asked, version, date string) {
		t.Helper()
		s, err := identify(t.Context(), asked)
		if got := s.date.Format(time.RFC3339); err != nil || s.version != version || got != date {
			t.Errorf("got %s of %s (%v), want %s of %s", s.version, got, err, version, date)
		}
	}
	p.git("tag", "nightly")
	is("", "v0.0.0-20260203233000-"+id[:12], testDate)
	is("v1.0.0-rc.1", "v1.0.0-rc.1", testDate)
	p.git("tag", "-a", "-m", "release", "v1.0.0")
	is("", "v1.0.0", testDate)
	t.Setenv("SOURCE_DATE_EPOCH", "86400")
	is("v1.0.0", "v1.0.0", "1970-01-02T00:00:00Z")
}

func TestRefusals(t *testing.T) {
	for _, c := range []struct {
		want, version, only string
		prepare             func(place)
	}{
		{want: " M a.txt", prepare: func(p place) { p.write("a.txt", "edited") }},
		{want: "?? b.txt", prepare: func(p place) { p.git("config", "status.showUntrackedFiles", "no"); p.write("b.txt", "") }},
		{want: "made in a clone", prepare: func(p place) { p.write(".git/HEAD", "") }},
		{want: "v1.0.0 is the tag of", version: "v1.0.0", prepare: func(p place) { p.git("tag", "v1.0.0"); p.commit() }},
		{want: "choose one with -version", prepare: func(p place) { p.git("tag", "v1.0.0"); p.git("tag", "v1.0.0-rc.1") }},
		{want: "SOURCE_DATE_EPOCH is seconds", prepare: func(p place) { p.Setenv("SOURCE_DATE_EPOCH", "2026-01-01") }},
		{want: "-version takes", version: "1.0.0"},
		{want: "-version takes", version: "v1.0.0 -X main.x=y"},
		{want: `"linux/386" is not one of`, only: "linux/amd64,linux/386"},
	} {
		t.Run(c.want, func(t *testing.T) {
			p := temp(t)
			p.commit("a.txt", "")
			t.Chdir(p.dir)
			t.Setenv("GIT_CEILING_DIRECTORIES", p.path(".."))
			if c.prepare != nil {
				c.prepare(p)
			}
			contains(t, fmt.Sprint(release(t.Context(), c.version, "", c.only, io.Discard)), c.want)
			if _, err := os.Stat("dist"); err == nil {
				t.Error("it made dist all the same")
			}
		})
	}
}

func TestWindowsGetsAZip(t *testing.T) {
	p := temp(t)
	files := []file{{name: "sayswho.exe", data: []byte("MZ"), executable: true}, {name: "docs/a.md", data: []byte("a")}}
	date := time.Date(2026, 2, 3, 23, 30, 0, 0, time.UTC)
	packed := func(date time.Time) (file, *zip.Reader) {
		archive, err := pack(target{"windows", "arm64"}, "v1.0.0", date, files)
		p.check(err)
		r, err := zip.NewReader(bytes.NewReader(archive.data), int64(len(archive.data)))
		p.check(err)
		return archive, r
	}
	first, r := packed(date)
	program, err := fs.ReadFile(r, "sayswho_1.0.0_windows_arm64/sayswho.exe")
	if first.name != "sayswho_1.0.0_windows_arm64.zip" || string(program) != "MZ" || !r.File[0].Modified.Equal(date) {
		t.Errorf("%s has %q of %s (%v)", first.name, program, r.File[0].Modified, err)
	}
	slices.Reverse(files)
	if second, _ := packed(date.In(time.FixedZone("east", 9*3600))); !bytes.Equal(first.data, second.data) {
		t.Error("the zip depends on the time zone, or on the order of its files")
	}
	if _, r := packed(time.Unix(0, 0)); r.File[0].Modified.Year() != 1980 {
		t.Errorf("1970 is stored as %s, want the first date that a zip has", r.File[0].Modified)
	}
}

func TestTermsOfLinkedPackagesOnly(t *testing.T) {
	p := temp(t)
	for _, name := range []string{"NOTICE", "license.go", "fork/COPYING.txt", "fork/used/a.go", "unused/LICENSE"} {
		p.write(name, "terms")
	}
	files, err := component{p.dir, []string{"fork/used"}}.terms()
	p.check(err)
	var names []string
	for _, f := range files {
		names = append(names, f.name)
	}
	if got := strings.Join(names, " "); got != "NOTICE fork/COPYING.txt" {
		t.Errorf("got %s", got)
	}
	_, err = component{p.dir, []string{"."}}.terms()
	contains(t, fmt.Sprint(err), "no licence file")
}
