package review

import (
	"errors"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/sayswho-dev/sayswho/evidence"
	"github.com/sayswho-dev/sayswho/internal/textfile"
)

// FileLimit bounds a file of records.
var FileLimit = textfile.Limit{What: "file of observations", Bytes: 512 << 20}

// ErrNotRecords is the cause for text that is something else altogether.
var ErrNotRecords = errors.New("it is not a file of observations, as sayswho observe writes them")

// ParseRecords reads an array of records, or one record, and normalises each.
func ParseRecords(text string) ([]evidence.Record, error) {
	if strings.HasPrefix(strings.TrimSpace(text), "{") {
		text = "[" + text + "]"
	}
	var records []evidence.Record
	err := json.UnmarshalRead(strings.NewReader(text), &records)
	if e, ok := errors.AsType[*jsontext.SyntacticError](err); ok && strings.Contains(text, `"observationKind"`) {
		return nil, fmt.Errorf("line %d: the JSON is broken or cut off", 1+strings.Count(text[:min(int(e.ByteOffset), len(text))], "\n"))
	}
	if err != nil || len(records) == 0 || records[0].Origin == "" && records[0].RedactionStatus == "" {
		return nil, ErrNotRecords
	}
	for i := range records {
		raw := evidence.RawRecord{Record: records[i]}
		if records[i], err = raw.Normalize(); err != nil {
			return nil, fmt.Errorf("record %d: %s", i+1, strings.TrimPrefix(err.Error(), "evidence: "))
		}
	}
	evidence.Sort(records)
	return records, nil
}
