package gatekeeper_test

import "testing"

func TestExcerptsOfListings(t *testing.T) {
	const (
		near   = "LOW_CONFID near_excerpt"
		patch  = "@@ -1,3 +1,3 @@\n if tide:\n-    wait(3)\n-    rest()\n+    sail(east)\n+    log(5)\n"
		sizes  = "120\t./charts/north\n8\t./logs/may\n"
		listed = "    11\tslack water\n    12\tflood tide\n"
	)
	for _, c := range []struct{ output, path, excerpt, want string }{
		{patch, "$", "if tide:\n    sail(east)\n    log(5)", passes},
		{patch, "$", "wait(3)\nrest()", near},
		{patch, "$", "rest()\nsail(east)", mismatches},
		{patch, "$", "-    sail(east)", mismatches},
		{"  + anchor chain\n  - mooring line\n", "$", "- anchor chain", mismatches},
		{"a.py:2:slack water\na.py:9:flood tide\n", "$", "slack water\nflood tide", near},
		{sizes, "$", "121\t./charts/north", mismatches},
		{"      3 red buoys\n", "$", "4\tred buoys", mismatches},
		{listed, "$", "slack water\nflood tide", passes},
		{listed, "$", "11→slack water\n12→flood tide", near},
		{listed, "$", "11\tslack water\n13\tflood tide", mismatches},
		{"Not Found\n", "$", "404: Not Found", mismatches},
		{"the balance is -$40 today\n", "$", "the balance is $40 today", mismatches},
		{`{"rows": [{"note": "NaN again", "mean": NaN, "low": -Infinity}]}`, "$.rows[0]", "mean=NaN low=-Infinity", passes},
		{`{"$defs": ["the lock is shut"], "a,b?": 1}`, "$['$defs'][?@ != '$']", "the lock is shut", passes},
	} {
		w := newWorld(t)
		w.expect(citing(w.record("run", "", c.output), "run", c.path, c.excerpt), c.want)
	}
}
