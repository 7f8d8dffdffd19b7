package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
)

// A plant is a secret, and the markup in which the test site shows it.
type plant struct{ kind, secret, markup string }

// plants are put together here, so that no scanner takes this file for a leak.
var plants = []plant{
	{"password field", "tr0ub4dor&3x", `<label>Password <input type=password value="%s"></label>`},
	{"password of plain words", "correct horse staple", `<input type=password aria-label="Contraseña" value="%s">`},
	{"unlabelled password", "swordfishes", `<input type=password value="%s">`},
	{"password in a row's name", "opensesame", `<table><tr><th>Field<th>Value<tr><td>Unlock<td><input aria-label=Unlock value="%s"></table>`},
	{"password set by a script", "scr1pted-Pass", `<input type=password id=late aria-label="Old password"><script>late.value = "%s"</script>`},
	{"one-time code", "90417263", `<label for=otp>One-time code</label><input id=otp type=number value="%s">`},
	{"card number", "4000056655665556", `<input aria-label="Card number" autocomplete=cc-number value="%s">`},
	{"text area", "violet anchor maple drum", "<textarea aria-label=Notes>first \"line\"\n%s</textarea>"},
	{"editable box", "draft-of-a-Secret", `<div contenteditable role=textbox aria-label=Message>%s</div>`},
	{"hidden field", "c5rfT0kenValue991", `<input type=hidden name=csrf value="%s">`},
	{"GitHub token", "ghp_" + "R8tq2LmZx9Vb4Nk7Wd1Ys6Hc3Jf5Pg0AeUo2", `<p>Use <code>%s</code> to clone.</p>`},
	{"token in a button's name", "glpat-" + "x7Kq2Lm9Vb4Tk8Wd3Zp1", `<button aria-label="Copy %s">Copy</button>`},
	{"AWS key id", "AKIA" + "Q7ZX2LM5VB4TK6WD", `<h2>Key %s</h2>`},
	{"Stripe key", "sk_live_" + "51Hq7Zx2Lm9Vb4Tk8Wd3Zp1Y", `<img alt="QR for %s" src="data:,">`},
	{"Slack token", "xoxb-" + "2910473625-4816203957-Zx2Lm9Vb4Tk8Wd3Zp1Yq7Rt5", `<div role=alert>Saved %s</div>`},
	{"Google key", "AIza" + "SyD7q2Lm9Vb4Tk8Wd3Zp1Yx6Hc5Jf0PgAeU", `<select aria-label=Account><option>%s</select>`},
	{"JWT", "eyJhbGciOiJIUzI1NiJ9." + "eyJzdWIiOiI0ODE1MTYyMyJ9.q7Zx2Lm9Vb4Tk8Wd3Zp1Yx6Hc5Jf0PgA", `<ul><li>%s</ul>`},
	{"bearer header", "m9Vb4Tk8Wd3Zp1Yx6Hc5Jf0", `<pre>Authorization: Bearer <b>%s</b></pre>`},
	{"private key", "MIIEvQIBADANBgkqhkiG9w0BAQEFAASCq7Zx2Lm9Vb4Tk8Wd3Zp1Yx6Hc5Jf0PgA", "<pre>-----BEGIN PRIVATE" + " KEY-----\n%s\n-----END PRIVATE KEY-----</pre>"},
	{"database URL", "Pg5ecretWord", `<p>postgres://app:%s@db.example/shop</p>`},
	{"key with no name", "Vb4Tk8Wd3Zp1Yx6Hc5Jf0PgAq7Zx2Lm9", `<p>Copy it now, since it is shown once.</p><pre>%s</pre>`},
	{"labelled cell", "k9d2m4x7q1", `<dl><dt>API key<dd>%s</dl>`},
	{"labelled text", "blue-Heron7", `<p>Your temporary password: %s</p>`},
	{"query parameter", "plainlettersonly", `<a href="/orders?page=2&t=%s">Orders</a>`},
	{"fragment", "frag7Token22", `<a href="/back#access_token=%s">Back</a>`},
	{"credentials in a link", "linkPass99", `<a href="https://ada:%s@files.example/">Files</a>`},
	{"token in a path", "3f2a9c1e-77b0-4c55-9d1e-0a6b5c4d3e2f", `<a href="/password-reset/%s">Reset password</a>`},
	{"URL in a text", "signedvalue", `<p>Share https://cdn.example/a.pdf?X-Amz-Signature=%s with them.</p>`},
	{"JSON-LD member", "ldplainsecret", `<script type="application/ld+json">{"@type":"WebAPI","apiKey":"%s"}</script>`},
	{"JSON-LD URL", "ldurlvalue", `<script type="application/ld+json">{"potentialAction":{"target":"https://shop.example/go?s=%s"}}</script>`},
	{"microdata", "mdplainsecret", `<div itemscope><meta itemprop=accessToken content="%s"></div>`},
	{"element with an id", "idplainsecret1", `<div><span id=client-secret>%s</span></div>`},
	{"console and storage", "st0redSecret", `<script>localStorage.token = "%[1]s"; console.log("%[1]s")</script>`},
	{"cookie", "c00kieSecretValue", `<p id=jar></p><script>document.cookie = "sid=%s"; jar.textContent = "Cookie: " + document.cookie</script>`},
	{"the page's own address", "pageaddresssecret", `<!-- %s -->`},
}

const checkoutPath = "/checkout?step=2&session=pageaddresssecret"

func checkoutPage() string {
	var b strings.Builder
	b.WriteString(`<!doctype html><html lang=en><meta charset=utf-8><title>Checkout</title>
<script type="application/ld+json">{"@context":"https://schema.org","@graph":[{"@type":"Product","name":"Kettle","offers":{"price":19.90}}]}</script>
<style>.off { display: none }</style>
<h1>Checkout</h1>
<section aria-label=Cart><button>Remove</button></section><section aria-label=Saved><button>Remove</button></section>
<div role=status aria-label=Total>$19.90</div>
<div itemscope><span itemprop=sku>K-1</span></div>
<div><span class=eta>Tuesday</span><span class="eta off">never</span></div>
<button>Pay</button>
<form aria-label="Sign in"><label>Email <input type=email></label><label><input type=checkbox checked> Remember password</label>
`)
	for _, p := range plants {
		fmt.Fprintf(&b, "<div>"+p.markup+"</div>\n", p.secret)
	}
	return b.String() + "</form>"
}

// A site is a shop on loopback, and a second origin that it must never reach.
type site struct {
	url, other string
	strayed    atomic.Int32
}

func newSite(t *testing.T) *site {
	s := new(site)
	other := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/allowed" && r.URL.Path != "/favicon.ico" {
			s.strayed.Add(1)
		}
		fmt.Fprint(w, "<h1>Elsewhere</h1>")
	}))
	t.Cleanup(other.Close)
	pages := map[string]string{
		"/checkout": checkoutPage(),
		"/script":   `<script>location = "` + other.URL + `/landing"</script>`,
		"/moving":   `<script>onload = () => location = "/busy"</script>`,
		"/busy": `<!doctype html><script>alert("hello")</script><img src="` + other.URL + `/pixel"><iframe src="` + other.URL + `/frame"></iframe>` +
			`<iframe src="/inner"></iframe><script>new WebSocket("ws` + other.URL[len("http"):] + `/socket");` +
			`fetch("/inner").then(() => document.body.insertAdjacentHTML("beforeend", "<button>Late</button>"))</script>`,
		"/inner": `<!doctype html><button>Framed</button>`,
	}
	shop := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		switch page, ok := pages[r.URL.Path]; {
		case ok:
			fmt.Fprint(w, page)
		case r.URL.Path == "/away":
			http.Redirect(w, r, other.URL+r.URL.Query().Get("to")+"?code="+plants[0].secret, http.StatusFound)
		case r.URL.Path == "/never":
			<-r.Context().Done()
		default:
			http.NotFound(w, r)
		}
	}))
	t.Cleanup(shop.Close)
	s.url, s.other = shop.URL, other.URL
	return s
}

// checkClean fails if any planted secret is in output.
func checkClean(t *testing.T, output string) {
	t.Helper()
	for _, p := range plants {
		if strings.Contains(output, p.secret) {
			t.Errorf("the secret planted as a %s is in the output", p.kind)
		}
	}
}
