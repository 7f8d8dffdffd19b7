package main

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/sayswho-dev/sayswho/internal/need"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"sayswho": main}) }

func TestCheck(t *testing.T) { runScripts(t, "testdata/check") }

func TestGitLFS(t *testing.T) {
	need.Program(t, "git-lfs")
	runScripts(t, "testdata/lfs")
}

// runScripts runs user stories against the real program and real git, with a
// home of their own. Besides testscript's commands there are:
//
//	sayswho ARGS…        run the program, which must exit 0
//	status N ARGS…       run the program, which must exit N
//	commit [VAR]         commit everything here, making a repository if need be; set VAR to the id
//	json PATH VALUE…     the last output is JSON with these values: findings.0.line, findings.length, - (absent)
//	edit FILE OLD NEW    replace text, in which \n is a line break
//	resave FILE FORM…    save again as crlf, bom, utf16le or utf16be
//	expand FILE          replace $VARS in a file
//	digest VAR FILE      set VAR to a file's SHA-256
func runScripts(t *testing.T, dir string) {
	testscript.Run(t, testscript.Params{
		Dir: dir,
		Setup: func(env *testscript.Env) error {
			home := filepath.Join(env.WorkDir, ".tmp", "home")
			config := "[user]\nname = Test\nemail = test@example.org\n[init]\ndefaultBranch = main\n" +
				"[protocol \"file\"]\nallow = always\n[core]\nexcludesFile = " + filepath.ToSlash(filepath.Join(home, "ignore")) + "\n"
			env.Setenv("HOME", home)
			env.Setenv("XDG_CACHE_HOME", filepath.Join(home, "cache"))
			env.Setenv("GIT_CONFIG_NOSYSTEM", "1")
			env.Setenv("GORACE", "atexit_sleep_ms=0")
			return errors.Join(os.MkdirAll(home, 0o777),
				os.WriteFile(filepath.Join(home, ".gitconfig"), []byte(config), 0o666),
				os.WriteFile(filepath.Join(home, "ignore"), []byte(".tmp\n"), 0o666))
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"status": cmdStatus, "commit": cmdCommit, "json": cmdJSON, "edit": cmdEdit, "resave": cmdResave,
			"expand": func(ts *testscript.TestScript, _ bool, args []string) {
				write(ts, args[0], os.Expand(ts.ReadFile(args[0]), ts.Getenv))
			},
			"digest": func(ts *testscript.TestScript, _ bool, args []string) {
				ts.Setenv(args[0], fmt.Sprintf("%x", sha256.Sum256([]byte(ts.ReadFile(args[1])))))
			},
		},
	})
}

func write(ts *testscript.TestScript, name, content string) {
	ts.Check(os.WriteFile(ts.MkAbs(name), []byte(content), 0o666))
}

func cmdStatus(ts *testscript.TestScript, _ bool, args []string) {
	got := 0
	err := ts.Exec("sayswho", args[1:]...)
	if e, ok := errors.AsType[*exec.ExitError](err); ok {
		got, err = e.ExitCode(), nil
	}
	ts.Check(err)
	if strconv.Itoa(got) != args[0] || strings.Contains(ts.ReadFile("stderr"), "goroutine ") {
		ts.Fatalf("exit status %d, want %s", got, args[0])
	}
}

func cmdCommit(ts *testscript.TestScript, _ bool, args []string) {
	if _, err := os.Stat(ts.MkAbs(".git")); err != nil {
		ts.Check(ts.Exec("git", "init", "-q"))
	}
	ts.Check(ts.Exec("git", "add", "-A"))
	ts.Check(ts.Exec("git", "commit", "-q", "--allow-empty", "-m", "change"))
	if len(args) > 0 {
		ts.Check(ts.Exec("git", "rev-parse", "HEAD"))
		ts.Setenv(args[0], strings.TrimSpace(ts.ReadFile("stdout")))
	}
}

func cmdJSON(ts *testscript.TestScript, _ bool, args []string) {
	var root any
	ts.Check(json.Unmarshal([]byte(ts.ReadFile("stdout")), &root))
	if len(args) == 0 || len(args)%2 != 0 {
		ts.Fatalf("usage: json PATH VALUE…")
	}
	for ; len(args) > 0; args = args[2:] {
		value := root
		for key := range strings.SplitSeq(args[0], ".") {
			switch node := value.(type) {
			case map[string]any:
				value = node[key]
			case []any:
				if i, err := strconv.Atoi(key); key == "length" || key == "#" {
					value = len(node)
				} else if value = nil; err == nil && i < len(node) {
					value = node[i]
				}
			default:
				value = nil
			}
		}
		if value == nil {
			value = "-"
		}
		if got := fmt.Sprint(value); got != strings.ReplaceAll(args[1], `\n`, "\n") {
			ts.Fatalf("%s is %q, want %q", args[0], got, args[1])
		}
	}
}

func cmdEdit(ts *testscript.TestScript, _ bool, args []string) {
	unescape := strings.NewReplacer(`\n`, "\n", `\t`, "\t").Replace
	text, old := ts.ReadFile(args[0]), unescape(args[1])
	if !strings.Contains(text, old) {
		ts.Fatalf("%s does not have %q", args[0], old)
	}
	write(ts, args[0], strings.Replace(text, old, unescape(args[2]), 1))
}

func cmdResave(ts *testscript.TestScript, _ bool, args []string) {
	text := ts.ReadFile(args[0])
	for _, form := range args[1:] {
		switch form {
		case "crlf":
			text = strings.ReplaceAll(text, "\n", "\r\n")
		case "bom":
			text = "\uFEFF" + text
		case "utf16le", "utf16be":
			var order binary.AppendByteOrder = binary.LittleEndian
			if form == "utf16be" {
				order = binary.BigEndian
			}
			var raw []byte
			for _, unit := range utf16.Encode([]rune("\uFEFF" + text)) {
				raw = order.AppendUint16(raw, unit)
			}
			text = string(raw)
		default:
			ts.Fatalf("unknown form %s", form)
		}
	}
	write(ts, args[0], text)
}
