package history

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/sayswho-dev/sayswho/internal/git"
	"github.com/sayswho-dev/sayswho/internal/reading"
	"github.com/sayswho-dev/sayswho/internal/source"
)

// A thread is the citations that are still being followed through one version
// of one document.
type thread struct {
	path   string // from the top of the repository
	blob   git.ID
	text   func() (string, error)
	marks  []reading.Mark // nil until they are needed
	claims []claim
}

// A claim is one citation of a thread.
type claim struct {
	// index is its place among the thread's marks. It is none for a claim that came by its
	// landmark, until the version is parsed, and after that if its line is not that citation there.
	index    int
	baseline *Baseline
	// landmark is nil until a version that has the claim is parsed.
	landmark *landmark
	// wordings is set for a mention, which has no index.
	wordings *[2]reading.Wording
}

// key tells a claim from the others of its document.
func (c claim) key() string {
	if c.wordings != nil {
		return fmt.Sprintf("%q", *c.wordings)
	}
	return strconv.Itoa(c.index)
}

func newThread(p *source.Project, doc Document, like git.ID) *thread {
	t := &thread{path: p.Prefix + doc.Path, blob: git.BlobID(doc.Text, like), text: func() (string, error) { return doc.Text, nil }}
	for index, baseline := range doc.Want {
		t.claims = append(t.claims, claim{index: index, baseline: baseline})
	}
	for i := range doc.Mentions {
		t.claims = append(t.claims, claim{baseline: doc.Mentions[i].Written, wordings: &doc.Mentions[i].Wordings})
	}
	return t
}

func (t *thread) hasMentions() bool { return len(t.claims) > 0 && t.claims[0].wordings != nil }

// mentionedIn returns a test of whether a text has one of the mentions of t.
func (t *thread) mentionedIn(text string) func(claim) bool {
	spans := make(map[string]bool, len(t.claims))
	for _, c := range t.claims {
		spans[c.wordings[0].Span] = true
	}
	has := map[reading.Wording]bool{}
	for wording := range reading.WordingsIn(text, func(span string) bool { return spans[span] }) {
		has[wording] = true
	}
	return func(c claim) bool { return has[c.wordings[0]] || has[c.wordings[1]] }
}

func (t *thread) load() error {
	if t.marks != nil || t.hasMentions() {
		return nil
	}
	text, err := t.text()
	t.parse(text)
	return err
}

// parse sets the marks of t, and gives each claim whichever it lacks of its index and its landmark.
func (t *thread) parse(text string) {
	t.marks = reading.Marks(text, reading.Extract(t.path, text))
	indexes := make(map[landmark]int, len(t.marks))
	for i, m := range t.marks {
		indexes[landmark{m.Surroundings, m.Nth, m.Key}] = i
	}
	for i := range t.claims {
		c := &t.claims[i]
		switch {
		case c.index == none:
			if index, found := indexes[*c.landmark]; found {
				c.index = index
			}
		case c.index >= len(t.marks): // only duvet's config makes it a citation
			c.index, c.landmark = none, &landmark{nth: none}
		case c.landmark == nil:
			c.landmark = landmarkOf(t.marks[c.index])
		}
	}
}

func (t *thread) settle(b Baseline) {
	for _, c := range t.claims {
		*c.baseline = b
	}
}

// handOver moves the claims that older has too from t to older.
func handOver(t, older *thread, by method) error {
	if older.blob == t.blob {
		older.marks, older.claims, t.claims = t.marks, t.claims, nil
		return nil
	}
	if t.hasMentions() {
		return handOverMentions(t, older)
	}
	text, err := older.text()
	if err == nil && t.claims[0].landmark == nil {
		err = t.load()
	}
	if err != nil {
		return err
	}
	if by == landmarks {
		handOverByLandmark(t, older, text)
	}
	if len(t.claims) == 0 {
		return nil
	}
	err = t.load()
	older.parse(text)
	from := carry(t.marks, older.marks)
	t.claims = slices.DeleteFunc(t.claims, func(c claim) bool {
		if c.index == none || from[c.index] == none {
			return false
		}
		index := from[c.index]
		older.claims = append(older.claims, claim{index: index, baseline: c.baseline, landmark: landmarkOf(older.marks[index])})
		return true
	})
	return err
}

func handOverMentions(t, older *thread) error {
	text, err := older.text()
	isMentioned := t.mentionedIn(text)
	t.claims = slices.DeleteFunc(t.claims, func(c claim) bool {
		carried := isMentioned(c)
		if carried {
			older.claims = append(older.claims, c)
		}
		return carried
	})
	return err
}
