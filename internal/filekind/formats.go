package filekind

// A format is one row of the table.
type format struct {
	language string
	family   string // if it is not the language
	class    Class
	markup   Markup
	outline  Outline
	syntax   Syntax

	// Both are lists of globs for a file's name. A word that fits a usual one is
	// taken for a file, and a whole name must then be in the same case, since
	// docker/dockerfile:1 is an image. A word that fits a rare one may as well be
	// a host or a field, as reply.text is.
	usual, rare string
	// programs lists the interpreters that a #! line names for it.
	programs string
}

const both = `"'`

func formats() []format {
	var (
		angles   = Pair{"<!--", "-->"}
		tags     = Syntax{Layout: Free, BlockComment: angles, Quotes: both, Traits: SpacedWords}
		script   = braces(Regexps|NoSemicolons).quoted(both, "`")
		keywords = blocks(TripleQuotes | Heredocs | Regexps | FlatLines) // a block ends in a word or a brace
		haskell  = blocks(0).quoted(`"`, "").commented("--")
		shell    = Syntax{LongQuotes: both, Traits: Heredocs | FlatLines}.commented("#")
	)
	return []format{
		// Prose.
		{
			language: "markdown", family: "prose", class: Prose, markup: Markdown, outline: MarkdownOutline,
			usual: "*.md *.markdown *.mdc", rare: "*.mdown *.mkd *.qmd *.rmd",
			syntax: flowing(angles),
		},
		{
			language: "mdx", family: "prose", class: Prose, markup: MDX, outline: MarkdownOutline,
			usual:  "*.mdx",
			syntax: flowing(Pair{"{/*", "*/}"}),
		},
		{language: "rst", family: "prose", class: Prose, markup: ReST, outline: ReSTOutline, usual: "*.rst", syntax: flowing(Pair{})},
		{
			language: "asciidoc", family: "prose", class: Prose, markup: AsciiDoc,
			usual: "*.adoc", rare: "*.asciidoc",
			syntax: flowing(Pair{"////", "////"}),
		},
		{
			language: "text", family: "prose", class: Prose, markup: PlainText, outline: PlainTextOutline, syntax: flowing(Pair{}),
			usual: "*.txt", rare: "*.text README LICENSE LICENCE NOTICE COPYING CHANGELOG NEWS AUTHORS CONTRIBUTING CONTRIBUTORS",
		},
		{
			language: "html", family: "xml", class: Prose, markup: HTML, syntax: tags,
			usual: "*.html *.htm", rare: "*.xhtml",
		},

		// Code in braces.
		{
			language: "go", class: Code, outline: GoOutline,
			usual:  "*.go",
			syntax: braces(RawBackticks|NoSemicolons).quoted(both, "`"),
		},
		{language: "c", class: Code, outline: COutline, usual: "*.c *.h", syntax: braces(Directives)},
		{
			language: "c++", family: "c", class: Code, outline: COutline, syntax: braces(Directives),
			usual: "*.cc *.cpp *.cxx *.hh *.hpp *.hxx *.cu", rare: "*.c++ *.cuh *.ino *.inl",
		},
		{language: "objective-c", family: "c", class: Code, usual: "*.m *.mm", syntax: braces(Directives)},
		{language: "c#", class: Code, outline: CSharpOutline, usual: "*.cs", syntax: braces(TripleQuotes | Directives)},
		{language: "java", class: Code, outline: JavaOutline, usual: "*.java", syntax: braces(TripleQuotes)},
		{language: "dart", class: Code, outline: DartOutline, usual: "*.dart", syntax: braces(TripleQuotes)},
		{language: "protobuf", class: Code, usual: "*.proto", syntax: braces(TripleQuotes)},
		{language: "smithy", class: Code, rare: "*.smithy", syntax: braces(TripleQuotes)},
		{language: "dafny", class: Code, rare: "*.dfy", syntax: braces(0).quoted(`"`, "")},
		{language: "solidity", class: Code, usual: "*.sol", syntax: braces(TripleQuotes)},
		{
			language: "kotlin", class: Code, outline: KotlinOutline, syntax: braces(TripleQuotes | NoSemicolons),
			usual: "*.kt *.kts",
		},
		{
			language: "scala", class: Code, outline: ScalaOutline, syntax: braces(TripleQuotes | NoSemicolons),
			usual: "*.scala *.sbt", rare: "*.sc",
		},
		{
			language: "swift", class: Code, outline: SwiftOutline, syntax: braces(TripleQuotes | NoSemicolons),
			usual: "*.swift",
		},
		{
			language: "groovy", class: Code, syntax: braces(TripleQuotes | NoSemicolons),
			usual: "*.groovy *.gradle Jenkinsfile",
		},
		{
			language: "javascript", class: Code, outline: JSOutline, syntax: script,
			usual: "*.js *.jsx *.mjs *.cjs", programs: "node",
		},
		{
			language: "typescript", family: "javascript", class: Code, outline: JSOutline, syntax: script,
			usual: "*.ts *.tsx *.mts *.cts",
		},
		{language: "vue", family: "javascript", class: Code, usual: "*.vue", syntax: script},
		{language: "svelte", family: "javascript", class: Code, usual: "*.svelte", syntax: script},
		{language: "rust", class: Code, outline: RustOutline, usual: "*.rs", syntax: braces(0).quoted("'", `"`)},
		{
			language: "php", class: Code, outline: PHPOutline,
			usual: "*.php", programs: "php",
			syntax: braces(Heredocs).quoted("'", `"`).commented("//", "#"),
		},
		{language: "sql", class: Code, usual: "*.sql", syntax: braces(0).quoted(`"`, "'").commented("--")},
		{
			language: "cmake", class: Code,
			usual: "*.cmake", rare: "CMakeLists.txt",
			syntax: Syntax{Layout: Free, LongQuotes: `"`, Traits: SpacedWords}.commented("#"),
		},

		// Code in blocks or lines.
		{
			language: "python", class: Code, outline: PythonOutline, syntax: blocks(TripleQuotes),
			usual: "*.py *.pyi", rare: "*.pyw", programs: "python",
		},
		{
			language: "starlark", family: "python", class: Code, outline: PythonOutline,
			usual: "*.bzl *.bazel Tiltfile", rare: "*.star",
			syntax: blocks(TripleQuotes),
		},
		{language: "cython", family: "python", class: Code, usual: "*.pyx", syntax: blocks(TripleQuotes)},
		{language: "gdscript", family: "python", class: Code, rare: "*.gd", syntax: blocks(TripleQuotes)},
		{language: "nim", family: "python", class: Code, usual: "*.nim", syntax: blocks(TripleQuotes)},
		{
			language: "ruby", class: Code, outline: RubyOutline, syntax: keywords,
			usual:    "*.rb *.rake *.gemspec Rakefile Gemfile Vagrantfile Brewfile Podfile Fastfile Guardfile Capfile Dangerfile",
			programs: "ruby",
		},
		{language: "perl", class: Code, usual: "*.pl *.pm", syntax: keywords},
		{language: "elixir", class: Code, usual: "*.ex *.exs", syntax: keywords},
		{language: "r", class: Code, usual: "*.r", syntax: keywords},
		{language: "hcl", class: Code, usual: "*.tf *.hcl", syntax: keywords},
		{language: "haskell", class: Code, usual: "*.hs", syntax: haskell},
		{language: "elm", class: Code, usual: "*.elm", syntax: haskell},
		{
			language: "shell", class: Code, outline: ShellOutline, syntax: shell,
			usual: "*.sh *.bash *.zsh gradlew mvnw", rare: "*.ksh", programs: "sh bash zsh ksh",
		},
		{
			language: "dockerfile", family: "shell", class: Code, syntax: shell,
			usual: "*.dockerfile Dockerfile Containerfile",
		},
		{
			language: "make", class: Code, syntax: plainLines("#").laidOut(Recipes),
			usual: "*.mk Makefile makefile GNUmakefile", rare: "*.mak Makefile*",
		},
		{language: "just", class: Code, usual: "Justfile justfile", syntax: plainLines("#")},
		{
			language: "lua", class: Code, outline: LuaOutline, syntax: plainLines("--").with(FlatLines),
			usual: "*.lua", programs: "lua",
		},
		{language: "assembly", class: Code, usual: "*.asm *.s", syntax: plainLines(";", "#", "//")},
		{language: "astro", class: Code, usual: "*.astro", syntax: plainLines("//")},
		{language: "batch", class: Code, usual: "*.bat", syntax: plainLines("::")},
		{language: "clojure", class: Code, usual: "*.clj *.cljs", syntax: plainLines(";")},
		{language: "crystal", class: Code, usual: "*.cr", syntax: plainLines("#")},
		{language: "cue", class: Code, usual: "*.cue", syntax: plainLines("//")},
		{language: "d", class: Code, usual: "*.d", syntax: plainLines("//")},
		{language: "erlang", class: Code, usual: "*.erl *.hrl", syntax: plainLines("%")},
		{language: "f#", class: Code, usual: "*.fs", syntax: plainLines("//")},
		{language: "fish", class: Code, usual: "*.fish", syntax: plainLines("#")},
		{language: "fortran", class: Code, usual: "*.f90", syntax: plainLines("!")},
		{language: "gleam", class: Code, usual: "*.gleam", syntax: plainLines("//")},
		{language: "graphql", class: Code, usual: "*.gql *.graphql", syntax: plainLines("#")},
		{language: "julia", class: Code, usual: "*.jl", syntax: plainLines("#")},
		{language: "lean", class: Code, usual: "*.lean", syntax: plainLines("--")},
		{language: "lisp", class: Code, usual: "*.lisp *.el *.scm *.rkt", syntax: plainLines(";")},
		{language: "nix", class: Code, usual: "*.nix", syntax: plainLines("#")},
		{language: "ocaml", class: Code, usual: "*.ml *.mli", syntax: plainLines()},
		{language: "powershell", class: Code, usual: "*.ps1 *.psm1", syntax: plainLines("#")},
		{language: "prisma", class: Code, usual: "*.prisma", syntax: plainLines("//")},
		{language: "proverif", class: Code, rare: "*.pv *.cv", syntax: plainLines()},
		{language: "qml", class: Code, usual: "*.qml", syntax: plainLines("//")},
		{language: "rego", class: Code, usual: "*.rego", syntax: plainLines("#")},
		{language: "shader", class: Code, usual: "*.glsl *.wgsl", syntax: plainLines("//")},
		{language: "tcl", class: Code, usual: "*.tcl", syntax: plainLines("#")},
		{
			language: "template", class: Code, syntax: plainLines("#", "//"),
			usual: "*.erb *.haml *.hbs *.j2 *.jinja *.tmpl *.tpl *.twig",
		},
		{language: "tex", class: Code, usual: "*.tex *.bib", syntax: plainLines("%")},
		{language: "typst", class: Code, usual: "*.typ", syntax: plainLines("//")},
		{language: "verilog", class: Code, usual: "*.v *.sv", syntax: plainLines("//")},
		{language: "vhdl", class: Code, usual: "*.vhd", syntax: plainLines("--")},
		{language: "vim", class: Code, usual: "*.vim", syntax: plainLines()},
		{language: "visual basic", class: Code, usual: "*.vb", syntax: plainLines("'")},
		{language: "zig", class: Code, usual: "*.zig", syntax: plainLines("//")},

		// Data.
		{language: "json", class: Data, outline: JSONOutline, usual: "*.json *.jsonc *.json5", syntax: braces(0)},
		{language: "json lines", class: Data, usual: "*.jsonl", syntax: plainLines()},
		{language: "notebook", class: Data, usual: "*.ipynb", syntax: plainLines()},
		{
			language: "yaml", class: Data, outline: YAMLOutline, syntax: plainLines("#").laidOut(Keys),
			usual: "*.yaml *.yml",
		},
		{language: "toml", class: Data, outline: TOMLOutline, usual: "*.toml", syntax: blocks(TripleQuotes | FlatLines)},
		{
			language: "xml", class: Data, syntax: tags,
			usual: "*.xml *.svg *.xsd *.csproj *.plist *.xaml", rare: "*.xsl *.ui",
		},
		{language: "css", class: Data, usual: "*.css *.scss *.less", syntax: braces(SpacedWords).commented()},
		{language: "sass", class: Data, usual: "*.sass", syntax: plainLines("//")},
		{
			language: "settings", class: Data, syntax: plainLines("#", "//"),
			usual: "*.cfg *.conf *.env *.ini *.properties *.lock *.mod CODEOWNERS .gitignore", rare: "*requirements*.txt constraints.txt robots.txt",
		},
		{
			// Of these, only the name is known.
			usual: "Procfile Caddyfile Earthfile Pipfile Snakefile Doxyfile Kconfig Kbuild PKGBUILD APKBUILD SConstruct SConscript " +
				".dockerignore .gitattributes .gitmodules .editorconfig .npmrc .nvmrc .envrc",
			rare: "BUILD WORKSPACE BUCK OWNERS MAINTAINERS VERSION DESCRIPTION NAMESPACE configure bootstrap crontab dune wscript " +
				"sudoers pre-commit pre-push commit-msg artisan",
		},
		{language: "table", class: Data, usual: "*.csv *.tsv", syntax: plainLines()},
		{language: "diff", class: Data, usual: "*.diff *.patch", syntax: plainLines()},
		{language: "log", class: Data, usual: "*.log", syntax: plainLines()},
	}
}

// braces is the syntax of a language that is written like C.
func braces(traits Trait) Syntax {
	return Syntax{Layout: Free, BlockComment: Pair{"/*", "*/"}, Quotes: both, Traits: traits}.commented("//")
}

// blocks is the syntax of a language that is written like Python.
func blocks(traits Trait) Syntax {
	return Syntax{Layout: Blocks, Quotes: both, Traits: traits}.commented("#")
}

// plainLines is the syntax of a language of which only the comments are known.
func plainLines(comments ...string) Syntax {
	return Syntax{Layout: ByLine, Quotes: both, Traits: BareStrings}.commented(comments...)
}

// flowing is the syntax of prose.
func flowing(comment Pair) Syntax { return Syntax{Layout: Flowing, BlockComment: comment} }

func (s Syntax) commented(marks ...string) Syntax {
	s.LineComments = marks
	return s
}

func (s Syntax) quoted(short, long string) Syntax {
	s.Quotes = short
	s.LongQuotes = long
	return s
}

func (s Syntax) laidOut(layout Layout) Syntax {
	s.Layout = layout
	return s
}

func (s Syntax) with(traits Trait) Syntax {
	s.Traits |= traits
	return s
}
