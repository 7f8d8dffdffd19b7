package capture

import (
	"strings"

	"golang.org/x/net/html"
)

// The characters that Unicode has raised or lowered, and those forms.
const (
	raisable  = "0123456789+-−=()abcdefghijklmnoprstuvwxyz"
	raised    = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁼⁽⁾ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻ"
	lowerable = "0123456789+-−=()aehijklmnoprstuvx"
	lowered   = "₀₁₂₃₄₅₆₇₈₉₊₋₋₌₍₎ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ"
)

// script writes what body renders as a superscript or subscript, so that
// 10<sup>2</sup> never reads as 102.
func (r *renderer) script(position string, body func()) {
	outer, inner := r.w, &writer{}
	r.w = inner
	body()
	inner.closeStruck()
	r.w = outer

	s := oneLine(string(inner.buf))
	outer.space = outer.space || inner.spaceAtStart
	switch {
	case standsAlone(s):
		outer.write(s)
	case position == "sub":
		outer.write(shift(s, lowerable, lowered, "_"))
	case isOrdinalSuffix(outer.buf, s):
		outer.write(s)
	default:
		outer.write(shift(s, raisable, raised, "^"))
	}
	outer.space = outer.space || inner.space || inner.breaks > 0
}

// standsAlone reports whether s is a marker that cannot merge with a neighbour.
func standsAlone(s string) bool {
	return strings.HasPrefix(s, "[") && strings.HasSuffix(s, "]") || strings.Trim(s, "†‡§¶®™©°\u00a0") == ""
}

func isOrdinalSuffix(before []byte, s string) bool {
	if len(before) == 0 || before[len(before)-1] < '0' || before[len(before)-1] > '9' {
		return false
	}
	return s == "st" || s == "nd" || s == "rd" || s == "th"
}

// shift maps s from one alphabet to the other, or else spells it sign(s).
func shift(s, from, to, sign string) string {
	forms := []rune(to)
	var b strings.Builder
	for _, c := range s {
		before, _, ok := strings.Cut(from, string(c))
		if !ok {
			return sign + "(" + s + ")"
		}
		b.WriteRune(forms[len([]rune(before))])
	}
	return b.String()
}

// math writes a MathML element on one line. Its layout carries meaning:
// the children of a half, run together, would read as 12.
func (r *renderer) math(n *html.Node) {
	args := shownChildren(n)
	scripts := func(positions ...string) {
		for i, arg := range args {
			if i == 0 || i > len(positions) {
				r.element(arg)
			} else {
				r.script(positions[i-1], func() { r.element(arg) })
			}
		}
	}
	joined := func(before, between, after string) {
		r.mark(before)
		for i, arg := range args {
			if i > 0 {
				r.mark(between)
			}
			r.element(arg)
		}
		r.mark(after)
	}
	switch n.Data {
	case "msup", "mover":
		scripts("super")
	case "msub", "munder":
		scripts("sub")
	case "msubsup", "munderover":
		scripts("sub", "super")
	case "mfrac":
		joined("(", ")/(", ")")
	case "msqrt":
		joined("√(", "", ")")
	case "mroot":
		joined("root(", ", ", ")")
	case "mtable":
		joined("[", "; ", "]")
	case "mtr", "mlabeledtr", "mmultiscripts":
		joined("", ", ", "")
	case "mspace":
		r.w.space = true
	default:
		r.children(n)
	}
}
