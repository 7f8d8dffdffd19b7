package quote

import (
	"fmt"
	"strings"
	"testing"

	"github.com/sayswho-dev/sayswho/internal/filekind"
)

// A reading is a source and a quote of it.
type reading struct{ source, quote string }

// expect checks only whether each quote holds, in each syntax.
func expect(t *testing.T, want bool, syntaxes []Syntax, cases []reading) {
	t.Helper()
	for _, syntax := range syntaxes {
		for _, c := range cases {
			got := verdict(New(c.source, syntax).Find(c.quote, nil))
			if holds := '0' <= got[0] && got[0] <= '9'; holds != want {
				t.Errorf("syntax %d: %q in %q: %s", syntax, c.quote, c.source, got)
			}
		}
	}
}

var (
	prose      = []Syntax{Text, Output, Markdown}
	everywhere = []Syntax{Code, Text, Output, Markdown}
)

func TestRowsAndCellsEndSentences(t *testing.T) {
	expect(t, true, prose, []reading{
		{"checking for gawk... no\nchecking for mawk... mawk", "checking for mawk"},
		{"checking whether the tide tables are built by default... no\nchecking for a sextant... none", "checking for a sextant"},
		{"boat,insured\nwren,no\nlark,maybe", "lark,maybe"},
		{"wren\tno\nlark\tsoon", "lark soon"},
		{"appendonly no\nappendfsync everysec", "appendfsync everysec"},
		{"permitrootlogin no\nuse pam yes", "use pam yes"},
		{"Is it sealed? no\nopening the hatch", "opening the hatch"},
		{"yes\nno\nmaybe", "maybe"},
		{"expires: never\nowner of the boat: ann", "owner of the boat"},
		{"painted: not yet\nowner: ann", "owner: ann"},
		{"BOAT  READY  NOTE\nwren  no     waits for paint", "waits for paint"},
		{"wren\tnever\tlaid up", "laid up"},
		{"wren  no  waits for paint", "waits for paint"},
		{"| wren | no | waits for paint |", "wren ... waits for paint"},
		{"<tr><td>no</td><td>waits for paint</td></tr>", "waits for paint"},
		{"prefix: dock-a-\nberth: north", "berth: north"},
		{"prefix: dock-a-\nberth: north", "prefix: dock-a-"},
	})
	expect(t, true, []Syntax{Output}, []reading{
		{"starting\nconfig not found\nusing defaults", "starting ... defaults"},
		{"group-\nhosts", "hosts"},
	})
	expect(t, false, prose, []reading{
		{"Boats MUST NOT\n   anchor here.", "anchor here."},
		{"Note: boats must not\nanchor: it is foul.", "anchor: it is foul."},
		{"There is no\nevidence of rot.", "evidence of rot."},
		{"It has no\nTLS support.", "TLS support."},
		{"The surveyor who came in May reported no\nOak rot in the keel.", "Oak rot in the keel."},
		{"We saw no\nsign of rot.", "sign of rot."},
		{"The hull is sound. No\nrepairs are needed.", "repairs are needed."},
		{"Boats should never\nanchor here.", "anchor here."},
		{"The buoy is no longer\nlit at night.", "lit at night."},
		{"The buoy is no\nlonger lit at night.", "lit at night."},
		{"This  flag  does  not   imply  that one,\nand  there  is  no  way  to  set  it.", "imply that one"},
		{"This  flag  does  not   imply  that one,\nand  there  is  no  way  to  set  it.", "way to set it"},
		{"A boat that is in the channel may not in any case\nanchor there.", "may ... anchor there."},
		{"| wren | not fit for sea |", "fit for sea"},
		{"the hull is un-\nsound here", "sound here"},
		{"Note: the hull is un-\nsound here", "sound here"},
		{"prefix: dock-a-\nberth: north", "prefix: dock-a"},
	})
	expect(t, false, []Syntax{Output}, []reading{{"// callers must not\n// retry this", "retry this"}})
}

func TestListings(t *testing.T) {
	const diff = "@@ -1,3 +1,3 @@\n if tide:\n-    wait(3)\n+    sail()\n+    log(5)\n done()"
	runFind(t, []findCase{
		{Output, diff, "if tide:\n    sail()\n    log(5)\ndone()", "2-6 line_prefixes"},
		{Output, diff, "-    wait(3)\n+    sail()", "3-4"},
		{Output, diff, "wait(3)\nsail()", "absent"},
		{Output, diff, "-    sail()", "absent"},
		{Output, diff, "+    wait(3)", "absent"},
		{Output, "@@ -1 +1 @@\n+5 knots", "5 knots", "2"},
		{Output, "a.py:2:if tide:\na.py-3-sail()", "if tide: sail()", "1-2 line_prefixes"},
		{Output, "a.py:2:if tide:\na.py-3-sail()", "sail()", "2"},
		{Output, "a.py:2:if tide:\na.py:9:sail()", "if tide: sail()", "absent"},
		{Output, "a.py:2:if tide:\nb.py:3:sail()", "if tide: sail()", "absent"},
		{Output, "     1\tslack\n     2\t\n     3\twater", "slack water", "1-3 line_prefixes"},
		{Output, "     1\tBoats must not\n     2\tanchor here.", "anchor here.", "negated: 1 Boats must not"},
		{Output, "a.txt:1:Boats must not\na.txt:2:anchor here.", "anchor here.", "negated: a.txt:1:Boats must not"},
		{Output, "@@ -1 +1 @@\n+Boats must not\n+anchor here.", "anchor here.", "negated: +Boats must not"},
		{Output, "120\tlogs\n8\tsrc", "logs src", "absent"},
		{Output, "     1\tun-\n     2\tsafe here", "1 un- 2 safe here", "1-2"},
		{Text, diff, "sail() log(5)", "absent"},
		{Output, "a [buoy](a1.md), or any buoy", "[buoy](a2.md)", "absent"},
	})
}

func TestANegationReaches(t *testing.T) {
	for _, words := range []string{
		"is no longer", "is not yet", "has not been", "has never been", "hasn't yet been fully", "could not have been",
		"must not be", "is not always", "is not at all", "is not, however,", "is **not** currently", "is neither",
		"is neither red nor", "is not a", "is by no means ever not",
	} {
		source := fmt.Sprintf("The buoy %s lit at night.", words)
		expect(t, false, prose, []reading{{source, "lit at night"}, {source, "The buoy ... lit at night"}})
	}
	expect(t, false, prose, []reading{
		{"None of the lamps were lit.", "the lamps were lit"},
		{"None of the lamps were lit.", "lamps were lit"},
		{"Neither of the lamps was lit.", "the lamps was lit"},
		{"Today none of the lamps were lit.", "Today ... the lamps were lit"},
		{"Nobody lit the lamp.", "lit the lamp"},
		{"No one lit the lamp.", "lit the lamp"},
		{"The buoy is no longer lit.", "The buoy is ..."},
		{"The buoy is currently not lit.", "The buoy is ..."},
		{"The buoy is not lit. Keep off.", "The buoy is ... Keep off."},
		{"No 404 errors were seen.", "404 errors were seen"},
		{"We saw no 404 errors.", "404 errors"},
		{"INFO No 404 errors were seen", "404 errors were seen"},
		{"It is not only red but round.", "only red"},
		{"The fee is not limited to boats.", "The fee is ... boats"},
		{"Craft, including but not limited to boats, pay.", "Craft, including ... limited to boats"},
	})
	expect(t, true, prose, []reading{
		{"Notice No 12 closes the lock.", "12 closes the lock"},
		{"Under Notice No. 12 the lock is shut.", "Under ... the lock is shut"},
		{"Craft, including but not limited to boats, pay.", "Craft ... pay"},
		{"The fee is due, whether or not it rains, in May.", "The fee is due ... in May"},
		{"The fee is due, no matter the weather, in May.", "The fee is due ... in May"},
		{"It is not only red but round.", "red but round"},
		{"It is not only red but round.", "It is ... round"},
		{"It does not apply to boats under sail.", "boats under sail"},
		{"It is not. Sadly the lamp is out.", "the lamp is out"},
		{"Like it or not, sadly, the lamp is out.", "the lamp is out"},
		{"All of the lamps were lit.", "the lamps were lit"},
		{"It uses NOR flash for logs.", "flash for logs"},
		{"mode none backend local", "backend local"},
	})
	for text, want := range map[string]bool{"It is no\nlonger": true, "has not been": true, "It has been": false, "": false} {
		if EndsInNegation(text) != want {
			t.Errorf("EndsInNegation(%q) is not %v", text, want)
		}
	}
}

func TestANumberIsWhole(t *testing.T) {
	// A | stands at each place where a quote may not start or end.
	for _, number := range strings.Split("7|·|5,7|．|5,٣|٫|٥,10|^|6,10|^|-|6,2|**|8,10|⁻|⁶,3| |×| |10⁸,-|$|40,−|€|40,–|£|40,－|40,640|×|480", ",") {
		source := "about " + strings.ReplaceAll(number, "|", "") + " in all"
		expect(t, true, everywhere, []reading{{source, source}})
		for i, c := range number {
			if c != '|' {
				continue
			}
			left, right := strings.ReplaceAll(number[:i], "|", ""), strings.ReplaceAll(number[i:], "|", "")
			expect(t, false, everywhere[1:], []reading{{source, "about " + left}, {source, right + " in all"}})
		}
	}
	expect(t, false, prose, []reading{{"about 10<sup>-6</sup> in all", "about 10"}})
	expect(t, true, everywhere, []reading{
		{"fee - $40 a day", "$40 a day"}, {"Home · 5 boats", "5 boats"}, {"the fee—$40 a day", "$40 a day"}, {"x^2 + 1", "x"},
	})
}

func TestFootnoteMarks(t *testing.T) {
	for _, mark := range []string{"<sup>2</sup>", "<sup>3,14</sup>", "<sup>a</sup>", `<sup><a href="#n1">[1]</a></sup>`, "¹²", "¹,²", "[^7]", " [1]_"} {
		source := "The gulls" + mark + " left in May."
		expect(t, true, prose, []reading{{source, "The gulls left in May."}, {source, "The gulls"}, {source, source}})
	}
	expect(t, true, []Syntax{Markdown}, []reading{
		{"They left.[^gulls] Terns came.", "They left. Terns came."},
		{"They left.[3][4] Terns came.", "They left. Terns came."},
		{"They **left**[^a] in May.", "They left[^a] in May."},
		{"They left in 2019.² Terns came.", "in 2019. Terns came."},
	})
	expect(t, false, prose, []reading{
		{"It covers 40 km<sup>2</sup> in all.", "40 km in all"},
		{"It covers 40 m² in all.", "It covers 40 m"},
		{"It covers 40 metres² in all.", "40 metres in all"},
		{"It is mass/height² in all.", "mass/height in all"},
		{"It is (a+b)² in all.", "(a+b) in all"},
		{"It is 10<sup>12</sup> in all.", "It is 10 in all"},
		{"It is 5 mol<sup>-1</sup> in all.", "5 mol in all"},
		{"Set rows[2] to nil.", "Set rows to nil."},
		{"Match `a[^b]` here.", "Match a here."},
		{"The gulls[^1] left.", "The gulls[^2] left."},
		{"The gulls¹² left.", "The gulls¹³ left."},
		{"They did not¹ leave early.", "leave early"},
	})
}

func TestOtherTypography(t *testing.T) {
	expect(t, true, prose, []reading{
		{"Elle dit «\u00A0ferme la porte\u00A0» et part.", `Elle dit "ferme la porte" et part.`},
		{"Elle dit « ferme la porte » et part.", "ferme la porte"},
		{"Er sagte »zu« und ging.", "Er sagte „zu“ und ging."},
		{"彼は「はい」と言った", `彼は"はい"と言った`},
		{`She said "it's late" and left.`, `“She said ‘it’s late’ and left.”`},
		{"the \u2067word\u2069 here", "the word here"},
		{"Open it daily, by hand, in May.", "Open it daily (...) in May."},
	})
	expect(t, false, prose, []reading{
		{`Run echo "$x" now.`, `Run echo '$x' now.`},
		{`It is 5" long.`, `"It is 5' long."`},
		{"the \u202Eword here", "the word here"},
		{"Call f, then wait.", "Call f(...) then wait."},
		{"Do not open it in May.", "Do (…) open it in May."},
	})
	runFind(t, []findCase{
		{Text, "Call :py:meth:`~Boat.moor` or see :ref:`the guide <g>`.", "Call moor or see the guide.", "1 markup"},
		{Text, "See `the guide <https://a.example>`_ first.", "See the guide first.", "1 markup"},
		{Text, "Call :func:`moor` now.", "Call :class:`moor` now.", "absent"},
		{Text, "It is 10\\ :sup:`2` now.", "2 now", "1 markup"},
	})
}

func TestNumberedHeaders(t *testing.T) {
	for _, furniture := range []string{
		"\f7\n\nPilot Book\n\n", "\fPilot Book\n\n7\n\n", "\f- 7 -\n", "\f7    Pilot Book\n\n", "\fPage 7 of 9\n\n", "Pilot Book\n\n6\n\f",
	} {
		expect(t, true, prose, []reading{{"The lock opens at\n\n" + furniture + "high water.", "opens at high water."}})
	}
	expect(t, false, prose, []reading{
		{"Boats may\n\n\f7\n\nnot, at night,\n\nenter here.", "Boats may enter here."},
		{"Boats may not\n\n\f7\n\nPilot Book\n\nenter here.", "enter here."},
		{"The limit is\n\n\f30 Knots\n\nin all.", "The limit is in all."},
	})
}

func TestSetting(t *testing.T) {
	setting := func(name, code, quote string) Setting {
		s := New(code, Code)
		return s.Setting(s.Find(quote, nil).Matches[0], filekind.Of(name).Syntax)
	}
	for _, c := range []struct {
		name, was, now, quote string
		altered               bool
	}{
		{"a.c", "\tmoor(b);", "\t// moor(b);", "moor(b);", true},
		{"a.py", "moor(b);", "#moor(b);", "moor(b)", true},
		{"a.c", "moor(b);", "/*\nmoor(b);\n*/", "moor(b);", true},
		{"a.py", "moor(b)", "\"\"\"\nmoor(b)\n\"\"\"", "moor(b)", true},
		{"a.c", "moor(b);", "#if 0\nmoor(b);\n#endif", "moor(b);", true},
		{"a.py", "n = 3", "n = 3 * 60", "n = 3", true},
		{"a.py", "n = 3", "n = 3 % 2", "n = 3", true},
		{"a.py", "moor(b)", "if late: moor(b)", "moor(b)", true},
		{"a.c", "#define N 3", "// #define N 3", "#define N 3", true},
		{"a.py", "n = 3", "    n = 3  # tries", "n = 3", false},
		{"a.c", `"n": 3`, `"n": 3,`, `"n": 3`, false},
		{"a.c", "x = f(a) + 1", "y = f(a) + 2", "f(a)", false},
		{"a.c", "// moor it first", "// moor it first, then rest", "// moor it first", false},
		{"a.py", "moor(b)", "s = \"\"\"\n\"\"\"\nmoor(b)\nt = \"\"\"\n\"\"\"", "moor(b)", false},
		{"a.c", "moor(b)", "/* a */\nmoor(b)\n/* b */", "moor(b)", false},
	} {
		if got := setting(c.name, c.now, c.quote).Alters(setting(c.name, c.was, c.quote)); got != c.altered {
			t.Errorf("%q to %q: altered is %v", c.was, c.now, got)
		}
	}
}

func TestProseIsWrappedInCodeToo(t *testing.T) {
	code := []Syntax{Code, Commented}
	expect(t, false, code, []reading{
		{"def moor():\n    \"\"\"A boat must not\n    anchor here.\"\"\"", "anchor here."},
		{"help: >\n  The buoy is no longer\n  lit at night", "lit at night"},
		{"help: The chart shows there is no\n  rock in the bay", "rock in the bay"},
		{"The bound $b$ is not\ntight for small boats.", "tight for small boats"},
	})
	expect(t, true, code, []reading{
		{"# this one is not\nmake all clean", "make all clean"},
		{"moor() // but this is not\nreturn the boat", "return the boat"},
		{"% this one is not\nThe tide is out.", "The tide is out."},
		{"set strict mode no\nset tide table on", "set tide table on"},
		{"help: it is not\nname: the old boat", "name: the old boat"},
		{"  echo it is not\nmake all clean", "make all clean"},
		{"echo the answer is no\nexit 1", "exit 1"},
	})
}

func TestANegationReachesOverAsides(t *testing.T) {
	for _, words := range []string{
		"is not (yet)", "has not yet, to date, been", "must never (see 4.2) be", "is by no means", "is at no time", "is not in any way",
	} {
		expect(t, false, prose, []reading{{"The buoy " + words + " lit at night.", "lit at night"}})
	}
	expect(t, true, prose, []reading{
		{"lamp: no (default) lit at night", "lit at night"},
		{"It was in no time lit again.", "lit again"},
		{"It may in any case be lit at night.", "lit at night"},
		{"If it is not so, however, the lamp is out.", "the lamp is out"},
	})
}

func TestLongRowsEndInValues(t *testing.T) {
	const next = "checking whether the lamp is lit at night... yes"
	expect(t, true, prose, []reading{
		{"checking whether we are in the harbour... no\n" + next, next},
		{"checking whether we are in the harbour... (cached) no\n" + next, next},
		{"valid_lft forever preferred_lft never\ninet6 ::1/128 scope host", "inet6 ::1/128 scope host"},
	})
	expect(t, false, prose, []reading{
		{"Well... there is no\nsign of it... yet.", "sign of it"},
		{"max_age and min_age never\nchange at run time", "change at run time"},
	})
}

func TestFieldsAreNoDigitsOfOneNumber(t *testing.T) {
	expect(t, true, everywhere, []reading{
		{"wren,2024,17", "wren,2024"}, {"wren,2024,17", "17"}, {"7,2024,wren", "2024,wren"},
		{"dial 10.0.0.5:80 failed", "dial 10.0.0.5"}, {"dial db-1:5432: refused", "dial db-1"},
	})
	expect(t, false, everywhere, []reading{
		{"wren,1,024", "wren,1"}, {`wren,"12,5",x`, "12"}, {"a,b;12,5", "b;12"}, {"it is 12,5m, or so", "it is 12"}, {"wren,20.5,17", "wren,20"},
		{"at 2024-05-01T10:30 sharp", "at 2024-05-01T10"}, {"in UTC-05:30 now", "in UTC-05"}, {"to 10.0.0.51:80", "to 10.0.0.5"},
		{"to fe80::a1:5432", "to fe80::a1"},
	})
}
