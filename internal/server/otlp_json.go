package server

import (
	"bytes"
	"errors"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/sayswho-dev/sayswho/internal/agent/rawjson"
	"github.com/sayswho-dev/sayswho/internal/api"
)

// otlpJSON is the encoding of a body that exportIn has passed.
type otlpJSON struct{}

var errFound = errors.New("found")

// exportIn returns the JSON of a body, if it is sound and may be an export.
func exportIn(body []byte) ([]byte, error) {
	export, err := rawjson.Parse(bytes.TrimPrefix(body, []byte("\uFEFF")))
	if err != nil {
		return nil, malformed("the body is not JSON: %v", err)
	}
	isEmpty := export.Kind() == '{' && len(bytes.Trim(export.Raw(), "{} \t\r\n")) == 0
	err = members(export.Raw(), fieldOf(exportRequest, resourceSpans), func(*jsontext.Decoder) error { return errFound })
	if !isEmpty && !errors.Is(err, errFound) {
		return nil, malformed(`the body is not an OTLP trace export: it has no "resourceSpans"`)
	}
	return export.Raw(), nil
}

func (otlpJSON) parse(message []byte, _ kind) (*rawjson.Value, error) { return rawjson.Parse(message) }

func (otlpJSON) each(message []byte, f field, do func([]byte) error) error {
	next := func(d *jsontext.Decoder) error {
		value, err := d.ReadValue()
		if err != nil {
			return err
		}
		end := int(d.InputOffset())
		return do(message[end-len(value) : end : end])
	}
	return members(message, f, func(d *jsontext.Decoder) error {
		if !f.repeated {
			return next(d)
		}
		if d.PeekKind() != '[' {
			return fmt.Errorf("%s is not a list", f.name)
		}
		_, err := d.ReadToken()
		for err == nil && d.PeekKind() != ']' {
			err = next(d)
		}
		if err == nil {
			_, err = d.ReadToken()
		}
		return err
	})
}

// members has read take the value of a field, unless that is null. Its name may be in snake case.
func members(object []byte, f field, read func(*jsontext.Decoder) error) error {
	d := jsontext.NewDecoder(bytes.NewBuffer(object), api.Lenient())
	if d.PeekKind() != '{' {
		return fmt.Errorf("what should have %s is not an object", f.name)
	}
	_, err := d.ReadToken()
	for err == nil && d.PeekKind() != '}' {
		var name jsontext.Token
		if name, err = d.ReadToken(); err != nil {
			break
		}
		if strings.EqualFold(strings.ReplaceAll(name.String(), "_", ""), f.name) && d.PeekKind() != 'n' {
			err = read(d)
		} else {
			err = d.SkipValue()
		}
	}
	return err
}
