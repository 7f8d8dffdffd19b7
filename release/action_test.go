package main

import (
	"cmp"
	"crypto/rand"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
)

// A job stands in for GitHub's runner. It runs the steps of action.yml, and
// knows only as much of expressions and of other actions as that file needs.
type job struct {
	place                     // the workspace
	context map[string]string // such as "inputs.since"
	action  string            // the action's folder
	runner  place
	// restored and saved are the folders of the cache that the last run read and wrote.
	restored, saved []string
}

// download is the project as GitHub hands it to a job: with no .git.
var download = once("action", func(p place) {
	project(p.T).git("checkout-index", "--all", "--prefix="+p.dir+"/")
})

// cache is the cache that all jobs share.
var cache = once("cache", func(place) {})

func (j *job) expand(text string) string {
	return regexp.MustCompile(`\$\{\{.*?\}\}`).ReplaceAllStringFunc(text, func(expression string) (value string) {
		for name := range strings.SplitSeq(strings.Trim(expression, "${} "), " || ") {
			value = cmp.Or(value, j.context[name])
		}
		return value
	})
}

// holds reports whether a step with some condition runs, after one that failed or none.
func (j *job) holds(condition string, failed bool) bool {
	condition, always := strings.CutPrefix(condition, "always() && ")
	for term := range strings.SplitSeq(condition, " && ") {
		name, test, _ := strings.Cut(term, " ")
		switch {
		case term == "":
		case test != "== 'true'" && test != "!= 'true'":
			j.Fatalf("cannot evaluate %q", term)
		case (j.context[name] == "true") != (test == "== 'true'"):
			return false
		}
	}
	return always || !failed
}

// restore copies what was saved under a key, or else under one with a prefix, and reports whether it was the key.
func (j *job) restore(path, key, prefix string) bool {
	saved, _ := filepath.Glob(cache(j.T).path(key))
	isExact := saved != nil
	if !isExact && prefix != "" {
		saved, _ = filepath.Glob(cache(j.T).path(prefix + "*"))
	}
	if saved != nil {
		j.check(os.CopyFS(path, os.DirFS(saved[0])))
		j.restored = append(j.restored, saved[0])
	}
	return isExact
}

// ends runs the action with inputs given as NAME=VALUE, and returns its log.
func (j *job) ends(want int, inputs ...string) (log string) {
	j.Helper()
	var action struct {
		Inputs map[string]struct{ Default string }
		Runs   struct {
			Steps []struct {
				ID, If, Uses, Run, Shell string
				With, Env                map[string]string
			}
		}
	}
	j.check(yaml.Unmarshal([]byte(project(j.T).read("action.yml")), &action))
	for name, input := range action.Inputs {
		j.context["inputs."+name] = input.Default
	}
	for _, input := range inputs {
		name, value, _ := strings.Cut(input, "=")
		j.context["inputs."+name] = value
	}
	j.runner, j.restored, j.saved = temp(j.T), nil, nil
	j.context["github.sha"] = rand.Text() // each run is of a new commit
	maps.DeleteFunc(j.context, func(name, _ string) bool { return strings.HasPrefix(name, "steps.") })
	status := 0
	for _, step := range action.Runs.Steps {
		if !j.holds(step.If, status != 0) {
			continue
		}
		j.runner.write("output", "")
		saved, path := cache(j.T).path(j.expand(step.With["key"])), j.expand(step.With["path"])
		switch uses, _, _ := strings.Cut(step.Uses, "@"); {
		case uses == "actions/cache/restore":
			if j.restore(path, j.expand(step.With["key"]), j.expand(step.With["restore-keys"])) {
				j.runner.write("output", "cache-hit=true")
			}
		case uses == "actions/cache/save":
			j.check(os.CopyFS(saved, os.DirFS(path)))
			j.saved = append(j.saved, saved)
		case uses != "" || step.Shell != "bash" || strings.Contains(step.Run, "${{"):
			j.Fatalf("a step must be bash with no expression in it, where there is Go: %+v", step)
		default:
			p := j.with("GITHUB_ACTION_PATH="+j.action, "GITHUB_WORKSPACE="+j.dir, "RUNNER_OS=Linux", "RUNNER_ARCH=X64",
				"RUNNER_TEMP="+j.runner.dir, "GITHUB_OUTPUT="+j.runner.path("output"), "GITHUB_PATH="+j.runner.path("path"),
				"GITHUB_STEP_SUMMARY="+j.runner.path("summary"))
			for name, value := range step.Env {
				p = p.with(name + "=" + j.expand(value))
			}
			var out string
			out, status = p.try("bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step.Run)
			log += out + "\n"
		}
		for line := range strings.Lines(j.runner.read("output")) {
			name, value, _ := strings.Cut(strings.TrimSpace(line), "=")
			j.context["steps."+step.ID+".outputs."+name] = value
		}
	}
	if status != want {
		j.Fatalf("exit status %d, want %d\n%s", status, want, log)
	}
	return log
}

// checkout does as actions/checkout does by default: one commit, and no branch.
func checkout(origin place, ref string, event map[string]string) *job {
	j := &job{place: temp(origin.T), action: download(origin.T).dir, context: map[string]string{"github.action_ref": testVersion}}
	maps.Copy(j.context, event)
	j.git("init", "-q")
	j.git("remote", "add", "origin", origin.url())
	j.git("fetch", "-q", "--no-tags", "--depth=1", "origin", ref)
	j.git("checkout", "-q", "FETCH_HEAD")
	return j
}

// pullRequest returns a repository with a request to change some files, and its
// event. Its main had a false quote before the request, and gained one after.
func pullRequest(t *testing.T, files ...string) (place, map[string]string) {
	origin := temp(t)
	origin.commit("client.go", client, "quote.md", quoted, "docs/reference.md", cites)
	base := origin.commit("old.md", wrong)
	origin.git("tag", "v1.0.0")
	origin.git("checkout", "-q", "--detach")
	head := origin.commit(files...)
	origin.git("update-ref", "refs/pull/1/head", head)
	origin.git("checkout", "-q", "main")
	origin.commit("later.md", "# Later\n\n"+wrong)
	origin.git("checkout", "-q", "--detach")
	origin.git("merge", "-q", "--no-edit", head)
	origin.git("update-ref", "refs/pull/1/merge", "HEAD")
	origin.git("checkout", "-q", "main")
	return origin, map[string]string{"github.event.pull_request.base.sha": base, "github.event.pull_request.head.sha": head}
}

// annotated compares the annotations of files, each as "LEVEL FILE".
func annotated(t *testing.T, log string, want ...string) {
	t.Helper()
	var got []string
	for _, m := range regexp.MustCompile(`(?m)^::(\w+) file=([^,]+),`).FindAllStringSubmatch(log, -1) {
		got = append(got, m[1]+" "+m[2])
	}
	if strings.Join(got, ", ") != strings.Join(want, ", ") {
		t.Errorf("annotations are %q, want %q\n%s", got, want, log)
	}
}

func TestActionBuildsOnceForEachSource(t *testing.T) {
	origin, event := pullRequest(t, "new.md", quoted)
	j := checkout(origin, "refs/pull/1/merge", event)
	j.action = j.TempDir()
	j.check(os.CopyFS(j.action, os.DirFS(download(t).dir)))
	source := place{T: t, dir: j.action}
	j.place = j.with("GOOS=plan9", "GOFLAGS=-mod=vendor", "GOWORK=/absent/go.work") // the job's own
	source.write("note", "no other test has built this source")
	for _, want := range []bool{true, false} {
		j.ends(0)
		if built := len(j.saved) == 2; built != want {
			t.Errorf("saved %q, want the program among them: %v", j.saved, want)
		}
	}
	works(t, strings.TrimSpace(j.runner.read("path"))+"/sayswho")
	source.write("go.mod", "not a module")
	contains(t, j.ends(1), "go.mod")
}

func TestActionKeepsHistoryAfterAFailedCheck(t *testing.T) {
	origin, _ := pullRequest(t, "new.md", quoted)
	j := checkout(origin, "main", nil)
	j.ends(1)
	kept, _ := filepath.Glob(filepath.Join(j.saved[len(j.saved)-1], "*.history"))
	if len(kept) == 0 {
		t.Errorf("saved %q, and no history in the last", j.saved)
	}
	annotated(t, j.ends(1), "error later.md", "error old.md")
	if len(j.restored) != 2 {
		t.Errorf("restored %q, want the program and the history", j.restored)
	}
}

func TestActionReportsOnlyThePullRequest(t *testing.T) {
	origin, event := pullRequest(t, "client.go", strings.Replace(client, "= 3\n", "= 5\n", 1), "new.md", "# New\n\n> const timeoutSeconds = 3000\n> --- `client.go:5`\n")
	queue := map[string]string{
		"github.event.merge_group.base_sha": origin.git("rev-parse", "main"),
		"github.event.merge_group.head_sha": origin.git("rev-parse", "refs/pull/1/merge"),
	}
	for _, j := range []*job{
		checkout(origin, "refs/pull/1/merge", event), checkout(origin, "refs/pull/1/head", event), checkout(origin, "refs/pull/1/merge", queue),
	} {
		annotated(t, j.ends(1), "error new.md", "error quote.md")
		contains(t, j.runner.read("summary"), "<code>new.md:4</code>")
		if status := j.git("status", "--porcelain"); status != "" {
			t.Errorf("the action wrote in the workspace:\n%s", status)
		}
	}
}

func TestActionInputs(t *testing.T) {
	origin, event := pullRequest(t, "client.go", strings.Replace(client, "= 30", "= 60", 1),
		"new.md", "> words\n> --- `client.go:1` @ `0123456789abcdef0123456789abcdef01234567`\n")
	j := checkout(origin, "refs/pull/1/merge", event)
	annotated(t, j.ends(0), "warning docs/reference.md", "notice new.md")
	annotated(t, j.ends(1, "fail-on=warning"), "warning docs/reference.md", "notice new.md")
	annotated(t, j.ends(1, "strict=true"), "warning docs/reference.md", "error new.md")
	annotated(t, j.ends(0, "since=origin/main"), "warning docs/reference.md", "notice new.md")
	annotated(t, j.ends(1, "since=v1.0.0"), "warning docs/reference.md", "error later.md", "notice new.md")
	annotated(t, j.ends(1, "since="), "warning docs/reference.md", "error later.md", "notice new.md", "error old.md")
	j.write("a folder/sayswho.toml", "")
	j.write("a folder/client.go", client)
	j.write("a folder/own.md", wrong)
	annotated(t, j.ends(1, "working-directory=a folder"), "error a folder/own.md")

	contains(t, j.ends(2, "strict=yes"), `::error title=sayswho::strict is "true" or "false", not "yes"`)
	contains(t, j.ends(2, "fail-on=100%\n::notice::"), `not "100%25%0A::notice::"`)
	contains(t, j.ends(2, "working-directory=absent"), `"absent" is not a folder`)
	contains(t, j.ends(2, "since=$(echo HEAD) --fix"), "$(echo HEAD) --fix")
}

func TestActionChecksAllWithoutAChange(t *testing.T) {
	origin, event := pullRequest(t, "new.md", quoted)
	annotated(t, checkout(origin, "main", nil).ends(1), "error later.md", "error old.md")
	// pull_request_target checks out the base, in which no citation is new.
	log := checkout(origin, "main", event).ends(1)
	annotated(t, log, "error later.md", "error old.md")
	contains(t, log, "::warning title=sayswho::The checkout does not hold the pull request")
}

func TestActionNeverPassesForWantOfHistory(t *testing.T) {
	origin, event := pullRequest(t, "new.md", quoted)
	j := checkout(origin, "refs/pull/1/merge", event)
	j.git("remote", "set-url", "origin", origin.in("absent").url())
	contains(t, j.ends(2), `::error title=sayswho::The checkout is shallow, and its history could not be fetched. Give actions/checkout "fetch-depth: 0".`)

	// With "fetch-depth: 0" it needs no remote.
	j.git("fetch", "-q", "--unshallow", origin.url(), "refs/pull/1/merge")
	annotated(t, j.ends(0))
	j.git("config", "remote.origin.promisor", "true")
	contains(t, j.ends(0), "::warning title=sayswho::The checkout is partial")

	j.write(".git/HEAD", "")
	j.place = j.with("GIT_CEILING_DIRECTORIES=" + j.path(".."))
	contains(t, j.ends(2), "Run actions/checkout first")
}
