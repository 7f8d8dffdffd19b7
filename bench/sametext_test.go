package main

import (
	"strings"
	"testing"
)

func TestSameText(t *testing.T) {
	tests := []struct {
		name, file, was, now string
		same                 bool
	}{
		{"reindented", "a.go", "x := 1\ny := 2", "\tx := 1\n\ty := 2", true},
		{"another digit", "a.go", "x := 1", "x := 2", false},
		{"another operator", "a.go", "x := a * b", "x := a / b", false},
		{"code that grew", "a.go", "x := 1", "x := 1 + y", false},
		{"refilled comment", "a.go", "// two three\n// four", "// one two\n// three four five", true},
		{"refilled prose", "a.md", "two three", "one two\nthree four", true},
		{"a whole line more", "a.md", "two three", "one\ntwo three", false},
	}
	for _, tt := range tests {
		if got := sameText(tt.file, strings.Split(tt.was, "\n"), strings.Split(tt.now, "\n")); got != tt.same {
			t.Errorf("%s: sameText = %t, want %t", tt.name, got, tt.same)
		}
	}
}
