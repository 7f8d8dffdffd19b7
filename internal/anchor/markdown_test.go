package anchor

import "testing"

const markdownSample = `---
# not a heading
title: x
---
# Guide

## Usage
~~~
# Fenced
~~~
<!--
# Commented <a id="gone"></a>
-->
### The ` + "`run()`" + ` *call* &amp; [more](x)!
> # Quoted

text


## Usage ##
Über uns
--------
## Limits {#caps}
See <a name="note"></a>this.
More.

<a id="old"></a>

## New <a id="fresh"></a>
end

`

func TestMarkdown(t *testing.T) {
	const call = "The run() call & more! 14 14-17"
	wantFinds(t, "guide.md", markdownSample, map[string]string{
		"guide":                  "Guide 5 5-30",
		"usage":                  "Usage 7 7-17",
		"usage-1":                "Usage 20 20-20",
		"Usage":                  "Usage 7 7-17, Usage 20 20-20",
		"USAGE":                  "Usage 7 7-17, Usage 20 20-20",
		"the-run-call--more":     call,
		"the run() call & more!": call,
		"Quoted":                 "Quoted 15 15-17",
		"%C3%BCber-uns":          "Über uns 21 21-22",
		"Über%20uns":             "Über uns 21 21-22",
		"caps":                   "Limits 23 23-25",
		"limits":                 "Limits 23 23-25",
		"note":                   "note 24 24-25",
		"old":                    "New 29 27-30",
		"fresh":                  "New 29 27-30",
		"New":                    "New 29 27-30",
		"usage-2":                "",
		"not a heading":          "",
		"title: x":               "",
		"Fenced":                 "",
		"Commented":              "",
		"gone":                   "",
	})
}

func TestSlugsStayUnique(t *testing.T) {
	wantFinds(t, "a.md", "# A\n# A 1\n# A\n# C++\n# C\n", map[string]string{
		"a-1": "A 1 2 2-2",
		"a-2": "A 3 3-3",
		"C":   "C 5 5-5",
		"c++": "C++ 4 4-4",
	})
}
