package main

import (
	"encoding/base64"
	"fmt"
	"math/rand/v2"
	"strings"
)

// A secretCorpus is lines of logs, configuration and code. Its secrets are made
// at run time, so that no scanner finds one in this program.
type secretCorpus struct {
	rng     *rand.Rand
	lines   []string
	planted []plantedSecret
}

// A plantedSecret starts on the line first, counted from 0.
type plantedSecret struct {
	group string
	first int
	value string
}

// secretGroups are the ways in which a secret is planted. In a form, § is the secret.
var secretGroups = []struct {
	name   string
	secret func(*secretCorpus) string
	forms  []string
}{
	{"vendor tokens and JWTs", (*secretCorpus).vendorToken, []string{
		`WARN upstream refused § with 401`, `client = Client("§")`, `{"note": "rotate § today"}`, `CI_VALUE=§`,
	}},
	{"private keys", (*secretCorpus).privateKey, []string{`§`}},
	{"generated values under a name", (*secretCorpus).generated, []string{
		`api_key = "§"`, `client_secret: §`, `export SERVICE_TOKEN=§`, `{"accessToken":"§","ttl":60}`,
		`{"body":"{\"refresh_token\":\"§\"}"}`, `deploy --token § --wait`, `level=debug auth_token=§ retry=1`,
	}},
	{"passwords under a name", (*secretCorpus).chosenPassword, []string{
		`password = "§"`, `DB_PASSWORD=§`, `  password: §`, `{"user":"ada","password":"§"}`, `<password>§</password>`,
		`Server=db;User Id=app;Password=§;`, `login --password=§`,
	}},
	{"URLs and headers", (*secretCorpus).generated, []string{
		`dial postgres://app:§@db:5432/orders`, `GET /v1/items?access_token=§&page=2`, `> Authorization: Bearer §`,
		`curl -H "X-Api-Key: §" https://example.com`, `Cookie: sid=§`, `Set-Cookie: session=§; Path=/; Secure`,
	}},
	{"no shape, in prose or by position", (*secretCorpus).generated, []string{
		`the new password is §`, `db.connect("app", "§")`, `./login app §`,
	}},
}

// secretLookAlikes hold no secret. In them § is random hexadecimal.
var secretLookAlikes = []string{
	`commit §`, `trace_id=§ sampled=true`, `image: app@sha256:§`, `cache_key = "§"`, `{"next_page_token":"§"}`,
	`ETag: "§"`, `Idempotency-Key: §`, `token := lexer.Next()`, `password = os.Getenv("PW")`, `    secret: str`,
	`max_tokens = 4096`, `"api_key": "${API_KEY}"`, `author: Ada`, `password_required: true`, `self.token = token`,
	`Authorization: Bearer $TOKEN`, `token: ${{ secrets.DEPLOY_TOKEN }}`, `git clone ssh://git@example.com:22/app.git`,
	`"password": "Forgot your password?"`, `login(user=name, password=args.password)`, `secretName: db-credentials-v2`,
}

// newSecretCorpus plants perGroup secrets of each group among logs and look-alikes.
func newSecretCorpus(perGroup int) *secretCorpus {
	c := &secretCorpus{rng: rand.New(rand.NewPCG(1, 2))}
	for i := range perGroup {
		for _, g := range secretGroups {
			value, first := g.secret(c), len(c.lines)
			c.lines = append(c.lines, strings.Split(strings.Replace(g.forms[i%len(g.forms)], "§", value, 1), "\n")...)
			c.planted = append(c.planted, plantedSecret{g.name, first, value})
			for range 10 {
				alike := secretLookAlikes[c.rng.IntN(len(secretLookAlikes))]
				c.lines = append(c.lines, c.logLine(), c.logLine(), strings.Replace(alike, "§", c.hex(40), 1))
			}
		}
	}
	return c
}

func (c *secretCorpus) logLine() string {
	stamp := fmt.Sprintf("2026-03-01T12:%02d:%02d.%03dZ", c.rng.IntN(60), c.rng.IntN(60), c.rng.IntN(1000))
	switch n := c.rng.IntN(100000); n % 3 {
	case 0:
		return fmt.Sprintf("%s WARN [pool-2] c.e.OrderService - Connection is not available, request timed out after %dms", stamp, n)
	case 1:
		return fmt.Sprintf(`{"time":%q,"level":"info","msg":"order stored","order":%d,"trace_id":%q}`, stamp, n, c.hex(32))
	default:
		return fmt.Sprintf("%s method=GET url=https://example.com/orders/%d?page=2 status=200 request_id=%s-%s-%s-%s-%s",
			stamp, n, c.hex(8), c.hex(4), c.hex(4), c.hex(4), c.hex(12))
	}
}

func (c *secretCorpus) draw(alphabet string, n int) string {
	b := make([]byte, n)
	for i := range b {
		b[i] = alphabet[c.rng.IntN(len(alphabet))]
	}
	return string(b)
}

func (c *secretCorpus) hex(n int) string    { return c.draw("0123456789abcdef", n) }
func (c *secretCorpus) digits(n int) string { return c.draw("0123456789", n) }

func (c *secretCorpus) alnum(n int) string {
	return c.draw("0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz", n)
}

func (c *secretCorpus) generated() string {
	if c.rng.IntN(2) == 0 {
		return c.hex(32)
	}
	return c.alnum(20 + c.rng.IntN(21))
}

func (c *secretCorpus) chosenPassword() string {
	words := []string{"hunter", "Summer", "swordfish", "Tr0ub4dor", "letmein"}
	return words[c.rng.IntN(len(words))] + c.draw("!#_-", c.rng.IntN(2)) + c.digits(c.rng.IntN(5))
}

func (c *secretCorpus) vendorToken() string {
	b64 := base64.RawURLEncoding.EncodeToString
	tokens := []string{
		"AKIA" + c.draw("ABCDEFGHIJKLMNOPQRSTUVWXYZ234567", 16),
		"AIza" + c.alnum(35),
		"ghp_" + c.alnum(36),
		"github_pat_" + c.alnum(22) + "_" + c.alnum(59),
		"glpat-" + c.alnum(20),
		"sk-ant-api03-" + c.alnum(93) + "AA",
		"sk_live_" + c.alnum(24),
		"xoxb-" + c.digits(12) + "-" + c.digits(13) + "-" + c.alnum(24),
		"npm_" + c.alnum(36),
		"SG." + c.alnum(22) + "." + c.alnum(43),
		b64([]byte(`{"alg":"HS256","typ":"JWT"}`)) + "." + b64([]byte(`{"sub":"`+c.alnum(12)+`"}`)) + "." + c.alnum(43),
	}
	return tokens[c.rng.IntN(len(tokens))]
}

func (c *secretCorpus) privateKey() string {
	label := []string{"", "RSA ", "EC ", "OPENSSH "}[c.rng.IntN(4)] + "PRIVATE KEY-----"
	return strings.Join([]string{"-----BEGIN " + label, c.alnum(64), c.alnum(64), c.alnum(22) + "==", "-----END " + label}, "\n")
}
