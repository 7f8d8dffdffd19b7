package catalog

import _ "embed" // for the schema

//go:embed schema.json
var schema string

// Schema returns the JSON Schema (draft 2020-12) of a version 2 catalog.
func Schema() string { return schema }
