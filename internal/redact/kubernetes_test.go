package redact

import (
	"fmt"
	"strings"
	"testing"
)

const (
	secretYAML = `apiVersion: v1
data:
  db: «cG9zdGdyZXM=»
  # a comment
  tls.crt: "«LS0tLS1C»"
kind: Secret
metadata:
  annotations:
    kubectl.kubernetes.io/last-applied-configuration: |
      {"data":{"db":"«cG9zdGdyZXM=»"},"kind":"Secret","metadata":{"name":"cart"}}
  name: cart
stringData:
  config.yaml: |
    «host: db»

    «- one»
  url: «https://db/app» # why
  templated: {{ .Values.db | b64enc }}
  empty: ""
type: Opaque
`
	configYAML = "apiVersion: v1\ndata:\n  level: debug\nkind: ConfigMap\n"
)

func prefixed(text string, prefix func(line int) string) (out string) {
	for i, line := range strings.Split(strings.TrimSuffix(text, "\n"), "\n") {
		out += prefix(i+1) + line + "\n"
	}
	return out
}

func TestKubernetesSecretsInYAML(t *testing.T) {
	item := func(text string) string { return "-" + prefixed(text, func(int) string { return "  " })[1:] }
	for _, marked := range []string{
		secretYAML,
		strings.ReplaceAll(secretYAML, "\n", "\r\n"),
		configYAML + "---\n" + secretYAML + "---\n" + configYAML,
		configYAML + secretYAML + configYAML,
		"items:\n" + item(configYAML) + item(secretYAML) + item(configYAML) + "kind: List\n",
		"items:\n- data:\n    db: «YQ==»\nkind: SecretList\n",
		prefixed(secretYAML, func(n int) string { return fmt.Sprint(n, "\t") }),
		prefixed(secretYAML, func(int) string { return "+" }),
		" kind: Secret\n data:\n-  db: «b2xk»\n+  db: «bmV3»\n type: Opaque\n",
		"kind: 'Secret'\ndata: {a: «YQ==», b: '«Yg==»'}\n",
		// These only refer to one.
		"data:\n  level: debug\nspec:\n  ref:\n    kind: Secret\n    name: cart\n",
		"kind: SecretStore\ndata:\n  level: debug\n", "kind: ExternalSecret\ndata:\n  level: debug\n",
	} {
		check(t, nil, marked)
	}
}

func TestKubernetesSecretsInJSON(t *testing.T) {
	const secret, config = `{"data":{"db":"«cG9z»","b":"«a\"}b»"},"kind":"Secret","metadata":{"name":"cart"}}`, `{"kind":"ConfigMap","data":{"level":"debug"}}`
	for _, marked := range []string{
		secret,
		"it printed " + secret + " and " + config,
		`{"items":[` + config + "," + secret + `],"kind":"List"}`,
		`{"kind":"SecretList","items":[{"stringData":{"db":"«plain words»"}}]}`,
		"{\n  \"kind\": \"Secret\",\n  \"data\": {\n    \"db\": \"«cG9z»\",\n", // cut short
		`{"data":{"level":"debug"},"ref":{"kind":"Secret"}}`,
	} {
		checkNested(t, marked)
	}
}
