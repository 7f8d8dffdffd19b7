package redact

import (
	"strings"
	"sync"
)

// A kind is what a name says about its value.
type kind uint8

const (
	plain         kind = iota
	parameter          // a secret only in a URL's query: code, sig, key
	reference          // the name of a secret that is kept elsewhere: imagePullSecret
	suspect            // a secret only if it looks like a password: PASSWORD_FOR_BACKUPS
	doubtful           // a secret only if it looks random: auth, STRIPE_KEY
	token              // a secret unless it reads as words, since lexers have tokens too
	credential         // any literal without spaces: api_key, access_token
	password           // any literal
	authorization      // a scheme and its credentials
	cookie             // name=value pairs
	setCookie          // one pair and its attributes
)

// The words that, put before "key", "token" or "pass", settle what it means.
const (
	secretKeys    = " api secret private access signing encryption master license licence account subscription auth app application client shared session hmac admin service webhook consumer "
	publicKeys    = " public pub publishable primary foreign partition sort cache idempotency object row routing site host gpg "
	secretTokens  = " access refresh auth api bearer session id csrf xsrf secret private security oauth bot personal "
	publicTokens  = " page next prev previous continuation pagination cursor sync resume cancel cancellation idempotency change eos bos pad unk sep cls mask stop start end first last max min num per "
	passwordUsers = " db database mysql pg postgres redis mongo rabbitmq smtp mail email ftp ssh ldap proxy admin root user auth login store key keystore "
	flagWords     = " has is use show hide require requires need needs allow no ask forgot "
)

// The words that, put after a telling word, settle what the name means.
const (
	// qualifiers say which of several secrets is meant, or how it is written.
	qualifiers = " prod production prd dev development stage staging stg test qa uat live local sandbox ci old new current previous" +
		" primary secondary backup admin root ro rw readonly plain plaintext raw clear b base hex encoded value again confirm repeat "
	// attributes say that the value is something about the secret.
	attributes = " id ids uid uuid name names ref arn path file filename dir url uri endpoint host address version revision" +
		" hash digest sha checksum fingerprint prefix type kind format algorithm alg method scheme encryption policy pattern regex" +
		" hint label field header env var namespace provider store manager class error message symbol length count ttl at "
)

const (
	// referring words, put before "secret", make it the name of a Kubernetes Secret or the like.
	referring = " pull existing tls ssl cert certificate ca credential credentials password external sealed kubernetes k8s registry "
	// lexerWords, put before "token", make it a piece of source code.
	lexerWords = " unexpected expected unrecognized unrecognised illegal offending stray invalid unknown bad near "
	// rareSecrets tell only of a random value, since pat is more often a pattern.
	rareSecrets = " pat psk creds requirepass masterauth "
	// tellingStems and "pw" have a part of every word by which a name can be more than a parameter.
	tellingStems = " pass secret token key auth cookie cred jwt pat psk jsessionid phpsessid "
)

// longestName is the length past which a word is taken for data.
const longestName = 120

// classify judges a name by its telling word, wherever that stands.
func classify(name string) kind {
	k := classifyEnding(name)
	switch {
	case len(name) > longestName:
		return k
	case k > parameter && refers(name):
		return reference
	case k > parameter, !hasStem(name):
		return k
	}
	return max(k, classifyInside(name))
}

// hasStem reports whether a name has one of tellingStems, or "pw". Most words with a cue
// have only its first letters, as create, section and path do.
func hasStem(name string) bool {
	stems := stemsByLetter()
	for i := 0; i+1 < len(name); i++ {
		for _, stem := range stems[name[i]&0x1f] {
			end := i + len(stem)
			if name[i+1]|0x20 == stem[1] && end <= len(name) && strings.EqualFold(name[i:end], stem) && (stem != "pat" || !isLower(at(name, end))) {
				return true
			}
		}
	}
	return false
}

var stemsByLetter = sync.OnceValue(func() *[32][]string {
	var stems [32][]string
	for stem := range strings.FieldsSeq(tellingStems + "pw") {
		stems[stem[0]&0x1f] = append(stems[stem[0]&0x1f], stem)
	}
	return &stems
})

// refers reports whether a name with a telling ending says where a secret is kept.
func refers(name string) bool {
	rest, last := lastWord(name)
	_, before := lastWord(rest)
	return among(last, " secret secrets ") && among(before, referring) || containsFold(name, "existingSecret")
}

// classifyInside judges a name whose telling word is not its last. Qualifiers
// after that word leave its kind as it is, and other words cast doubt on it.
func classifyInside(name string) kind {
	if isGroup(name) {
		if refers(name) {
			return reference
		}
		return suspect
	}
	k, head := tellingHead(name)
	if k == plain || k == token && at(name, len(head)) == '.' && isUpper(at(name, len(head)+1)) { // a lexer's token.NUMBER
		return plain
	}
	qualified := true
	for rest := name[len(head):]; rest != ""; {
		var word string
		rest, word = lastWord(rest)
		letters := strings.TrimRight(word, "0123456789")
		switch {
		case among(letters, attributes):
			return plain
		case among(letters, qualifiers), letters == "" && len(word) <= 2: // more digits are a size
		case strings.HasSuffix(rest, ".") && len(word) <= len("yaml"):
			return plain // a file, such as token.go
		default:
			qualified = false
		}
	}
	switch {
	case qualified:
		return k
	case k == doubtful, k == token && hasSuffixFold(head, "pass"): // auth_mode, pass_rate
		return plain
	}
	return suspect
}

// tellingHead returns the longest start of a name that ends in a telling word.
func tellingHead(name string) (k kind, head string) {
	for name != "" {
		name = name[:skipBack(name, len(name), func(c byte) bool { return !isLetter(c) })]
		rest, word := lastWord(name)
		if among(word, rareSecrets) {
			return doubtful, name
		}
		if k := classifyEnding(name); k >= doubtful && k <= password {
			return k, name
		}
		name = rest
	}
	return plain, ""
}

// classifyEnding judges a name by its last words.
func classifyEnding(name string) kind {
	// Most names are turned away by their last two letters.
	if len(name) < 2 {
		return plain
	}
	switch string([]byte{name[len(name)-2] | 0x20, name[len(name)-1] | 0x20}) {
	case "rd", "wd", "se", "de", "ss", "pw", "et", "ey", "en", "on", "ie", "th", "al", "ls", "ig", "re", "id", "wt", "tp", "ta", "ng", "ue":
	default:
		return plain
	}
	rest, last := lastWord(name)
	_, before := lastWord(rest)
	is := func(list string) bool { return among(last, list) }
	switch {
	case hasSuffixFold(last, "password"), hasSuffixFold(last, "passwd"), hasSuffixFold(last, "secret"),
		hasSuffixFold(last, "passphrase"), hasSuffixFold(last, "passcode"):
		if among(before, flagWords) {
			return plain
		}
		return password
	case hasSuffixFold(last, "token"):
		return qualified(last[:len(last)-len("token")], before, secretTokens, publicTokens, token)
	case hasSuffixFold(last, "key"):
		otherwise := parameter
		if before != "" && isEnvName(name) {
			otherwise = doubtful
		}
		return qualified(last[:len(last)-len("key")], before, secretKeys, publicKeys, otherwise)
	case is(" string value ") && among(before, " secret password "): // SecretString
		return credential
	case !is(" pass pwd pw sshpass storepass keypass authorization cookie auth credential credentials jwt base data" +
		" confirmation sig signature code session sid sessionid jsessionid phpsessid otp ticket "):
		return plain
	case is(" pass pwd pw "):
		if among(before, passwordUsers) {
			return password
		}
		return token
	case is(" sshpass storepass keypass "), is(" confirmation ") && among(before, " password "):
		return password
	case is(" authorization "):
		return authorization
	case is(" cookie "):
		if among(before, " set ") {
			return setCookie
		}
		return cookie
	case is(" auth credential credentials jwt jsessionid phpsessid "):
		return doubtful
	case is(" base data confirmation "):
		if among(before, " key ") { // secret_key_base, client-key-data
			return doubtful
		}
		return plain
	}
	return parameter
}

// secretParameter reports whether a parameter's name alone makes it a secret.
// That of a code or a session does not, since most of those are harmless.
func secretParameter(name string) bool {
	k := classify(name)
	return k >= doubtful || k == parameter && (hasSuffixFold(name, "key") || hasSuffixFold(name, "sig") || hasSuffixFold(name, "signature"))
}

// Within returns the name by which to judge a member of a group. In a group such
// as "secrets", one with no telling name is a secret if it looks random.
func Within(group, name string) string {
	if !isGroup(group) || classify(name) >= doubtful {
		return name
	}
	if _, own := lastWord(name); among(own, " id uid sha hash digest version name ") {
		return name
	}
	return "credential"
}

// isGroup reports whether a name is that of several secrets.
func isGroup(name string) bool {
	if !hasSuffixFold(name, "s") {
		return false
	}
	rest, last := lastWord(name)
	_, before := lastWord(rest)
	return among(last, " secrets passwords ") ||
		among(last, " keys ") && among(before, secretKeys) ||
		among(last, " tokens ") && among(before, secretTokens)
}

// qualified classifies a key or token by the word joined to it or put before it.
func qualified(joined, before, secret, public string, otherwise kind) kind {
	if joined != "" {
		before = joined
	}
	switch {
	case among(before, secret):
		return credential
	case among(before, public):
		return plain
	}
	return otherwise
}

// lastWord splits off the last word of a name in snake, kebab or camel case.
func lastWord(name string) (rest, word string) {
	end := skipBack(name, len(name), func(c byte) bool { return !isAlnum(c) })
	start := skipBack(name, end, isLower)
	if start == end {
		start = skipBack(name, end, func(c byte) bool { return isUpper(c) || isDigit(c) })
	} else if isUpper(at(name, start-1)) {
		start--
	}
	return name[:start], name[start:end]
}

func isEnvName(s string) bool {
	return isUpper(at(s, 0)) && all(s, isIdent) && !has(s, isLower)
}
