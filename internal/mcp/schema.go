package mcp

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/google/jsonschema-go/jsonschema"

	"github.com/sayswho-dev/sayswho/internal/catalog"
)

// decode reads arguments strictly: a misspelled one must not be ignored. Values
// are left to the ledger, which words its refusals as it does on the command line.
func decode[A any](raw []byte, schema *jsonschema.Schema) (args A, err error) {
	if len(raw) == 0 {
		raw = []byte("{}")
	}
	err = json.Unmarshal(raw, &args, json.RejectUnknownMembers(true), wholeNumbers())
	if e, ok := errors.AsType[*json.SemanticError](err); ok {
		name := strings.ReplaceAll(strings.TrimPrefix(string(e.JSONPointer), "/"), "/", ".")
		if errors.Is(err, json.ErrUnknownName) {
			return args, fmt.Errorf("there is no parameter %q: it takes %s", name, strings.Join(partOf(schema, e.JSONPointer.Parent()).PropertyOrder, ", "))
		}
		if errors.Is(err, errLines) {
			return args, fmt.Errorf("the parameter %q %w", name, errLines)
		}
		return args, fmt.Errorf("the parameter %q has the wrong type of value", name)
	}
	var given map[string]jsontext.Value
	if err == nil {
		err = json.Unmarshal(raw, &given)
	}
	for _, name := range schema.Required {
		if value := given[name]; err == nil && (value == nil || value.Kind() == 'n') {
			err = fmt.Errorf("the parameter %q is required", name)
		}
	}
	return args, err
}

// partOf returns the schema of the value at a place.
func partOf(schema *jsonschema.Schema, at jsontext.Pointer) *jsonschema.Schema {
	for token := range at.Tokens() {
		schema = cmp.Or(schema.Items, schema.Properties[token], schema)
	}
	return schema
}

func schemaFor[A any]() *jsonschema.Schema {
	types := map[reflect.Type]*jsonschema.Schema{}
	enum[catalog.Kind](types)
	enum[catalog.Level](types)
	enum[catalog.Method](types)
	enum[catalog.EvidenceKind](types)
	enum[catalog.Stance](types)
	enum[catalog.Judgement](types)
	schema, err := jsonschema.For[A](&jsonschema.ForOptions{TypeSchemas: types})
	if err != nil {
		panic(err) // the types are this package's own
	}
	plain(schema)
	return schema
}

func enum[W interface {
	~string
	Values() []W
}](types map[reflect.Type]*jsonschema.Schema) {
	var zero W
	schema := &jsonschema.Schema{Type: "string"}
	for _, w := range zero.Values() {
		schema.Enum = append(schema.Enum, string(w))
	}
	types[reflect.TypeFor[W]()] = schema
}

// plain gives each value one type, since some hosts refuse a list of them. Null
// is still read as a parameter left out.
func plain(schema *jsonschema.Schema) {
	if schema == nil {
		return
	}
	if len(schema.Types) > 0 {
		schema.Type, schema.Types = schema.Types[len(schema.Types)-1], nil
	}
	for _, property := range schema.Properties {
		plain(property)
	}
	plain(schema.Items)
}

// wholeNumbers reads 3.0 and "3" as 3: some hosts have only floats, and some
// models quote their numbers.
func wholeNumbers() json.Options {
	return json.WithUnmarshalers(json.UnmarshalFunc(func(raw []byte, n *int) error {
		f, err := strconv.ParseFloat(strings.Trim(string(raw), `"`), 64)
		if *n = int(f); string(raw) != "null" && (err != nil || float64(*n) != f) {
			return errors.New("it is not a whole number")
		}
		return nil
	}))
}
