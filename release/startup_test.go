package main

import (
	"fmt"
	"strings"
	"testing"
)

// The program runs after every tool call of an agent, so what its packages do as they load
// is paid each time. Allocations stand for that work: unlike time, they are the same in every run.
func TestPackagesLoadWithLittleWork(t *testing.T) {
	const (
		module = "github.com/sayswho-dev/sayswho"
		// mostInAll is a tenth above what the libraries take today.
		mostInAll, mostBytes = 2700, 600_000
		// mostOfOurs allows a few errors and small tables, but no regular expression or template.
		mostOfOurs = 20
	)
	trace := installed(t).with("GODEBUG=inittrace=1").run("./sayswho", "--version")
	var allocations, bytes int
	for line := range strings.Lines(trace) {
		var name string
		var began, took float64
		var size, count int
		_, err := fmt.Sscanf(line, "init %s @%f ms, %f ms clock, %d bytes, %d allocs", &name, &began, &took, &size, &count)
		if err != nil {
			continue
		}
		allocations += count
		bytes += size
		if (name == "main" || strings.HasPrefix(name, module)) && count > mostOfOurs {
			t.Errorf("%s allocates %d times as it loads; put that behind sync.OnceValue", name, count)
		}
	}
	if allocations == 0 || allocations > mostInAll || bytes > mostBytes {
		t.Errorf("loading allocates %d times and %d bytes, want at most %d and %d:\n%s", allocations, bytes, mostInAll, mostBytes, trace)
	}
}
