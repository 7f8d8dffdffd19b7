package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/sayswho-dev/sayswho/internal/config"
)

var promise = flag.Bool("promise", false, "add what is new to "+promisesFile)

const promisesFile = "testdata/compat/promises.txt"

// TestPromises holds the program to every name that a release has had. A line of
// the file is never removed or changed.
func TestPromises(t *testing.T) {
	client := newToolClient(t)
	now := slices.Concat(goPromises(t), commandPromises(commandTree()), settingPromises("", reflect.TypeFor[config.Config]()), routePromises(t), toolPromises(client))
	for synonym, usual := range synonyms {
		now = append(now, "flag --"+synonym+" stands for --"+usual)
	}
	text, err := os.ReadFile(promisesFile)
	if err != nil {
		t.Fatal(err)
	}
	made := strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' || r == '\r' })
	for _, line := range made {
		if !slices.Contains(now, line) {
			t.Errorf("a promise is broken: %s", line)
		}
	}
	fresh := slices.DeleteFunc(now, func(line string) bool { return slices.Contains(made, line) })
	switch {
	case *promise:
		all := slices.Compact(slices.Sorted(slices.Values(append(made, fresh...))))
		if err := os.WriteFile(promisesFile, []byte(strings.Join(all, "\n")+"\n"), 0o666); err != nil {
			t.Fatal(err)
		}
	case len(fresh) > 0:
		t.Errorf("these are new. If they are meant for good, run: go test ./cmd/sayswho -run TestPromises -promise\n%s", strings.Join(fresh, "\n"))
	}
}

func commandTree() *cobra.Command {
	root := new(app).command()
	root.InitDefaultCompletionCmd()
	root.InitDefaultVersionFlag()
	return root
}

func commandPromises(cmd *cobra.Command) []string {
	lines := []string{"command " + cmd.CommandPath()}
	for _, alias := range cmd.Aliases {
		lines = append(lines, lines[0]+" alias "+alias)
	}
	cmd.LocalFlags().VisitAll(func(f *pflag.Flag) {
		name := fmt.Sprintf("flag %s --%s", cmd.CommandPath(), f.Name)
		// A choice may gain words, so each is a promise of its own.
		for kind := range strings.SplitSeq(f.Value.Type(), "|") {
			lines = append(lines, name+" takes "+kind)
		}
		if f.Shorthand != "" {
			lines = append(lines, name+" is -"+f.Shorthand)
		}
		if !slices.Contains([]string{"", "false", "[]", "0", "0s"}, f.DefValue) {
			lines = append(lines, name+" defaults to "+f.DefValue)
		}
	})
	for _, sub := range cmd.Commands() {
		lines = append(lines, commandPromises(sub)...)
	}
	return lines
}

func settingPromises(table string, settings reflect.Type) (lines []string) {
	for field := range settings.Fields() {
		switch key := field.Tag.Get("toml"); {
		case key == "" || key == "-":
		case field.Type.Kind() == reflect.Struct:
			lines = append(lines, settingPromises(key+".", field.Type)...)
		case field.Type.Kind() == reflect.Pointer:
			lines = append(lines, fmt.Sprintf("setting %s%s %s", table, key, field.Type.Elem().Kind()))
		default:
			lines = append(lines, fmt.Sprintf("setting %s%s %s", table, key, field.Type.Kind()))
		}
	}
	return lines
}

// A schema is as much of JSON Schema as names things.
type schema struct {
	Properties map[string]*schema
	Items      *schema
	Enum       []json.RawMessage
	Ref        string `json:"$ref"`
	AllOf      []*schema
	OneOf      []*schema
	AnyOf      []*schema
}

func (s *schema) promises(name string) []string {
	if s == nil {
		return nil
	}
	lines := append([]string{name}, s.Items.promises(name+"[]")...)
	if s.Ref != "" {
		lines = append(lines, name+" is "+s.Ref[strings.LastIndexByte(s.Ref, '/')+1:])
	}
	for _, value := range s.Enum {
		lines = append(lines, name+" may be "+string(value))
	}
	for _, part := range slices.Concat(s.AllOf, s.OneOf, s.AnyOf) {
		lines = append(lines, part.promises(name)...)
	}
	for _, key := range slices.Sorted(maps.Keys(s.Properties)) {
		lines = append(lines, s.Properties[key].promises(name+"."+key)...)
	}
	return lines
}

// routePromises reads the OpenAPI document, which the server's tests hold to its routes.
func routePromises(t *testing.T) (lines []string) {
	type parameter struct {
		Name, In string
		Ref      string `json:"$ref"`
	}
	type body struct {
		Content map[string]struct{ Schema *schema }
	}
	var api struct {
		Paths map[string]map[string]struct {
			Parameters  []parameter
			RequestBody body
			Responses   map[string]body
		}
		Components struct {
			Schemas    map[string]*schema
			Parameters map[string]parameter
		}
	}
	text, err := os.ReadFile("../../internal/server/openapi.json")
	if err == nil {
		err = json.Unmarshal(text, &api)
	}
	if err != nil {
		t.Fatal(err)
	}
	for path, methods := range api.Paths {
		for method, op := range methods {
			route := "route " + strings.ToUpper(method) + " " + path
			lines = append(lines, route)
			for _, p := range op.Parameters {
				if p.Ref != "" {
					p = api.Components.Parameters[p.Ref[strings.LastIndexByte(p.Ref, '/')+1:]]
				}
				lines = append(lines, route+" "+p.In+" "+p.Name)
			}
			for verb, b := range map[string]body{" takes ": op.RequestBody, " gives ": op.Responses["200"]} {
				for kind, content := range b.Content {
					lines = append(append(lines, route+verb+kind), content.Schema.promises(route+verb+kind)...)
				}
			}
		}
	}
	for name, s := range api.Components.Schemas {
		lines = append(lines, s.promises("route schema "+name)...)
	}
	return lines
}

func toolPromises(c toolClient) (lines []string) {
	for tool, err := range c.Tools(c.Context(), nil) {
		var input schema
		if err == nil {
			text, _ := json.Marshal(tool.InputSchema)
			err = json.Unmarshal(text, &input)
		}
		if err != nil {
			c.Fatal(err)
		}
		lines = append(lines, input.promises("tool "+tool.Name)...)
	}
	return lines
}
