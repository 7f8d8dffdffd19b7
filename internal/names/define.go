package names

import (
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/sayswho-dev/sayswho/internal/anchor"
	"github.com/sayswho-dev/sayswho/internal/filekind"
	"github.com/sayswho-dev/sayswho/internal/spelling"
)

// runnerOf returns the program whose scripts a file holds, or "".
func runnerOf(file string) string {
	base := strings.ToLower(path.Base(file))
	switch language := filekind.Of(file).Language; {
	case language == "make":
		return "make"
	case language == "just", base == ".justfile":
		return "just"
	case base == "package.json":
		return "npm"
	case language == "yaml" && strings.Contains(strings.ToLower(file), "taskfile"):
		return "task"
	case language == "toml" && containsAny(file, "mise", "tasks"):
		return "mise"
	}
	return ""
}

// MayDefine reports whether a definition in a file would make a name the project's own.
func MayDefine(file string) bool {
	if filekind.RoleOf(file) != filekind.Own || isSample(file) {
		return false
	}
	return filekind.Of(file).Class == filekind.Code || runnerOf(file) != ""
}

func isSample(file string) bool {
	samples := []string{"example", "examples", "sample", "samples", "demo", "demos", "template", "templates", "external", "deps"}
	return slices.ContainsFunc(strings.Split(strings.ToLower(path.Dir(file)), "/"), func(dir string) bool { return slices.Contains(samples, dir) })
}

// Defined returns those of some terms that a file defines.
func Defined(file, text string, terms []spelling.Term) []spelling.Term {
	if filekind.IsGenerated(text) {
		return nil
	}
	outline := sync.OnceValue(func() *anchor.Outline { return anchor.Parse(file, text) })
	var defined []spelling.Term
	for _, term := range terms {
		if defines(file, text, outline, term) {
			defined = append(defined, term)
		}
	}
	return defined
}

func defines(file, text string, outline func() *anchor.Outline, term spelling.Term) bool {
	onSomeLine := func(test func(before, after string) bool) bool { return anyUse(text, term.Word, term.Kind, test) }
	switch {
	case term.Kind == spelling.ScriptTerm:
		return runnerOf(file) == term.Runner && onSomeLine(func(before, after string) bool { return opensScript(term.Runner, before, after) })
	case term.Kind == spelling.PathTerm, filekind.Of(file).Class != filekind.Code:
		return false
	case term.Kind == spelling.FlagTerm:
		return onSomeLine(declaresFlag) || anyUse(text, strings.TrimPrefix(term.Word, "--"), term.Kind, declaresBareFlag) ||
			anyUse(text, strings.ReplaceAll(strings.TrimPrefix(term.Word, "--"), "-", "_"), term.Kind, derivesFlag)
	case term.Kind == spelling.VariableTerm && onSomeLine(readsEnvironment):
		return true
	case strings.Contains(term.Word, "-"):
		// A tool or a command, in a file that is named after it.
		return strings.TrimSuffix(path.Base(file), path.Ext(file)) == term.Word && onSomeLine(isQuoted)
	case outline().Known():
		return len(outline().FindAll(term.Word)) > 0
	}
	return onSomeLine(declares)
}

// anyUse reports whether a test holds for some use of a word. It is given the rest of the
// word's line, and before that the line above if the word opens its own.
func anyUse(text, word string, kind spelling.TermKind, test func(before, after string) bool) bool {
	const reach = 200
	for at := 0; ; at += len(word) {
		next := strings.Index(text[at:], word)
		if next < 0 {
			return false
		}
		at += next
		before, after := text[max(0, at-reach):at], text[at+len(word):min(len(text), at+len(word)+reach)]
		after, _, _ = strings.Cut(after, "\n")
		if standsAt(text, at, word, kind) && test(before, after) {
			return true
		}
	}
}

func lastLine(text string) string { return text[strings.LastIndexByte(text, '\n')+1:] }

func isQuoted(before, after string) bool {
	return before != "" && after != "" && before[len(before)-1] == after[0] && (after[0] == '"' || after[0] == '\'')
}

func containsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

func opensScript(runner, before, after string) bool {
	line := lastLine(before)
	switch runner {
	case "npm":
		// A package's version is no script.
		value, isKey := strings.CutPrefix(after, `":`)
		value = strings.TrimLeft(value, ` "`)
		return isKey && isQuoted(before, after) && value != "" && !strings.ContainsAny(value[:1], "^~*>0123456789{")
	case "mise":
		return strings.TrimRight(line, `"'`) == "[tasks." && strings.HasPrefix(strings.TrimLeft(after, `"'`), "]")
	case "task":
		return line == "  " && strings.TrimSpace(after) == ":"
	}
	_, rest, isRule := strings.Cut(after, ":")
	return strings.TrimPrefix(line, "@") == "" && isRule && !strings.HasPrefix(rest, "=") && (after[0] == ':' || after[0] == ' ')
}

// declaresFlag tells an option that is declared from one that is passed to another program.
func declaresFlag(before, after string) bool {
	if line := strings.TrimSpace(lastLine(before)); strings.HasPrefix(after, ")") && (line == "" || strings.HasSuffix(line, "|")) {
		return true // a case of a shell script
	}
	open := strings.LastIndexByte(before, '(')
	if open < 0 || strings.ContainsAny(before[open:], ")[") || !strings.ContainsAny(before[len(before)-1:], `"' `) {
		return false
	}
	callee := strings.ToLower(before[:open])
	return slices.ContainsFunc([]string{"option", "add_argument", "flag", "opts.on"}, func(end string) bool { return strings.HasSuffix(callee, end) })
}

// declaresBareFlag is for the libraries that take a flag's name without its dashes.
func declaresBareFlag(before, after string) bool {
	line := strings.ToLower(lastLine(before))
	isFirstString := strings.Count(line, `"`) == 1
	return isQuoted(before, after) && isFirstString && containsAny(line, "flags().", "flag.", "flags.", "long(", "long = ", "long:")
}

// derivesFlag is for a field from which clap makes a flag of the same name.
func derivesFlag(before, after string) bool {
	above := strings.TrimSpace(strings.TrimSuffix(strings.TrimSpace(before), "pub"))
	attribute := above[max(0, strings.LastIndex(above, "#[")):]
	isClaps := containsAny(attribute, "#[arg(", "#[clap(", "#[structopt(") && strings.HasSuffix(attribute, ")]")
	return isClaps && strings.HasPrefix(after, ":") && containsAny(attribute, "long,", "long)")
}

func readsEnvironment(before, _ string) bool {
	lead := strings.ToLower(strings.TrimRight(lastLine(before), `"'([ `))
	readers := []string{"getenv", "lookupenv", "environ", "environ.get", "env.", "env", "env::var", "env::var_os", "env.fetch", "env.get"}
	isCall := len(lead) < len(strings.TrimRight(lastLine(before), " ")) || strings.HasSuffix(lead, ".")
	return isCall && slices.ContainsFunc(readers, func(end string) bool { return strings.HasSuffix(lead, end) })
}

// declares is for a language that has no outline: a keyword before the name, or a field with its type.
func declares(before, after string) bool {
	words := strings.Fields(lastLine(before))
	if len(words) == 0 {
		return strings.HasPrefix(after, ": ") && strings.HasSuffix(after, ",")
	}
	keywords := []string{"fn", "func", "function", "def", "defp", "defn", "sub", "proc", "class", "struct", "enum", "type", "const", "message"}
	return slices.Contains(keywords, strings.TrimPrefix(words[len(words)-1], "("))
}

// Renamed returns the word that took a term's place between two versions of a file, or "".
// It is sure only if a new word stands on every line that had the term, and nothing else on
// those lines has changed.
func Renamed(term spelling.Term, older, newer string) string {
	var mine []string
	for line := range strings.Lines(older) {
		if anyUse(line, term.Word, term.Kind, func(_, _ string) bool { return true }) {
			mine = append(mine, line)
		}
	}
	if len(mine) == 0 {
		return ""
	}
	before, after, _ := strings.Cut(mine[0], term.Word)
	_, below, _ := strings.Cut(older, mine[0])
	below, _, _ = strings.Cut(below, "\n")
	successor := ""
	for line := range strings.Lines(newer) {
		word, opens := strings.CutPrefix(line, before)
		word, closes := strings.CutSuffix(word, after)
		if !opens || !closes || !isName(word) || strings.Contains(older, word) {
			continue
		}
		if successor != "" {
			return ""
		}
		successor = word
	}
	isKept := func(text string) bool { return strings.Contains(newer, strings.ReplaceAll(text, term.Word, successor)) }
	if successor == "" || !isKept(mine[0]+below) || slices.ContainsFunc(mine, func(line string) bool { return !isKept(line) }) {
		return ""
	}
	return successor
}

func isName(word string) bool {
	return word != "" && !strings.ContainsFunc(word, func(r rune) bool { return r > 'z' || !isWordByte(byte(r)) && r != '-' && r != ':' })
}
