// Release writes the archives of the commit that is checked out, and their sums.
//
//	go run ./release [-version vX.Y.Z] [-out DIR] [-only OS/ARCH,...]
//
// The same commit, version and Go toolchain give the same bytes. Dates are the
// commit's, or SOURCE_DATE_EPOCH.
package main

import (
	"context"
	"crypto/sha256"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
)

// A target is a platform that gets an archive.
type target struct{ os, arch string }

func (t target) String() string { return t.os + "/" + t.arch }

var targets = []target{
	{"darwin", "amd64"}, {"darwin", "arm64"},
	{"linux", "amd64"}, {"linux", "arm64"},
	{"windows", "amd64"}, {"windows", "arm64"},
}

func main() {
	version := flag.String("version", "", "name the release `vX.Y.Z` (default the commit's tag, else its date and id)")
	out := flag.String("out", "", "write to `DIR` (default dist, at the top of the repository)")
	only := flag.String("only", "", "build only these `OS/ARCH,...`")
	flag.Parse()
	if flag.NArg() > 0 {
		fmt.Fprintf(os.Stderr, "release takes only flags, not %q\n", flag.Arg(0))
		flag.Usage()
		os.Exit(2)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := release(ctx, *version, *out, *only, os.Stdout)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "release:", err)
		os.Exit(1)
	}
}

func release(ctx context.Context, version, out, only string, log io.Writer) error {
	chosen, err := choose(only)
	if err != nil {
		return err
	}
	src, err := identify(ctx, version)
	if err != nil {
		return err
	}
	if out == "" {
		out = filepath.Join(src.repo, "dist")
	}
	if err := os.MkdirAll(out, 0o777); err != nil {
		return err
	}
	scratch, err := os.MkdirTemp("", "sayswho-release-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	b, err := newBuilder(ctx, src, scratch)
	if err != nil {
		return err
	}
	fmt.Fprintf(log, "sayswho %s, from %s with %s\n", src.version, src.commit, b.goVersion)

	// Nothing is written until all is built, so a failure leaves an earlier release whole.
	var results []file
	var sums []byte
	for _, t := range chosen {
		archive, err := b.archive(ctx, t)
		if err != nil {
			return fmt.Errorf("%s: %w", t, err)
		}
		fmt.Fprintf(log, "%5.1f MB  %s\n", float64(len(archive.data))/1e6, archive.name)
		results = append(results, archive)
		sums = fmt.Appendf(sums, "%x  %s\n", sha256.Sum256(archive.data), archive.name)
	}
	for _, f := range append(results, file{name: "SHA256SUMS", data: sums}) {
		if err := os.WriteFile(filepath.Join(out, f.name), f.data, 0o666); err != nil {
			return err
		}
	}
	fmt.Fprintln(log, "written to", out)
	return nil
}

// choose returns the targets that -only names, in the usual order.
func choose(only string) ([]target, error) {
	if only == "" {
		return targets, nil
	}
	names := strings.Split(strings.ReplaceAll(only, " ", ""), ",")
	for _, name := range names {
		if !slices.ContainsFunc(targets, func(t target) bool { return t.String() == name }) {
			return nil, fmt.Errorf("-only: %q is not one of %v", name, targets)
		}
	}
	return slices.DeleteFunc(slices.Clone(targets), func(t target) bool { return !slices.Contains(names, t.String()) }), nil
}
