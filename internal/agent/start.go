package agent

// The start of a session is told as fact, since a host's model may take orders from a
// hook for an injection.
const (
	withReceipts = "sayswho records each tool call in this project, and gives a receipt with the call's id (inv_…) and its citable paths. " +
		"Citations in the final answer are checked word for word against those records and the project's files, " +
		"and reports of tests, builds and commits against the runs; an answer with a false one is sent back.\n"
	byExample = "A tool result is cited as a blockquote of its exact words, then the id and a path (`$` for plain text):\n" +
		"> exact words from the result\n" +
		"> --- `inv_…` `$.logs[2]`\n" +
		"A file is cited in the same way, ending with: > --- `path/to/file.go:40-44`\n"
	// inWords is for a host that would escape the marks of the example.
	inWords = "A tool result is cited as a Markdown blockquote of its exact words. The blockquote's own last line " +
		"has three hyphens, the id and a path (`$` for plain text), as in: --- `inv_…` `$.logs[2]`\n" +
		"A file is cited in the same way, with a last line such as: --- `path/to/file.go:40-44`\n"
	expectation = "Claims about what a tool showed are expected to have such a citation. Failed calls and empty results can be cited too."

	withoutReceipts = "sayswho records each tool call in this project. Reports of tests, builds and commits in the final answer " +
		"are checked against those records, and quotes of files against the files; an answer with a false one is sent back."
)

// startText tells a model what is checked. The MCP server has no other way to learn the session.
func startText(session string, receipts, escapes bool) string {
	text := withReceipts + byExample + expectation
	switch {
	case !receipts:
		text = withoutReceipts
	case escapes:
		text = withReceipts + inWords + expectation
	}
	return text + "\nThe gate tool of the sayswho MCP server checks a draft; the session is `" + session + "`."
}
