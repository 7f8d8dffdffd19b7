package git

import (
	"bufio"
	"bytes"
	"crypto/sha1"
	"encoding/hex"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/sayswho-dev/sayswho/internal/textfile"
)

// plant puts in r's cache a tree of the names in a list. The first byte of an
// item chooses its mode and its id.
func plant(r *Repo, list string) (ID, map[string]Entry) {
	entries, written := map[string]Entry{}, map[string]string{}
	for item := range strings.SplitSeq(list, "/") {
		if len(item) < 2 || strings.Contains(item, "\x00") {
			continue
		}
		kind, id, key := int(item[0])%5, sha1.Sum([]byte(item[:1])), item[1:]
		mode := [...]Mode{File, File, Dir, Symlink, Gitlink}[kind]
		if mode == Dir {
			key += "/"
		}
		entries[key] = Entry{mode, ID(hex.EncodeToString(id[:]))}
		written[key] = fmt.Sprintf("%s %s\x00%s", [...]string{"100644", "100755", "40000", "120000", "160000"}[kind], item[1:], id)
	}
	var data []byte
	for _, key := range slices.Sorted(maps.Keys(written)) {
		data = append(data, written[key]...)
	}
	id := BlobID(string(data), "")
	r.trees.trees[id] = data
	return id, entries
}

// Objects are read whole and in step, whatever they hold, and a diff of two
// trees lists exactly the entries that differ.
func FuzzObjects(f *testing.F) {
	f.Add("2a/4a.b/5link/6sub/3a b", "4a/3a.b/5link/2é\n")
	f.Add("40000 x\x00", "\n3f2a9c1 blob 1\n")
	f.Fuzz(func(t *testing.T, a, b string) {
		p := process{out: bufio.NewReader(strings.NewReader(fmt.Sprintf("1 blob %d\n%s\nx missing\n2 blob %d\n%s\n", len(a), a, len(b), b)))}
		for _, want := range []struct {
			id   ID
			data string
			err  error
		}{{"1", a, nil}, {"", "", ErrMissing}, {"2", b, nil}} {
			if id, data, err := p.answer(textfile.Source); id != want.id || string(data) != want.data || !errors.Is(err, want.err) {
				t.Fatalf("read %s %q, %v; want %+v", id, data, err, want)
			}
		}

		var read []byte
		for c := (cursor{rest: []byte(a), idSize: sha1.Size}); c.next(); {
			if read = append(read, c.raw...); c.entry().Mode == 0 || !bytes.HasPrefix([]byte(a), read) {
				t.Fatalf("%q is no entry of %q", c.raw, a)
			}
		}

		r := &Repo{trees: treeCache{trees: map[ID][]byte{}}}
		from, entries := plant(r, a)
		to, want := plant(r, b)
		err := r.Diff(from, to, func(name string, old, now Entry) bool {
			if old.Mode == Dir || now.Mode == Dir {
				name += "/"
			}
			if old == now || entries[name] != old {
				t.Fatalf("%q goes from %v to %v, but it is %v", name, old, now, entries[name])
			}
			if entries[name] = now; now.Mode == 0 {
				delete(entries, name)
			}
			return false
		})
		if err != nil || !maps.Equal(entries, want) {
			t.Fatalf("the diff leads to %v, %v; want %v", entries, err, want)
		}
	})
}

// Whatever a file is called and its commit says, each listing of real git gives
// them back.
func FuzzListings(f *testing.F) {
	f.Add("a b.md", "Add")
	f.Add("? \"x\"\t*", "x\n\nparent 3f2a9c1\ncommitter a 1 +0000")
	f.Add("-- ", "tree x")
	f.Fuzz(func(t *testing.T, name, message string) {
		t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
		ctx, r := t.Context(), &Repo{Dir: t.TempDir()}
		defer r.Close()
		git := func(args ...string) {
			cmd := r.command(ctx, []setting{{"user.name", "A 1 B"}, {"user.email", "a@b.example"}}, args...)
			cmd.Env = append(cmd.Env, "GIT_COMMITTER_DATE=1700000000 +0100")
			if _, err := output(cmd); err != nil && args[0] == "init" {
				t.Fatal(err)
			} else if err != nil {
				t.Skip(err) // git refuses such a name or message
			}
		}
		if strings.ContainsAny(name, "/\\\r") || strings.HasPrefix(strings.ToLower(name), ".git") || os.WriteFile(filepath.Join(r.Dir, name), nil, 0o600) != nil {
			t.Skip("not a name that a document can cite")
		}
		git("init", "--template=")
		_, others, _ := r.Files(ctx)
		if dirty, err := r.Dirty(ctx); !slices.Equal(dirty, []string{name}) || !slices.Equal(others, []Indexed{{Path: name}}) {
			t.Fatalf("%q is dirty as %q and new as %v: %v", name, dirty, others, err)
		}
		git("add", ".")
		git("commit", "--cleanup=verbatim", "--message="+message)
		head, err := r.Commit("HEAD")
		if err != nil || head.Parents != nil || head.Time != 1700000000 {
			t.Fatalf("HEAD is %+v, %v", head, err)
		}
		tracked, _, _ := r.Files(ctx)
		if place, err := r.Find(head, name); place.ID != BlobID("", head.ID) || !slices.Equal(tracked, []Indexed{{Path: name}}) {
			t.Fatalf("%q is tracked as %v and found as %v: %v", name, tracked, place.Entry, err)
		}
		added, _ := r.EverAdded(ctx, head.ID, []string{name})
		if touching, err := r.Touching(ctx, head.ID, name); !slices.Equal(touching, []ID{head.ID}) || !slices.Equal(added, []string{name}) {
			t.Fatalf("%q was added as %q and touched by %v: %v", name, added, touching, err)
		}
	})
}
