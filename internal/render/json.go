package render

import (
	"bufio"
	"io"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// JSON writes one value and a newline.
func JSON[T any](w io.Writer, value T) error {
	out := bufio.NewWriterSize(w, 64<<10)
	// A source in a legacy encoding may still be cited by line.
	err := json.MarshalWrite(out, value, json.Deterministic(true), jsontext.WithIndent("  "), jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
	if err != nil {
		return err
	}
	out.WriteByte('\n')
	return out.Flush()
}
