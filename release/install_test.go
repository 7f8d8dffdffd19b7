package main

import (
	"debug/buildinfo"
	"debug/elf"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/sayswho-dev/sayswho/internal/need"
)

const module = "github.com/sayswho-dev/sayswho"

var unpacked = once("unpacked", func(p place) {
	p.run("tar", "-xpzf", released(p.T).path("dist", hostFolder+".tar.gz"))
})

// installed returns the folder of the unpacked archive, which is first on PATH.
func installed(t *testing.T) place {
	p := unpacked(t).in(hostFolder)
	return p.with("PATH=" + p.dir + string(os.PathListSeparator) + os.Getenv("PATH"))
}

func TestInstallFromArchive(t *testing.T) {
	p := installed(t)
	works(t, p.path("sayswho"))
	contains(t, p.exits(2, p.path("sayswho"), "man", "pages", "today"), "unknown command")
	for name, mode := range map[string]os.FileMode{"sayswho": 0o755, "LICENSE": 0o644, "README.md": 0o644, "docs/findings.md": 0o644} {
		info, err := os.Stat(p.path(name))
		p.check(err)
		if date := info.ModTime().UTC().Format(time.RFC3339); info.Mode() != mode || date != testDate {
			t.Errorf("%s is %s of %s, want %s of %s", name, info.Mode(), date, mode, testDate)
		}
	}
	if strings.Contains(p.read("sayswho"), module+"/release") {
		t.Error("the program links the release's code")
	}
	if host.os == "linux" {
		program, err := elf.Open(p.path("sayswho"))
		p.check(err)
		defer program.Close()
		if program.Section(".interp") != nil {
			t.Error("the program is not static")
		}
	}
}

func TestNoticesNameAllThatIsLinked(t *testing.T) {
	p := installed(t)
	info, err := buildinfo.ReadFile(p.path("sayswho"))
	p.check(err)
	want := []string{"Go " + strings.TrimPrefix(info.GoVersion, "go")}
	for _, dep := range info.Deps {
		want = append(want, dep.Path+" "+dep.Version)
	}
	notices := p.read("THIRD-PARTY-NOTICES.txt")
	var got []string
	for _, heading := range regexp.MustCompile(`(?m)^={80}\n(.+): \S+\n={80}\n\n\s*\S`).FindAllStringSubmatch(notices, -1) {
		got = append(got, heading[1])
	}
	slices.Sort(want)
	if got = slices.Compact(got); !slices.Equal(got, want) {
		t.Errorf("there are notices for\n%q\nbut the program links\n%q", got, want)
	}
}

func TestCompletions(t *testing.T) {
	for _, c := range []struct{ shell, file, script string }{
		// The function stands in for the bash-completion package.
		{"bash", "sayswho.bash", `_get_comp_words_by_ref() { words=(sayswho check --format sa) cword=3 cur=sa prev=--format; }
			source completions/sayswho.bash && set -- $(complete -p sayswho) && "${@: -2:1}"; echo "${COMPREPLY[@]}"`},
		{"fish", "sayswho.fish", `source completions/sayswho.fish; complete -C 'sayswho check --format sa'`},
		{"zsh", "_sayswho", ""},
		{"powershell", "sayswho.ps1", ""},
	} {
		t.Run(c.shell, func(t *testing.T) {
			p := installed(t)
			if strings.TrimSpace(p.read("completions/"+c.file)) != p.run(p.path("sayswho"), "completion", c.shell) {
				t.Error("the file is not what the program prints")
			}
			if c.script != "" {
				need.Program(t, c.shell)
				contains(t, p.run(c.shell, "-c", c.script), "sarif")
			}
		})
	}
}

// Each command that help lists has a page, in which man shows all of its help.
func TestManPagesSayWhatHelpSays(t *testing.T) {
	need.Program(t, "groff")
	p := installed(t)
	squeeze := func(text string) string { return strings.Join(strings.Fields(text), " ") }
	heading := regexp.MustCompile(`^[A-Z][\w' ]*:$`)
	pages := 0
	for queue := [][]string{{"sayswho"}}; len(queue) > 0; queue = queue[1:] {
		words := queue[0]
		name := strings.Join(words, "-")
		page := squeeze(p.run("groff", "-man", "-Tutf8", "-P-cbou", "-ww", "-rLL=200n", "man/man1/"+name+".1"))
		if !strings.HasPrefix(page, strings.ToUpper(name)+"(1)") {
			t.Errorf("groff warns about %s: %.200s", name, page)
		}
		contains(t, page, "sayswho "+testVersion+" 2026-02-03")
		pages++
		section := ""
		for line := range strings.SplitSeq(p.run(p.path("sayswho"), append([]string{"help", "--all"}, words[1:]...)...), "\n") {
			sub, short, _ := strings.Cut(squeeze(line), " ")
			switch {
			case heading.MatchString(line) && (section != "" || line == "Usage:"):
				section = line
			case line == "" || section != "" && (sub == "help" || sub == "Use"):
			case slices.Contains([]string{"", "Usage:", "Aliases:", "Examples:", "Flags:", "Global Flags:"}, section):
				contains(t, page, squeeze(line))
			default:
				contains(t, page, name+"-"+sub+"(1) "+short)
				queue = append(queue, append(slices.Clone(words), sub))
			}
		}
	}
	if files, _ := filepath.Glob(p.path("man", "man1", "*")); len(files) != pages {
		t.Errorf("there are %d pages for %d commands", len(files), pages)
	}
}

func TestManFindsThePages(t *testing.T) {
	need.Program(t, "groff")
	need.Program(t, "man")
	p := installed(t)
	contains(t, p.with("MANPATH="+p.path("man"), "MANPAGER=cat").run("man", "sayswho-check"), "SAYSWHO-CHECK(1)", "sayswho check --fix")
}

func TestInstallFromClone(t *testing.T) {
	p := temp(t)
	p.git("clone", "-q", project(t).url(), "clone")
	p.in("clone").with("GOBIN="+p.dir).run("go", "install", mainPackage)
	p.check(os.RemoveAll(p.path("clone")))
	works(t, p.path("sayswho"))
}

// "go install MODULE@VERSION" refuses what a clone forgives: a replace or exclude
// directive, or a file name that a module may not have. The build is left out,
// since it would unpack every dependency anew.
func TestGoCanFetchAVersion(t *testing.T) {
	p := temp(t)
	// The made-up version must stay out of the real module cache.
	p.with("GOMODCACHE="+p.dir, "GOFLAGS=-modcacherw", "GOPROXY=off", "GOPRIVATE="+module, "GONOPROXY=", "GONOSUMDB=",
		"GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=url."+project(t).url()+".insteadOf", "GIT_CONFIG_VALUE_0=https://"+module,
	).run("go", "mod", "download", module+"@"+testVersion)
	if found := regexp.MustCompile(`(?m)^(replace|exclude)\b.*`).FindString(p.read(module + "@" + testVersion + "/go.mod")); found != "" {
		t.Errorf("go.mod has %q", found)
	}
}
