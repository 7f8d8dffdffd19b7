package redact

import "strings"

// shortestToken is the length of the shortest word that any shape fits.
const shortestToken = 20

// A shape is a vendor's token: a prefix, then at least min bytes of a class.
// Vendors lengthen their tokens without notice, so there is no maximum.
type shape struct {
	prefix string
	min    int
	class  func(byte) bool
}

func isCapital(c byte) bool { return isUpper(c) || isDigit(c) }

// shapes is indexed by the first byte of the prefix.
var shapes = [128][]shape{
	'A': {
		{"AKIA", 16, isCapital}, {"ASIA", 16, isCapital}, {"ABIA", 16, isCapital}, // AWS
		{"AIza", 35, isSlug},            // Google
		{"AGE-SECRET-KEY-", 58, isSlug}, // age
		{"ATATT3", 40, isPadded},        // Atlassian
		{"AKCp", 60, isAlnum},           // Artifactory
	},
	'G': {{"GOCSPX-", 24, isSlug}, {"GR1348941", 20, isSlug}}, // Google OAuth, GitLab runners
	'N': {{"NRAK-", 27, isCapital}},                           // New Relic
	'P': {{"PMAK-", 50, isSlug}},                              // Postman
	'S': {{"SG.", 60, isWord}, {"SK", 32, isHex}},             // SendGrid, Twilio
	'd': {
		{"dop_v1_", 64, isHex}, {"doo_v1_", 64, isHex}, {"dor_v1_", 64, isHex}, // DigitalOcean
		{"dckr_pat_", 24, isSlug},                       // Docker
		{"dapi", 32, isHex},                             // Databricks
		{"dp.pt.", 40, isAlnum}, {"dp.st.", 40, isWord}, // Doppler
	},
	'g': {
		{"ghp_", 20, isAlnum}, {"gho_", 20, isAlnum}, {"ghu_", 20, isAlnum}, {"ghr_", 20, isAlnum}, // GitHub
		{"ghs_", 20, isWord}, {"github_pat_", 22, isIdent},
		{"glpat-", 20, isWord}, {"gldt-", 20, isWord}, {"glrt-", 20, isWord}, {"glptt-", 20, isWord}, // GitLab
		{"glcbt-", 20, isWord}, {"gloas-", 20, isWord}, {"glagent-", 20, isWord},
		{"glsa_", 32, isIdent}, {"glc_", 32, isBase64}, // Grafana
		{"gsk_", 48, isAlnum}, // Groq
	},
	'h': {{"hf_", 30, isAlnum}, {"hvs.", 24, isSlug}, {"hvb.", 24, isSlug}},               // Hugging Face, Vault
	'l': {{"lin_api_", 40, isAlnum}},                                                      // Linear
	'n': {{"npm_", 36, isAlnum}, {"ntn_", 40, isAlnum}},                                   // npm, Notion
	'p': {{"pypi-AgE", 40, isSlug}, {"pplx-", 40, isAlnum}, {"pul-", 40, isHex}},          // PyPI, Perplexity, Pulumi
	'r': {{"rk_live_", 16, isAlnum}, {"rk_test_", 16, isAlnum}, {"rubygems_", 48, isHex}}, // Stripe, RubyGems
	's': {
		{"sayswho_", 52, isAlnum},                                                                              // our own server's
		{"sk-ant-", 20, isSlug},                                                                                // Anthropic
		{"sk-proj-", 20, isSlug}, {"sk-svcacct-", 20, isSlug}, {"sk-admin-", 20, isSlug}, {"sk-", 20, isAlnum}, // OpenAI
		{"sk-or-v1-", 32, isHex},                             // OpenRouter
		{"sk_live_", 16, isAlnum}, {"sk_test_", 16, isAlnum}, // Stripe
		{"shpat_", 32, isHex}, {"shpca_", 32, isHex}, {"shppa_", 32, isHex}, {"shpss_", 32, isHex}, // Shopify
		{"sq0atp-", 22, isSlug}, {"sq0csp-", 40, isSlug}, // Square
		{"sntrys_", 40, isPadded}, {"sntryu_", 64, isHex}, // Sentry
		{"sbp_", 40, isHex}, {"sb_secret_", 20, isSlug}, // Supabase
	},
	't': {{"tskey-", 24, isSlug}},   // Tailscale
	'w': {{"whsec_", 24, isBase64}}, // Stripe webhooks
	'x': {
		{"xoxb-", 15, isSlug}, {"xoxp-", 15, isSlug}, {"xoxa-", 15, isSlug}, {"xoxr-", 15, isSlug}, // Slack
		{"xoxs-", 15, isSlug}, {"xoxc-", 15, isSlug}, {"xoxe-", 15, isSlug},
		{"xoxd-", 15, isCredential}, {"xapp-", 20, isSlug},
		{"xai-", 60, isAlnum}, // xAI
	},
	'y': {{"ya29.", 20, isWord}}, // Google OAuth
}

func isPadded(c byte) bool { return isSlug(c) || isBase64(c) }

// tokens masks the vendor tokens and JWTs that start in the word s[start:end],
// at its beginning or after punctuation.
func (sc *scanner) tokens(start, end int) (next int) {
	s := sc.s
	for i := start; i+shortestToken <= end; {
		if n := tokenLen(s[i:]); n > 0 {
			next = sc.add(i, i+n)
			i = next
		}
		i = skip(s, i, isAlnum) + 1
	}
	return next
}

// tokenLen returns the length of the token that s starts with, or 0.
func tokenLen(s string) int {
	if s[0] == 'e' {
		return jwtLen(s)
	}
	near := s[:min(len(s), window)]
	for _, sh := range shapes[s[0]&0x7f] {
		if s[1] != sh.prefix[1] || !strings.HasPrefix(s, sh.prefix) {
			continue
		}
		end := skip(near, len(sh.prefix), sh.class)
		body := near[len(sh.prefix):end]
		// Part of a longer word, or words themselves: a name that shares the prefix.
		if len(body) < sh.min || end < len(near) && isAlnum(near[end]) || wordy(near[len(sh.prefix):skip(near, end, isIdent)]) {
			continue
		}
		return len(strings.TrimRight(s[:skip(s, end, sh.class)], "."))
	}
	return 0
}

// wordy reports whether the body of a token is lower-case words or filler.
func wordy(body string) bool {
	return !has(body, isCapital) && strings.ContainsAny(body, "-_.") || strings.Trim(body, "xX") == ""
}

// jwtLen returns the length of the signed or encrypted JWT that s starts with,
// or 0. Its header is a JSON object, so in base64 it starts with eyJ.
func jwtLen(s string) int {
	if !strings.HasPrefix(s, "eyJ") {
		return 0
	}
	// A header is long only if it holds a key or certificate, so one that fills
	// the window is taken on trust.
	header := skip(s[:min(len(s), 8*window)], 0, isSlug)
	if header < 10 || header < 8*window && at(s, header) != '.' {
		return 0
	}
	n := len(strings.TrimRight(s[:skip(s, header, isWord)], "."))
	if n < header+8 && header < 8*window {
		return 0
	}
	return n
}

// telegram masks the second half of a bot token, 123456789:AA and 33 more.
func (sc *scanner) telegram(start, colon int) int {
	s := sc.s
	end := skip(s, colon+1, isSlug)
	if colon-max(start, skipBack(s, colon, isDigit)) < 8 || end-colon-1 != 35 || s[colon+2] != 'A' {
		return 0
	}
	return sc.add(colon+1, end)
}
