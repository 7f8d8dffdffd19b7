package main

import (
	"iter"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
)

// visible yields every command below cmd that a user is told of.
func visible(cmd *cobra.Command) iter.Seq[*cobra.Command] {
	return func(yield func(*cobra.Command) bool) {
		for _, sub := range cmd.Commands() {
			if !sub.IsAvailableCommand() || sub.Name() == "completion" {
				continue
			}
			for _, c := range append([]*cobra.Command{sub}, slices.Collect(visible(sub))...) {
				if !yield(c) {
					return
				}
			}
		}
	}
}

func TestHelpNamesEveryCommandOnOneScreen(t *testing.T) {
	l := newLoop(t)
	help, _, _ := l.run("", "--help")
	if n := strings.Count(help, "\n"); n > 23 {
		t.Errorf("the help has %d lines, and leaves no room for the prompt", n)
	}
	reference := l.load("../../docs/commands.md")
	for cmd := range visible(commandTree()) {
		name := strings.TrimPrefix(cmd.CommandPath(), "sayswho ")
		if !cmd.Parent().HasParent() && !regexp.MustCompile(`(?m)(  |, )`+name+`(,| --|$)`).MatchString(help) {
			t.Errorf("the help lacks %s", name)
		}
		if !strings.Contains(reference, "`"+name+"`") {
			t.Errorf("docs/commands.md lacks %s", name)
		}
		own, _, _ := l.run("", append(strings.Fields(name), "--help")...)
		before, after, _ := strings.Cut(own, "Examples:\n")
		_, after, _ = strings.Cut(after, "\n\n")
		for line := range strings.Lines(before + after) {
			if len([]rune(line)) > 80+len("\n") {
				t.Errorf("%s --help is too wide: %s", name, line)
			}
		}
	}
	for line := range strings.Lines(help) {
		if len(line) > 80+len("\n") {
			t.Errorf("the help is too wide: %s", line)
		}
	}
}

var shellWord = regexp.MustCompile(`(?:'[^']*'|"[^"]*"|[^\s'"])+`)

// TestEveryCommandHasAnExample also holds each example to the flags and arguments
// that its command takes.
func TestEveryCommandHasAnExample(t *testing.T) {
	for cmd := range visible(commandTree()) {
		shown := false
		for line := range strings.Lines(strings.ReplaceAll(cmd.Example, "\\\n", " ")) {
			words := shellWord.FindAllString(line, -1)
			start := slices.Index(words, "sayswho")
			if start < 0 {
				continue
			}
			words = words[start+1:]
			if end := slices.IndexFunc(words, func(w string) bool { return strings.ContainsAny(w[:1], "|<>#&") }); end >= 0 {
				words = words[:end]
			}
			for i := range words {
				words[i] = strings.Trim(words[i], `"'`)
			}
			found, args, err := commandTree().Find(words)
			if err == nil {
				err = found.ParseFlags(args)
			}
			if err == nil {
				err = found.ValidateArgs(found.Flags().Args())
			}
			if err == nil {
				err = found.ValidateRequiredFlags()
			}
			if err != nil {
				t.Errorf("%s: %v", strings.TrimSpace(line), err)
				continue
			}
			shown = shown || strings.HasPrefix(found.CommandPath()+" ", cmd.CommandPath()+" ")
		}
		if !shown {
			t.Errorf("%s has no example", cmd.CommandPath())
		}
	}
}
