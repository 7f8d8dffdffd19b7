package dated

import "testing"

func TestIs(t *testing.T) {
	for _, c := range []struct {
		name, text string
		want       bool
	}{
		{"plans/2026-03-01-pool.md", "", true},
		{"blog/2025/11/30/pool.md", "", true},
		{"audits/pool_20260301/notes.md", "", true},
		{"notes.md", "---\ngit_commit: \"3f2a9c1\"\n---\n", true},
		{"web/CHANGELOG.md", "", true},
		{"CHANGELOG-1.x.md", "", true},
		{"docs/releases/v1.4.md", "", true},
		{"NEWS.rst", "1.2.0 (March)\n=====\n\n1.1.0\n=====\n", true},
		{"docs/updates.md", "# Release notes\n\n## [2.0.1]\n\n## v2.0.0\n", true},
		{"docs/adr/0004-pool.md", "# Pool\n\n## Status\n\nAccepted\n", true},
		{"rfcs/pool.md", "- **Status:** Superseded by 9\n", true},
		{"docs/proposals/pool.md", "| Status | ✅ Implemented |\n", true},

		{"docs/2026-03-roadmap.md", "", false},
		{"issues/20261399.md", "", false},
		{"guide.md", "---\ndate: 2026-03-01\nstatus: accepted\ncommit: always\n---\n", false},
		{"docs/changelog-guidelines.md", "# How to write the changelog\n", false},
		{"docs/history.md", "# History\n\nThe shell keeps one.\n", false},
		{"spec.md", "## 1.1 Scope\n\n## 1.2 Terms\n", false},
		{"docs/adr/0005-pool.md", "Status: proposed\n", false},
		{"docs/adr/README.md", "Each record has a status, such as accepted.\n", false},
	} {
		if got := Is(c.name, c.text); got != c.want {
			t.Errorf("%s with %q: got %t", c.name, c.text, got)
		}
	}
}
