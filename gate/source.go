package gate

// A Source is a document, or a chunk of one, that a model was given to answer from.
// An answer cites it by its ID, its URL, or its place in the list, counted from 1.
type Source struct {
	ID    string `json:"id,omitzero"`
	Title string `json:"title,omitzero"`
	URL   string `json:"url,omitzero"`
	// Text is empty if it is not known, as for a PDF. A quote of the source can then
	// be neither verified nor rejected.
	Text string `json:"text,omitzero"`
}
