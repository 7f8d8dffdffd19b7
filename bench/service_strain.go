package main

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"time"

	"google.golang.org/protobuf/encoding/protowire"
)

// strain gives the first replica the inputs that cost it most, one after another.
func (s *service) strain(b *bench) error {
	const json, protobuf = "application/json", "application/x-protobuf"
	longKey := `{"` + strings.Repeat("k", 15_000) + `":[` + strings.Repeat("0,", 7499) + `0]}`
	if _, err := s.send("/v1/record", json, `{"session":"long","tool":"t","result":`+longKey+`}`); err != nil {
		return err
	}
	var refs int
	if err := s.query(context.Background(), "SELECT length(retrieval_details) FROM invocations WHERE session_id = 'long'", nil, &refs); err != nil {
		return err
	}
	multiple := float64(refs) / float64(len(longKey))
	b.figure("refs of 30 KB under one long key / the result", fmt.Sprintf("%.1fx", multiple), "at most 6x", multiple <= 6)

	// These stall for the rest of the run, or until the server gives up on them.
	for range 32 {
		c, err := s.dial(0)
		if err != nil {
			return err
		}
		defer c.Close()
		const head = "POST /v1/record HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer %s\r\nContent-Length: %d\r\n\r\n%s"
		if _, err := fmt.Fprintf(c, head, s.token, 8<<20, strings.Repeat(" ", 7<<20)); err != nil {
			return err
		}
	}
	call := fmt.Sprintf(`{"session":"batch","tool":"query_logs","result":%s}`, logResult(0, 8))
	took, err := s.send("/v1/record", json, `{"calls":[`+strings.Repeat(call+",", 4999)+call+`]}`)
	if err != nil {
		return err
	}
	b.info("5,000 calls at once, beside 32 stalled uploads", duration(took))

	for i, mediaType := range []string{json, protobuf} {
		session := fmt.Sprint("export-", i)
		export, calls := largestExport(session, mediaType == protobuf)
		if took, err = s.send("/v1/traces", mediaType, export); err != nil {
			return err
		}
		var stored int
		if err := s.query(context.Background(), "SELECT count(*) FROM invocations WHERE session_id = $1", []any{session}, &stored); err != nil {
			return err
		}
		result := fmt.Sprintf("%d of %d in %s", stored, calls, duration(took))
		b.figure("calls stored of 64 MiB in "+mediaType, result, "all", stored == calls)
	}
	b.memory("replica 1, after all of these", &job{cost: cost{Peak: runningPeak(s.replicas[0].Process.Pid)}}, 200*mb)
	return nil
}

func (s *service) send(path, mediaType, body string) (time.Duration, error) {
	req, err := http.NewRequest(http.MethodPost, "http://"+s.addresses[0]+path, strings.NewReader(body))
	if err != nil {
		return 0, err
	}
	req.Header.Set("Content-Type", mediaType)
	req.Header.Set("Authorization", "Bearer "+s.token)
	start := time.Now()
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		return 0, err
	}
	defer resp.Body.Close()
	reply, err := io.ReadAll(resp.Body)
	if err == nil && resp.StatusCode != http.StatusOK {
		err = fmt.Errorf("%s: %s: %.500s", path, resp.Status, reply)
	}
	return time.Since(start), err
}

// largestExport returns nearly 64 MiB of traces. Each has 15 calls with results of 8 KB, and
// then the root that names their session.
func largestExport(session string, asProtobuf bool) (export string, calls int) {
	encode := spanInJSON
	if asProtobuf {
		encode = spanInProtobuf
	}
	result := logResult(0, 64)
	var spans []string
	for size, n := 0, 0; size < 64<<20-256<<10; n++ {
		trace := fmt.Appendf(nil, "%s%08d", session, n)
		root := []byte("the root")
		for i := range 15 {
			spans = append(spans, encode(trace, fmt.Appendf(nil, "%06d%02d", n, i), root, "execute_tool query_logs", "gen_ai.tool.call.result", result))
			size += len(spans[len(spans)-1])
			calls++
		}
		spans = append(spans, encode(trace, root, nil, "invoke_agent", "session.id", session))
		size += len(spans[len(spans)-1])
	}
	if asProtobuf {
		return string(nested(1, nested(2, []byte(strings.Join(spans, ""))))), calls
	}
	return `{"resourceSpans":[{"scopeSpans":[{"spans":[` + strings.Join(spans, ",") + `]}]}]}`, calls
}

func spanInJSON(trace, id, parent []byte, name, key, value string) string {
	const form = `{"traceId":"%x","spanId":"%x","parentSpanId":"%x","name":%q,"attributes":[{"key":%q,"value":{"stringValue":%q}}]}`
	return fmt.Sprintf(form, trace, id, parent, name, key, value)
}

func spanInProtobuf(trace, id, parent []byte, name, key, value string) string {
	attribute := nested(9, nested(1, []byte(key)), nested(2, nested(1, []byte(value))))
	return string(nested(2, nested(1, trace), nested(2, id), nested(4, parent), nested(5, []byte(name)), attribute))
}

func nested(number protowire.Number, parts ...[]byte) []byte {
	return protowire.AppendBytes(protowire.AppendTag(nil, number, protowire.BytesType), slices.Concat(parts...))
}
