package host

import (
	"github.com/sayswho-dev/sayswho/internal/agent/call"
	"github.com/sayswho-dev/sayswho/internal/agent/rawjson"
)

// Transcripts says where a host logs its sessions, and how a log is read. The
// functions are nil if it cannot be.
type Transcripts struct {
	// Where is a pattern for the files, for people to read.
	Where string
	// Row reads one line of a log, and reports whether it has this host's shape.
	Row func(line *rawjson.Value) (Row, bool)
	// Amend, if it is set, corrects a call once the whole log is read. account is
	// the call's Row.Account, or nil. It reports whether the call now has a result.
	Amend func(c *call.Call, answered bool, account *rawjson.Value) bool
}

// A Row is what one line of a log holds. Any field may be empty.
type Row struct {
	// Known says that the line shows the file to be a log, even if it has no call.
	Known bool
	// ID tells a line that the log repeats.
	ID, Session string
	// Message is in the form of Anthropic Messages or OpenAI Chat Completions, and
	// Item in that of OpenAI Responses.
	Message, Item *rawjson.Value
	// Account is a second report of the call whose id is AccountOf.
	Account   *rawjson.Value
	AccountOf string
	// Prompt is a message that the user wrote.
	Prompt *rawjson.Value
}

// ReadRow returns what a line of a log holds, and whose log it is. The host is nil
// if the line has the shape of none.
func ReadRow(line *rawjson.Value) (Row, *Host) {
	for _, h := range All() {
		if h.Transcripts.Row == nil {
			continue
		}
		if row, ok := h.Transcripts.Row(line); ok {
			return row, h
		}
	}
	return Row{}, nil
}

// Importable returns the title of each host whose logs can be read.
func Importable() []string {
	return collect(func(h *Host) string {
		if h.Transcripts.Row == nil {
			return ""
		}
		return h.Title
	})
}
