package drift

import (
	"path"
	"strings"
)

// A layout says what line breaks and indentation mean in a language.
type layout uint8

const (
	byLine layout = iota // both matter; the safe choice for an unknown language
	free                 // neither matters
	blocks               // both matter outside brackets, as in Python
	keys                 // both matter, and a key is known by its parents, as in YAML
	rules                // as byLine, and a leading tab marks a recipe, as in make
	prose                // only headings, list items, tables and code blocks keep their lines
)

// A syntax is as much of a language as it takes to tell text from layout.
type syntax struct {
	family  string // text is followed between files of one family
	layout  layout
	leaders [2]string // what opens a line comment
	quotes  string    // what opens a string that ends on its line
	long    string    // what opens a string that may span lines
	traits  trait
}

type trait uint16

const (
	starComments trait = 1 << iota // /* ... */
	tripleQuotes                   // """ ... """
	rawBackticks                   // a backslash escapes nothing between backticks
	heredocs                       // <<END ... END
	regexps                        // /.../
	directives                     // a line that starts with # ends at its line break
	noSemicolons                   // a line break can end a statement
	bareStrings                    // values need no quotes, so the space between words is text
	spacedWords                    // a break next to an operator or dot is not the same as no space
	flatLines                      // indentation means nothing, though line breaks do
)

func (s *syntax) has(t trait) bool { return s.traits&t != 0 }

func syntaxOf(file string) syntax {
	name := strings.ToLower(path.Base(file))
	ext := strings.TrimPrefix(path.Ext(name), ".")
	switch {
	case name == "cmakelists.txt":
		ext = "cmake"
	case ext == "txt" && (strings.Contains(name, "requirements") || name == "constraints.txt" || name == "robots.txt"):
		ext = "cfg"
	case strings.HasPrefix(name, "makefile"), name == "gnumakefile":
		ext = "mk"
	case ext == "":
		ext = name
	}

	slashes, hash := [2]string{"//"}, [2]string{"#"}
	const both = `"'`
	switch ext {
	case "go":
		return syntax{"go", free, slashes, both, "`", starComments | rawBackticks | noSemicolons}
	case "c", "h", "cc", "cpp", "cxx", "hh", "hpp", "hxx", "m", "mm", "cu", "inl":
		return syntax{"c", free, slashes, both, "", starComments | directives}
	case "cs":
		return syntax{ext, free, slashes, both, "", starComments | tripleQuotes | directives}
	case "java", "dart", "proto", "sol":
		return syntax{ext, free, slashes, both, "", starComments | tripleQuotes}
	case "kt", "kts", "scala", "swift", "groovy", "gradle":
		return syntax{ext, free, slashes, both, "", starComments | tripleQuotes | noSemicolons}
	case "js", "jsx", "mjs", "cjs", "ts", "tsx", "mts", "cts", "vue", "svelte":
		return syntax{"js", free, slashes, both, "`", starComments | regexps | noSemicolons}
	case "rs":
		return syntax{ext, free, slashes, "'", `"`, starComments}
	case "php":
		return syntax{ext, free, [2]string{"//", "#"}, "'", `"`, starComments | heredocs}
	case "json", "jsonc", "json5":
		return syntax{"json", free, slashes, both, "", starComments}
	case "css", "scss", "less":
		return syntax{"css", free, [2]string{}, both, "", starComments | spacedWords}
	case "html", "htm", "xml", "svg", "xsd", "xsl", "ui", "csproj":
		return syntax{"xml", free, [2]string{}, both, "", spacedWords}
	case "sql":
		return syntax{ext, free, [2]string{"--"}, `"`, "'", starComments}
	case "cmake":
		return syntax{ext, free, hash, "", `"`, spacedWords}
	case "py", "pyi", "pyx", "bzl", "bazel", "star", "gd", "nim":
		return syntax{"py", blocks, hash, both, "", tripleQuotes}
	case "toml":
		return syntax{ext, blocks, hash, both, "", tripleQuotes | flatLines}
	case "rb", "rake", "pl", "pm", "ex", "exs", "r", "tf", "hcl":
		return syntax{ext, blocks, hash, both, "", tripleQuotes | heredocs | regexps | flatLines}
	case "hs", "elm":
		return syntax{ext, blocks, [2]string{"--"}, `"`, "", 0}
	case "sh", "bash", "zsh", "ksh", "dockerfile":
		return syntax{"sh", byLine, hash, "", both, heredocs | flatLines}
	case "yaml", "yml":
		return syntax{"yaml", keys, hash, both, "", bareStrings}
	case "mk", "mak":
		return syntax{"mk", rules, hash, both, "", bareStrings}
	case "md", "markdown", "mdx", "txt", "rst", "adoc", "readme", "license", "notice", "changelog":
		return syntax{family: "prose", layout: prose}
	case "lua":
		return syntax{ext, byLine, [2]string{"--"}, both, "", bareStrings | flatLines}
	}
	return syntax{ext, byLine, [2]string{"#", "//"}, both, "", bareStrings}
}
