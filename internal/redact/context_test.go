package redact

import (
	"fmt"
	"strings"
	"testing"
)

// checkForms checks texts in which ¤ is a weak password and § a generated secret.
// Each is also tried with CRLF, and behind each kind of prefix.
func checkForms(t *testing.T, forms ...string) {
	t.Helper()
	fill := strings.NewReplacer("¤", "«hunter2»", "§", "«Tk4mW9qZr2Xv7Lc5»")
	for _, form := range forms {
		form = fill.Replace(form) + "\n"
		check(t, nil, form)
		check(t, nil, strings.ReplaceAll(form, "\n", "\r\n"))
		for _, format := range prefixFormats {
			check(t, nil, behind(format, form))
		}
		check(t, nil, "@@ -0,0 +1,9 @@\n"+behind("+%.0s", form))
	}
}

var prefixFormats = []string{
	"%6s\t", "%s→", "%s:", "conf/app.yaml:%s:", "> %.0s", "web-1  | %.0s", "2026-03-01T12:00:00.5Z %.0s",
	"1a2b3c4d (Ann 2026-01-02 10:00:00 +0000 %s) ",
}

// behind numbers lines from 8, so that the width of the numbers changes.
func behind(format, text string) string {
	var b strings.Builder
	n := 8
	for line := range strings.Lines(text) {
		b.WriteString(fmt.Sprintf(format, fmt.Sprint(n)) + line)
		n++
	}
	return b.String()
}

func TestPrefixesHideNothing(t *testing.T) {
	checkForms(t,
		"env:\n- name: DB_PASSWORD\n  value: ¤\n- name: PORT\n  value: http8080",
		"apiVersion: v1\nkind: Secret\ndata:\n  url: «abc»\ntype: Opaque",
		"db:\n  password: |\n    «one two»\n  host: db",
		"password: «swordfish»",
	)
	for _, marked := range []string{
		" - name: DB_PASSWORD\n-  value: «hunter2»\n+  value: «hunter3»\n",
		"s.yaml:kind: Secret\ns.yaml:data:\ns.yaml:  url: «abc»\n",
		"d.yaml:4:- name: API_TOKEN\nd.yaml-5-  value: «hunter2»\n",
		"7:@@ -1 +1,3 @@\n8:+user,password\n9:+ann,«hunter2»\n",
	} {
		check(t, nil, marked)
	}
}

func TestATellingWordCountsAnywhereInAName(t *testing.T) {
	checkForms(t,
		"DB_PASSWORD_PROD=«swordfish»", "PASSWORD2=¤", "API_KEY_2=¤", "apiKeyStaging: '¤'", "db.password.prod=¤", "STRIPE_KEY_LIVE=§",
		"PASSWORD_FOR_BACKUPS=¤", "TOKEN_GITHUB=§", `{"secretForWebhooks": "§"}`, "GITHUB_PAT=§", "wpa_psk=§", "API_KEYS=§",
		"PASSWORD_FILE=/run/db1", "password_min_length: 12", "TOKEN_TTL=3600s", "token_expires=2026-03-01T12:00:00Z",
		"password_encryption = scram-sha-256", "secretName: tls1cert", "secret_version_id=Tk4mW9qZr2Xv7Lc5", "token.go:123:next1",
		"secretStoreRef: vault-1", "max_tokens_prod=4096abc", "pat = 'abc123'", "token_cipher: AES_256_GCM", "TOKEN_PARSER=parseV2Token",
		"password_hasher: argon2id",
	)
}

func TestWhateverJoinsANameToItsValue(t *testing.T) {
	checkForms(t,
		"ENV DB_PASSWORD «swordfish»", `ENV API_TOKEN "¤"`, "set -gx API_KEY ¤", `#define WIFI_PASSWORD "«two words»"`,
		"aws configure set aws_secret_access_key § --profile ci", "npm config set //r.test/:_authToken §", "password    ¤", "requirepass §",
		"define('DB_PASSWORD', '«swordfish»');", `os.Setenv("API_TOKEN", "¤")`, `getenv("DB_PASSWORD", "¤")`, `ds.setPassword("«swordfish»");`,
		`headers.set("Authorization", "Token ¤")`, "DB_PASSWORD ?= ¤", `password <- "«swordfish»"`, "pw=${DB_PASSWORD:-¤}",
		`~ password = "¤" -> "¤"`, `~ password = null -> "¤"`, `~ token = (sensitive value) -> "§" # forces replacement`,
		"The password is ¤.", "log in with the token § today", "**Password:** ¤", "**API key**: `¤`", "| password | ¤ |", "password：¤",
		"password:\n  ¤", "<key>password</key>\n<string>¤</string>", "<name>db.password</name><value>¤</value>",
		"args:\n- --password\n- «swordfish»\n- --verbose", "args:\n  - \"--api-key\"\n  - \"¤\"", "run --password \\\n  ¤", "[\n  \"--token\",\n  \"§\"\n]",

		"args:\n- --password\n- --verbose", "- use `--api-key`\n- then run it", `f("${a}-token", "2026")`,
		`fields = ("password", "username")`, `["password", "address2"]`, `getSecret("prod/db1")`,
		"the password is incorrect", "the token is base64 encoded", "set password for user1", "password []byte", "secret tls13Secret", "password VARCHAR(255),",
		"kubectl get secret db-creds-7f9c8d", "password:\n  minLength1: 8", "| password | string | required |", "ENV DB_PASSWORD $PW",
		"fix the token 3f2a9c1d5e7b4a6f8c0d2e4f6a8b0c1d3e5f7a9b", "if password == other1x {", "db-password   Opaque   1   5d",
	)
}

func TestOneMemberOfARecordTellsOfAnother(t *testing.T) {
	for _, form := range []string{
		`{"Name":"/prod/db/password","Type":"String","Value":"¤"}`, `{"Name":"/db/url","Type":"SecureString","Value":"¤","Version":1}`,
		`[{"name":"HOST","value":"db1234"},{"value":"¤","name":"DB_PASSWORD"}]`, `{"sensitive":true,"type":"string","value":"¤"}`,
		`{"cookies":[{"name":"a","value":"¤"},{"name":"b","value":"¤"}],"value":"kept1234"}`, `{"name":"x","value":"¤","httpOnly":true}`,
		`get(url, cookies={"sid": "§", "theme": "dark"})`, "ParameterKey=DBPassword,ParameterValue=¤",
		`{"element":"Password textbox","ref":"e5","text":"«two words»"}`, `{"selector":"#password","value":"¤"}`, `{"element":"PIN field","text":"«1234»"}`,
		`[{"name":"Email","type":"textbox","value":"a@b.test"},{"name":"Confirm password","type":"textbox","value":"¤"}]`,
		`{"element":"Search box","text":"hunter2"}`, `{"label":"Password","id":1,"value":"basic"}`, `[{"name":"password"},{"value":"db1234"}]`,
		`{"name":"password","schema":{"value":"db1234"}}`, `name=a value=db1234 name=password`,
	} {
		checkForms(t, form)
		checkNested(t, strings.NewReplacer("¤", "«hunter2»", "§", "«Tk4mW9qZr2Xv7Lc5»").Replace(form))
	}
	checkForms(t,
		"- value: db1234\n  name: HOST\n- value: ¤\n  name: DB_PASSWORD", "- name: API_KEY\n  # rotated\n  type: plain\n  value: ¤",
		"- name: DB_PASSWORD\n  value: |\n    «one two»", "variable \"db_password\" {\n  type = string\n  default = \"¤\"\n}",
		"DBPassword:\n  Type: String\n  Default: ¤", `<input value="¤" type="password">`, `<input type="password" value={typed1}>`,
		"- name: DB_PASSWORD\n  valueFrom:\n    secretKeyRef:\n      name: db-1\n      key: password\n- name: HOST\n  value: db1234",
		"Name: host\nValue: db1234\nName: password",
	)
}

func TestColumnsOfATable(t *testing.T) {
	checkForms(t,
		"user,password\nann,«swordfish»\nbob,\"«a,b»\"\ncy,\n\nx,kept", "\"id\",\"api_key\"\n\"1\",\"¤\"", "user\tpassword\trole\nann\t¤\tadmin",
		"id,user.name,password,note (optional)\n1,ann,¤,x", "Access key ID,Secret access key\nabc,§", "| user | password |\n|---|---|\n| ann | ¤ |", " id | token\n----+------\n  1 | §\n(1 row)",
		"+----+----------+\n| id | password |\n+----+----------+\n|  1 | ¤ |\n+----+----------+", "USER   PASSWORD\nann    ¤",
		"| Key | Type |\n|---|---|\n| password | string |\n| port | integer |", "field,kind\npassword,text\nport,number",
		"NAME   READY   SECRET\nweb    True    mycert1", "model,tokens\nsmall,1200", "user, password,\nhost, port,",
	)
}

func TestConnectionStringsAndCookies(t *testing.T) {
	checkForms(t,
		"Server=db;PWD={«a;b}}c1»};UID=sa", "Server=db;Uid=sa;Pwd=«swordfish»;", "jdbc:oracle:thin:app/¤@db:1521/x", "postgres://app:«ab/cd1»@db/x",
		"PWD={¤};Server=db", "postgres://app:«12/cd»@db/x", "mysql://app:«a@b?c/d»@db/x?user=a@b", "redis://:«a/b»@cache", ".a.test\tTRUE\t/\tFALSE\t0\tsid\t¤",
		"jdbc:oracle:thin:@db:1521/x", "jdbc:oracle:thin:@//db/x", "http://host:port/a@b", "http://host:${PORT}/a@b", "postgres://db:5432/x?user=a@b",
		"Server={host};PWD={password};",
	)
}

func TestPasswordFlags(t *testing.T) {
	checkForms(t,
		"docker login -u ci -p ¤ r.test", "docker login -u ci \\\n  -p '«a b»' r.test", "helm registry login r.test -p=¤", "az login -u a -p ¤",
		"redis-cli -h cache -a ¤ ping", "/usr/bin/mongosh -u a -p ¤", "sqlcmd.exe -S db -P ¤", "sqlplus app/¤@db", "ldapsearch -x -w ¤",
		"curl -s -b 'sid=¤; b=«c»' http://a.test", "curl --user=ann:¤ a.test", "smbclient //h/s -U ann%¤", "openssl rsa -passin pass:¤",
		"sshpass -p ¤ ssh -p 2222 db", "7z x -p¤ a.7z", "gh secret set DEPLOY --body ¤", "sh -c 'mysql -uroot -p¤' && echo 'done'",
		`{"command":["mysql","-uroot","-p¤"]}`, `{"command":"redis-cli","args":["-a","¤"]}`, "command:\n- redis-cli\n- -a\n- ¤\nimage: redis7",
		"echo -n '¤' | docker login -u ci --password-stdin", "echo $PW | docker login --password-stdin", "docker exec mysql mysql -p¤ app",

		"docker run -p 8080:80 nginx", "docker login r.test && docker run -p 80:80 x", "redis-cli -p 6379 ping", "curl -b cookies.txt a.test",
		"docker login -p $TOKEN", "docker login -p PASSWORD", "the redis-cli -a option", "`redis-cli -a` takes `one`", "mkdir -p mysql1", "mysql -P 3306 -p app",
		"openssl rsa -passin file:pw.txt", "unzip -p a.zip", "redis-cli ping\nls -a dir1",
	)
}

func TestWhatIsTypedIntoAPasswordField(t *testing.T) {
	checkForms(t,
		"await page.getByRole('textbox', { name: 'Password' }).fill('«two words»');", `page.fill("#password", "¤")`,
		"cy.get('input[type=password]')\n  .type('¤')", `driver.find_element(By.ID, "passwd").send_keys("¤")`, "passwordInput.fill('¤')",
		"page.getByLabel('PIN').pressSequentially('«1234»')",
		"page.getByLabel('Password').click(); page.getByLabel('Email').fill('ann1@a.test')", "page.getByLabel('Password').fill(secret1)",
		"page.fill('#search', 'password')", "page.getByLabel('Password').click()\npage.getByLabel('City').fill('Oslo')",
	)
}

func TestTheNameOfASecretIsKept(t *testing.T) {
	checkForms(t,
		"imagePullSecret: registry-creds-v2", "existingSecret: db-auth-x7k2p9", `"tlsSecret": "wildcard-2026"`, "existingSecretPasswordKey: redis-password",
		"SyntaxError: Unexpected token: identifier1", `"registry-auth-token": "5.0.2"`, `"@inquirer/password": "^4.0.1"`, "next-auth-token: 1.2.3-beta.1",
		"imagePullSecret: §", "unexpected token: §", "Invalid token: identifier1", "invalid token: «ab12cd34»", "imagePullSecrets: regcred1",
		"client_secret: «my-app-secret-2»", "password: «1.5.x9Qz7»",
	)
}

// These are the outputs of v0.1.0, whose hashes ledgers hold.
func TestFirstEditionStaysAsItWas(t *testing.T) {
	first := new(Redactor).FirstEdition()
	fill := strings.NewReplacer("¤", "«hunter2»", "§", "«"+newFaker(3).of(alnum, 32)+"»")
	for _, form := range append(secretForms, lookAlikes...) {
		check(t, first, fill.Replace(form))
	}
	for _, marked := range []string{
		"imagePullSecret: «registry-creds-v2»", "Unexpected token: «identifier1»", `"registry-auth-token": "«5.0.2»"`,
		"     1\tkind: Secret\n     2\tdata:\n     3\t  url: «abc»", "s.yaml:1:kind: Secret\ns.yaml:2:data:\ns.yaml:3:  url: abc",
		"DB_PASSWORD_PROD=hunter2", "ENV DB_PASSWORD hunter2", "user,password\nann,hunter2", `["mysql","-phunter2"]`, "redis-cli -a hunter2",
		"postgres://app:ab/cd1@db/x", "jdbc:oracle:thin:app/hunter2@db", ".a.test\tTRUE\t/\tFALSE\t0\tsid\thunter2",
	} {
		check(t, first, marked)
	}
}

func TestACommandThatIsCutOffInAQuoteEnds(t *testing.T) {
	const text = "$ /usr/bin/curl -u 'ann\n"
	if got := new(Redactor).Text(text); got != text {
		t.Errorf("%q became %q", text, got)
	}
}

// The scan stops only at words with a cue, so a stem that the cues or hasStem miss hides a secret.
func TestEveryStemIsSeenInsideAName(t *testing.T) {
	for _, name := range []string{"DB_PASS_PROD", "mySecretOld", "auth_token_2", "API_KEY_LIVE", "GH_PAT_CI", "wifi_psk_new", "db_pw_prod"} {
		const value = "Zq8vN3xLp0Rt7Kw2Hs9Fd4Gb"
		if got := new(Redactor).Text(name + "=" + value); got != name+"="+Marker {
			t.Errorf("%s is left as %q", name, got)
		}
	}
}

func TestTheTextOfAnElement(t *testing.T) {
	checkForms(t,
		`<property name="password">«swordfish»</property>`, `<entry key="db.password">¤</entry>`, `<string name="api_key">§</string>`,
		`<wsse:Password Type="PasswordText">¤</wsse:Password>`, "<wsse:Password>¤</wsse:Password>", "<property name='password'>\n  ¤\n</property>",

		`<string name="password">Kennwort</string>`, `<param name="secret">What signs the cookie.</param>`, `<entry key="host">db1234</entry>`,
		`<property name="password">${db.password}</property>`, `<p><input name="password"/>hunter2</p>`,
	)
	checkNested(t, `<entry key="db.password">«hunter2»</entry>`)
}

func TestAPipedPasswordAtTheEndOfAText(t *testing.T) {
	for _, source := range []string{"echo «hunter2»", "printf '%s' «hunter2»", `printf "«hunter2»"`, `printf %s "$PW"`} {
		check(t, nil, source+" | docker login -u ci --password-stdin")
	}
}

func TestAnARNIsAName(t *testing.T) {
	const arn = "arn:aws:secretsmanager:eu-west-1:123456789012:secret:"
	checkForms(t, arn+"prod/db-AbC123", `"SecretArn": "`+arn+`db-AbC123"`, arn+"db-AbC123:password:AWSCURRENT:", arn+"db password:§")
}
