package result

import "strings"

// bothStreams returns a command's output as hosts show it, standard error last, or
// "" unless n has text from both.
func (n *Node) bothStreams() string {
	stdout, stderr := n.Member("stdout"), n.Member("stderr")
	if stdout == nil || stderr == nil || stdout.Value == "" || stderr.Value == "" {
		return ""
	}
	return strings.TrimSuffix(stdout.Value, "\n") + "\n" + stderr.Value
}

// Interleaves reports whether the lines of an excerpt are a stretch of each of a
// command's two streams, mixed. A terminal may have shown them so, but their order
// is not recorded.
func (f *Finder) Interleaves(n *Node, excerpt string) bool {
	const most = 200
	if n.bothStreams() == "" || strings.Count(excerpt, "\n") > most {
		return false
	}
	streams, taken := []*Node{n.Member("stdout"), n.Member("stderr")}, [2]string{}
	for line := range strings.Lines(excerpt) {
		if strings.TrimSpace(line) == "" {
			continue
		}
		holds := func(i int) bool { return f.Find(streams[i], taken[i]+line).exact() }
		switch {
		case holds(0):
			taken[0] += line
		case holds(1):
			taken[1] += line
		default:
			return false
		}
	}
	return taken[0] != "" && taken[1] != ""
}
