package redact

import (
	"strings"
	"sync"
)

// A flagForm is how a flag is written with its password.
type flagForm uint8

const (
	apart      flagForm = iota // -p x, -px or -p=x
	glued                      // -px alone, since -p by itself asks for the password
	afterColon                 // -u user:x
	afterSign                  // -U user%x
	asCookies                  // -b 'name=x; other=y'
	afterSlash                 // user/x@host, with no flag
	afterPass                  // -passin pass:x
)

// A command is a well-known program with a password among its arguments. Flags
// such as --password need no entry, since their names tell.
type command struct {
	programs string
	// verb is an argument that must come before the flag, or "".
	verb  string
	flags string
	form  flagForm
}

var commands = [...]command{
	{" mysql mysqldump mysqladmin mysqlimport mysqlshow mysqlcheck mysqlpump mysqlbinlog mysqlsh ", "", " -p ", glued},
	{" mariadb mariadb-dump mariadb-admin ", "", " -p ", glued},
	{" mongo mongosh mongodump mongorestore mongoexport mongoimport mongostat mongotop ", "", " -p ", apart},
	{" cqlsh cypher-shell ", "", " -p ", apart},
	{" redis-cli valkey-cli keydb-cli redis-benchmark ", "", " -a --pass ", apart},
	{" redis-server valkey-server ", "", " --requirepass --masterauth ", apart},
	{" sqlcmd bcp osql mosquitto_pub mosquitto_sub ipmitool ", "", " -P ", apart}, //nolint:misspell // the name of the broker
	{" sqlplus expdp impdp sqlldr ", "", "", afterSlash},
	{" docker podman nerdctl buildah skopeo helm oras crane az oc cf ", "login", " -p ", apart},
	{" skopeo podman buildah ", "", " --creds --src-creds --dest-creds ", afterColon},
	{" gh ", "secret", " -b --body ", apart},
	{" az ", "secret", " --value ", apart},
	{" aws ", "put-parameter", " --value ", apart},
	{" curl ", "", " -u -U --user --proxy-user ", afterColon},
	{" curl ", "", " -b --cookie ", asCookies},
	{" curl ", "", " --oauth2-bearer ", apart},
	{" http https xh ", "", " -a --auth ", afterColon},
	{" ldapsearch ldapadd ldapmodify ldapdelete ldappasswd ldapwhoami ", "", " -w ", apart},
	{" smbclient rpcclient ", "", " -U --user ", afterSign},
	{" sshpass twine ", "", " -p ", apart},
	{" ssh-keygen ", "", " -N -P ", apart},
	{" zip unzip ", "", " -P ", apart},
	{" 7z 7za rar unrar ", "", " -p ", glued},
	{" openssl ", "", " -pass -passin -passout -password ", afterPass},
	{" openssl ", "enc", " -k ", apart},
	{" keytool jarsigner ", "", " -srcstorepass -deststorepass -srckeypass -destkeypass ", apart},
}

// command masks the passwords among the arguments of the program s[start:end].
func (sc *scanner) command(start, end int) {
	if sc.s[end] == ':' || sc.s[end] == '=' {
		return
	}
	program := strings.TrimSuffix(sc.s[start:end], ".exe")
	for _, c := range commandsOf()[program] {
		sc.goesByLayout(start, end+longestCommand)
		sc.passwordsOf(c, program, sc.argumentsAfter(start, end))
	}
}

var commandsOf = sync.OnceValue(func() map[string][]command {
	byProgram := map[string][]command{}
	for _, c := range commands {
		for program := range strings.FieldsSeq(c.programs) {
			byProgram[program] = append(byProgram[program], c)
		}
	}
	return byProgram
})

func (sc *scanner) passwordsOf(c command, program string, args arguments) {
	verb := c.verb
	for {
		arg, ok := args.next()
		if !ok {
			return
		}
		text := sc.s[arg.start:arg.end]
		switch {
		case text == program: // its own turn comes next
			return
		case verb != "":
			if text == verb {
				verb = ""
			}
		case c.form == afterSlash:
			sc.slashLogin(arg.start, arg.end)
		case strings.HasPrefix(text, "-"):
			if value, ok := sc.valueOfFlag(c, arg, &args); ok {
				sc.passwordIn(c.form, value)
			}
		case program == "sshpass":
			return // the rest is another command, whose -p is a port
		}
	}
}

// valueOfFlag returns the value of arg if that is one of c's flags.
func (sc *scanner) valueOfFlag(c command, arg span, args *arguments) (span, bool) {
	s := sc.s[:arg.end]
	for flag := range strings.FieldsSeq(c.flags) {
		rest, found := strings.CutPrefix(s[arg.start:], flag)
		switch {
		case !found:
		case rest == "" && c.form == glued:
			return span{}, false
		case rest == "":
			value, ok := args.next()
			return value, ok && !readsAsProse(sc.s[value.start:value.end])
		case rest[0] == '=' || len(flag) == len("-p"):
			from := arg.end - len(strings.TrimPrefix(rest, "="))
			quote := len(quoteAt(s, from))
			value := span{start: from + quote, end: arg.end - quote}
			return value, value.start < value.end && (quote > 0 || !isOtherOption(rest))
		}
	}
	return span{}, false
}

// readsAsProse reports whether the word after a flag is no value of it, as in a manual.
func readsAsProse(word string) bool {
	return strings.HasPrefix(word, "-") || isEnvName(word) && !has(word, isDigit) ||
		among(word, " flag option argument switch and or to for is with the in ") || among(word, nonSecrets)
}

// isOtherOption reports whether what is glued to -p makes it a port, or an option of find.
func isOtherOption(rest string) bool {
	return all(rest, func(c byte) bool { return isDigit(c) || c == ':' }) || among(rest, " rint rint0 rune ath erm ")
}

// passwordIn masks the password in the value of a flag.
func (sc *scanner) passwordIn(form flagForm, value span) {
	text := sc.s[value.start:value.end]
	password, found := text, true
	switch form {
	case asCookies:
		sc.cookies(cookie, value.start)
		return
	case afterColon:
		_, password, found = strings.Cut(text, ":")
	case afterSign:
		_, password, found = strings.Cut(text, "%")
	case afterPass:
		password, found = strings.CutPrefix(text, "pass:")
	}
	if found && !strings.HasPrefix(password, "//") {
		sc.loginPassword(value.end-len(password), value.end)
	}
}
