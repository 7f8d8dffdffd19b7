package quote

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/sayswho-dev/sayswho/internal/lines"
)

// verdict sums up a result as "LINES FOLDS…", or as the way it fails.
func verdict(r Result) string {
	switch {
	case r.Empty:
		return "empty"
	case r.More || len(r.Matches) > 1:
		return "ambiguous"
	case len(r.Matches) == 0:
		return "absent"
	case r.Matches[0].Negation != "":
		return "negated: " + r.Matches[0].Negation
	}
	return strings.Join(append([]string{r.Matches[0].Lines.String()}, r.Matches[0].Folds.Names()...), " ")
}

type findCase struct {
	syntax              Syntax
	source, quote, want string
}

func runFind(t *testing.T, cases []findCase) {
	t.Helper()
	for _, c := range cases {
		if got := verdict(New(c.source, c.syntax).Find(c.quote, nil)); got != c.want {
			t.Errorf("%q in %q: got %q, want %q", c.quote, c.source, got, c.want)
		}
	}
}

func TestWhitespace(t *testing.T) {
	runFind(t, []findCase{
		{Text, "Shut the gate.\n\n   Feed the hens.", "Shut the gate. Feed the hens.", "1-3"},
		{Code, "x\n\tif a {\n\t\tb()\n\t}\n", "if a { b() }", "2-4"},
		{Code, "a\u00A0b", "a b", "1"},
		{Code, "a b", "ab", "absent"},
		{Text, "ab", "a b", "absent"},
		{Text, "连接池已\n满，请重试", "池已满，请", "1-2"},
		{Code, "连接池已满", "连接\n池", "1"},
		{Markdown, "连接 **池** 已满", "连接池已满", "1 markup"},
		{Text, "a", " \n ", "empty"},
		{Text, "a", "...", "empty"},
		{Text, "", "a", "absent"},
	})
}

func TestTypography(t *testing.T) {
	runFind(t, []findCase{
		{Text, "a \uFB02at of 10² tiles", "a flat of 10² tiles", "1 ligatures"},
		{Text, "a \uFB02at of 10² tiles", "a flat of 102 tiles", "absent"},
		{Text, "un cafe\u0301 noir", "un café noir", "1 unicode"},
		{Text, "un café noir", "un cafe\u0301 noir", "1 unicode"},
		{Text, "un café noir", "un cafe noir", "absent"},
		{Code, "un cafe\u0301 noir", "un café noir", "absent"},
		{Text, "a light\u00ADhouse", "a lighthouse", "1 soft_hyphens"},
		{Text, "a light\u00AD\nhouse", "a lighthouse", "1-2 soft_hyphens"},
		{Text, "it’s “fine” — ok", `it's "fine" - ok`, "1 quotes dashes"},
		{Text, "it’s fine — ok", "it’s fine - ok", "1 dashes"},
		{Text, "it's fine", "it’s fine", "1 quotes"},
		{Code, "it’s", "it's", "absent"},
		{HTML, "salt &amp; pepper&nbsp;too", "salt & pepper too", "1 entities"},
		{Text, "Stop now", "stop now", "absent"},
		{Text, "stop, now", "stop now", "absent"},
		{Text, "use --force", "use -force", "absent"},
		{Text, "he said stop now and left", "“stop now,”", "1 outer_quotes"},
		{Text, "he said stop now and left", `"stop now."`, "1 outer_quotes"},
		{Text, "he said stop now and left", `"stop now!"`, "absent"},
		{Text, "he said stop now and left", "stop now.", "absent"},
		{Code, "he said stop now", `"stop now"`, "absent"},
	})
}

func TestHyphenation(t *testing.T) {
	runFind(t, []findCase{
		{Text, "the light -\nhouse is well-\nkept", "the lighthouse is well-kept", "1-3 hyphenation"},
		{Text, "the lighthouse is well-kept", "the light-\nhouse is well-\nkept", "1 hyphenation"},
		{Text, "it’s pre-\nand post-war", "it's pre- and post-war", "1-2 quotes"},
		{Text, "a 128-\nbit key", "a 128-bit key", "1-2 hyphenation"},
		{Code, "a -\nb", "ab", "absent"},
		{Text, "we re-sign today", "we resign today", "absent"},
		{Text, "we resign today", "we re-sign today", "absent"},
		{Text, "wait 10-\n20 s", "wait 1020 s", "absent"},
		{Text, "a - b", "a-b", "absent"},
		{Text, "it works—\nmostly", "it worksmostly", "absent"},
	})
}

func TestMarkup(t *testing.T) {
	runFind(t, []findCase{
		{Markdown, "keep it **dry** inside", "keep it dry inside", "1 markup"},
		{Markdown, "keep it **dry** inside", "keep it **dry** inside", "1"},
		{Markdown, "keep it _dry_ inside", "dry", "1"},
		{Markdown, "keep ***it** dry*", "keep it dry", "1 markup"},
		{Text, "keep it dry inside", "keep it **dry** inside", "1 markup"},
		{Markdown, "so 2*3*4 is", "so 234 is", "absent"},
		{Markdown, "call `__init__` first", "call init first", "absent"},
		{Markdown, "call `__init__` first", "call __init__ first", "1 markup"},
		{Markdown, "```\nx = __a__\n```", "x = a", "absent"},
		{Markdown, "see [the guide](a.md \"t\") first", "see the guide first", "1 markup"},
		{Markdown, "see [the guide][g] and [g]\n\n[g]: a.md", "see the guide and g", "1 markup"},
		{Markdown, "set rows[2] to nil", "set rows[2] to nil", "1"},
		{Markdown, "set rows[2] to nil", "set rows[3] to nil", "absent"},
		{Markdown, "call rows[2](x) now", "call rows2 now", "absent"},
		{Markdown, "safe [1](but not always) here", "safe 1 here", "absent"},
		{Markdown, "> one two\n> three", "one two three", "1-2 markup"},
		{Markdown, `a \* b`, "a * b", "1 markup"},
		{Markdown, "it is ~~not~~ safe", "it is not safe", "absent"},
		{Markdown, "run cp <source> here", "run cp here", "absent"},
		{HTML, "<p>keep it <b class=\"x>y\">dry</b></p><p>inside</p>", "keep it dry inside", "1 markup"},
		{HTML, "<button>Pay now</button>", "<button disabled>Pay now</button>", "absent"},
		{HTML, "<button disabled>Pay now</button>", "<button>Pay now</button>", "absent"},
		{HTML, "<button disabled>Pay now</button>", "<button disabled>Pay now</button>", "1"},
		{HTML, "<button disabled>Pay now</button>", "Pay <b>now</b>", "1 markup"},
		{HTML, "<p>Pay now</p>", "Pay now <script>alert(1)</script>", "absent"},
		{HTML, "<p>Pay <!-- later --> now</p>", "Pay <!-- at once --> now", "absent"},
		{HTML, "<p>Pay <i>it all</i> now</p>", "Pay\n<!-- ... -->\nnow", "1"},
		{Markdown, `<span class="old">Pay</span> now`, `<span class="new">Pay</span> now`, "absent"},
		{Markdown, `<img src="a.png"> Pay now`, `<img src="b.png"> Pay now`, "absent"},
		{HTML, "<td>1</td><td>2</td>", "12", "absent"},
		{HTML, "of 10<sup>2</sup> tiles", "of 102 tiles", "absent"},
		{HTML, "of 10<sup>2</sup> tiles", "of 10² tiles", "1 markup"},
		{HTML, "it is <del>not</del> safe", "it is not safe", "absent"},
		{HTML, "a List x", "a List<String> x", "absent"},
		{Text, "Rename __init__ today", "Rename init today", "absent"},
		{Verbatim, "keep it **dry**", "keep it dry", "absent"},
	})
}

func TestLinks(t *testing.T) {
	const inline = "see [the guide](docs/a.md#top \"t\") or [a shop](https://shop.example/a?x=1&y=2)"
	runFind(t, []findCase{
		{Markdown, inline, "see [the guide](docs/b.md#top) or", "absent"},
		{Markdown, inline, "[the guide](docs/a.md#end)", "absent"},
		{Markdown, inline, "[guide](other/a.md#top) or", "absent"},
		{Markdown, inline, "see ... [a shop](https://shop.example.net/a?x=1&y=2)", "absent"},
		{Markdown, inline, "or [a shop](https://shop.example/b/a?x=1&y=2)", "absent"},
		{Markdown, inline, `<a href="b.md">the guide</a>`, "absent"},
		{Markdown, "see [a well-kept guide][g]\n\n[g]: a.md", "see [a well-kept guide](b.md)", "absent"},
		{Markdown, "see [a] and [b][]\n\n[a]: a.md\n[b]: b.md", "see a and [b](a.md)", "absent"},
		{Markdown, "[one](1.md) and [two](2.md)", "[one](2.md) and [two](1.md)", "absent"},
		{Markdown, "use [`Do`](a.md) or [_it_](b.md)", "[`Do`](c.md)", "absent"},
		{Markdown, "use [`Do`](a.md) or [_it_](b.md)", "[_it_](c.md)", "absent"},
		{Markdown, "![ci](a.svg)", "![ci](b.svg)", "absent"},
		{Markdown, "mail [us](mailto:a@x.example)", "mail [us](mailto:b@x.example)", "absent"},
		{HTML, `see <a class=x HREF='a b.html'>the guide</a>`, "see [the guide](b.html)", "absent"},

		{Markdown, inline, "see [the guide](docs/a.md#top) or", "1 markup"},
		{Markdown, inline, "see [the guide](a.md#top) or", "1 markup"},
		{Markdown, inline, "see [the guide](<../docs/a.md#top>) or", "1 markup"},
		{Markdown, inline, "see [the guide](https://lib.example/docs/a/#top) or", "1 markup"},
		{Markdown, inline, "see the guide or [a shop](https://shop.example/a/?x=1&amp;y=2)", "1 markup"},
		{Markdown, inline, "[see the guide or a shop](source.md)", "1 markup"},
		{Markdown, "see [below](#top)", "see [below](a.md#top)", "1 markup"},
		{Markdown, "see [it][g]\n\n[g]: <a.md> 'A'", "see [it](a.md)", "1 markup"},
		{Markdown, "**a** [![ci](ci.svg)](ci.md)", "a [![ci](ci.svg)](ci.md)", "1 markup"},
		{Markdown, "[here](1.md) or [here](2.md)", "[here](./2.md)", "1 markup"},
		{HTML, `see <a href="a b.html">the guide</a>`, "see [the guide](a%20b.html)", "1 markup"},
		{Text, "see RFC 9000 first", "see [RFC 9000](rfc9000.txt) first", "1 markup"},
	})
}

func TestStruckOut(t *testing.T) {
	runFind(t, []findCase{
		{Markdown, "~~Keys are\nlogged.~~ Fixed.", "Keys are logged.", "negated: ~~"},
		{Markdown, "Now ~~all **keys** are logged~~.", "Now ... keys", "negated: ~~"},
		{Markdown, "<del>\n\nKeys are logged.\n\n</del>", "Keys are logged.", "negated: <del>"},
		{HTML, "<p>wait <s><b>30</b> s</s> 60 s", "30 s", "negated: <s>"},
		{Text, "wait [deleted: 30 s] 60 s", "30 s", "negated: [deleted:"},

		{Markdown, "~~Keys are logged.~~ Fixed.", "~~Keys are logged.~~", "1"},
		{Markdown, "~~All keys are now logged~~", "~~All ... are ... logged~~", "1"},
		{Markdown, "~~old~~ new words ~~older~~", "new words", "1"},
		{Markdown, "so `~~x` floors, as `~~y` does", "floors, as", "1"},
		{Markdown, "a ~~ b is like c ~~ d", "is like", "1"},
		{Markdown, "~~one\n\ntwo\n\nthree~~", "two", "3"},
		{Markdown, "from ~5 or so to ~10", "or so", "1"},
		{Markdown, "run <s> first, not <s>this</s>", "first", "1"},
		{Text, "<s>the pump is idle</s>", "the pump is idle", "1"},
		{Text, "x = ~~a + b + c~~", "b", "1"},
	})
}

func TestComments(t *testing.T) {
	runFind(t, []findCase{
		{Commented, "x()\n\t// the ring is\n\t// capped at 8\ny()", "ring is capped at 8", "2-3 comment_marks"},
		{Code, "// the ring is\n// capped at 8", "ring is capped", "absent"},
		{Commented, "// the ring is\nx()\n// capped", "ring is capped", "absent"},
		{Commented, "a -\nb", "ab", "absent"},
		{Commented, "# you must not\n# retry it", "retry it", "negated: you must not"},
	})
}

func TestPageBreaks(t *testing.T) {
	const footer = "\n\nRoe      Standards Track      [Page 4]\n\f"
	runFind(t, []findCase{
		{Text, "a sender waits" + footer + "\nRFC 1     Tides     May 2001\n\n   before it retries", "waits before it", "1-7 page_breaks"},
		{Text, "a well-" + footer + "\nRFC 1     Tides     May 2001\n\nkept light", "a well-kept light", "1-7 hyphenation page_breaks"},
		{Text, "a sender waits\n\n12\n\fbefore it retries\n\nmore", "waits before it retries", "1-4 page_breaks"},
		{Text, "it ends.\n\n12\n\fRetry Rules\n\nWait first.", "ends. Retry Rules Wait", "1-6 page_breaks"},
		{Text, "a sender waits\n\nTide Manual 12\n\fTide Manual\n\nbefore it", "waits before it", "1-6 page_breaks"},
		{Text, "a sender waits" + footer, "Standards Track [Page 4]", "3"},
		{Text, "Wait.\n\nThe limit is 30\n\fseconds in all", "Wait. seconds in all", "absent"},
		{Text, "you may" + footer + "not, on a weekday,\n\nfeed them", "you may feed them", "absent"},
		{Text, "you must not" + footer + "\nRFC 1     Tides     May 2001\n\nfeed them", "feed them", "negated: you must not"},
		{Code, "a" + footer + "b", "a b", "absent"},
	})
}

func TestEdges(t *testing.T) {
	for _, syntax := range []Syntax{Code, Text} {
		runFind(t, []findCase{
			{syntax, "timeout = 30", "timeout = 3", "absent"},
			{syntax, "it is unsafe", "safe", "absent"},
			{syntax, "a non-blocking call", "blocking call", "absent"},
			{syntax, "a read-only file", "a read", "absent"},
			{syntax, "You can't go", "You can", "absent"},
			{syntax, "You can’t go", "You can", "absent"},
			{syntax, "the server's key", "the server", "1"},
			{syntax, "max_retries = 2", "retries = 2", "absent"},
			{syntax, "use --force now", "-force now", "absent"},
			{syntax, "0.5 s", "5 s", "absent"},
			{syntax, "wait .5 s", "5 s", "absent"},
			{syntax, "is -5 now", "5 now", "absent"},
			{syntax, "is 1,000", "is 1", "absent"},
			{syntax, "at 09:15", "at 09", "absent"},
			{syntax, "is 1/2", "is 1", "absent"},
			{syntax, "is 10²", "is 10", "absent"},
			{syntax, "is 5. Then", "is 5", "1"},
			{syntax, "cafe\u0301", "cafe", "absent"},
			{syntax, "It works—mostly.", "It works", "1"},
			{syntax, "连接池已满", "接池", "1"},
			{syntax, "超时30000毫秒", "超时3000", "absent"},
			{syntax, "unsafe or safe", "safe", "1"},
		})
	}
	runFind(t, []findCase{
		{Text, "it is un-\nsafe here", "safe here", "absent"},
		{Text, "it is un\u00ADsafe here", "safe here", "absent"},
		{HTML, "it is un<b>safe</b>", "safe", "absent"},
		{Markdown, "it is un**safe**", "safe", "absent"},
		{HTML, "You can&#39;t", "You can", "absent"},
		{Text, "pages 10–20", "pages 10", "absent"},
	})
}

func TestBounds(t *testing.T) {
	for _, syntax := range []Syntax{Code, Text, Markdown} {
		for _, mark := range strings.Fields("< > <= >= ~ ≤ ≥ ± ≠ ≈") {
			for _, source := range []string{"it takes %s100ms now", `{"p99":"%s100ms"}`, "(%s100ms)", "|%s100ms|", "延迟%s100ms"} {
				runFind(t, []findCase{
					{syntax, fmt.Sprintf(source, mark), "100ms", "absent"},
					{syntax, fmt.Sprintf(source, mark), mark + "100ms", "1"},
				})
			}
		}
		runFind(t, []findCase{
			{syntax, "it takes <=100ms", "=100ms", "absent"},
			{syntax, "it costs <$100", "$100", "absent"},
			{syntax, "a <1ms or 1ms", "1ms", "1"},
			{syntax, "a\n>=100 ms", "100 ms", "absent"},
			{syntax, "a\n> 100 ms", "100 ms", "2"},
			{syntax, "a\n> >100 ms", "100 ms", "2"},
			{syntax, ">100 ms\n", "100 ms", "1"},
		})
		for _, source := range []string{
			"x<100", "f(x)>=100", "a[i]≤100", "<b>100</b>", `<td class="n">100`, "<td id=n >100", "<br/>100", "<br />100", "<!-- a -->100",
			"a ->100", "a =>100", "1 <<100", "1 >>100", "a <>100", "10~100", "HEAD~100", "see <100>", "x ~100~", "a < 100",
		} {
			runFind(t, []findCase{{syntax, source, "100", "1"}})
		}
	}
	runFind(t, []findCase{
		{Text, ">100ms", "100ms", "absent"},
		{HTML, "<td>&lt;100ms</td>", "100ms", "absent"},
		{HTML, "<td\n  >100ms</td\n>", "100ms", "2"},
		{Markdown, "in <**100ms**", "100ms", "absent"},
		{Markdown, "in **~100ms**", "100ms", "absent"},
	})
}

func TestGroupedDigits(t *testing.T) {
	for _, syntax := range []Syntax{Code, Text} {
		for _, space := range []string{"\u202F", "\u2009", "\u00A0"} {
			source := strings.ReplaceAll("up to 12_500_000 rows in 2024_100 times, 30_s, 1_2", "_", space)
			for quote, want := range map[string]string{
				"up to 12": "absent", "up to 12 500": "absent", "500 000 rows": "absent", "000 rows": "absent",
				"12 500 000": "1", "in 2024": "1", "times, 30": "1", "s, 1": "1",
			} {
				runFind(t, []findCase{{syntax, source, quote, want}})
			}
		}
		runFind(t, []findCase{{syntax, "status 12 500", "status 12", "1"}})
	}
	runFind(t, []findCase{{HTML, "up to 12&thinsp;500 rows", "up to 12", "absent"}})
}

func TestExactlyOnce(t *testing.T) {
	runFind(t, []findCase{
		{Code, "go on\ngo on", "go on", "ambiguous"},
		{Code, "la la la", "la la", "ambiguous"},
		{Code, "la la la la la la la l", "la la la l", "1"},
		{Text, "well-kept\nwell-\nkept", "well-kept", "ambiguous"},
		{Markdown, "**dry** inside", "**dry**", "1"},
	})
	s := New("go on\nstop\ngo on\nend", Text)
	for want, within := range map[string][]lines.Span{
		"3":         {{Start: 2, End: 4}},
		"absent":    {{Start: 2, End: 2}, {Start: 4, End: 4}},
		"ambiguous": {{Start: 3, End: 3}, {Start: 1, End: 1}},
	} {
		if got := verdict(s.Find("go on", within)); got != want {
			t.Errorf("within %v: got %q, want %q", within, got, want)
		}
	}
	if got := verdict(s.Find("stop ... end", []lines.Span{{Start: 2, End: 2}, {Start: 4, End: 4}})); got != "2-4" {
		t.Errorf("pieces in two ranges: got %q", got)
	}
}

func TestElision(t *testing.T) {
	gap := func(n int) string { return "start " + strings.Repeat("é", n) + " end" }
	runFind(t, []findCase{
		{Text, "one two three four", "one ... four", "1"},
		{Text, "one two three four", "one […] three … four", "1"},
		{Text, "one two three four", "… two three ...", "1"},
		{Text, "one two three four", "four ... one", "absent"},
		{Text, "one twos four", "one two... four", "absent"},
		{Code, "f(args...)\nf(args, x)", "f(args...)", "1"},
		{Code, "f() {\n\ta()\n\tb()\n}\n}", "f() {\n\t// ...\n\tb()\n}", "1-4"},
		{Code, "f() {\n\ta()\n}", "f() {\n\t// ... existing code ...\n}", "1-3"},
		{Code, "f() {\n\ta()\n}", "f() {\n\t/* … */\n}", "1-3"},
		{Text, "alpha beta gamma", "alpha . . . gamma", "1"},
		{Code, "append(a, b, c)", "append(a, b...)", "absent"},
		{Code, "func f(xs []int) {", "func f(xs ...int) {", "absent"},
		{Code, "func f(xs []int) {", "func f(...) {", "1"},
		{Text, "a x b\na y b", "a ... b", "ambiguous"},
		{Text, "a\na x b", "a ... b", "2"},
		{Text, gap(MaxGap), "start ... end", "1"},
		{Text, gap(MaxGap + 1), "start ... end", "absent"},
		{Text, "start mid " + gap(3000)[6:] + " mid " + gap(3000)[6:] + "ing", "start ... mid ... ending", "1"},
	})
	got := New("one two\nthree four", Text).Find("one ... four", nil).Matches[0].Omitted
	if !slices.Equal(got, []string{"two\nthree"}) {
		t.Errorf("omitted %q", got)
	}
}

func TestNegation(t *testing.T) {
	runFind(t, []findCase{
		{Text, "Guests may never feed the goats.", "Guests may … feed the goats", "negated: never"},
		{Text, "Guests may never feed the goats.", "the goats … Guests", "absent"},
		{Text, "Guests may never feed the goats.", "feed the goats", "negated: Guests may never"},
		{Text, "Senders MUST NOT\n   retry.", "retry.", "negated: Senders MUST NOT"},
		{Text, "We don’t log keys", "log keys", "negated: We don't"},
		{Markdown, "Do **not** log keys", "log keys", "negated: Do not"},
		{Text, "Guests may not, e.g. On Sundays, feed them.", "Guests may … feed them", "negated: not, e.g. On Sundays,"},
		{Text, "Guests come. Dogs do not. They feed the goats.", "Guests come. … feed the goats", "1"},
		{Text, "Like it or not, we log keys", "we log keys", "1"},
		{Text, "Guests may not (see Sec. 4) feed them", "Guests may ... feed them", "negated: not (see Sec. 4)"},
		{Text, "Guests may nev-\ner feed them", "Guests may ... feed them", "negated: nev- er"},
		{Markdown, "Guests may not:\n\n- run\n- feed them", "Guests may ... feed them", "negated: not"},
		{Code, "/* Callers must not\n * free it. */", "Callers must ... free it.", "negated: not *"},
		{Code, "x = 1; // must not\n       // free it", "free it", "negated: x = 1; // must not"},
		{Code, "if !ok {", "ok {", "negated: !"},
		{Text, "a knot holds", "holds", "1"},
		{Text, "whether or not the cache is warm", "the cache is warm", "1"},
		{Text, "A sender MUST\n   NOT retry.", "A sender MUST ...", "negated: NOT"},
		{Markdown, "The cache is **not** safe.", "The cache is […]", "negated: not"},
		{Text, "The cache is nothing much.", "The cache is ...", "1"},
		{Text, "It runs on Linux not on Windows.", "It runs on Linux ...", "1"},
		{Markdown, "# What it is\nNot a linter.", "What it is ...", "1"},
		{Markdown, "# Why not\nKeys leak.", "Keys leak.", "2"},
		{Text, "tls: no\nport: 80", "port: 80", "2"},
		{Text, "Error: no space left", "space left", "negated: Error: no"},
		{Code, "ssl=no port=80", "port=80", "1"},
		{Code, "// true if found, false if not\nfunc has() bool", "func has() bool", "2"},
		{Code, "// callers must not\n// retry this", "retry this", "negated: // callers must not"},
		{Code, "if not ready:\n    stop()", "ready:", "negated: if not"},
		{Code, "def f():\n    if not x:\n        y()\n    return z", "def f():\n    ...\n    return z", "1-4"},
	})
}

func TestChineseNegation(t *testing.T) {
	runFind(t, []findCase{
		{Text, "主库不可用。", "可用", "negated: 不"},
		{Text, "客户端不得重试。", "客户端…重试", "negated: 不得"},
		{Markdown, "主库**不**可用", "可用", "negated: 不"},
		{Code, `log("无法连接数据库")`, "连接数据库", "negated: 无法"},
		{Text, "主库不可用。", "主库不可用", "1"},
		{Text, "主库不可用。", "主库不…可用", "1"},
		{Text, "客户端在不同区域重试。", "客户端…重试", "1"},
		{Text, "除非连接断开", "连接断开", "1"},
		{Text, "我们不得不重启服务", "重启服务", "1"},
		{Text, "检查有没有空闲连接", "空闲连接", "1"},
		{Text, "默认：无\n说明文字", "说明文字", "2"},
		{HTML, "<td>无</td><td>说明文字</td>", "说明文字", "1"},
	})
}

func TestNearest(t *testing.T) {
	filler := strings.Repeat("Nothing of note happens on this line.\n", 200)
	for _, c := range []struct{ source, quote, want string }{
		{"wait 45 seconds", "wait 15 seconds", "1: wait 45 seconds"},
		{filler + "wait 45 seconds\n" + filler, "wait 15 seconds", "201: wait 45 seconds"},
		{filler + "x\ntimeout = 30\n" + filler, "timeout = 3", "202: timeout = 30"},
		{filler + "A sender MUST NOT retry more\nthan five times. Then stop.", "A sender MUST retry more than three times.", "201-202: A sender MUST NOT retry more\nthan five times."},
		{filler + "first words here, then the pump is busy", "first words ... the pump is idle", "201: the pump is busy"},
		{filler + "连接池已满，请稍后重试", "连接池未满，请稍后重试", "201: 连接池已满，请稍后重试"},
		{filler + "First [read the guide](a.md).", "[read the guide](b.md)", "201: [read the guide](a.md)."},
		{filler + "First read [the guide](a.md)", "read [the guide](b.md)", "201: read [the guide](a.md)"},
		{filler + "it takes <100ms at most", "100ms at most", "201: <100ms at most"},
		{"The light-\nhouse burns 30 days", "The lighthouse burns 40 days", "1-2: The light-\nhouse burns 30 days"},
		{filler, "completely different words entirely", ""},
		{"a then b", "b ... a", ""},
	} {
		got := ""
		if near, ok := New(c.source, Text).Nearest(c.quote, nil); ok {
			got = fmt.Sprintf("%s: %s", near.Lines, near.Text)
		}
		if got != c.want {
			t.Errorf("nearest to %q: got %q, want %q", c.quote, got, c.want)
		}
	}
}
