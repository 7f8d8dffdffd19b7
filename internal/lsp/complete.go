package lsp

import (
	"context"
	"fmt"
	"net/url"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"github.com/sayswho-dev/sayswho/internal/drift"
	"github.com/sayswho-dev/sayswho/internal/reading"
	"github.com/sayswho-dev/sayswho/internal/spelling"
)

// maxOffers is the most paths that are offered at once. The editor asks again as the word grows.
const maxOffers = 200

// A stub is the start of a citation, as far as the cursor.
type stub struct {
	word string
	// from is where the word starts.
	from   int
	inLink bool
}

// stubAt returns what is being typed at an offset, if that may be a citation: it opens a code
// span or a link's target, or has a slash or "#" after its first letter.
func (b *buffer) stubAt(offset int) (stub, bool) {
	before := b.content[b.offsetAt(b.lineAt(offset), 1):max(offset, b.offsetAt(1, 1))]
	lead := before[:strings.LastIndexAny(before, " \t`([<\"'|*")+1]
	st := stub{word: before[len(lead):], inLink: strings.HasSuffix(lead, "](")}
	st.from = offset - len(st.word)
	inSpan := strings.HasSuffix(lead, "`") && strings.Count(lead, "`")%2 == 1
	isPath := strings.IndexAny(st.word, "/#") > 0
	if strings.Contains(st.word, ":") || !inSpan && !st.inLink && !isPath {
		return st, false
	}
	return st, reading.IsDocument(b.path) || slices.ContainsFunc(drift.Comments(b.path, b.content), func(c drift.Comment) bool {
		return c.From <= st.from && offset <= c.To
	})
}

// quotationAt offers a block quote on a line that has only ">", at that line's indentation.
func (b *buffer) quotationAt(offset int, quotation string) (protocol.CompletionItem, bool) {
	line := b.lineAt(offset)
	start := b.offsetAt(line, 1)
	typed := b.lineFrom(start)
	indent, _, _ := strings.Cut(typed, ">")
	from := start + len(indent)
	if quotation == "" || !reading.IsDocument(b.path) || strings.TrimSpace(typed) != ">" || offset <= from {
		return protocol.CompletionItem{}, false
	}
	first, others, _ := strings.Cut(quotation, "\n")
	var rest strings.Builder
	for other := range strings.Lines(others) {
		rest.WriteString(indent + other)
	}
	next := b.offsetAt(line+1, 1)
	if strings.TrimSpace(b.lineFrom(next)) != "" {
		rest.WriteString("\n") // or that line would go on with the attribution
	}
	edit := &protocol.TextEdit{Range: b.between(from, offset), NewText: first}
	item := protocol.CompletionItem{
		Label: first, Kind: protocol.CompletionItemKindText, Detail: protocol.NewOptional("the quote that you made"), TextEdit: edit,
	}
	if b.lineAt(next) == line { // the text ends here, and a second edit may not touch the first
		edit.NewText += b.withEndings("\n" + rest.String())
		return item, true
	}
	// Neovim takes only the first line of a completion's own edit.
	item.AdditionalTextEdits = []protocol.TextEdit{{Range: b.between(next, next), NewText: b.withEndings(rest.String())}}
	return item, true
}

func (s *server) completion(ctx context.Context, params *protocol.CompletionParams) (*protocol.CompletionList, error) {
	list := &protocol.CompletionList{Items: []protocol.CompletionItem{}}
	b := s.use(params.TextDocument.URI)
	if b == nil {
		return list, nil
	}
	offset := b.offsetOf(params.Position)
	offer := func(from int, label, detail string, kind protocol.CompletionItemKind) *protocol.CompletionItem {
		list.Items = append(list.Items, protocol.CompletionItem{
			Label: label, Kind: kind, Detail: protocol.NewOptional(detail),
			TextEdit: &protocol.TextEdit{Range: b.between(from, offset), NewText: label},
		})
		return &list.Items[len(list.Items)-1]
	}

	if item, ok := b.quotationAt(offset, s.quotation); ok {
		list.Items = append(list.Items, item)
		return list, nil
	}
	st, ok := b.stubAt(offset)
	if !ok {
		return list, nil
	}
	v, err := s.view(ctx, b.in)
	if err != nil {
		return nil, err
	}
	if file, name, hasAnchor := strings.Cut(st.word, "#"); hasAnchor {
		if decoded, err := url.PathUnescape(file); err == nil && st.inLink {
			file = decoded
		}
		if file == "" {
			file = path.Base(b.path)
		}
		for _, def := range v.Anchors(ctx, b.path, file, st.inLink) {
			offer(offset-len(name), def.Name, fmt.Sprint("line ", def.Line), protocol.CompletionItemKindReference)
		}
		return list, nil
	}
	list.IsIncomplete = true
	for _, file := range v.Paths(ctx) {
		spelled := file
		if st.inLink { // a link is from its document
			rel, _ := filepath.Rel(path.Dir(b.path), file)
			spelled = asTarget(filepath.ToSlash(rel))
		}
		typed := strings.TrimPrefix(st.word, "./")
		if len(list.Items) < maxOffers && (strings.HasPrefix(spelled, typed) || strings.Contains("/"+file, "/"+typed)) {
			offer(st.from, spelled, "", protocol.CompletionItemKindFile).FilterText = protocol.NewOptional(st.word)
		}
	}
	return list, nil
}

// asTarget escapes a path for a link, and its parentheses too, which might not be in pairs.
func asTarget(file string) string {
	file = strings.ReplaceAll(spelling.EscapePath(file), "(", "%28")
	return strings.ReplaceAll(file, ")", "%29")
}
