package web

import (
	"bytes"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/sayswho-dev/sayswho/internal/catalog"
)

// report writes the project's HTML report, and returns its address.
func (f *fixture) report() string {
	var out bytes.Buffer
	must(0, Report{Project: f.project, Claims: must(f.ledger.Read()), Gate: f.gate, Answers: 10, Time: time.Now()}.Write(f.Context(), &out))
	path := filepath.Join(f.TempDir(), "report.html")
	must(0, os.WriteFile(path, out.Bytes(), 0o666))
	return "file://" + path
}

const fits = "document.documentElement.scrollWidth <= innerWidth"

func TestInChromium(t *testing.T) {
	t.Parallel()
	b, f := newTab(t), newFixture(t)
	call, rejected := f.orders()
	contradicted := f.coding()
	for name, address := range map[string]string{
		"overview": "/", "claims": "/claims", "claim": "/claims/CLM-0002", "documents": "/documents", "document": "/documents/docs/retry.md",
		"answers": "/answers?session=incident-42", "answer": "/answers/" + rejected, "call": "/calls/" + call, "search": "/search?q=pool", "report": "",
		"session": "/sessions/fix-retries", "contradicted": "/answers/" + contradicted,
	} {
		if address = f.url + address; name == "report" {
			address = f.report()
		}
		b.visit(address)
		for _, look := range []struct {
			name, scheme, background string
			width                    int
		}{{"light", "light", "247, 247, 245", 1120}, {"dark", "dark", "17, 20, 24", 1120}, {"narrow", "light", "247, 247, 245", 375}} {
			b.emulate(look.width, look.scheme)
			b.want("getComputedStyle(document.body).backgroundColor", `"rgb(`+look.background+`)"`)
			b.want(fits, "true")
			b.picture(name + "-" + look.name)
		}
		b.emulate(320, "light")
		b.eval("document.documentElement.style.fontSize = '200%'")
		b.want(fits, "true")
		b.want("[...document.querySelectorAll('.top a, .top input')].every(e => e.getBoundingClientRect().right <= innerWidth)", "true")
		b.picture(name + "-large")
	}

	// Filters combine in the form, and stay when a column is sorted.
	b.emulate(1120, "light")
	b.visit(f.url + "/answers?verdict=REJECT")
	b.loading(func() {
		b.eval(`{ const form = document.querySelector('.filters'); form.session.value = 'fix-retries'; form.code.value = 'contradicted'; form.since.value = '2001-01-01'; form.submit() }`)
	})
	b.loading(func() { b.eval("document.querySelector('th.time a').click()") })
	b.want("location.search", `"?code=contradicted&session=fix-retries&since=2001-01-01&sort=time&verdict=REJECT"`)
	b.want("document.querySelectorAll('[data-row]').length", "1")

	b.visit(f.report())
	b.want("[document.scripts.length, performance.getEntriesByType('resource').length]", "[0,0]")
	b.want(`[...document.querySelectorAll('[href]')].map(a => a.getAttribute('href')).filter(to => !document.getElementById(decodeURIComponent(to.slice(1))))`, "[]")
	b.want("document.querySelector('#claims-CLM-0002 ins').textContent", `"5"`)
	if pdf := b.call("Page.printToPDF", params{}).Data; !bytes.HasPrefix(pdf, []byte("%PDF")) {
		t.Error("the report does not print")
	} else if dir := os.Getenv("SAYSWHO_SCREENSHOTS"); dir != "" {
		must(0, os.WriteFile(filepath.Join(dir, "report.pdf"), pdf, 0o666))
	}

	// From the overview to a claim, by the keyboard alone.
	b.visit(f.url)
	b.loading(func() { b.press("2") })
	b.loading(func() { b.press("/", "k", "e", "y", "Enter") })
	b.want("new URLSearchParams(location.search).get('q')", `"key"`)
	b.loading(func() { b.press("j", "j", "k", "j", "Enter") })
	b.want("location.pathname", `"/claims/CLM-0003"`)
	must(f.ledger.AddClaims(t.Context(), slices.Repeat([]catalog.Fields{catalog.Fields{Statement: new("One more")}.WithDefaults()}, pageSize)...))
	b.loading(func() { b.press("2") })
	b.loading(func() { b.press("n") })
	b.want("document.querySelector('[data-row]').textContent", `"CLM-0054"`)
	b.picture("paged")
	if len(b.complaints) > 0 {
		t.Errorf("the browser complains: %s", b.complaints)
	}
}

// The pages are served with no policy here, so that it is the escaping that is tested.
func TestHostileTextInChromium(t *testing.T) {
	t.Parallel()
	b, f := newTab(t), newFixture(t)
	f.serve(Site{Project: f.project, Gate: f.gate}, "")
	const tag = `<img src=x onerror=ran=1>`
	hostile := tag + `"'></title></pre></svg></style><script>ran=1</script>{{.}} ` + strings.Repeat("W", 200)
	name := `"'>` + tag + " #?%.md"
	f.write("a.txt", "before "+hostile+"\n")
	f.write(name, "> absent "+hostile+"\n> --- `a.txt:1`\n")
	f.commit()
	f.ground(hostile+" \u202Egnp.exe", "a.txt", "1")
	must(f.ledger.AddClaims(t.Context(), catalog.Fields{Statement: &hostile, Source: &hostile, Tags: []string{hostile}, Artifacts: []string{hostile}, DerivedFrom: []string{"CLM-0001"}}.WithDefaults()))
	must(f.ledger.AddEvidence(t.Context(), "CLM-0002", catalog.Evidence{Kind: catalog.EvidenceKind("").Values()[0], Stance: catalog.Refutes, Locator: "javascript:ran=1", Summary: hostile}))
	must(f.ledger.Judge(t.Context(), "CLM-0002", catalog.Verdict{Verdict: catalog.Refuted, Rationale: hostile, Auditor: hostile, EvidenceIDs: []catalog.ID{"EVD-0002"}}))
	f.edit("a.txt", "before", "after")
	call := f.record(name, tag, fmt.Sprintf(`{%q:[%[1]q]}`, hostile))
	answer := f.answer(name, [4]string{hostile, call, "$", hostile}, [4]string{hostile, call, hostile, "not " + hostile}, [4]string{hostile, hostile, "$", hostile})

	addresses := []string{f.report()}
	for _, path := range []string{
		"/", "/claims?tag=" + url.QueryEscape(hostile), "/claims/CLM-0001", "/claims/CLM-0002", "/documents", served.link("documents", name), "/answers?session=" + url.QueryEscape(name),
		"/answers/" + answer, served.link("sessions", name), "/calls/" + call, "/search?q=" + url.QueryEscape(hostile),
	} {
		f.get(path, 200)
		addresses = append(addresses, f.url+path)
	}
	b.emulate(375, "light")
	for i, address := range append(addresses, f.url+"/claims?state="+url.QueryEscape(hostile)) {
		b.visit(address)
		b.want("typeof ran", `"undefined"`)
		b.want(`document.querySelectorAll('img, body script, [onerror], [style], [href^="javascript" i]').length`, "0")
		b.want("document.body.innerText.includes("+strconv.Quote(tag)+")", "true")
		b.want(`document.body.innerText.includes('\u202E')`, "false")
		b.want(fits, "true")
		b.picture(fmt.Sprint("hostile-", i))
	}
}
