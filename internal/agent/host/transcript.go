package host

import (
	"bufio"
	"bytes"
	"io/fs"
	"path/filepath"
	"time"

	"github.com/sayswho-dev/sayswho/internal/agent/rawjson"
	"github.com/sayswho-dev/sayswho/internal/agent/transcript"
)

// Transcripts says where a host logs its sessions, and how a log is read.
type Transcripts struct {
	// Folder is under the user's home. Variable, if it is set in the environment, names
	// another, or with IsHome another home.
	Folder, Variable string
	IsHome           bool
	// Patterns match the logs in the folder. The first is that of today's version.
	Patterns []string
	// IsOf reports whether a log in the folder is of a run in the project at root.
	IsOf func(folder fs.FS, log, root string) bool
	// Beside, if it is set, returns the folder in which the host keeps more of a run,
	// and a pattern for the logs of subagents in it.
	Beside func(log string) (folder, subagents string)
	// Parent, if it is set, is for a host that keeps the logs of subagents among the others.
	// Given a log's path and first row, it returns the session that began it, or "".
	Parent func(log string, first *rawjson.Value) string

	reader func() transcript.Reader
}

// Formats returns every format of transcript that can be read.
func Formats() []transcript.Format {
	var formats []transcript.Format
	for _, h := range All() {
		formats = append(formats, transcript.Format{Name: h.Title, New: h.Transcripts.reader})
	}
	return append(formats, transcript.APIs()...)
}

// beganIn returns an IsOf for logs whose first rows have the working directory under
// some keys.
func beganIn(keys ...string) func(folder fs.FS, log, root string) bool {
	return func(folder fs.FS, log, root string) bool {
		f, err := folder.Open(log)
		if err != nil {
			return false
		}
		defer f.Close()
		for rows := bufio.NewReader(f); err == nil; {
			var line []byte
			line, err = rows.ReadBytes('\n')
			row, _ := rawjson.Parse(bytes.TrimPrefix(line, []byte("\uFEFF")))
			if dir := row.Str(keys...); dir != "" {
				return isWithin(dir, root)
			}
		}
		return false
	}
}

func isWithin(dir, root string) bool {
	rel, err := filepath.Rel(root, dir)
	return err == nil && filepath.IsLocal(rel)
}

// timeOf returns the time of a row, or zero.
func timeOf(row *rawjson.Value) time.Time {
	t, _ := time.Parse(time.RFC3339, row.Str("timestamp"))
	return t
}
