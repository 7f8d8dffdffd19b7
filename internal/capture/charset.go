package capture

import (
	"errors"
	"fmt"
	"strings"

	"github.com/sayswho-dev/sayswho/internal/charsets"
	"github.com/sayswho-dev/sayswho/internal/textfile"
)

var errEmpty = errors.New("holds no text")

// plainText checks that data is text. It converts only what has no other way
// to be read later: text whose charset is known from the server alone.
func plainText(data []byte, label string) ([]byte, error) {
	data, err := charsets.Text(data, label)
	if err != nil {
		return nil, err
	}
	text, err := textfile.Decode(data)
	if errors.Is(err, textfile.ErrEncoding) {
		return nil, fmt.Errorf("%w; convert it first, for example with iconv", err)
	}
	if err == nil && strings.TrimSpace(text) == "" {
		return nil, errEmpty
	}
	return data, err
}
