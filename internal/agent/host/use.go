package host

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/sayswho-dev/sayswho/internal/agent/rawjson"
	"github.com/sayswho-dev/sayswho/internal/wording"
)

// A Use is what one call did, as far as its tool's name and its arguments tell.
type Use struct {
	Action Action
	// Server is the MCP server that has the tool, if its name says so. The files
	// of a server need not be the project's.
	Server string

	// Command is the script that a Shell ran, and Dir the folder that it was given, if any.
	Command, Dir string
	// Cwd is where a Shell stood, if that was noted with [WithCwd]. A host may give the folder
	// before the command or after it.
	Cwd string
	// Background says that a Shell returned without waiting for its command.
	Background bool
	// Process is the host's id for the command that a Poll asks about.
	Process string

	// Paths are as the call wrote them: the one file of a Read, the files of an
	// Edit, or the file or folder that a Search was limited to.
	Paths []string
	// FirstLine is where a Read began, counted from 1, or 0 if that is not known.
	FirstLine int

	notice [2]string
}

// UseOf says what a call of the named tool did. The arguments are JSON. If the
// tool is not known, or they do not fit it, the action is Unknown.
func UseOf(name, arguments string) Use {
	server, name := splitName(name)
	tools := toolsByName()[name]
	if len(tools) == 0 {
		return Use{Server: server}
	}
	args, _ := rawjson.Parse([]byte(arguments)) // what is not JSON has no arguments
	var use Use
	for _, t := range tools {
		next, fits := t.use(args)
		switch {
		case !fits:
		case use.Action == Unknown:
			use = next
		default:
			// Several hosts have a tool of this name, and the call may be any one's.
			use.notice = cmp.Or(use.notice, next.notice)
			if use.FirstLine != next.FirstLine {
				use.FirstLine = 0
			}
		}
	}
	use.Server = server
	return use
}

const cwdKey = "cwd"

// WithCwd adds to the arguments of a shell's call the folder that it ran in. Without that,
// its paths would be taken to be from the project's root.
func WithCwd(tool, arguments, dir string) string {
	use := UseOf(tool, arguments)
	members, isObject := strings.CutSuffix(strings.TrimSpace(arguments), "}")
	if use.Action != Shell || use.Dir != "" || use.Cwd != "" || !isObject {
		return arguments
	}
	return members + `,"` + cwdKey + `":` + rawjson.Quote(dir) + "}"
}

// AnswerIn returns the final answer that a call gives, if it gives one. JSON with claims
// is an answer as it stands. Of any other, the strings are, each as a passage of Markdown.
func AnswerIn(tool, arguments string) (answer string, ok bool) {
	if UseOf(tool, "").Action != Answer {
		return "", false
	}
	args, _ := rawjson.Parse([]byte(arguments))
	if args.Get("claims") != nil {
		return arguments, true
	}
	return cmp.Or(strings.Join(stringsOf(args), "\n\n"), arguments), true
}

// Strings lists the strings among a call's arguments, at any depth.
func Strings(arguments string) []string {
	args, _ := rawjson.Parse([]byte(arguments))
	return stringsOf(args)
}

func stringsOf(v *rawjson.Value) []string {
	if text := v.Str(); text != "" {
		return []string{text}
	}
	var texts []string
	for _, item := range v.Items() {
		texts = append(texts, stringsOf(item)...)
	}
	return texts
}

// FileText returns the result of a Read without any notice that the tool put
// before the file's text.
func (u Use) FileText(result string) string {
	opening, closing := u.notice[0], u.notice[1]
	if opening == "" || !strings.HasPrefix(strings.TrimLeft(result, "\n"), opening) {
		return result
	}
	if _, text, found := strings.Cut(result, closing); found {
		return text
	}
	return result
}

// use reads a call's arguments, and reports whether they are this tool's.
func (t tool) use(args *rawjson.Value) (Use, bool) {
	if t.verbs != "" && !listed(t.verbs, args.Str("command")) {
		return Use{}, false
	}
	u := Use{Action: t.action, notice: t.notice}
	for key := range strings.FieldsSeq(t.path) {
		if name := args.Str(key); name != "" {
			u.Paths = append(u.Paths, name)
		}
	}
	switch t.action {
	case Shell:
		u.Command = script(member(args, t.command))
		u.Dir = member(args, t.dir).Str()
		u.Cwd = args.Str(cwdKey)
		u.Background = member(args, t.background).True()
		return u, u.Command != ""
	case Read:
		u.FirstLine = t.start(args)
		return u, len(u.Paths) == 1 && t.takes(args)
	case Edit:
		if t.patch != "" {
			u.Paths = append(u.Paths, patchedFiles(cmp.Or(member(args, t.patch), args).Str())...)
		}
		return u, len(u.Paths) > 0
	case Poll:
		u.Process = member(args, t.process).Text()
	}
	return u, true
}

// member returns the first of the named members that is there and not null.
func member(object *rawjson.Value, names string) *rawjson.Value {
	return object.First(strings.Fields(names)...)
}

func (t tool) takes(args *rawjson.Value) bool {
	if t.others == "" {
		return true
	}
	known := strings.Join([]string{t.path, t.firstLine, t.fromEnd, t.others}, " ")
	return !slices.ContainsFunc(args.Items(), func(arg *rawjson.Value) bool {
		return !listed(known, arg.Name) && args.First(arg.Name) != nil
	})
}

func (t tool) start(args *rawjson.Value) int {
	if member(args, t.fromEnd) != nil {
		return 0
	}
	first := member(args, t.firstLine)
	if first == nil {
		return 1
	}
	if ends := first.Array(); len(ends) > 0 {
		first = ends[0]
	}
	line, err := strconv.ParseUint(first.Text(), 10, 30)
	switch {
	case err != nil:
		return 0
	case t.fromZero:
		return int(line) + 1
	}
	return max(1, int(line))
}

// script returns a command as a shell would be given it. A list is the words of
// one command, unless it is called "commands".
func script(command *rawjson.Value) string {
	if command.Kind() != '[' {
		return command.Str()
	}
	var words []string
	for _, word := range command.Array() {
		words = append(words, word.Text())
	}
	if command.Name == "commands" {
		return strings.Join(words, "\n")
	}
	if inner, ok := shellScript(words); ok {
		return inner
	}
	for i, word := range words {
		words[i] = wording.ShellWord(word)
	}
	return strings.Join(words, " ")
}

// shellScript returns the script of a command that only hands one to a shell.
func shellScript(words []string) (string, bool) {
	if len(words) == 3 && listed("sh bash zsh", path.Base(words[0])) && listed("-c -lc", words[1]) {
		return words[2], true
	}
	return "", false
}

// patchedFiles returns the files that a patch in OpenAI's format names.
func patchedFiles(patch string) []string {
	var files []string
	for line := range strings.Lines(patch) {
		for _, label := range []string{"*** Add File: ", "*** Update File: ", "*** Delete File: ", "*** Move to: "} {
			if name, ok := strings.CutPrefix(line, label); ok {
				files = append(files, strings.TrimSpace(name))
			}
		}
	}
	return files
}
