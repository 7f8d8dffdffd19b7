package redact

import "testing"

func TestPercentEncodedSecrets(t *testing.T) {
	for _, marked := range []string{
		"body=user%3Dada%26password%3D«hunter2%21»%26remember%3Dtrue",
		"GET /login?next=%2Fcb%3Faccess_token%3d«abc123def»%26state%3Dok HTTP/1.1",
		"/a?next=%2Fb%3Fnext%3D%252Fcb%253Ftoken%253D«abc123def»",
		"q=%7B%22user%22%3A%22ada%22%2C%22password%22%3A%22«hunter2»%22%7D",
		"user%5Bpassword%5D=«hunter2»&commit=1",
		"dsn=postgres%3A%2F%2Fada%3A«hunter2»%40db%2Fapp",
		"/a?header=Authorization%3A%20Bearer%20«abc123def456»",
		"first\npassword%3D«hunter2»",
		// No secrets.
		"q=password%3D%26user%3Dada", "q=reset%20password%20link", "page_token%3Dabc123def", "a%3Ab%3D 100%25 %3",
		`Printf("token%3d password:%20s key=%25s")`, "?q=password%3A%20required",
	} {
		check(t, nil, marked)
		check(t, nil, quoted(marked))
	}
}
