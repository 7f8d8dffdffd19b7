package anchor

import (
	"strings"

	"github.com/sayswho-dev/sayswho/internal/filekind"
)

// A family is a group of brace languages that are written alike.
type family int

const (
	langC family = iota // with C++
	langJava
	langCSharp
	langDart
	langJS // with TypeScript
	langRust
	langKotlin
	langScala
	langSwift
	langPHP
)

// A role is what a keyword declares.
type role int

const (
	noRole       role = iota
	roleType          // has members
	roleEnum          // has a list of constants, then perhaps members
	roleModule        // has what a file has
	roleExtend        // adds members to a type that it does not define
	roleFunction      // has code
	roleVariable
	roleAlias
)

// A dialect is what the rule for braces needs to know of a language.
type dialect struct {
	family
	keywords       map[string]role
	typeFirst      bool // declarations need no keyword: int f()
	newlineEnds    bool // semicolons are optional
	nestedComments bool
	directives     bool // lines that start with # are for a preprocessor
}

func braceDialect(outline filekind.Outline) *dialect {
	switch outline {
	case filekind.COutline:
		return &dialect{family: langC, typeFirst: true, directives: true, keywords: roles{
			roleType: "class struct union", roleEnum: "enum", roleModule: "namespace", roleAlias: "using concept",
		}.byWord()}
	case filekind.JavaOutline:
		return &dialect{family: langJava, typeFirst: true, keywords: roles{
			roleType: "class interface record", roleEnum: "enum",
		}.byWord()}
	case filekind.CSharpOutline:
		return &dialect{family: langCSharp, typeFirst: true, directives: true, keywords: roles{
			roleType: "class struct interface record", roleEnum: "enum", roleModule: "namespace",
		}.byWord()}
	case filekind.DartOutline:
		return &dialect{family: langDart, typeFirst: true, nestedComments: true, keywords: roles{
			roleType: "class mixin extension", roleEnum: "enum",
		}.byWord()}
	case filekind.JSOutline:
		return &dialect{family: langJS, newlineEnds: true, keywords: roles{
			roleType: "class interface", roleEnum: "enum", roleModule: "namespace module",
			roleFunction: "function", roleVariable: "const let var", roleAlias: "type",
		}.byWord()}
	case filekind.RustOutline:
		return &dialect{family: langRust, nestedComments: true, keywords: roles{
			roleType: "struct union trait", roleEnum: "enum", roleModule: "mod", roleExtend: "impl",
			roleFunction: "fn", roleVariable: "const static mut", roleAlias: "type macro_rules",
		}.byWord()}
	case filekind.KotlinOutline:
		return &dialect{family: langKotlin, newlineEnds: true, nestedComments: true, keywords: roles{
			roleType: "class interface object", roleEnum: "enum",
			roleFunction: "fun", roleVariable: "val var", roleAlias: "typealias",
		}.byWord()}
	case filekind.ScalaOutline:
		return &dialect{family: langScala, newlineEnds: true, nestedComments: true, keywords: roles{
			roleType: "class trait object enum", roleFunction: "def", roleVariable: "val var", roleAlias: "type",
		}.byWord()}
	case filekind.SwiftOutline:
		return &dialect{family: langSwift, newlineEnds: true, nestedComments: true, directives: true, keywords: roles{
			roleType: "class struct protocol actor enum", roleExtend: "extension",
			roleFunction: "func", roleVariable: "let var case", roleAlias: "typealias associatedtype",
		}.byWord()}
	case filekind.PHPOutline:
		return &dialect{family: langPHP, keywords: roles{
			roleType: "class interface trait enum", roleModule: "namespace",
			roleFunction: "function", roleVariable: "const case",
		}.byWord()}
	}
	return nil
}

// roles lists the keywords that have each role.
type roles map[role]string

func (r roles) byWord() map[string]role {
	keywords := map[string]role{}
	for role, words := range r {
		for word := range strings.FieldsSeq(words) {
			keywords[word] = role
		}
	}
	return keywords
}

// startsNoDefinition reports whether a statement that starts with word is
// control flow, an import, or a mention of something defined elsewhere.
func startsNoDefinition(word string) bool {
	switch word {
	case "if", "else", "for", "foreach", "while", "do", "switch", "guard", "try", "catch", "finally",
		"return", "throw", "await", "yield", "goto", "break", "continue",
		"import", "use", "package", "library", "friend":
		return true
	}
	return false
}

// isReserved reports whether word, in the place of a name, is not one.
func isReserved(word string) bool {
	switch word {
	case "void", "int", "char", "long", "short", "float", "double", "bool", "unsigned", "signed", "auto",
		"const", "volatile", "static", "public", "private", "protected", "internal", "readonly", "virtual", "override",
		"async", "this", "sizeof", "decltype", "typeof", "alignas", "noexcept", "asm", "static_assert", "requires",
		"extends", "implements", "Function":
		return true
	}
	return false
}
