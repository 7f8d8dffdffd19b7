package redact

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
)

// checkInvariants checks what holds for every text, and returns it redacted.
func checkInvariants(t *testing.T, r *Redactor, in string) string {
	t.Helper()
	out := r.Text(in)
	if again := r.Text(out); again != out {
		t.Errorf("Text(%q) = %q, and then %q", in, out, again)
	}
	for _, br := range []string{"\n", "\r"} {
		if strings.Count(in, br) != strings.Count(out, br) {
			t.Errorf("Text(%q) = %q, with other line breaks", in, out)
		}
	}
	if r == nil && json.Valid([]byte(in)) && !json.Valid([]byte(out)) {
		t.Errorf("Text(%#q) = %#q, which is not JSON", in, out)
	}
	return out
}

func TestPlantedSecrets(t *testing.T) {
	var r *Redactor
	for seed := range uint64(200) {
		f := newFaker(seed)
		var lines, planted []string
		for range 30 {
			secret := "a1B2c3" + f.of(alnum, 26)
			line := strings.NewReplacer("¤", secret, "§", secret, "«", "", "»", "").Replace(secretForms[f.IntN(len(secretForms))])
			switch f.IntN(3) {
			case 0:
				line = lookAlikes[f.IntN(len(lookAlikes)-1)]
			case 1:
				tokens := f.tokens()
				secret = tokens[f.IntN(len(tokens))]
				line = "found " + secret
			}
			lines, planted = append(lines, line), append(planted, secret)
		}
		out := strings.Split(checkInvariants(t, r, strings.Join(lines, "\n")), "\n")
		for i, line := range lines {
			if strings.Contains(out[i], planted[i][len(planted[i])-12:]) {
				t.Errorf("seed %d: the secret is still in %q", seed, out[i])
			}
			if alone := r.Text(line); alone != out[i] {
				t.Errorf("seed %d: %q is %q alone and %q in place", seed, line, alone, out[i])
			}
		}
	}
}

func FuzzText(f *testing.F) {
	for _, s := range secretForms {
		f.Add(strings.NewReplacer("¤", "hunter2", "§", "a1B2c3D4e5F6g7H8i9", "«", "", "»", "").Replace(s))
	}
	for _, s := range append(newFaker(5).tokens(), lookAlikes...) {
		f.Add(s)
	}
	f.Add(armour("BEGIN", "") + "\n" + strings.Repeat("Ab1/", 16) + "\nAb==\n" + armour("END", ""))
	custom, _ := New([]string{`\d{3}.`, `^x|D\]y`})
	f.Fuzz(func(t *testing.T, s string) {
		checkInvariants(t, nil, s)
		checkInvariants(t, nil, quoted(s))
		checkInvariants(t, custom, s)
		a, b, _ := strings.Cut(s, " ")
		checkInvariants(t, nil, "{"+quoted(a)+":"+quoted(b)+`,"n":[1234,"it's"]}`)
		custom.Field(a, b)
	})
}

func BenchmarkText(b *testing.B) {
	f := newFaker(6)
	var log strings.Builder
	for log.Len() < 1<<20 {
		fmt.Fprintf(&log, "2026-03-01T12:00:%02d.%03dZ INFO [http-%d] c.e.OrderService - request completed method=GET url=https://example.com/orders/%d status=200 trace_id=%s\n",
			f.IntN(60), f.IntN(1000), f.IntN(9), f.IntN(1e6), f.of(hex, 32))
	}
	run := func(name, s string) {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(s)))
			b.ReportAllocs()
			for b.Loop() {
				(*Redactor)(nil).Text(s)
			}
		})
	}
	run("log", log.String())
	run("log with a secret", log.String()+"password=hunter2")
	// Each of these starts a rule again and again on one long line.
	for _, unit := range []string{
		"token=", `password="`, `password=\"'`, "password=$", "password:a,", "cookie:a=", "cookie:a=$;", "cookie:a=%s;cookie=",
		"authorization:", "Bearer ", "ab://", "ab://a:", "sk-", "eyJ-", "-u a:", "1:A", "<secret>", "secret>", "secret ", "password: |\n",
		"ab@tcp(", armour("BEGIN", ""), armour("END", "") + "\n", "PRIVATE KEY ", `\`, "a%3D", "a%253D ", "kind: Secret\n", `{"kind":"Secret","data":`, `\"kind\":\"Secret`,
		"curl ", "mysql curl zip -", `"name":"password",`, "name: password\n", "cookies:[", "cookies:{", "password{", "a.fill('", "a,password\n", "--token ", "1:password ",
	} {
		run("hostile "+unit, strings.Repeat(unit, 1<<20/len(unit)))
	}
}

// Fragments that mean something to a rule meet in ways that mutation rarely finds.
func TestFragmentSoup(t *testing.T) {
	fragments := []string{
		"password", "token", "cookie", "Authorization", "--secret", "value", "Bearer ", "Digest ", "-u ", "ab://", "@tcp(",
		"=", ":", ": ", " = ", `"`, `"`, "'", "`", `\`, `\"`, `\n`, `\u0026`, "\n", "\r", " ", ",", ";", "&", "?", "@", "/", "|",
		"%3D", "%22", "%25", "%", `"kind":"Secret"`, `"data":{`, "{", "}", "kind: Secret\n", "data:\n a: ",
		"[", "]", "<", ">", "a=", "n", "1234", "hunter2", "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7", Marker,
		armour("BEGIN", ""), armour("END", ""),
		"name", "text", "element", "cookies", "httpOnly", "mysql ", "curl ", "-p", "-b ", " -> ", "ENV ", "a.fill(", "(", ")", "\t", "12:", "- ",
		"jdbc:oracle:thin:a/", "a=b;PWD={", "${", ":-",
	}
	f := newFaker(7)
	soup := func() (s string) {
		for range f.IntN(8) {
			s += fragments[f.IntN(len(fragments))]
		}
		return s
	}
	for i := 0; i < 20000 && !t.Failed(); i++ {
		checkInvariants(t, nil, soup()+soup())
		checkInvariants(t, nil, "{"+quoted(soup())+":"+quoted(soup())+","+quoted(soup())+":1234}")
		checkInvariants(t, nil, "[\n"+quoted(soup())+",\n"+quoted(soup())+", 1234, true,\nnull,\n"+quoted(soup())+"]")
	}
}
