package main

import (
	"fmt"
	"os"
	"strings"

	"github.com/sayswho-dev/sayswho/gate"
	"github.com/sayswho-dev/sayswho/internal/recorder"
	"github.com/sayswho-dev/sayswho/internal/retrieval"
	"github.com/sayswho-dev/sayswho/internal/textfile"
)

// readInput reads the file that args name, or else standard input.
func (a *app) readInput(args []string, limit textfile.Limit) (content []byte, name string, err error) {
	name = "standard input"
	if len(args) == 0 || args[0] == "-" {
		content, err = limit.ReadAll(a.stdin, 0)
	} else if info, absent := os.Stat(a.abs(args[0])); absent == nil && info.Mode()&os.ModeNamedPipe != 0 && strings.HasPrefix(args[0], "/dev/") {
		name = args[0]
		content, err = readPipe(name, limit)
	} else {
		name = args[0]
		content, err = textfile.ReadPath(a.abs(name), limit)
	}
	return content, name, err
}

// readText is readInput for a result or an answer.
func (a *app) readText(args []string, what string) ([]byte, error) {
	content, name, err := a.readInput(args, textfile.Limit{What: what, Bytes: recorder.MaxResult})
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", name, err)
	}
	return content, nil
}

// readPipe reads what a shell passes for <(command).
func readPipe(name string, limit textfile.Limit) ([]byte, error) {
	f, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return limit.ReadAll(f, 0)
}

// readAnswer fills a request from the files that gate is given.
func (a *app) readAnswer(req *gate.Request, args []string, sources, response string) (err error) {
	answerIsPiped := response == "-" || response == "" && (len(args) == 0 || args[0] == "-")
	switch {
	case response != "" && len(args) > 0:
		return usageError("--response has the answer in it, so give no other")
	case sources == "-" && answerIsPiped:
		return usageError("standard input cannot hold both the sources and the answer")
	case response != "":
		req.Response, err = a.readText([]string{response}, "response")
	default:
		req.Answer, err = a.readText(args, "gated answer")
	}
	if err != nil || sources == "" {
		return err
	}
	raw, err := a.readText([]string{sources}, "list of sources")
	if err != nil {
		return err
	}
	text, err := textfile.Decode(raw)
	if err == nil {
		req.Sources, err = retrieval.List(text)
	}
	if err != nil {
		return fmt.Errorf("cannot read %s: %w", sources, err)
	}
	return nil
}
