package settings

import (
	"errors"
	"fmt"
	"strings"

	"github.com/sayswho-dev/sayswho/internal/agent/host"
	"github.com/sayswho-dev/sayswho/internal/agent/rawjson"
)

const (
	serversKey = "mcpServers"
	serverName = "sayswho"
)

// A document is a JSON file being edited. After an error, edits do nothing.
type document struct {
	text     []byte
	root     *rawjson.Value
	comments bool
	err      error
}

// A place is the values from the root down to one of them.
type place []*rawjson.Value

func parse(h *host.Host, text string) (*document, error) {
	d := &document{text: []byte(text), comments: h.Settings.Comments}
	if d.apply(nil); d.err == nil && d.root.Kind() != '{' {
		d.err = errors.New("it is not a JSON object")
	}
	return d, d.err
}

func (d *document) apply(edits rawjson.Edits) {
	if d.err != nil {
		return
	}
	d.text = edits.Apply(d.text)
	plain := d.text
	if d.comments {
		plain = rawjson.BlankComments(plain)
	}
	d.root, d.err = rawjson.Parse(plain)
}

// add appends to the array or object under some keys, which it makes if need be.
func (d *document) add(keys []string, kind byte, name, json string) {
	for i, key := range keys {
		want, empty := "an object", "{}"
		if i == len(keys)-1 && kind == '[' {
			want, empty = "a list", "[]"
		}
		switch v := d.root.Get(keys[:i+1]...); {
		case d.err != nil:
		case v == nil:
			d.apply(d.root.Get(keys[:i]...).AddIndented(d.text, key, empty))
		case v.Kind() == 0:
			d.apply(v.Replace(empty))
		case v.Kind() != empty[0]:
			d.err = fmt.Errorf("line %d: %s is not %s", v.Line(), strings.Join(keys[:i+1], "."), want)
		}
	}
	if d.err == nil {
		d.apply(d.root.Get(keys...).AddIndented(d.text, name, json))
	}
}

// handler finds our hook among those of an event.
func (d *document) handler(event, program string) place {
	groups := d.root.Get("hooks", event)
	for _, group := range groups.Array() {
		for _, h := range group.Get("hooks").Array() {
			if isHook(h.Str("command"), program) {
				return place{d.root, d.root.Get("hooks"), groups, group, group.Get("hooks"), h}
			}
		}
	}
	return nil
}

// remove takes out a value, with whatever held nothing else. A group is nothing
// without its hooks, even if it has a matcher.
func (d *document) remove(at place) {
	const groupHooks = 4
	i := len(at) - 1
	for i > 1 && (len(at[i-1].Items()) == 1 || i == groupHooks) {
		i--
	}
	d.apply(at[i-1].Remove(d.text, at[i]))
}
