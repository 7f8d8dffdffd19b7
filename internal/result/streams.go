package result

import "strings"

// hasBothStreams reports whether n is a command's output, with text on each stream.
func (n *Node) hasBothStreams() bool {
	stdout, stderr := n.Member("stdout"), n.Member("stderr")
	return stdout != nil && stderr != nil && stdout.Value != "" && stderr.Value != ""
}

// bothStreams returns such output as hosts show it, standard error last.
func (n *Node) bothStreams() string {
	return strings.TrimSuffix(n.Member("stdout").Value, "\n") + "\n" + n.Member("stderr").Value
}

// Interleaves reports whether the lines of an excerpt are a stretch of each of a
// command's two streams, mixed. A terminal may have shown them so, but their order
// is not recorded.
func (f *Finder) Interleaves(n *Node, excerpt string) bool {
	const most = 200
	if !n.hasBothStreams() || strings.Count(excerpt, "\n") > most {
		return false
	}
	each, taken := []*Node{n.Member("stdout"), n.Member("stderr")}, [2]string{}
	for line := range strings.Lines(excerpt) {
		if strings.TrimSpace(line) == "" {
			continue
		}
		holds := func(i int) bool { return f.Find(each[i], taken[i]+line).exact() }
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
