package redact

// A kind is what a name says about its value.
type kind uint8

const (
	plain         kind = iota
	parameter          // a secret only in a URL's query: code, sig, key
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

// classify judges a name by its last words: password_required and max_tokens
// end in words that say the value is something else.
func classify(name string) kind {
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
	return k > parameter || k == parameter && (hasSuffixFold(name, "key") || hasSuffixFold(name, "sig") || hasSuffixFold(name, "signature"))
}

// Within returns the name by which to judge a member of a group. In a group such
// as "secrets", one with no telling name is a secret if it looks random.
func Within(group, name string) string {
	rest, last := lastWord(group)
	_, before := lastWord(rest)
	secret := among(last, " secrets passwords ") || among(last, " keys ") && among(before, secretKeys) || among(last, " tokens ") && among(before, secretTokens)
	if !secret || classify(name) > parameter {
		return name
	}
	if _, own := lastWord(name); among(own, " id uid sha hash digest version name ") {
		return name
	}
	return "credential"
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
