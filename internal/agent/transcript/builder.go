package transcript

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/sayswho-dev/sayswho/internal/agent/call"
	"github.com/sayswho-dev/sayswho/internal/agent/rawjson"
	"github.com/sayswho-dev/sayswho/internal/result"
)

// A Builder puts runs together from what readers tell it. The argument at is always
// the value in which a thing was found.
type Builder struct {
	// Time is that of the steps that follow.
	Time time.Time

	file    *File
	readers []Reader
	format  string // of the reader that is speaking
	ended   []*Run
	held    *draft
	found   bool // whether there has been a call or an answer

	run     Run
	entries []*entry
	calls   map[string][]*entry // those with each id that have no result yet
	latest  map[string]*entry   // the last with each id to get a result
	met     map[string]bool
	// said is the model's latest text, which is an answer unless a call follows.
	said    *entry
	saidIn  string
	answers int
	// replied is what the model said in its latest final reply.
	replied *entry
	// mayEnd says that a prompt would begin another run.
	mayEnd bool
	// session is the one that the value being read names for all that is in it.
	session string
	library library
	// called says that the run has a call.
	called bool
}

type entry struct {
	Step
	// waiting is set until a call has its result.
	waiting bool
	// moved says that the step stands again further on.
	moved bool
	// answers counts those that came before it.
	answers int
	// batch is the message that made a call, if that may make several.
	batch *rawjson.Value
}

func newBuilder(f *File) *Builder {
	b := &Builder{file: f}
	for _, format := range f.formats {
		b.readers = append(b.readers, format.New())
	}
	b.EndRun()
	return b
}

func (b *Builder) finish() {
	for i, r := range b.readers {
		if f, ok := r.(finisher); ok {
			b.format = b.file.formats[i].Name
			f.finish(b)
		}
	}
	b.EndRun()
	b.release()
}

// release says that nothing will go on from the run that was held back.
func (b *Builder) release() {
	if b.held != nil {
		b.ended = append(b.ended, b.held.finished())
		b.held = nil
	}
}

// take returns the runs that have ended since it was last called.
func (b *Builder) take() []*Run {
	runs := b.ended
	b.ended = nil
	return runs
}

// EndRun says that what follows is another run. One with no call and no answer is dropped.
func (b *Builder) EndRun() {
	b.EndTurn()
	d := &draft{b.run, slices.DeleteFunc(b.entries, func(e *entry) bool { return e.moved })}
	if d.hasCallOrAnswer() || b.file.KeepPrompts {
		if !d.takeOver(b.held) {
			b.release()
		}
		b.held = d
	}
	b.found = b.found || d.hasCallOrAnswer()
	b.run = Run{}
	b.mayEnd = false // what is noted of the new run must outlast its first prompt
	b.entries = nil
	b.library = newLibrary()
	b.called = false
	b.calls = map[string][]*entry{}
	b.latest = map[string]*entry{}
	b.met = map[string]bool{}
}

// Enter names the session of what follows, and ends the run so far unless it is that session's.
func (b *Builder) Enter(session string) {
	if session != b.run.Session {
		b.EndRun()
		b.run.Session = session
	}
}

// Run returns the run that is being built, for what is known of it to be set.
func (b *Builder) Run() *Run { return &b.run }

// Met reports whether this run has had a row with an id.
func (b *Builder) Met(id string) bool { return b.met[id] }

// Again notes the id of a row, and reports whether the row is a repeat.
func (b *Builder) Again(id string) bool {
	met := b.met[id]
	b.met[id] = id != ""
	return met
}

// Skip says that a part is left out, and why.
func (b *Builder) Skip(at *rawjson.Value, cause string) {
	b.file.skip(fmt.Errorf("line %d: %s", b.file.values.lineOf(at), cause))
}

func (b *Builder) newEntry(kind Kind, line int, text string) *entry {
	b.mayEnd = false
	// Plain words look the same in many formats, and a call does not.
	if b.run.Format == "" || kind == Call && !b.called {
		b.run.Format = b.format
	}
	b.called = b.called || kind == Call
	b.run.Session = cmp.Or(b.run.Session, b.session)
	step := Step{Kind: kind, Line: line, Time: b.Time, Text: text, Call: call.Call{Session: b.run.Session}}
	return &entry{Step: step, answers: b.answers}
}

func (b *Builder) add(kind Kind, at *rawjson.Value, text string) *entry {
	e := b.newEntry(kind, b.file.values.lineOf(at), text)
	b.entries = append(b.entries, e)
	return e
}

// Prompt adds the user's words, which end the turn before them.
func (b *Builder) Prompt(at *rawjson.Value, text string) {
	if b.mayEnd {
		b.EndRun()
	}
	b.EndTurn()
	if strings.TrimSpace(text) != "" {
		b.add(Prompt, at, text)
	}
}

// Context adds other words that the model was shown. id names the call that they are
// about, or is empty.
func (b *Builder) Context(at *rawjson.Value, id, text string) {
	if strings.TrimSpace(text) != "" {
		b.add(Context, at, text).Call.ID = id
	}
}

// Say notes words of the model. They replace its earlier ones, unless both are of a
// message with the same id.
func (b *Builder) Say(at *rawjson.Value, message, text string) {
	switch {
	case strings.TrimSpace(text) == "":
	case b.said != nil && message != "" && message == b.saidIn:
		b.said.Text += "\n" + text
	default:
		b.said = b.newEntry(Answer, b.file.values.lineOf(at), text)
		b.saidIn = message
	}
}

// SayMore adds the next piece of a stream to the model's latest words.
func (b *Builder) SayMore(at *rawjson.Value, text string) {
	if b.said == nil {
		b.Say(at, "", text)
	} else {
		b.said.Text += text
	}
}

// Unsay says that the model's latest words were not its last.
func (b *Builder) Unsay() { b.said = nil }

// EndTurn makes the model's latest words an answer.
func (b *Builder) EndTurn() {
	if b.said != nil {
		b.entries = append(b.entries, b.said)
		b.answers++
		b.said = nil
	}
}

// Begin adds a call, whose result is yet to come. batch is the message that made it,
// if that may make several under one id.
func (b *Builder) Begin(at, batch *rawjson.Value, id, tool string, args *rawjson.Value) {
	b.Unsay()
	if tool == "" {
		b.Skip(at, "a tool call has no name")
		return
	}
	e := b.add(Call, at, "")
	e.Call.ID = id
	e.Call.Tool = tool
	e.Call.Args = call.Args(args)
	e.waiting = true
	e.batch = batch
	b.calls[id] = append(b.calls[id], e)
}

// End gives a result to the latest unanswered call with its id, and returns that call to
// be amended. The call may have been trimmed from the history, and then the result
// stands alone.
func (b *Builder) End(at *rawjson.Value, id, tool, output string, failed bool) *call.Call {
	b.Unsay()
	if len(b.calls[id]) == 0 {
		if id == "" && tool == "" {
			b.Skip(at, "a tool result names no call")
			return &call.Call{}
		}
		b.Begin(at, nil, id, cmp.Or(tool, result.UnknownTool), nil)
	}
	waiting := b.calls[id]
	i := answered(waiting, tool)
	e := waiting[i]
	b.calls[id] = slices.Delete(waiting, i, i+1)
	if e.answers != b.answers {
		// No answer may be judged by a result that came after it.
		later := *e
		e.moved = true
		e = &later
		e.answers = b.answers
		b.entries = append(b.entries, e)
	}
	e.Line = b.file.values.lineOf(at)
	e.Time = b.Time
	e.Call.Result = output
	e.Call.Failed = failed
	e.waiting = false
	e.batch = nil
	b.latest[id] = e
	b.mayEnd = false
	return &e.Call
}

// answered returns which of some calls with one id a result belongs to.
func answered(waiting []*entry, tool string) int {
	i := len(waiting) - 1
	for j, e := range waiting {
		if e.Call.Tool == tool {
			i = j
		}
	}
	// Calls made together are answered in order.
	batch := waiting[i].batch
	for j, e := range waiting[:i] {
		if batch != nil && e.batch == batch && (tool == "" || e.Call.Tool == tool) {
			return j
		}
	}
	return i
}

// Waits reports whether a call with an id has no result yet.
func (b *Builder) Waits(id string) bool { return len(b.calls[id]) > 0 }

// Ended returns the call with an id that last got a result, to be amended. It is nil if
// there is none, or if an answer has been given since.
func (b *Builder) Ended(id string) *call.Call {
	if e := b.latest[id]; e != nil && e.answers == b.answers && b.said == nil {
		return &e.Call
	}
	return nil
}

// latestWaiting returns the id of the latest call with no result, of a tool if one is named.
func (b *Builder) latestWaiting(tool string) string {
	for _, e := range slices.Backward(b.entries) {
		if e.waiting && !e.moved && (tool == "" || e.Call.Tool == tool) {
			return e.Call.ID
		}
	}
	return ""
}
