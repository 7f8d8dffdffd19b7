package judge

import (
	"path"
	"slices"
	"strings"
)

// isCheckout reports whether dir may be where another machine had this project,
// or a side of a diff. The system's folders and those of dependencies may not.
func isCheckout(dir string) bool {
	if dir == "a/" || dir == "b/" {
		return true
	}
	for _, foreign := range []string{"/node_modules/", "/site-packages/", "/dist-packages/", "/pkg/mod/", "/.cargo/", "/.rustup/", "/gems/", "/vendor/"} {
		if strings.Contains(dir, foreign) {
			return false
		}
	}
	for _, system := range []string{"/etc/", "/opt/lib", "/opt/homebrew/", "/usr/lib", "/usr/local/", "/usr/share/", "/usr/include/", "/var/log/", "/proc/", "/sys/", "/dev/"} {
		if strings.HasPrefix(dir, system) {
			return false
		}
	}
	return strings.HasPrefix(dir, "/") || strings.HasPrefix(dir, "~/") || len(dir) > 2 && dir[1:3] == ":/"
}

// standsFor says whether a clean path that ends in one of our files means that file.
// If it only perhaps does, the file can bear a citation out, but cannot fault it.
func (j *Judge) standsFor(written, file string) likeness {
	dir := written[:len(written)-min(len(written), len(file))]
	first, _, _ := strings.Cut(dir, "/")
	inHome, isHome := underHome(written)
	switch {
	case isHome && isPersonal(inHome):
		return no
	case strings.EqualFold(path.Base(dir), path.Base(j.Dir)) && isCheckout("/"+dir) && (isHome || variableIn(first) != ""):
		return surely
	case namesRoot(variableIn(first)) && dir == first+"/":
		return perhaps // a tool's manual writes so of its user's project
	case isHome && !path.IsAbs(dir) && isCheckout("/"+dir) && !strings.Contains(first, ":"):
		return perhaps
	case isCheckout(dir):
		return surely
	}
	return no
}

// variableIn returns the name, in lower case, of the variable or placeholder that a
// part of a path is, or "".
func variableIn(part string) string {
	if part == "" || !strings.ContainsAny(part[:1], "$%{<") {
		return ""
	}
	return strings.ToLower(strings.Trim(part, "$%{}<>()"))
}

// namesRoot reports whether a variable is a usual one for the root of a project.
func namesRoot(variable string) bool {
	words := strings.NewReplacer("_", "", "-", "").Replace(variable)
	for _, end := range []string{"dir", "folder", "path", "root"} {
		words = strings.TrimSuffix(words, end)
	}
	roots := []string{"", "repo", "repository", "project", "workspace", "pwd", "cwd", "githubworkspace", "ciproject", "claudeproject"}
	return variable != "" && slices.Contains(roots, words)
}

// underHome returns the rest of a path that starts in somebody's home folder.
func underHome(name string) (rest string, ok bool) {
	first, rest, _ := strings.Cut(name, "/")
	variable := variableIn(first)
	if strings.HasPrefix(first, "~") || variable == "home" || variable == "userprofile" {
		return rest, true
	}
	if first != "" && !strings.HasSuffix(first, ":") {
		return "", false
	}
	top, rest, _ := strings.Cut(rest, "/")
	if top == "home" || top == "Users" {
		_, rest, ok = strings.Cut(rest, "/")
		return rest, ok
	}
	return rest, top == "root"
}

// isPersonal reports whether a path from a home folder is where programs keep their
// user's settings. Agents keep their working trees there too.
func isPersonal(name string) bool {
	first, _, inFolder := strings.Cut(name, "/")
	isSettings := !inFolder || strings.HasPrefix(first, ".") || first == "Library" || first == "AppData"
	return isSettings && !strings.Contains(name, "worktree")
}
