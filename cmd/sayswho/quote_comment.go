package main

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/spf13/cobra"

	"github.com/sayswho-dev/sayswho/internal/project"
	"github.com/sayswho-dev/sayswho/internal/spec"
)

// commentFlags make quote write an annotation.
type commentFlags struct{ mark, kind, reason string }

func (f *commentFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.mark, "comment", "", "write an annotation, in comments that open with `MARK`")
	flags.Lookup("comment").NoOptDefVal = "//"
	flags.StringVar(&f.kind, "type", "", "its `TYPE`: implementation (the default), test, implication, exception, todo or spec")
	flags.StringVar(&f.reason, "reason", "", "the `TEXT` that says why, as for an exception")
}

func (f *commentFlags) isSet(cmd *cobra.Command) bool {
	return cmd.Flags().Changed("comment") || f.kind != "" || f.reason != ""
}

// takeMark reads "--comment MARK" as --comment=MARK, and returns the other arguments. A flag
// whose value may be left out takes none after a space.
func (f *commentFlags) takeMark(cmd *cobra.Command, args []string) []string {
	i := slices.IndexFunc(args, func(arg string) bool { return !strings.ContainsFunc(arg, unicode.IsLetter) })
	if len(args) != 2 || i < 0 || !cmd.Flags().Changed("comment") {
		return args
	}
	f.mark = args[i]
	return args[1-i : 2-i]
}

// annotate quotes a specification: as an annotation, or without the flags as a block quote of its URL.
func (a *app) annotate(cmd *cobra.Command, arg, text string, f commentFlags) error {
	ask := project.Annotating{Text: text}
	var err error
	if ask.Type, err = spec.ParseType(cmp.Or(f.kind, string(spec.Implementation))); err != nil {
		return usageError("--type: " + err.Error())
	}
	ask.Reason = f.reason
	if f.isSet(cmd) {
		ask.Mark = cmp.Or(f.mark, "//")
	}
	if cmd.Flags().Changed("pin") {
		return usageError("--pin cannot be used with --comment or a URL")
	}
	p, err := a.open()
	if err != nil {
		return err
	}
	if address := spec.Expand(arg); strings.Contains(address, "://") {
		ask.Source, ask.Section, _ = strings.Cut(address, "#")
	} else {
		path, where, err := a.place(p, arg)
		if err != nil {
			return err
		}
		ask.Source, ask.Section, ask.Lines = path, where.Anchor, where.Lines
	}
	if text == "" && (cmd.Flags().Changed("text") || ask.Lines == nil && ask.Section == "") {
		return usageError("say what to quote: SPEC#section, PATH:A-B, or SPEC with --text")
	}
	q, err := p.Annotate(cmd.Context(), ask)
	if err != nil {
		return err
	}
	return a.printQuotation(q, false)
}
