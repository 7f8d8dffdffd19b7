package page

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/sayswho-dev/sayswho/evidence"
	"github.com/sayswho-dev/sayswho/internal/origin"
	"github.com/sayswho-dev/sayswho/internal/redact"
)

// Roles, by how their text is read.
const (
	// Part of the line that they stand in.
	inlineRoles = " text inline strong emphasis code mark time subscript superscript insertion "
	// Without a name, these are only their words.
	staticRoles = " generic paragraph listitem blockquote caption deletion "
	// Read as one text, whatever boxes they hold.
	wholeRoles = " button link heading status alert log timer tooltip term definition tab option menuitem checkbox radio switch "
	// Their name may be made of their content, the values of fields included.
	namedByContent = wholeRoles + "row cell gridcell columnheader rowheader treeitem menuitemcheckbox menuitemradio generic "
	// With no other name, their content is their name.
	selfNamingRoles = " button link heading tab option menuitem menuitemcheckbox menuitemradio checkbox radio switch columnheader rowheader cell gridcell "
	entryRoles      = " textbox searchbox spinbutton combobox "
	// Of interest even with no name and no text.
	widgetRoles = entryRoles + "button link checkbox radio switch slider tab tabpanel option listbox menu menuitem dialog alertdialog status alert search progressbar "
)

// An element is a locator and the nearest named element around it.
type element struct {
	evidence.CandidateLocator
	parent *element
}

// A flattener lists the elements of a tree, and masks what only the tree's
// shape shows to be secret.
type flattener struct {
	*scrubber
	elements []*element
	// typed has the masked values of the fields met so far.
	typed []string
	// label is the last text met, which may say what the next one is.
	label string
	// secretColumns says which headers of the current table name a secret.
	secretColumns []bool
	// foreign has the origins of the frames that were left out.
	foreign []string
}

// visit lists n and all in it. In a whole element, plain text is not listed again.
func (f *flattener) visit(n *Node, parent *element, inWhole bool) {
	if n.Document {
		// What another origin shows in a frame is no evidence about this one.
		if at, err := origin.Of(n.URL); err == nil && f.origin != "" && at != f.origin {
			f.foreign = append(f.foreign, at)
			return
		}
	}
	f.table(n)
	e := &element{evidence.CandidateLocator{Role: n.Role, Name: fold(n.Name)}, parent}
	if e.Name != "" {
		parent = e
	}
	slices.Sort(n.States)
	e.Value = cmp.Or(fold(n.Value), strings.Join(slices.Compact(n.States), ", "))
	if n.Role == "link" && n.URL != "" {
		e.Value = f.address(n.URL)
	}
	if among(n.Role, entryRoles) {
		f.field(n, e)
		return
	}

	whole, firstTyped := among(n.Role, wholeRoles), len(f.typed)
	static := e.Name == "" && (among(n.Role, staticRoles) || among(n.Role, inlineRoles))
	var runs []string
	var run strings.Builder
	inSentence := false // the space between the links of a menu starts none
	endRun := func() {
		if text := fold(run.String()); text != "" {
			runs = append(runs, f.labelled(text))
		}
		run.Reset()
		inSentence = false
	}
	var inline func(*Node)
	inline = func(n *Node) {
		for _, child := range n.Children {
			switch {
			case child.Role == TextRole:
				run.WriteString(child.Text)
				inSentence = inSentence || strings.TrimSpace(child.Text) != ""
			case child.Name == "" && among(child.Role, inlineRoles):
				inline(child)
			case child.Role == "link" && !whole && !inWhole && (inSentence || n.Role == "paragraph"):
				run.WriteString(cmp.Or(textIn(child), child.Name+" "))
				f.visit(child, parent, false)
			default:
				endRun()
				f.visit(child, parent, whole || inWhole)
			}
		}
	}
	inline(n)
	endRun()

	if static {
		if n.Role == GenericRole || among(n.Role, inlineRoles) {
			e.Role = TextRole
		}
		for _, text := range runs {
			if !inWhole {
				f.elements = append(f.elements, &element{evidence.CandidateLocator{Role: e.Role, Text: text}, parent})
			}
		}
		return
	}
	if e.Text = strings.Join(runs, " "); whole && !inWhole && slices.ContainsFunc(n.Children, isBox) {
		e.Text = fold(textIn(n))
	}
	if among(n.Role, namedByContent) {
		e.Name = withoutWords(e.Name, f.typed[firstTyped:])
	}
	if len(n.Children) == 0 && e.Name != "" {
		e.Name = f.labelled(e.Name)
	}
	if squeeze(e.Text) == squeeze(e.Name) {
		e.Text = ""
	} else if e.Text != "" && redact.Sensitive(e.Name) && opaque(e.Text) {
		f.learn(e.Text)
	}
	if e.Name+e.Text != "" || among(n.Role, widgetRoles) {
		f.elements = append(f.elements, e)
	}
}

// field lists a form field. A snapshot shows a password as it shows any text, so
// all that was typed is masked; a choice or a small number stays.
func (f *flattener) field(n *Node, e *element) {
	value, secret := cmp.Or(fold(n.Value), fold(textIn(n))), n.Secret || redact.Sensitive(cmp.Or(e.Name, f.label))
	secret = secret || n.Role == "textbox" && redact.AsksForSecret(e.Name)
	options := optionsIn(n, nil)
	if len(options) > 0 && n.Value == "" {
		value = ""
		if i := slices.IndexFunc(options, func(o *Node) bool { return slices.Contains(o.States, "selected") }); i >= 0 {
			value = fold(options[i].Name)
		}
	}
	chosen := slices.ContainsFunc(options, func(o *Node) bool { return fold(o.Name) == value })
	harmless := chosen || n.Role == "spinbutton" && len(value) <= 3
	switch {
	case value == "":
	case harmless && !secret:
		e.Value = value
	default:
		e.Value, f.typed = redact.Marker, append(f.typed, value)
		if secret || e.Name == "" && opaque(value) {
			f.learn(value)
		}
	}
	f.elements, f.label = append(f.elements, e), ""
	for _, option := range options {
		if !secret {
			f.visit(option, e, true)
		}
	}
}

// labelled returns text, and takes it for a secret if the text before it names
// one, as a table's "API key" does for the next cell.
func (f *flattener) labelled(text string) string {
	if opaque(text) && redact.Sensitive(f.label) {
		f.learn(text)
	} else if label, value, ok := strings.Cut(text, ": "); ok && opaque(value) && redact.Sensitive(label) {
		f.learn(value)
	}
	f.announced(text)
	f.label = text
	return text
}

// announced learns the code in a sentence such as "Your PIN is 482913."
func (f *flattener) announced(text string) {
	for sentence := range strings.SplitSeq(text, ". ") {
		at := strings.LastIndexByte(sentence, ' ')
		code := strings.TrimRight(sentence[at+1:], ".!")
		if at < 0 || digitsIn(code) < 4 || !opaque(code) {
			continue
		}
		label := strings.TrimSuffix(strings.TrimSuffix(sentence[:at], ":"), " is")
		if len(label) < at && redact.Sensitive(label) {
			f.learn(code)
		}
	}
}

// table learns the codes in a column whose header names a secret. A bare number
// there is more likely a count, as of tokens.
func (f *flattener) table(n *Node) {
	if n.Role == "table" || n.Role == "grid" {
		f.secretColumns = nil
	}
	if n.Role != "row" {
		return
	}
	cells := slices.DeleteFunc(slices.Clone(n.Children), func(c *Node) bool { return !among(c.Role, " cell gridcell rowheader columnheader ") })
	if len(cells) > 0 && cells[len(cells)-1].Role == "columnheader" {
		f.secretColumns = nil
		for _, header := range cells {
			f.secretColumns = append(f.secretColumns, redact.Sensitive(fold(cmp.Or(header.Name, textIn(header)))))
		}
		return
	}
	for i, cell := range cells[:min(len(cells), len(f.secretColumns))] {
		if !f.secretColumns[i] {
			continue
		}
		code, _, _ := strings.Cut(fold(cmp.Or(cell.Name, textIn(cell))), " ")
		if opaque(code) && digitsIn(code) > 0 && strings.ContainsFunc(code, unicode.IsLetter) {
			f.learn(code)
		}
	}
}

func digitsIn(text string) (n int) {
	for _, r := range text {
		if unicode.IsDigit(r) {
			n++
		}
	}
	return n
}

func optionsIn(n *Node, options []*Node) []*Node {
	for _, child := range n.Children {
		if child.Role == "option" {
			options = append(options, child)
		} else {
			options = optionsIn(child, options)
		}
	}
	return options
}

// NameByContent gives each nameless link, button or the like in n the name that a
// browser makes of its content. Playwright leaves out a name that the children show.
func (n *Node) NameByContent() {
	for _, child := range n.Children {
		child.NameByContent()
	}
	if n.Name == "" && among(n.Role, selfNamingRoles) {
		n.Name = fold(textIn(n))
	}
}

func isBox(n *Node) bool { return n.Role != TextRole }

// textIn returns all the text in n, but for that of fields.
func textIn(n *Node) string {
	var b strings.Builder
	var walk func(*Node)
	walk = func(n *Node) {
		for _, child := range n.Children {
			switch {
			case child.Role == TextRole:
				b.WriteString(child.Text)
			case among(child.Role, entryRoles):
				b.WriteByte(' ')
			case among(child.Role, inlineRoles):
				walk(child)
			case len(child.Children) == 0:
				b.WriteString(" " + child.Name + " ")
			default:
				b.WriteByte(' ')
				walk(child)
				b.WriteByte(' ')
			}
		}
	}
	walk(n)
	return b.String()
}

func squeeze(text string) string { return strings.ReplaceAll(text, " ", "") }
