package web

import (
	"net/http"
	"testing"
)

const receipts = `Example Group                                                   A. Other
Request for Comments: 9999                                      May 2030

1.  Terms

   A receipt is a packet that says <img src=x onerror=ran=1> arrived.

2.  Senders

   A sender MUST wait for a receipt (e.g. an Ack) before it goes on.  It
   MUST NOT send <b>twice</b>, even when the receipt comes so late that


Other                        Informational                      [Page 1]
` + "\f" + `
RFC 9999                        Receipts                        May 2030


   the timer has run out.  It SHOULD log each packet.

2.1.  Timers

   A timer MAY be shared.

3.  Receivers

   A receiver MUST answer each packet at once.
`

const sender = `//= https://www.rfc-editor.org/rfc/rfc9999#section-1
//# A receipt is a packet
struct Receipt;

//= https://www.rfc-editor.org/rfc/rfc9999#section-2
//# A sender MUST wait for a receipt (e.g. an Ack) before it goes on.
fn send() { let password = "hunter2-Xk29sLq0Zp"; wait("<script>ran=1</script>"); }

//= https://www.rfc-editor.org/rfc/rfc9999#section-2
//= type=test
//# A sender MUST wait for a receipt (e.g. an Ack) before it goes on.

//= https://www.rfc-editor.org/rfc/rfc9999#section-2
//# It SHOULD log each packet.

//= https://www.rfc-editor.org/rfc/rfc9999#section-2.1
//= type=exception
//= reason=There is only <i>one</i>.
//# A timer MAY be shared.

//= https://www.rfc-editor.org/rfc/rfc9999#section-3
//# A receiver MUST answer every packet at once.

//= https://www.rfc-editor.org/rfc/rfc9998#section-3
//# This text is not here.
`

const specificationPage = "/coverage/www.rfc-editor.org/rfc/rfc9999"

func (f *fixture) receipts() {
	f.write(".duvet/specifications/www.rfc-editor.org/rfc/rfc9999.txt", receipts)
	f.write("src/send #1.rs", sender)
	f.write("src/other.rs", "fn other() {}\n")
}

func TestCoveragePages(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.get("/coverage", http.StatusOK, "No specification is cited")
	f.receipts()
	f.get("/coverage", http.StatusOK, "RFC 9999", "<b>1</b> of 3 MUSTs", "RFC 9998", "run: sayswho fetch")
	f.get(specificationPage, http.StatusOK, "A receipt is a packet", "![Page 1]", "!Receipts   ", "misquote")
	f.get(specificationPage+"?status=gap&level=must", http.StatusOK, "answer each packet", "!A timer", "!A receipt is a packet")
	f.get(specificationPage+"?status=done", http.StatusBadRequest)
	f.get("/coverage/www.rfc-editor.org/rfc/rfc9998", http.StatusNotFound)
	f.get("/code/src/send%20%231.rs", http.StatusOK, "fn send()", "!hunter2")
	f.get("/code/src/other.rs", http.StatusNotFound)
	f.serve(Site{Gate: f.gate}, policy)
	f.get(specificationPage, http.StatusNotFound)
}

// The pages are served with no policy here, so that it is the escaping that is tested.
func TestSpecificationInChromium(t *testing.T) {
	t.Parallel()
	b, f := newTab(t), newFixture(t)
	f.serve(Site{Project: f.project, Gate: f.gate}, "")
	f.receipts()
	const marked = `(status => [...document.querySelectorAll('pre a.is-' + status)].map(a => a.textContent).join(' '))`
	for name, address := range map[string]string{"specification": f.url + specificationPage, "specification-report": f.report()} {
		b.visit(address)
		b.want("[typeof ran, document.querySelectorAll('main img, pre b, i i').length]", `["undefined",0]`)
		b.want(marked+"('complete')", `"A sender MUST wait for a receipt (e.g. an Ack) before it goes on."`)
		b.want(marked+"('missing').includes('so late that the timer has run out. A receiver')", "true")
		b.want("new Set([...document.querySelectorAll('.passage pre a')].map(a => getComputedStyle(a).backgroundColor)).size", "4")
		b.want(`[...document.querySelectorAll('[href^="#"]')].filter(a => !document.getElementById(decodeURIComponent(a.hash.slice(1)))).length`, "0")
		for look, width := range map[string]int{"light": 1280, "dark": 1000} {
			b.emulate(width, look)
			b.want(fits, "true")
			b.picture(name + "-" + look)
		}
		b.emulate(375, "light")
		b.want(fits, "true")
		b.picture(name + "-narrow")
	}

	// From the list to a requirement's code.
	b.visit(f.url)
	b.loading(func() { b.press("5") })
	b.want(fits, "true")
	b.loading(func() { b.press("j", "Enter") })
	b.loading(func() { b.eval("document.querySelector('.notes .is-complete a').click()") })
	b.want("document.querySelector(':target').nextSibling.nextSibling.textContent.startsWith('fn send()')", "true")
	b.want("[typeof ran, "+fits+"]", `["undefined",true]`)
	if len(b.complaints) > 0 {
		t.Errorf("the browser complains: %s", b.complaints)
	}
}
