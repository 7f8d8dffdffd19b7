package shell

import (
	"fmt"
	"reflect"
	"strings"
	"testing"
)

func summary(line string) string {
	script, ok := Parse(line)
	if !ok {
		return "refused"
	}
	var out strings.Builder
	for _, step := range script.Steps {
		out.WriteString([]string{" ; ", " && ", " || "}[step.Link])
		if step.Dir != "." {
			out.WriteString("in " + step.Dir + " ")
		}
		if step.Unsure {
			out.WriteString("maybe ")
		}
		for _, c := range step.Commands {
			fmt.Fprintf(&out, "%s%q", c.Program, c.Args)
			if c.Output != "" {
				out.WriteString(">" + c.Output)
			}
		}
	}
	return strings.TrimPrefix(out.String(), " ; ")
}

func TestParse(t *testing.T) {
	for line, want := range map[string]string{
		`CI=1 /usr/bin/cat "a b.go" c\ d 2>/dev/null`: `cat["a b.go" "c d"]`,
		`cd web && cat a | head -3 || true`:           ` && in web cat["a"]head["-3"] || in web true[]`,
		`(cd web; ls); ls > out`:                      `in web ls[] ; ls[]>out`,
		`bash -lc 'cd /x && make' && ls`:              ` && in /x make[] && ls[]`,
		`cd "$HOME/x"; cat ../"$f"`:                   "in " + Unknown + "/x cat[\"../" + Unknown + "\"]",
		`for f in a b; do wc $f; done; sleep 1 &`:     "maybe wc[\"" + Unknown + "\"] ; maybe sleep[\"1\"]",
		"cat <<EOF >a\nrm x\nEOF":                     `cat[]>a`,
		`cat "a`:                                      "refused",
	} {
		if got := summary(line); got != want {
			t.Errorf("%s\n got %s\nwant %s", line, got, want)
		}
	}
}

func TestOptions(t *testing.T) {
	got := Command{Args: []string{"-nA2", "-e", "x", "--color=never", "-20", "a", "--", "-b"}}.Options("-A", "-e")
	want := Options{
		Flags:    map[string][]string{"-n": {""}, "-A": {"2"}, "-e": {"x"}, "--color": {"never"}, "-#": {"20"}},
		Operands: []string{"a", "-b"},
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
}

func FuzzParse(f *testing.F) {
	f.Add(`cd a && { cat -n b | sed -n '1,3p'; } || bash -c "time ls >x" &`)
	f.Fuzz(func(t *testing.T, line string) {
		script, _ := Parse(line)
		for _, step := range script.Steps {
			if len(step.Commands) == 0 || step.Commands[0].Program == "" {
				t.Fatalf("a step of %q runs nothing", line)
			}
			step.Commands[0].Options("-n")
		}
	})
}
