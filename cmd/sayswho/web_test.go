package main

import "testing"

func TestReport(t *testing.T) { runScripts(t, "testdata/web") }
