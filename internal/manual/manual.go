// Package manual writes man pages from a tree of commands.
//
// Help is plain text, so it goes straight to roff. Cobra's own generator reads
// it as Markdown, which takes <NAME> for a tag and * for emphasis.
package manual

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// Write makes the folder dir, with a page for root and for each command that
// its help lists. The date is printed as it is given.
func Write(dir string, root *cobra.Command, date string) error {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	root.InitDefaultCompletionCmd()
	for queue := []*cobra.Command{root}; len(queue) > 0; queue = append(queue[1:], listed(queue[0])...) {
		if err := os.WriteFile(filepath.Join(dir, name(queue[0])+".1"), []byte(render(queue[0], date)), 0o666); err != nil {
			return err
		}
	}
	return nil
}

func name(cmd *cobra.Command) string { return strings.ReplaceAll(cmd.CommandPath(), " ", "-") }

func listed(cmd *cobra.Command) (subs []*cobra.Command) {
	for _, sub := range cmd.Commands() {
		if sub.IsAvailableCommand() {
			subs = append(subs, sub)
		}
	}
	return subs
}

type page struct{ strings.Builder }

// line writes a line of roff, in which each %s is text.
func (p *page) line(format string, texts ...string) {
	args := make([]any, len(texts))
	for i, text := range texts {
		args[i] = escape(text)
	}
	fmt.Fprintf(p, format+"\n", args...)
}

func render(cmd *cobra.Command, date string) string {
	cmd.InitDefaultHelpFlag()
	cmd.InitDefaultVersionFlag()
	root := cmd.Root()
	var p page
	// The date stays unescaped, since formatters parse it.
	p.line(`.TH "%s" 1 "`+date+`" "%s %s" "User Commands"`, strings.ToUpper(name(cmd)), root.Name(), root.Version)
	// A flag or a path that is hyphenated cannot be copied. The macros of newer
	// groffs go by HY and AD, and undo the requests at each paragraph.
	p.line(".nr HY 0\n.ds AD l\n.nh\n.ad l")
	p.line(".SH NAME\n"+`%s \- %s`, name(cmd), cmd.Short)

	p.line(".SH SYNOPSIS")
	if cmd.Runnable() {
		p.line(`\fB%s\fR%s`+"\n.br", cmd.CommandPath(), strings.TrimPrefix(cmd.UseLine(), cmd.CommandPath()))
	}
	if cmd.HasAvailableSubCommands() {
		p.line(`\fB%s\fR [command]`, cmd.CommandPath())
	}
	if cmd.Long != "" {
		p.line(".SH DESCRIPTION")
		p.prose(cmd.Long)
	}
	if len(cmd.Aliases) > 0 {
		p.line(".SH ALIASES\n%s", cmd.NameAndAliases())
	}
	p.commands(cmd)
	p.flags("OPTIONS", cmd.LocalFlags())
	p.flags("GLOBAL OPTIONS", cmd.InheritedFlags())
	if cmd.Example != "" {
		p.line(".SH EXAMPLES\n.nf")
		for line := range strings.SplitSeq(cmd.Example, "\n") {
			p.line("%s", strings.TrimPrefix(line, "  "))
		}
		p.line(".fi")
	}
	if cmd.HasParent() {
		p.line(".SH SEE ALSO\n"+`\fB%s\fR(1)`, name(cmd.Parent()))
	}
	return p.String()
}

// prose fills paragraphs, and keeps indented lines as they are.
func (p *page) prose(text string) {
	for i, paragraph := range strings.Split(strings.TrimSpace(text), "\n\n") {
		if i > 0 {
			p.line(".PP")
		}
		for line := range strings.SplitSeq(strings.Trim(paragraph, "\n"), "\n") {
			if line = strings.ReplaceAll(line, "\t", "    "); strings.HasPrefix(line, " ") {
				p.line(".nf\n%s\n.fi", line)
			} else {
				p.line("%s", line)
			}
		}
	}
}

func (p *page) commands(cmd *cobra.Command) {
	if !cmd.HasAvailableSubCommands() {
		return
	}
	p.line(".SH COMMANDS")
	for _, group := range append(append([]*cobra.Group(nil), cmd.Groups()...), &cobra.Group{Title: "Others"}) {
		titled := len(cmd.Groups()) == 0
		for _, sub := range listed(cmd) {
			if sub.GroupID != group.ID {
				continue
			}
			if !titled {
				p.line(`.SS "%s"`, strings.TrimSuffix(group.Title, ":"))
				titled = true
			}
			p.line(".TP\n"+`\fB%s\fR(1)`+"\n%s", name(sub), sub.Short)
		}
	}
}

func (p *page) flags(title string, flags *pflag.FlagSet) {
	if !flags.HasAvailableFlags() {
		return
	}
	p.line(".SH %s", title)
	flags.VisitAll(func(f *pflag.Flag) {
		if f.Hidden {
			return
		}
		// Only pflag knows which defaults are worth showing, so its line is taken apart.
		alone := pflag.NewFlagSet("", pflag.ContinueOnError)
		alone.AddFlag(f)
		head, usage, _ := strings.Cut(strings.TrimSpace(alone.FlagUsages()), "   ")
		end := strings.Index(head, "--") + len("--"+f.Name)
		p.line(".TP\n"+`\fB%s\fI%s\fR`+"\n%s", head[:end], head[end:], strings.Join(strings.Fields(usage), " "))
	})
}

// named are the characters that roff would obey, or print as typographic ones.
var named = map[rune]string{
	'\\': `\e`, '-': `\-`, '"': `\(dq`, '\'': `\(aq`, '`': `\(ga`, '^': `\(ha`, '~': `\(ti`,
}

func escape(text string) string {
	var b strings.Builder
	for i, r := range text {
		switch {
		case named[r] != "":
			b.WriteString(named[r])
		case r == '.' && i == 0:
			b.WriteString(`\&.`)
		case r > '~':
			fmt.Fprintf(&b, `\[u%04X]`, r)
		default:
			b.WriteRune(r)
		}
	}
	return b.String()
}
