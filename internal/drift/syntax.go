package drift

import "github.com/sayswho-dev/sayswho/internal/filekind"

// A syntax is as much of a language as it takes to tell text from layout.
type syntax struct {
	filekind.Syntax
	family       string     // text is followed between files of one family
	starComments bool       // /* ... */ is the one kind of block comment that the lexer reads
	opens        *[256]bool // made on demand by openers
}

func syntaxOf(file string) syntax {
	kind := filekind.Of(file)
	return syntax{Syntax: kind.Syntax, family: kind.Family, starComments: kind.BlockComment.Open == "/*"}
}

// openers has the bytes that may start a comment, a string or an escape.
func (s *syntax) openers() *[256]bool {
	if s.opens == nil {
		s.opens = new([256]bool)
		// The first are those that the lexer knows itself, as for raw strings and here-documents.
		for _, c := range []byte(`"'/#\<[` + s.Quotes + s.LongQuotes) {
			s.opens[c] = true
		}
		for _, leader := range s.LineComments {
			s.opens[leader[0]] = true
		}
	}
	return s.opens
}
