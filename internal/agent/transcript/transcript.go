// Package transcript reads saved runs of agents: their prompts, calls and final
// answers, in order and with their lines.
//
// A file is one JSON value or a sequence of them. Each value is known by its own
// shape, so a list of messages, a request that holds one, and a log with a message
// on each line all read alike. Shapes that are not known are passed over.
//
// A format is one [Reader], which tells a [Builder] what it finds. The builder pairs
// calls with results, and knows which words were final. The formats of the makers'
// APIs are here, and each coding agent's is with the rest of what is known of it.
package transcript

import (
	"fmt"
	"io"
	"iter"
	"slices"
	"time"

	"github.com/sayswho-dev/sayswho/internal/agent/call"
	"github.com/sayswho-dev/sayswho/internal/agent/rawjson"
	"github.com/sayswho-dev/sayswho/internal/retrieval"
	"github.com/sayswho-dev/sayswho/internal/wording"
)

// A Run is one conversation.
type Run struct {
	// Format names the format of its first call, or else of its first step.
	Format string
	// Session is empty if the file names none.
	Session string
	// Dir is where it began, if the file tells.
	Dir string
	// Subagent says that another run began this one.
	Subagent bool
	// Steps has the calls in the order in which they were made. One whose result came
	// after an answer stands after that answer.
	Steps []Step
	// Unanswered counts the calls left out because the run ends before their result.
	Unanswered int
}

// A Kind says what a step is.
type Kind uint8

// The kinds of step.
const (
	Prompt  Kind = iota + 1 // the user's words
	Context                 // what else the model was told: a summary, or a hook's words
	Call
	Answer // the model's last words in a turn
)

// A Step is one thing that happened in a run.
type Step struct {
	Kind Kind
	// Line is where the file has it. For a call, that is its result.
	Line int
	// Time is zero if the file does not say.
	Time time.Time
	// Text is empty for a call.
	Text string
	// Call has only the Session for other kinds, and for Context that is about one
	// call, the ID.
	Call call.Call
	// Citations are those that the provider gave beside an answer.
	Citations []retrieval.Citation
}

// A Reader reads one file in one format.
type Reader interface {
	// Read reports whether a value has the format's shape, and tells b what it holds.
	Read(b *Builder, v *rawjson.Value) bool
}

// A finisher is a Reader that can tell nothing until the file has ended.
type finisher interface{ finish(b *Builder) }

// ReaderFunc is a Reader that remembers nothing.
type ReaderFunc func(b *Builder, v *rawjson.Value) bool

// Read calls f.
func (f ReaderFunc) Read(b *Builder, v *rawjson.Value) bool { return f(b, v) }

// A Format is one way in which runs are written down.
type Format struct {
	Name string
	New  func() Reader
}

// stateless makes one reader of those for the shapes of a format.
func stateless(shapes ...ReaderFunc) func() Reader {
	read := func(b *Builder, v *rawjson.Value) bool {
		return slices.ContainsFunc(shapes, func(shape ReaderFunc) bool { return shape(b, v) })
	}
	return func() Reader { return ReaderFunc(read) }
}

// APIs returns the formats that belong to no coding agent.
func APIs() []Format {
	return []Format{
		{"OpenAI Agents SDK", stateless(agentsSDK)},
		{"OpenAI Responses", stateless(Item)},
		{"the Gemini API", stateless(geminiCandidate, geminiContent, interaction, interactionStep)},
		{"Bedrock Converse", stateless(bedrockMessage, knowledgeBase)},
		{"the Vercel AI SDK", stateless(vercel)},
		{"LangChain", stateless(langChain)},
		{"SWE-agent", stateless(sweAgent)},
		{"mini-swe-agent", stateless(miniSWEAgent)},
		{"Cohere", stateless(cohereRequest, cohereV1Request, cohereV1Reply)},
		{"Perplexity", stateless(perplexityResponse)},
		{"an answer with its sources", stateless(answeredQuestion)},
		{"OpenAI Chat Completions or Anthropic Messages", stateless(Message)},
		{"OTLP JSON", newTrace},
	}
}

// A NothingError is the cause for a file with no call and no answer.
type NothingError struct{ Formats []Format }

func (e *NothingError) Error() string {
	var names []string
	for _, f := range e.Formats {
		names = append(names, f.Name)
	}
	return "it has no call and no answer in a format that is known: " + wording.Or(names)
}

// A File is a transcript that is being read.
type File struct {
	// Skipped counts the lines and parts that were left out as malformed, and
	// FirstSkipped places the first.
	Skipped      int
	FirstSkipped error
	// KeepPrompts, if it is set first, has Runs yield a run of prompts alone too.
	KeepPrompts bool

	values  *source
	formats []Format
}

// Open begins on a transcript. Of the formats, the first that knows a value reads it.
func Open(r io.Reader, formats []Format) *File {
	f := &File{formats: formats}
	f.values = newSource(r, f.skip)
	return f
}

// Damage says what was skipped.
func (f *File) Damage() string {
	if f.Skipped == 1 {
		return fmt.Sprintf("left out %v", f.FirstSkipped)
	}
	return fmt.Sprintf("left out %v; and %d more", f.FirstSkipped, f.Skipped-1)
}

func (f *File) skip(cause error) {
	f.Skipped++
	if f.FirstSkipped == nil {
		f.FirstSkipped = cause
	}
}

// Runs yields each run as soon as the next has ended, and holds no others in memory. An error
// comes last. If no run has a call or an answer, there is one.
func (f *File) Runs() iter.Seq2[*Run, error] {
	return func(yield func(*Run, error) bool) {
		b := newBuilder(f)
		drain := func() bool {
			for _, run := range b.take() {
				if !yield(run, nil) {
					return false
				}
			}
			return true
		}
		for v, err := range f.values.all() {
			if err != nil {
				b.release()
				if drain() {
					yield(nil, err)
				}
				return
			}
			b.value(v)
			if !drain() {
				return
			}
		}
		b.finish()
		if drain() && !b.found {
			yield(nil, f.nothing())
		}
	}
}

func (f *File) nothing() error {
	if f.FirstSkipped != nil {
		return fmt.Errorf("%w; %w", f.FirstSkipped, &NothingError{f.formats})
	}
	return &NothingError{f.formats}
}
