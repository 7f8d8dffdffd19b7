package anchor

import (
	"fmt"
	"strings"
	"testing"
)

func TestSectionsOfPlainText(t *testing.T) {
	for name, c := range map[string]struct{ text, want string }{
		"contents and a date": {
			"28 August 1980\n\nAbstract\n\n1. Terms ...... 1\n2. Rules\n\n1.  Terms\n\n   a\n\n2.  Rules\n\n   1.  Do this\n\n2.1.  More\n\nAppendix A.  Last\n\nA.1.  Very\n",
			"name-abstract:3-6 section-1:8-10 section-2:12-16 section-2.1:16-16 appendix-A:18-20 appendix-A.1:20-20",
		},
		"a stray number hides nothing": {
			"1. One\n\n9.5 Volts\n\n2. Two\n\n3. Three\n",
			"section-1:1-3 section-2:5-5 section-3:7-7",
		},
		"indented, as in early RFCs": {
			"      1.  INTRODUCTION\n\n   1.1  Scope\n\n      a\n\n   1.7  Not Next\n\n      2.  RULES\n",
			"section-1:1-7 section-1.1:3-7 section-2:9-9",
		},
		"notes": {"Buy milk.\n\n3 apples\n", ""},
	} {
		var got []string
		for _, s := range Parse("a.txt", c.text).Sections() {
			got = append(got, fmt.Sprintf("%s:%d-%d", s.ID, s.Start, s.End))
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s: got %s", name, got)
		}
	}
}

func TestNamesOfSections(t *testing.T) {
	o := Parse("a.txt", "1.  Terms\n\n1.1.  Flow Control\n\n   7.2  Maybe one\n   text\n\nAppendix A.  Last\n")
	for name, line := range map[string]int{
		"section-1.1": 3, "1.1": 3, "section-1.1-2": 3, "name-flow-control": 3, "appendix-A": 8, "section-a": 8, "A": 8,
	} {
		if defs := o.Find(name); len(defs) != 1 || defs[0].Line != line {
			t.Errorf("%s: got %v", name, defs)
		}
	}
	for name, want := range map[string]bool{"section-99": true, "appendix-B": true, "section-1": false, "section-7.2": false, "page-3": false} {
		if o.Lacks(name) != want {
			t.Errorf("Lacks(%s) is not %v", name, want)
		}
	}
}
