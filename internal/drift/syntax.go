package drift

import "github.com/sayswho-dev/sayswho/internal/filekind"

// A syntax is as much of a language as it takes to tell text from layout.
type syntax struct {
	filekind.Syntax
	family       string // text is followed between files of one family
	starComments bool   // /* ... */ is the one kind of block comment that the lexer reads
}

func syntaxOf(file string) syntax {
	kind := filekind.Of(file)
	return syntax{kind.Syntax, kind.Family, kind.BlockComment.Open == "/*"}
}
