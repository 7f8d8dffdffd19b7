package redact

import (
	"encoding/base64"
	"encoding/json"
	"math/rand/v2"
	"strings"
	"testing"
)

const (
	digits   = "0123456789"
	hex      = digits + "abcdef"
	capitals = digits + "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	alnum    = capitals + "abcdefghijklmnopqrstuvwxyz"
)

// A faker makes secrets at run time, so that no scanner finds one in this file.
type faker struct{ *rand.Rand }

func newFaker(seed uint64) faker { return faker{rand.New(rand.NewPCG(seed, 0))} }

func (f faker) of(alphabet string, n int) string {
	b := make([]byte, n)
	for i := range b {
		b[i] = alphabet[f.IntN(len(alphabet))]
	}
	return string(b)
}

func (f faker) tokens() []string {
	b64 := base64.RawURLEncoding.EncodeToString
	return []string{
		"AK" + "IA" + f.of(capitals, 16),
		"AI" + "za" + f.of(alnum+"-_", 35),
		"gh" + "p_" + f.of(alnum, 36),
		"github" + "_pat_" + f.of(alnum, 22) + "_" + f.of(alnum, 59),
		"gl" + "pat-" + f.of(alnum, 27) + ".01." + f.of(hex, 9),
		"sk-" + "ant-api03-" + f.of(alnum+"-_", 93) + "AA",
		"sk-" + "proj-" + f.of(alnum+"-_", 156),
		"sk" + "-" + f.of(alnum, 48),
		"sk_" + "live_" + f.of(alnum, 24),
		"xo" + "xb-" + f.of(digits, 12) + "-" + f.of(digits, 13) + "-" + f.of(alnum, 24),
		"S" + "G." + f.of(alnum, 22) + "." + f.of(alnum, 43),
		"np" + "m_" + f.of(alnum, 36),
		"h" + "f_" + f.of(alnum, 34),
		"do" + "p_v1_" + f.of(hex, 64),
		b64([]byte(`{"alg":"HS256"}`)) + "." + b64([]byte(`{"sub":"`+f.of(alnum, 9)+`"}`)) + "." + f.of(alnum, 43),
	}
}

func armour(edge, kind string) string { return "-----" + edge + " " + kind + "PRIVATE" + " KEY-----" }

func quoted(s string) string {
	b, _ := json.Marshal(s)
	return string(b)
}

// check redacts a text in which «» surround each secret.
func check(t *testing.T, r *Redactor, marked string) {
	t.Helper()
	var in, want strings.Builder
	for i, part := range strings.Split(strings.ReplaceAll(marked, "»", "«"), "«") {
		in.WriteString(part)
		if i%2 == 1 {
			part = Marker
		}
		want.WriteString(part)
	}
	if got := r.Text(in.String()); got != want.String() {
		t.Errorf("Text(%q)\n got %q\nwant %q", in.String(), got, want.String())
	}
	checkInvariants(t, r, in.String())
}

// checkNested checks a text as it is, inside a JSON string, and inside two.
func checkNested(t *testing.T, marked string) {
	t.Helper()
	check(t, nil, marked)
	if !strings.Contains(marked, "</") { // JSON encoders escape tags
		check(t, nil, quoted(marked))
		check(t, nil, quoted(quoted(marked)))
	}
}

func TestVendorTokens(t *testing.T) {
	for _, token := range newFaker(1).tokens() {
		for _, around := range []string{"§", "using §.", "('§')", "first\n§\nlast", "x=§&y=1", "q=a%20§", "old-§"} {
			checkNested(t, strings.Replace(around, "§", "«"+token+"»", 1))
		}
		check(t, nil, "\x1b[1;32m«"+token+"»\x1b[0m")
	}
}

func TestEveryShapeIsReachable(t *testing.T) {
	f := newFaker(2)
	for _, list := range shapes {
		for _, sh := range list {
			check(t, nil, "a «"+sh.prefix+f.of(digits+"ABCDEF", sh.min)+"» b")
			check(t, nil, "a "+sh.prefix+f.of(digits, 8)+" b")
		}
	}
}

// In secretForms ¤ is a weak password and § a generated secret.
var secretForms = []string{
	`password = "¤"`, `password = '¤'`, `password := "¤"`, `password = ¤`, `password: ¤`, `DB_PASSWORD=¤`,
	`export PGPASSWORD='¤'`, `DB_PASS=¤ ./run`, `spring.datasource.password=¤`, `  - MYSQL_PWD=¤`,
	`{"user":"ada","password":"¤","n":1}`, `{'clientSecret': '¤'}`, `'password' => '¤',`, `config["password"] = "¤"`,
	`password: str = "¤"`, `var password string = "¤"`, `SECRET_KEY = b"¤"`, `connect(user="ada", password="¤")`,
	`level=info password=¤ user=ada`, `Login(user=ada, password=¤)`, `Server=db;Password=¤;User Id=sa`,
	`login failed, password: ¤ (attempt 2)`, `<password>¤</password>`, `password: «swordfish»`, `PASSWORD=«swordfish»`,
	`password = "«correct horse battery staple»"`, `DB_PASSWORD=«p@ss,w0rd;(x!»`, `password = "«a\"b c»"`,
	`DB_PASSWORD=«SUPERSECRET»`, `DB_PASSWORD=«abc»`, `TOKEN=«abcdefgh»`, `/a?token=«abcdef»`, `Authorization: Bearer «abcdef»`,
	`{"name":"DB_PASSWORD","value":"¤"}`, `{"token": "§"}`, `aws_secret_access_key = §`, `STRIPE_KEY=§`,
	`"auth": "§"`, `client-key-data: §`, `X-Api-Key: §`, `//registry.example/:_authToken=§`, `secret_key_base: §`,
	`psql --password ¤ -h db`, `run --api-key=¤ -v`, `["--token", "§"]`, `curl -u ada:¤ example.com`,
	`mysql -uroot -p¤ app`, `mysqldump -p'¤' app`, `sshpass -p ¤ ssh db`, `machine db login ada password ¤`, `{"SecretString":"¤"}`,
	`CREATE USER ada IDENTIFIED BY '¤';`, `alter role ada with password '¤'`, `grant all on *.* to 'ada'@'%' identified by '¤'`,
	`postgres://ada:¤@db:5432/app`, `redis://:¤@cache`, `https://ada:«p@ss»@example.com/a@b`, `https://§@example.com/r.git`,
	`amqp://ada:«Zx9/k2Lq8+Vw3Rt7Yb1N»@mq/`, `root:¤@tcp(db:3306)/app`,
	`GET /cb?code=§&state=ok`, `/a?x=1&access_token=¤&y=2`, `/a?X-Amz-Signature=§`, `/a?key=§`,
	`https://hooks.slack.com/` + `services/«T0000/B0000/abcdefghijklmnopqrstuvwx»`,
	`Authorization: Bearer ¤`, `curl -H 'authorization: token §' x`, `{"Authorization":["Bearer §"]}`,
	`Proxy-Authorization: §`, `map[Authorization:[Bearer §]]`, `sent Bearer §.`, `set("x", "Basic «YWRhOmh1bnRlcjI=»")`,
	`Authorization: Digest username="«ada»", response="§"`,
	`Cookie: sid=§; theme=«dark»`, `Set-Cookie: sid=§; Path=/; Max-Age=60; HttpOnly`, `{"cookie":"a=¤","b":"c=d"}`,
}

func TestNamedSecrets(t *testing.T) {
	fill := strings.NewReplacer("¤", "«hunter2»", "§", "«"+newFaker(3).of(alnum, 32)+"»")
	for _, form := range secretForms {
		if form = fill.Replace(form); strings.Contains(form, "=>") || strings.Contains(form, "«swordfish") {
			check(t, nil, form)
		} else {
			checkNested(t, form)
		}
	}
	for _, marked := range []string{
		"db:\n  password: |\n    «one two»\n    «three»\n  host: db\n",
		"- name: DB_PASSWORD\n  value: «hunter2»\n",
		"password: «hunter2»\r\nhost: db\r\n",
		`{"text":"db:\n  password: «swordfish»\n"}`,
		`password = "«hunter2»`,
		"bot123456789:«AA" + newFaker(3).of(alnum, 33) + "»/getMe",
	} {
		check(t, nil, marked)
	}
}

func TestJSONNumberBecomesAString(t *testing.T) {
	const in, want = `{"password": 123456, "token": 4096}`, `{"password": "[REDACTED]", "token": 4096}`
	var r Redactor
	if got := r.Text(in); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if got := r.Text(quoted(in)); got != quoted(want) {
		t.Errorf("got %s, want %s", got, quoted(want))
	}
}

var lookAlikes = []string{
	`token := lexer.Next()`, `password = os.Getenv("PW")`, `secret: str`, `max_tokens = 4096`, `"api_key": "${API_KEY}"`,
	`author: Ada`, `next_page_token: "CiAKGjBpNDd2Nmp2Zml2cXRwYjBpOXA"`, `password_required: true`, `has_password: yes`,
	`Password: password,`, `password: string;`, `secret: SecretStr`, `self.password = password`, `f(password=pw, token=tok)`,
	`login(password=args.password)`, `if password == "" {`, `Token::Ident`, `token = "identifier"`, `token = tokens[i]`,
	`secret = hs.tls13Secret`, `print("password: " + pw + "!")`, `{"msg":"enter password:","x":"y1234"}`,
	`type={shown ? "password" : "text"}`, `"password": "Enter your password"`, `KeyPassword = "password"`,
	`api_key: OPENAI_API_KEY`, `PASSWORD=$DB_PASSWORD`, `token: ${{ secrets.TOKEN }}`, `password=%s`, `password=****`,
	`api_key = "<your key>"`, `api_key = "your-api-key"`, `password= user=ada1`, `PWD=/home/ada1`, `secret: /run/secrets/db`,
	`Use --password to set it.`, `--password PASSWORD`, `--token=TOKEN`, `Invalid password: try again`, `password: null`,
	`Authorization: Bearer $TOKEN`, `Authorization: Bearer <token>`, `"Authorization": "Bearer " + token`,
	`Authorization: required`, `Basic authentication`, `cookie = jar.get(name)`, `Cookie: name=%s`, `docker run -u 1000:1000 x`,
	`mysql -u root -p app`, `mysql -p$PW`, `docker run --name mysql -p3306:3306 x`, `find /var/lib/mysql -print`, `mysql -e x | ssh -pabc h`,
	`IDENTIFIED BY '%s'`, `it is identified by name`, `a group is identified by "group-address" there`, `Refresh token: 30-day lifetime`, `the machine has no password set`, `secretValue := read(name)`,
	`ssh://git@example.com:22/r.git`, `https://example.com:8080/@ada`, `postgres://u:${PW}@db`, `/a?key=name&code=404`,
	`commit 3f2a9c1d5e7b4a6f8c0d2e4f6a8b0c1d3e5f7a9b`, `session_id=0b9f6c1e-3d4a-4f5b-8c7d-2e1f0a9b8c7d`,
	`traceparent: 00-4bf92f3577b34da6a3ce929d0e0e4736-00f067aa0ba902b7-01`, `cache_key=4bf92f3577b34da6a3ce929d0e0e4736`,
	`task-scheduler-with-a-long-name`, `sk-learn-compatible-estimator-api`, `npm_config_registry_mirror_for_all_packages`,
	`--- PASS: TestSomething1 (0.00s)`, `eos_token = "<|end1|>"`, `password: Optional[str] = None`,
	`PrivateKey: testP256PrivateKey,`, `SIOCGLIFTOKEN = -0x3f879678`, `token = 1*tchar`, `Token: "#f8f8f2",`,
	`if strings.HasPrefix(s, "` + armour("BEGIN", "RSA ") + "\") {\n\treturn x509.ParsePKCS1PrivateKey(der)\n}",
}

func TestLookAlikesAreKept(t *testing.T) {
	var r *Redactor
	for _, s := range lookAlikes {
		check(t, r, s)
	}
}

func TestOrdinaryTextIsNotCopied(t *testing.T) {
	const line = "2026-03-01T12:00:00Z INFO request completed name=orders status=200 url=https://example.com/a?b=c"
	if n := testing.AllocsPerRun(1, func() { (*Redactor)(nil).Text(line) }); n > 0 {
		t.Errorf("Text allocates %v times", n)
	}
}

func TestPrivateKeys(t *testing.T) {
	f := newFaker(4)
	line := func(n int) string { return "«" + f.of(alnum+"+/", n) + "»" }
	for _, kind := range []string{"", "RSA ", "EC ", "OPENSSH ", "ENCRYPTED "} {
		key := []string{armour("BEGIN", kind), line(64), line(64), line(12), armour("END", kind)}
		for _, sep := range []string{"\n", "\r\n", "\n    ", "\n# ", "\n  12\t", " ", `\n`, "\\n\" +\n\t\""} {
			check(t, nil, "key:\n"+strings.Join(key, sep)+"\nDone")
		}
		checkNested(t, `PRIVATE_KEY="`+strings.Join(key, "\n")+"\n\"")
		check(t, nil, strings.Join(key[:3], "\n")+"\nthe rest was cut")
		check(t, nil, "the start was cut\n"+strings.Join(key[2:], "\n"))
		check(t, nil, key[0]+"\nProc-Type: 4,ENCRYPTED\n\n"+strings.Join(key[1:], "\n"))
	}
	check(t, nil, `header = "`+armour("BEGIN", "")+"\"\nprivateKeyFooter = \""+armour("END", "")+`"`)
	check(t, nil, "-----BEGIN PUBLIC KEY-----\n"+f.of(alnum, 64)+"\n-----END PUBLIC KEY-----")
}

func TestPatterns(t *testing.T) {
	for pattern, marked := range map[string]string{
		`ACME-\d+`:            "«ACME-1» and «ACME-22», password=«hunter2»",
		`pin (?P<secret>\d+)`: "pin «1234»",
		`^id\d$`:              "«id1»\n«id2»\nan id3",
		`(?s)<<.*>>`:          "a «<<b»\n\n«c>>» d",
		`[A-Z]{4,}`:           "«WORD» " + Marker,
		`^a|\]a`:              "«" + strings.Repeat("a", 1000) + "»\nb", // each marker makes a new match
	} {
		r, err := New([]string{pattern})
		if err != nil {
			t.Fatal(err)
		}
		check(t, r, marked)
	}
	for _, bad := range []string{`(a`, `(?<=a)b`, `x*`, ``} {
		if _, err := New([]string{"ok", bad}); err == nil || !strings.Contains(err.Error(), "`"+bad+"`") {
			t.Errorf("New(%q) = %v, want an error that names it", bad, err)
		}
	}
}

func TestField(t *testing.T) {
	for _, c := range [][3]string{
		{"password", "swordfish", Marker},
		{"Confirm password:", "two words", Marker},
		{"user[password]", "1234", Marker},
		{"apiKey", "a1b2\nc3d4", Marker + "\n" + Marker},
		{"Authorization", "Bearer hunter2", "Bearer " + Marker},
		{"Cookie", "a=1; b=2", "a=" + Marker + "; b=" + Marker},
		{"url", "ftp://ada:hunter2@host", "ftp://ada:" + Marker + "@host"},
		{"password", "", ""},
		{"password", Marker, Marker},
		{"api_key", "${API_KEY}", "${API_KEY}"},
		{"max_tokens", "4096", "4096"},
		{"", "x", "x"},
	} {
		if got := new(Redactor).Field(c[0], c[1]); got != c[2] {
			t.Errorf("Field(%q, %q) = %q, want %q", c[0], c[1], got, c[2])
		}
	}
}

func TestMarkers(t *testing.T) {
	if s := "a=" + Marker + ";"; !Masked(s) || Strip(s) != "a=;" || Masked(Strip(s)) {
		t.Errorf("Masked or Strip mishandles %q", s)
	}
}

func TestHides(t *testing.T) {
	const redacted = "user,password\nann," + Marker + "\n  value: " + Marker + "\n" + Marker + "\n"
	for line, want := range map[string]bool{
		"ann,hunter2": true, "value: abc": true,
		"bob,hunter2": false, "ann,": false, "value: is not set": false, "anything": false,
	} {
		if got := Hides(redacted, line); got != want {
			t.Errorf("Hides(%q) = %v", line, got)
		}
	}
}

func TestOurOwnTokens(t *testing.T) {
	if got := new(Redactor).Text("tok sayswho_" + strings.Repeat("k3f9x2m7q5abc", 4)); got != "tok "+Marker {
		t.Errorf("got %q", got)
	}
}
