package gatekeeper

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/sayswho-dev/sayswho/cite"
	"github.com/sayswho-dev/sayswho/gate"
	"github.com/sayswho-dev/sayswho/internal/markdown"
	"github.com/sayswho-dev/sayswho/internal/result"
	"github.com/sayswho-dev/sayswho/internal/store"
	"github.com/sayswho-dev/sayswho/internal/wording"
)

// warnOfCall says if a cited call failed, or was made again with another result.
func (k *keeper) warnOfCall(ctx context.Context, b gate.Binding, c *call) {
	if c.Failed {
		k.warn(b.Claim, gate.FailedCall, "the excerpt comes from %s, a call that failed", c.ID)
	}
	if c.Arguments == "" {
		return // nothing says that another call of the tool is the same
	}
	command := commandOf(&c.Invocation)
	for _, row := range slices.Backward(k.rows(ctx)) {
		if row.Seq <= c.Seq {
			return
		}
		if row.Tool != c.Tool || row.Format == store.None || commandOf(&row) != command {
			continue
		}
		if later := k.call(ctx, row.ID); later != nil && (later.Result != c.Result || later.Failed != c.Failed) {
			k.warn(b.Claim, gate.SupersededCall, "%s is superseded by %s, a later run of the same call with another result", c.ID, row.ID)
		}
		return
	}
}

// commandOf returns what makes two calls of a tool the same. A shell's other
// arguments, such as a description, do not count.
func commandOf(row *store.Invocation) string {
	arguments := argumentTree(row.Arguments)
	for _, key := range []string{"command", "cmd"} {
		if command := arguments.Member(key); command != nil {
			return command.Text()
		}
	}
	if arguments.Kind != result.Object {
		return row.Arguments
	}
	members := make([]string, len(arguments.Children))
	for i, m := range arguments.Children {
		members[i] = m.Key + ":" + m.JSON()
	}
	slices.Sort(members)
	return strings.Join(members, ",")
}

var number = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`([A-Za-z_][-:]?)?(\d+(?:,\d{3})*(?:\.\d+)*)`) })

// figures lists the numbers in text as written, and in a form to compare. Unless
// all is set, digits in a name such as p99 are left out.
func figures(text string, all bool) (written, plain []string) {
	for _, m := range number().FindAllStringSubmatch(text, -1) {
		if m[1] != "" && !all {
			continue
		}
		value := strings.TrimLeft(strings.ReplaceAll(m[2], ",", ""), "0")
		if strings.Count(value, ".") == 1 {
			value = strings.TrimSuffix(strings.TrimRight(value, "0"), ".")
		}
		written, plain = append(written, m[2]), append(plain, value)
	}
	return written, plain
}

// warnOfFigures finds the numbers of each statement that none of its excerpts has.
func (k *keeper) warnOfFigures() {
	quoted := make([][]string, len(k.statements))
	for _, b := range k.bindings {
		if b.Claim != gate.WholeAnswer && b.Excerpt != "" {
			// A comma may part the elements of an array, or the thousands of a number.
			_, plain := figures(b.Excerpt+" "+strings.ReplaceAll(b.Excerpt, ",", " "), true)
			quoted[b.Claim] = append(append(quoted[b.Claim], plain...), "quoted")
		}
	}
	for claim, statement := range k.statements {
		if quoted[claim] == nil {
			continue
		}
		written, plain := figures(withoutPlaces(statement), false)
		for i := range written {
			if !slices.Contains(quoted[claim], plain[i]) {
				k.warn(claim, gate.UnsupportedFigure, "the figure %s is in none of the claim's excerpts", written[i])
			}
		}
	}
}

var placeMark = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\binv_\w+|\[\^\w+\]|` + pathSyntax) })

// withoutPlaces drops the numbers that only say where: of lines, ids, paths,
// footnotes and a list's item.
func withoutPlaces(statement string) string {
	if rest, ok := strings.CutPrefix(strings.TrimLeft(statement, "0123456789"), ". "); ok {
		statement = rest
	}
	statement = placeMark().ReplaceAllString(statement, " ")
	text := []byte(statement)
	for _, c := range markdown.Extract(statement) {
		copy(text[c.At.From:c.At.To], strings.Repeat(" ", c.At.To-c.At.From))
	}
	return string(text)
}

// warnOfQuotations finds the unattributed quotations that the agent never saw.
func (k *keeper) warnOfQuotations(ctx context.Context, quotations []snippet) {
	const most = 50
	for _, q := range quotations[:min(len(quotations), most)] {
		text := k.redact(q.text)
		if len(text) <= cite.MaxQuote && k.wasShown(ctx, text) {
			continue
		}
		// Output is often cut down to some of its lines, under the command that made it.
		rows := strings.Split(text, "\n")
		for _, row := range rows[:min(len(rows), most)] {
			if row = strings.TrimSpace(row); substance(row) > 0 && !strings.HasPrefix(row, "$ ") && !k.wasShown(ctx, row) && !k.wasRun(ctx, row) {
				k.warn(gate.WholeAnswer, gate.UnrecordedQuote, "line %d quotes %q, which is in no recorded result", q.line, wording.Clip(row, 200))
				break
			}
		}
	}
}

// wasShown reports whether any result or prompt of the session holds text.
func (k *keeper) wasShown(ctx context.Context, text string) bool {
	word := longestWord(text)
	for c := range k.seen(ctx) {
		if !strings.Contains(c.Result, word) {
			continue
		}
		for _, reading := range []string{text, `"` + text + `"`} { // marks may have drawn in a full stop
			if m := k.finder.Find(c.root, reading); m != nil && m.Negation == "" {
				return true
			}
		}
	}
	return false
}

// wasRun reports whether text is a command that the agent gave.
func (k *keeper) wasRun(ctx context.Context, text string) bool {
	word := longestWord(text)
	return slices.ContainsFunc(k.rows(ctx), func(row store.Invocation) bool {
		return strings.Contains(row.Arguments, word) && strings.HasPrefix(commandOf(&row), text)
	})
}
