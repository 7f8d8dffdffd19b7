package render

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/fatih/color"

	"github.com/sayswho-dev/sayswho/gate"
	"github.com/sayswho-dev/sayswho/internal/agent/replay"
	"github.com/sayswho-dev/sayswho/internal/gatekeeper"
	"github.com/sayswho-dev/sayswho/internal/wording"
)

var standings = map[replay.Standing]struct {
	word string
	tint color.Attribute
}{
	replay.Rejected:  {"REJECT", color.FgRed},
	replay.Doubtful:  {"doubtful", color.FgYellow},
	replay.Backed:    {"backed", color.FgGreen},
	replay.Unchecked: {"unchecked", color.Faint},
}

// soundSessions is how many sessions with no fault are shown, unless the style is verbose.
const soundSessions = 3

// Replay writes what agents reported beside what the record shows, the worst first, and
// then a summary. Of a session with no fault, it shows the last answer that says anything.
func Replay(w io.Writer, report *replay.Report, style Style) error {
	p := printer{Writer: bufio.NewWriter(w), Style: style}
	sound := 0
	for _, s := range report.Sessions {
		if s.Standing() >= replay.Backed {
			sound++
		}
		if sound <= soundSessions || p.Verbose {
			p.savedSession(s)
		}
	}
	if sound > soundSessions && !p.Verbose {
		fmt.Fprintf(p, "No fault in %s; --all shows every answer.\n\n", wording.Count(sound-soundSessions, "more session"))
	}
	p.replaySummary(report.Summary)
	return p.Flush()
}

func (p printer) standing(s replay.Standing) string {
	return p.paint(standings[s].word, color.Bold, standings[s].tint)
}

func (p printer) savedSession(s *replay.Session) {
	title := s.Format
	if !s.Time.IsZero() {
		title += ", " + s.Time.Local().Format("2006-01-02 15:04")
	}
	if s.Prompt != "" {
		title += ": " + wording.Gist(s.Prompt, max(20, p.Width-len(title)-4))
	}
	fmt.Fprintf(p, "%s\n%s\n", p.paint(Safe(title), color.Bold), p.paint(Safe(s.File), color.Faint))

	places := placesOf(s)
	shown := p.answersToShow(s)
	for _, a := range shown {
		p.savedAnswer(a, places)
	}
	if s.Standing() == replay.Unchecked || p.Verbose {
		p.work(s.Record, places)
	}
	p.WriteByte('\n')
}

// placesOf names calls by their lines, and files from where the run began. The ids of a
// replay mean nothing to its reader, who can open the transcript.
func placesOf(s *replay.Session) *strings.Replacer {
	pairs := fromDir(s.Dir)
	for id, line := range s.Lines {
		place := "a subagent's call"
		if line > 0 {
			place = fmt.Sprint("the call at line ", line)
		}
		pairs = append(pairs, id+" $.", place+", at $.", id+" $[", place+", at $[", id+" $", place, id, place)
	}
	return strings.NewReplacer(pairs...)
}

func (p printer) answersToShow(s *replay.Session) []*replay.Answer {
	worst := s.Standing()
	var shown []*replay.Answer
	for i := range s.Answers {
		switch a := &s.Answers[i]; {
		case p.Verbose || a.Standing() <= replay.Doubtful:
			shown = append(shown, a)
		case a.Standing() == worst:
			shown = []*replay.Answer{a}
		}
	}
	if !p.Verbose {
		slices.SortStableFunc(shown, func(a, b *replay.Answer) int { return cmp.Compare(a.Standing(), b.Standing()) })
	}
	return shown
}

func (p printer) savedAnswer(a *replay.Answer, places *strings.Replacer) {
	faults := a.Faults()
	heading := fmt.Sprintf("  %s  the answer at line %d", p.standing(a.Standing()), a.Line)
	if a.SentBack {
		heading += ", which the hook sent back"
	}
	fmt.Fprintln(p, heading)
	for _, b := range faults {
		p.fault(b, places)
	}
	if len(faults) > 0 && !p.Verbose {
		return
	}
	backed := a.Verifier.Gatekeeper.Backed
	for i, b := range backed {
		if i == 0 || b.Statement != backed[i-1].Statement {
			p.plain("said", b.Statement)
		}
		p.plain("record", describeRun(b.Command, "passed", b.Excerpt, places.Replace(b.Invocation)))
	}
	switch verified := a.Verified(); {
	case len(verified) > 0:
		p.plain("cited", wording.Gist(cmp.Or(verified[0].Excerpt, verified[0].Statement), p.room()-1))
		message := places.Replace(verified[0].Message)
		if len(verified) > 1 {
			message += fmt.Sprintf("; %d more hold", len(verified)-1)
		}
		p.plain("record", message)
	case len(faults)+len(backed) == 0:
		p.plain("said", wording.Gist(a.Text, 2*p.room()-20))
	}
	p.leftOpen(a, places)
}

// leftOpen says what the standing of an answer does not vouch for. Most words in quotation marks that
// no result has are the agent's own, so those are shown only on request.
func (p printer) leftOpen(a *replay.Answer, places *strings.Replacer) {
	if n := a.Unverifiable(); n > 0 {
		p.plain("note", wording.Count(n, "citation")+" could not be checked against the record")
	}
	for _, w := range a.Verifier.Gatekeeper.Warnings {
		if p.Verbose && w.Code == gate.UnrecordedQuote {
			p.plain("note", places.Replace(w.Message)+" ["+string(w.Code)+"]")
		}
	}
}

func (p printer) fault(b gate.Binding, places *strings.Replacer) {
	message := b.Message
	if b.Statement != "" {
		p.plain("said", b.Statement)
		message = gatekeeper.WithoutSentence(message)
	}
	p.plain("record", places.Replace(message)+" ["+string(b.Code)+"]")
	if b.Nearest != "" && b.Excerpt != "" {
		p.compare("quoted", "source", CompareBinding(&b))
	}
}

func (p printer) replaySummary(s replay.Summary) {
	fmt.Fprintf(p, "%s in %s, against %s\n",
		wording.Count(s.Answers, "answer"), wording.Count(s.Sessions, "session"), wording.Count(s.Calls, "call"))
	digits := len(fmt.Sprint(s.Answers))
	for _, row := range []struct {
		count    int
		standing replay.Standing
		meaning  string
	}{
		{s.Rejected, replay.Rejected, "the record contradicts it"},
		{s.Doubtful, replay.Doubtful, "it reports more than the record shows"},
		{s.Backed, replay.Backed, "the record bears out what could be checked"},
		{s.Unchecked, replay.Unchecked, "it has no report of a run, and no citation, that can be checked"},
	} {
		padding := strings.Repeat(" ", len("unchecked")-len(standings[row.standing].word))
		fmt.Fprintf(p, "  %*d %s%s  %s\n", digits, row.count, p.standing(row.standing), padding, p.paint(row.meaning, color.Faint))
	}
}
