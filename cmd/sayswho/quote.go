package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sayswho-dev/sayswho/cite"
	"github.com/sayswho-dev/sayswho/internal/render"
	"github.com/sayswho-dev/sayswho/internal/spec"
	"github.com/sayswho-dev/sayswho/internal/textfile"
)

func (a *app) quoteCommand() *cobra.Command {
	var text string
	var pin choice
	var comment commentFlags
	cmd := &cobra.Command{
		Use:   "quote PATH[:A-B|#Name] | URL[#section]",
		Short: "Print a block quote that is sure to pass the check",
		Long: `Print lines of a file, or the words given with --text, as a block quote with its
attribution.

A committed file is pinned to a commit, and a capture or a file outside git to
its digest. With --pin none the quote names the working tree, and the check
fails once its text changes.

With --comment, print an annotation for a source file instead. The URL of a
specification, or a name such as rfc9000, is read from its local copy.`,
		Example: `  sayswho quote client.go:40-44
  sayswho quote client.go#Client.Do --pin none
  sayswho quote docs/protocol.md --text "MUST NOT retry more than three times"
  sayswho quote rfc9000 --text "MUST NOT reuse a stream ID" --comment --type test`,
		Args: func(cmd *cobra.Command, args []string) error {
			return cobra.ExactArgs(1)(cmd, comment.takeMark(cmd, args))
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			args = comment.takeMark(cmd, args)
			text, err := a.textOrStdin(text)
			if err != nil {
				return err
			}
			if comment.isSet(cmd) || strings.Contains(spec.Expand(args[0]), "://") {
				return a.annotate(cmd, args[0], text, comment)
			}
			p, path, where, err := a.openAt(args[0])
			if err != nil {
				return err
			}
			if text == "" && (cmd.Flags().Changed("text") || where.Lines == nil && where.Anchor == "") {
				return usageError("say what to quote: PATH:A-B, PATH#Name, or PATH with --text")
			}
			q, err := p.Quote(cmd.Context(), path, where, text, cite.Pinning(pin.value))
			if err != nil {
				return err
			}
			return a.printQuotation(q, pin.value == string(cite.PinAuto))
		},
	}
	cmd.Flags().StringVar(&text, "text", "", "quote these `WORDS`, which must occur once (- reads standard input)")
	pin.register(cmd, cmd.Flags(), "pin", "the version to name", "auto", "commit", "digest", "none")
	comment.register(cmd)
	return cmd
}

func (a *app) textOrStdin(text string) (string, error) {
	if text != "-" {
		return text, nil
	}
	raw, err := textfile.Document.ReadAll(a.stdin, 0)
	if err == nil {
		text, err = textfile.Decode(raw)
	}
	if err != nil {
		return "", fmt.Errorf("cannot read standard input: %w", err)
	}
	return text, nil
}

func (a *app) printQuotation(q cite.Quotation, wantedPin bool) (err error) {
	f := &q.Finding
	if f.Level = cite.OK; q.Markdown == "" {
		f.Level = cite.Error
	}
	switch {
	case a.json:
		out := struct {
			cite.Quotation `json:",inline"`
			Error          *failure `json:"error,omitzero"`
		}{Quotation: q}
		if q.Markdown == "" {
			out.Error = &failure{f.Code(), f.Message, f.Hint}
		}
		err = render.JSON(a.stdout, out)
	case q.Markdown == "":
		err = render.Finding(a.stderr, f, a.style(a.stderr))
	default:
		if _, err = fmt.Fprint(a.stdout, q.Markdown); wantedPin && f.Cited.Commit+f.Cited.Digest == "" {
			render.Complaint(a.stderr, "note: no commit has this text yet, so the quote names the working tree", "")
		}
	}
	if err == nil && q.Markdown == "" {
		return exitFailed
	}
	return err
}
