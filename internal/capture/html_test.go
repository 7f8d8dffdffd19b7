package capture

import (
	"bytes"
	"errors"
	"strings"
	"testing"
	"unicode/utf8"
)

var htmlTests = []struct{ name, in, want string }{
	{"paragraphs", "<h1>Title</h1><p>One\n  two.<p>Three.", "Title\n\nOne two.\n\nThree."},
	{"blocks", "a<div>b</div><div><div> c </div></div>d", "a\nb\nc\nd"},
	{"inline tags", "un<b>safe</b> <i>and </i>so<span> on</span>", "unsafe and so on"},
	{"line breaks", "a<br>b<br><br><br>c", "a\nb\n\nc"},
	{"entities", "a &lt; b &amp;&amp; c&#8217;s&nbsp;d", "a < b && c’s\u00a0d"},
	{"not content", "<title>T</title><style>p{}</style>a<script>x()</script><template>t</template><!-- c -->b", "ab"},
	{"hidden", `a<p hidden>x</p><span style="color:red; DISPLAY: none !important">y</span><input type=hidden value=z>b`, "ab"},
	{"not hidden", `<p aria-hidden=true>a<p hidden=until-found>b<p hidden style="display:block">c`, "a\n\nb\n\nc"},
	{"script is never shown", `a<script style="display:block">x</script>`, "a"},
	{"visibility", `1<span style="visibility:hidden">x<b style="visibility:visible">2</b></span>`, "1 2"},
	{"page furniture stays", "<nav>a</nav><details><summary>b</summary>c</details><footer>d</footer>", "a\nb\nc\nd"},
	{"shadow root", "<div><template shadowrootmode=open>a</template></div>", "a"},
	{"noscript", "<p>a</p><noscript><p>b</p></noscript>", "a\n\nb"},
	{"pre", "a<pre>\nif x:\n\t<b>y</b>  = 1\n\n\n  z\n</pre>b", "a\n\nif x:\n\ty  = 1\n\n\n  z\n\nb"},
	{"pre in a list", "<ul><li>a<ul><li>b<pre>x\n y</pre></ul></ul>", "- a\n  - b\n\nx\n y"},
	{"list", "<ul><li><p>a</p><li><li>b<ol><li>c<li>d</ol><li>e</ul>f", "- a\n- b\n  1. c\n  2. d\n- e\n\nf"},
	{"numbering", "<ol start=3><li>a<li hidden>x<li>b<li value=9>c</ol>", "3. a\n4. b\n9. c"},
	{"reversed", "<ol reversed type=I><li>a<li>b</ol><ol type=a start=27><li>c</ol>", "II. a\nI. b\n\naa. c"},
	{"table", "<table><caption>T<tr><th>a<th>b<tr><td><p>1</p><td><p>2</p></table>c", "T\na | b\n1 | 2\n\nc"},
	{"empty cells", "<table><tr><td><td>1<td><td>2<td><tr><td><td><tr><td>3</table>", "| 1 | | 2\n3"},
	{"layout table", "<table><tr><td><p>a<p>b<td><p>c</table>", "a\n\nb\n| c"},
	{"nested table", "<table><tr><td>1<td><table><tr><td>2<td>3</table><td>4</table>", "1 | 2 | 3 | 4"},
	{"superscript", "10<sup>2</sup> 10<sup>-<b>3</b></sup> 2<sup>n+1</sup> 2<sup>1.5</sup>", "10² 10⁻³ 2ⁿ⁺¹ 2^(1.5)"},
	{"subscript", "H<sub>2</sub>O x<sub>max</sub> x<sub>B</sub>", "H₂O xₘₐₓ x_(B)"},
	{"nested superscript", "2<sup>2<sup>3</sup></sup>", "2^(2³)"},
	{"spaces in a superscript", "a<sup> 1 </sup>b<sup> </sup>c", "a ¹ b c"},
	{"markers", "so.<sup><a>[1]</a></sup> 1<sup>st</sup> Go<sup>®</sup>", "so.[1] 1st Go®"},
	{"styled superscript", `10<span style="vertical-align:super">6</span>`, "10⁶"},
	{"struck", "wait <del>30 </del><ins>60</ins> s, <s>not</s>", "wait [deleted: 30] 60 s, [deleted: not]"},
	{"struck blocks", "<del><p>a b<p>c</p></del>d", "[deleted: a b]\n\n[deleted: c]\n\nd"},
	{"struck by style", `<span style="text-decoration: line-through">$9</span>$5`, "[deleted: $9]$5"},
	{"math", "<math><msup><mn>10</mn><mn>2</mn></msup><mo>+</mo><mfrac><mn>1</mn><mn>2</mn></mfrac><annotation>x</annotation></math>", "10²+(1)/(2)"},
	{"svg", "<svg><title>x</title><text>1</text><text>2</text></svg>", "1\n2"},
	{"image", `a <img alt="a cat"> b<img src=x>`, "a [image: a cat] b"},
	{"controls", "<button>Save</button><input type=submit value=Go><input type=password value=x>", "Save Go"},
	{"quotation and ruby", "<q>a</q> <ruby>漢<rp>(</rp><rt>kan</rt><rp>)</rp></ruby>", "“a” 漢(kan)"},
}

func TestHTMLText(t *testing.T) {
	for _, tt := range htmlTests {
		t.Run(tt.name, func(t *testing.T) {
			got, _, err := htmlText([]byte(tt.in), "")
			if err != nil || string(got) != tt.want+"\n" {
				t.Errorf("htmlText(%q) = %q, %v; want %q", tt.in, got, err, tt.want+"\n")
			}
		})
	}
}

func TestHTMLCharset(t *testing.T) {
	padding := "<!--" + strings.Repeat(" ", 2000) + "-->"
	for _, tt := range []struct{ name, in, header, want string }{
		{"undeclared UTF-8", padding + "café", "", "café"},
		{"header", "caf\xe9", "iso-8859-1", "café"},
		{"undeclared Windows-1252", "caf\xe9", "", "café"},
		{"meta", "<meta charset=koi8-r>\xc4\xc1", "", "да"},
		{"http-equiv", `<meta http-equiv=Content-Type content="text/html; charset=shift_jis">` + "\x93\xfa", "", "日"},
		{"header over meta", "<meta charset=koi8-r>café", "utf-8", "café"},
		{"BOM over header", "\xff\xfea\x00\xe9\x00", "koi8-r", "aé"},
		{"UTF-8 with a BOM", "\uFEFFcafé", "iso-8859-1", "café"},
		{"stray byte", "a\xffb", "utf-8", "a\uFFFDb"},
	} {
		got, _, err := htmlText([]byte(tt.in), tt.header)
		if err != nil || string(got) != tt.want+"\n" {
			t.Errorf("%s: got %q, %v; want %q", tt.name, got, err, tt.want)
		}
	}
}

func TestHTMLNoscriptOnly(t *testing.T) {
	if _, _, err := htmlText([]byte("<body><noscript>Enable JavaScript.</noscript><div id=app></div>"), ""); !errors.Is(err, errEmptyPage) {
		t.Errorf("a notice alone: got %v, want %v", err, errEmptyPage)
	}
	if _, _, err := htmlText([]byte("<body><noscript>"+strings.Repeat("<p>A post.", 100)), ""); err != nil {
		t.Errorf("a whole thread: %v", err)
	}
}

func TestHTMLDeepNesting(t *testing.T) {
	if got, _, err := htmlText([]byte(strings.Repeat("<div>", 500)+"a"), ""); err != nil || string(got) != "a\n" {
		t.Errorf("500 deep: got %q, %v", got, err)
	}
	if _, _, err := htmlText([]byte(strings.Repeat("<div>", 100_000)+"a"), ""); err == nil || !strings.Contains(err.Error(), "512") {
		t.Errorf("100,000 deep: got %v, want an error that names the limit", err)
	}
}

func FuzzHTML(f *testing.F) {
	for _, tt := range htmlTests {
		f.Add([]byte(tt.in))
	}
	f.Fuzz(func(t *testing.T, in []byte) {
		text, title, err := htmlText(in, "")
		if err != nil {
			return
		}
		if !utf8.Valid(text) || !utf8.ValidString(title) || bytes.IndexByte(text, 0) >= 0 {
			t.Errorf("not text: %q, title %q", text, title)
		}
		if again, _, _ := htmlText(in, ""); !bytes.Equal(text, again) {
			t.Errorf("first %q, then %q", text, again)
		}
	})
}
