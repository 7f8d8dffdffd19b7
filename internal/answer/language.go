package answer

import "unicode"

// isForeign reports whether some words are in another language than English. It knows
// other scripts, and the commonest words of some languages in the Latin one.
func isForeign(words []string) bool {
	const common list = "der das und ist ein eine nicht noch aber mit von schon wurde " + // German
		"een het niet nog maar " + // Dutch
		"le les une est pas des dans avec mais qui encore " + // French
		"el los las una uno con por pero sigue que en de " + // Spanish
		"um uma em com para ainda " + // Portuguese
		"il che non ancora sono di " + // Italian
		"nie jest ale och inte ikke bir ve yang tidak masih"
	signs := 0
	for _, word := range words {
		accented, others := 0, 0
		for _, r := range word {
			switch {
			case r <= unicode.MaxASCII, !unicode.IsLetter(r):
			case unicode.Is(unicode.Latin, r):
				accented++
			default:
				others++
			}
		}
		switch {
		case word[0] == '`':
		case others > 1: // one may be a symbol, as in "µs"
			return true
		case accented > 0, common.Has(word):
			signs++
		}
	}
	return signs > 1
}
