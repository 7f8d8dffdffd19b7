package anchor

import "testing"

func TestTOML(t *testing.T) {
	const text = "name = 'pump'\n\n[server.tls]\non = true\nciphers = [\n  'a',\n]\n\n# Workers.\n[[worker]]\nmax-jobs = \"\"\"\n[fake]\n\"\"\"\n"
	wantFinds(t, "a.toml", text, map[string]string{
		"name":               "name 1 1-1",
		"server.tls":         "server.tls 3 3-7",
		"server.tls.ciphers": "server.tls.ciphers 5 5-7",
		"max-jobs":           "worker.max-jobs 11 11-13",
		"fake":               "",
	})
}

func TestInlineTablesOfTOML(t *testing.T) {
	wantFinds(t, "a.toml", "server = { tls = { on = true }, ports = [\n  80,\n] }\nname = 1\n", map[string]string{
		"server.tls.on": "server.tls.on 1 1-3",
		"server.ports":  "server.ports 1 1-3",
		"name":          "name 4 4-4",
	})
}

func TestJSON(t *testing.T) {
	const text = "{\n \"scripts\": {\n  \"test\": \"go test\"\n },\n \"jobs\": [\n  {\"name\": \"a\"}\n ]\n, // no longer JSON\n"
	wantFinds(t, "a.json", text, map[string]string{
		"scripts":       "scripts 2 2-4",
		"/scripts/test": "scripts.test 3 3-3",
		"jobs[0].name":  "jobs.name 6 6-6",
		"go test":       "",
	})
}

func TestReST(t *testing.T) {
	const text = "=====\nPumps\n=====\n\n.. _retry-rules:\n\nRetries & ``waits``\n-------------------\n\nText::\n\n  Code\n  ----\n\nLimits\n------\nMore.\n"
	wantFinds(t, "a.rst", text, map[string]string{
		"Pumps":         "Pumps 2 1-17",
		"retry-rules":   "Retries & waits 7 5-13",
		"retries-waits": "Retries & waits 7 5-13",
		"limits":        "Limits 15 15-17",
		"Code":          "",
	})
}

func FuzzDataAndReST(f *testing.F) {
	f.Add("[a.b]\nc = 1\n[[d]]\n")
	f.Add(`{"a": [{"": 1}], "b": {}}`)
	f.Add("==\nA\n==\n\n.. _b:\n\nB\n--\n")
	f.Fuzz(func(t *testing.T, text string) {
		for _, name := range []string{"a.toml", "a.json", "a.rst"} {
			outline := Parse(name, text)
			for _, d := range append(outline.FindAll("a"), outline.FindAll("b")...) {
				if d.Start < 1 || d.Start > d.Line || d.Line > d.End {
					t.Fatalf("%s: %+v", name, d)
				}
			}
		}
	})
}
