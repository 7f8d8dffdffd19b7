package git

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/sayswho-dev/sayswho/internal/durable"
)

// A Remote is a repository at an https address, and the proxy through which alone it is reached.
type Remote struct{ Address, Proxy string }

// A transfer is a scratch repository that receives objects. Nothing that a project may have
// committed is its configuration, and nothing half received is ever kept.
type transfer struct {
	Remote
	dir string
	// failed has why a revision was given up.
	failed map[string]error
}

// A lead is the way down to one file: an object, and the rest of the path below it.
type lead struct {
	revision string
	object   ID
	rest     string
}

// Bring copies some files of each of some revisions into the bare repository at dir, with the
// commits and trees that lead to them and nothing else. A revision is a commit or a tag. It
// returns why any revision was not brought.
func (r Remote) Bring(ctx context.Context, dir string, files map[string][]string) (map[string]error, error) {
	scratch, err := os.MkdirTemp("", "sayswho-fetch-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	t := &transfer{Remote: r, dir: filepath.Join(scratch, "objects.git"), failed: map[string]error{}}
	commits, err := t.commits(ctx, slices.Sorted(maps.Keys(files)))
	if err != nil {
		return nil, err
	}
	var kept []string
	var leads []lead
	for revision, c := range commits {
		kept = append(kept, string(c.ID))
		for _, file := range files[revision] {
			leads = append(leads, lead{revision, c.Tree, file})
		}
	}
	for len(leads) > 0 {
		ids := objectsOf(leads)
		kept = append(kept, ids...)
		if leads, err = t.descend(ctx, leads, ids); err != nil {
			return nil, err
		}
	}
	return t.failed, t.keep(ctx, dir, kept, commits)
}

func objectsOf(leads []lead) []string {
	ids := map[string]bool{}
	for _, l := range leads {
		ids[string(l.object)] = true
	}
	return slices.Sorted(maps.Keys(ids))
}

// commits brings the commit of each revision, without its history or its files.
func (t *transfer) commits(ctx context.Context, revisions []string) (map[string]Commit, error) {
	names := map[string]string{}
	var short []string
	for _, revision := range revisions {
		switch {
		case !validRevision(revision):
			t.failed[revision] = errors.New("it is not the name of a commit")
		case !isHex(revision):
			names[revision] = "refs/tags/" + revision + ":refs/tags/" + revision
		case len(revision) < len("3f2a9c1d")*5:
			short = append(short, revision)
		default:
			names[revision] = strings.ToLower(revision)
		}
	}
	// This also tells a server that does not answer from a commit that it lacks.
	if err := t.git(ctx, nil, "ls-remote", "origin", "HEAD"); err != nil {
		return nil, err
	}
	maps.Copy(names, t.lengthen(ctx, short))
	if len(names) > 0 && t.fetch(ctx, slices.Sorted(maps.Values(names)), "--depth=1") != nil {
		// One that the server lacks fails all that are asked for with it.
		for revision, name := range names {
			if err := t.fetch(ctx, []string{name}, "--depth=1"); err != nil {
				t.failed[revision] = err
			}
		}
	}
	repo := Open(t.dir)
	defer repo.Close()
	commits := map[string]Commit{}
	for revision, name := range names {
		name, _, _ = strings.Cut(name, ":")
		c, err := repo.Commit(name)
		if err = cmp.Or(t.failed[revision], err); err != nil {
			t.failed[revision] = err
			continue
		}
		commits[revision] = c
	}
	return commits, nil
}

func isHex(revision string) bool {
	return len(revision) >= len("3f2a9c1") && strings.Trim(revision, "0123456789abcdefABCDEF") == ""
}

// lengthen returns the whole ids of abbreviated commits. A server takes only whole ones, so
// they are looked for among the commits of its default branch.
func (t *transfer) lengthen(ctx context.Context, short []string) map[string]string {
	whole := map[string]string{}
	if len(short) == 0 {
		return whole
	}
	history := &transfer{Remote: t.Remote, dir: filepath.Join(filepath.Dir(t.dir), "history.git")}
	err := history.fetch(ctx, []string{"HEAD"})
	repo := &Repo{Dir: history.dir, Bare: true}
	defer repo.Close()
	for _, revision := range short {
		c, missing := repo.Commit(revision)
		if missing != nil {
			t.failed[revision] = cmp.Or(err, errors.New("it is not on the default branch; give its whole id"))
			continue
		}
		whole[revision] = string(c.ID)
	}
	return whole
}

// descend brings the objects of some leads, and returns the leads one folder further down.
func (t *transfer) descend(ctx context.Context, leads []lead, ids []string) ([]lead, error) {
	repo := Open(t.dir)
	defer repo.Close()
	// A server that knows no filters has sent everything already.
	if t.git(ctx, strings.NewReader(strings.Join(ids, "\n")+"\n"), "pack-objects", "--quiet", "--stdout") != nil {
		if err := t.fetch(ctx, ids); err != nil {
			return nil, err
		}
	}
	var next []lead
	for _, l := range leads {
		if l.rest == "" {
			continue
		}
		name, rest, _ := strings.Cut(l.rest, "/")
		entry, _, err := repo.child(l.object, name)
		switch {
		case err != nil, entry.Mode == Gitlink: // a check will say that there is no such file
		case entry.Mode == Dir:
			next = append(next, lead{l.revision, entry.ID, rest})
		default:
			next = append(next, lead{l.revision, entry.ID, ""})
		}
	}
	return next, nil
}

// fetch brings just the objects that are named.
func (t *transfer) fetch(ctx context.Context, names []string, options ...string) error {
	const mostNames = 500 // for the length of a command line
	for some := range slices.Chunk(names, mostNames) {
		args := slices.Concat([]string{"fetch", "--quiet", "--no-tags", "--filter=tree:0"}, options, []string{"origin"}, some)
		if err := t.git(ctx, nil, args...); err != nil {
			return err
		}
	}
	return nil
}

// keep adds objects to the repository at dir, as one pack that appears whole or not at all.
func (t *transfer) keep(ctx context.Context, dir string, ids []string, commits map[string]Commit) error {
	if len(ids) == 0 {
		return nil
	}
	if err := makeBare(dir); err != nil {
		return err
	}
	packs := filepath.Join(t.dir, "kept")
	if err := t.git(ctx, strings.NewReader(strings.Join(ids, "\n")+"\n"), "pack-objects", "--quiet", packs); err != nil {
		return err
	}
	// Git sees a pack once it has its index.
	for _, ending := range []string{".pack", ".idx"} {
		made, _ := filepath.Glob(packs + "-*" + ending)
		for _, name := range made {
			content, err := os.ReadFile(name)
			to := filepath.Join(dir, "objects", "pack", "pack"+strings.TrimPrefix(filepath.Base(name), "kept"))
			if err == nil {
				err = durable.WriteFile(to, content)
			}
			if err != nil {
				return err
			}
		}
	}
	for revision, c := range commits {
		if isHex(revision) || !filepath.IsLocal(revision) || strings.Contains(revision, "/") {
			continue
		}
		if err := durable.WriteFile(filepath.Join(dir, "refs", "tags", revision), []byte(c.ID+"\n")); err != nil {
			return err
		}
	}
	return nil
}

// makeBare makes the least that git takes for a repository.
func makeBare(dir string) error {
	for _, folder := range []string{"objects/pack", "refs/tags"} {
		if err := os.MkdirAll(filepath.Join(dir, filepath.FromSlash(folder)), 0o777); err != nil {
			return err
		}
	}
	return durable.WriteFile(filepath.Join(dir, "HEAD"), []byte("ref: refs/heads/main\n"))
}

// git runs a command in the scratch repository. Only ls-remote and fetch may use the network.
func (t *transfer) git(ctx context.Context, input *strings.Reader, args ...string) error {
	if err := makeBare(t.dir); err != nil {
		return err
	}
	// A fetch with a filter sets the repository up to fetch again whenever it lacks an object.
	defer os.Remove(filepath.Join(t.dir, "config"))
	var settings []setting
	isRemote := args[0] == "fetch" || args[0] == "ls-remote"
	if isRemote {
		settings = []setting{
			{"remote.origin.url", t.Address}, {"protocol.version", "2"}, {"fetch.negotiationAlgorithm", "noop"},
			{"credential.helper", ""}, {"http.proxyAuthMethod", "basic"}, {"gc.auto", "0"}, {"maintenance.auto", "false"},
		}
	}
	cmd := (&Repo{Dir: t.dir, Bare: true}).command(ctx, settings, args...)
	if input != nil {
		cmd.Stdin = input
	}
	if isRemote {
		t.confine(cmd)
	}
	cmd.WaitDelay = time.Second // its helper for https may outlive it
	_, err := output(cmd)
	if err != nil && strings.Contains(err.Error(), "could not read Username") {
		return fmt.Errorf("%s is private, or does not exist", t.Address)
	}
	return err
}

// confine lets a command speak https through the proxy alone. It gets no home folder, so the
// user's credentials and rewritings of addresses are not sent where a document points.
func (t *transfer) confine(cmd *exec.Cmd) {
	cmd.Env = append(cmd.Env,
		"GIT_ALLOW_PROTOCOL=https", "HOME="+t.dir, "XDG_CONFIG_HOME="+t.dir, "GIT_CONFIG_GLOBAL="+os.DevNull, "SSH_ASKPASS=",
		"NO_PROXY=", "no_proxy=", "https_proxy="+t.Proxy, "HTTPS_PROXY="+t.Proxy)
	// This outranks any proxy in the system's configuration, and is not on the command line, where others could read its key.
	config := fmt.Sprintf("[core]\n\trepositoryformatversion = 0\n\tbare = true\n[remote \"origin\"]\n\tproxy = %s\n", t.Proxy)
	_ = os.WriteFile(filepath.Join(t.dir, "config"), []byte(config), 0o600)
	if certificates := cmp.Or(os.Getenv("GIT_SSL_CAINFO"), os.Getenv("SSL_CERT_FILE")); certificates != "" {
		cmd.Env = append(cmd.Env, "GIT_SSL_CAINFO="+certificates)
	}
}
