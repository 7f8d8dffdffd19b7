package spelling

import (
	"path"
	"slices"
	"strings"

	"github.com/sayswho-dev/sayswho/internal/filekind"
)

// A TermKind says what sort of thing a code span names. Its value is the word for it.
type TermKind string

// The kinds of term.
const (
	PathTerm       TermKind = "path"       // a file or a folder
	IdentifierTerm TermKind = "identifier" // retry_limit, Pool.drainAll()
	VariableTerm   TermKind = "variable"   // RETRY_LIMIT, of the environment or a constant
	FlagTerm       TermKind = "flag"       // --dry-run
	ScriptTerm     TermKind = "script"     // the last word of "make test" or "npm run lint"
)

// A Term is a name that a project may have.
type Term struct {
	Kind TermKind
	// Word is the name without its qualifier, arguments or value.
	Word string
	// Runner is the program that runs a script. It is "npm" for all that read package.json.
	Runner string
}

// TermIn returns the name that the text of a code span has the shape of, and the offset of its Word.
func TermIn(span string) (term Term, offset int, ok bool) {
	const longest = 200
	if span == "" || len(span) > longest || strings.Contains(span, "\n") {
		return Term{}, 0, false
	}
	for _, read := range []func(string) Term{scriptIn, flagIn, pathIn, identifierIn} {
		if term = read(span); term.Word != "" {
			return term, strings.Index(span, term.Word), true
		}
	}
	return Term{}, 0, false
}

func scriptIn(span string) Term {
	runner, rest, _ := strings.Cut(span, " ")
	rest, run := strings.CutPrefix(rest, "run ")
	switch runner {
	case "make", "just", "task":
		if run {
			rest = "run"
		}
	case "pnpm", "yarn":
		runner = "npm"
	case "npm", "bun", "mise":
		if !run {
			return Term{}
		}
		runner = strings.Replace(runner, "bun", "npm", 1)
	default:
		return Term{}
	}
	word, _, _ := strings.Cut(rest, " ")
	// Without "run", a plain word may be the package manager's own command.
	if !consistsOf(word, "-:") || !isIdent(word[0]) || runner == "npm" && !run && !strings.ContainsAny(word, "-:") {
		return Term{}
	}
	return Term{Kind: ScriptTerm, Word: word, Runner: runner}
}

func flagIn(span string) Term {
	word := upTo(span, " =,[")
	if len(word) < len("--abc") || !strings.HasPrefix(word, "--") || !consistsOf(word, "-") || strings.HasSuffix(word, "-") {
		return Term{}
	}
	return Term{Kind: FlagTerm, Word: word}
}

// pathIn takes a path that stands alone, or the script that a command runs.
func pathIn(span string) Term {
	words := strings.Fields(span)
	isCommand := len(words) > 1
	launchers := []string{"python", "python3", "node", "bash", "sh", "bun", "tsx", "npx", "uv", "go", "ruby", "run", "source"}
	for len(words) > 1 && slices.Contains(launchers, words[0]) {
		words = words[1:]
	}
	if len(words) == 0 {
		return Term{}
	}
	word := words[0]
	bare := strings.TrimSuffix(word, "/")
	switch {
	case !consistsOf(bare, "-./@+") || strings.ContainsAny(word[:1], "/@-") || strings.Contains(word, "...") || strings.Contains(word, "//"):
	case strings.Trim(word, "./") == "":
	case isCommand && (!strings.Contains(bare, "/") || filekind.Of(word).Class != filekind.Code):
	case strings.Contains(word, "/"), filekind.IsUsual(word) && path.Ext(word) != "":
		return Term{Kind: PathTerm, Word: word}
	}
	return Term{}
}

// identifierIn takes a name of several words. A plain word is too often only that.
func identifierIn(span string) Term {
	name := upTo(span, "(=")
	isWhole := len(name) == len(span) || span[len(name)] == '=' || strings.HasSuffix(span, ")")
	name = strings.TrimPrefix(strings.TrimSpace(name), "$")
	if !isWhole || !IsIdentifier(strings.ReplaceAll(name, "-", "_")) {
		return Term{}
	}
	word := name[strings.LastIndexAny(name, ".:#")+1:]
	switch {
	case !IsCompound(word) || strings.Trim(word, "-") != word || strings.HasSuffix(word, "_"):
		return Term{}
	case word != strings.ToLower(word) && strings.Contains(word, "-"): // a header, or a sum
		return Term{}
	case word == strings.ToUpper(word):
		return Term{Kind: VariableTerm, Word: word}
	}
	return Term{Kind: IdentifierTerm, Word: word}
}

// IsCompound reports whether a name is made of several words.
func IsCompound(word string) bool {
	word = strings.Trim(word, "_")
	for i := 1; i < len(word); i++ {
		isHump := 'a' <= word[i-1] && word[i-1] <= 'z' && 'A' <= word[i] && word[i] <= 'Z'
		if isHump || word[i] == '_' || word[i] == '-' {
			return true
		}
	}
	return false
}

// consistsOf reports whether a word has something, and only what an identifier has and some marks.
func consistsOf(word, marks string) bool {
	for i := range len(word) {
		if !isIdent(word[i]) && strings.IndexByte(marks, word[i]) < 0 || word[i] == '$' {
			return false
		}
	}
	return word != ""
}

func upTo(text, marks string) string {
	if end := strings.IndexAny(text, marks); end >= 0 {
		return text[:end]
	}
	return text
}
