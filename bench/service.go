package main

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/sayswho-dev/sayswho/internal/store/postgres/pgtest"
)

const (
	serviceClients = 16
	serviceRound   = 3 * time.Second
)

// A service is two replicas on one database.
type service struct {
	*pgtest.Cluster
	token     string
	addresses []string
	replicas  []*exec.Cmd
}

func runService(b *bench, dir string) error {
	cluster, err := pgtest.New()
	if errors.Is(err, pgtest.ErrAbsent) {
		return skip(err.Error())
	}
	if err != nil {
		return err
	}
	defer cluster.Remove()
	token, err := b.output(b.sayswho(dir, "token", "create", "--scope", "record,gate", "--store", cluster.URL))
	if err != nil {
		return err
	}
	s := &service{Cluster: cluster, token: strings.TrimSpace(string(token))}
	defer s.stop()
	for range 2 {
		if err := s.start(b, dir); err != nil {
			return err
		}
	}
	result := logResult(0, 8)
	call := func(session string) string {
		return fmt.Sprintf(`{"session":%q,"tool":"query_logs","arguments":{"service":"orders"},"result":%s}`, session, result)
	}
	c, err := s.dial(0)
	if err != nil {
		return err
	}
	defer c.Close()
	var cited struct {
		ID string `json:"id"`
	}
	for range 10 {
		reply, err := c.post("/v1/record", "", call("gated"), `"evidence_refs"`)
		if err = errors.Join(err, json.Unmarshal(reply, &cited)); err != nil {
			return err
		}
	}
	answer := fmt.Sprintf(`{"session":"gated","answer":{"claims":[{"statement":"it timed out","evidence":[{"source_invocation_id":%q,`+
		`"tool_name":"query_logs","raw_path":"$.logs[3]","evidence_excerpt":"timed out after 30000ms"}]}]}}`, cited.ID)
	if _, err := c.post("/v1/gate", "", answer, `"verdict":"PASS"`); err != nil {
		return err
	}
	variables, err := s.variables(context.Background(), cited.ID)
	if err != nil {
		return err
	}
	b.note("%d clients, 2 replicas and the database on one machine; results of 1 KB; the median of %d rounds of %v", serviceClients, b.runs, serviceRound)
	for _, w := range []workload{
		{"record", "/v1/record", call("load"), `"evidence_refs"`, recordScript},
		{"gate", "/v1/gate", answer, `"verdict":"PASS"`, gateScript},
	} {
		if err := s.compare(b, dir, w, variables); err != nil {
			return err
		}
	}
	for i, replica := range s.replicas {
		b.memory(fmt.Sprint("replica ", i+1), &job{cost: cost{Peak: runningPeak(replica.Process.Pid)}}, 200*mb)
	}
	if err := s.describeRows(context.Background(), b); err != nil {
		return err
	}
	return s.strain(b)
}

// start adds a replica, whose log of every request goes to a file.
func (s *service) start(b *bench, dir string) error {
	log, err := os.CreateTemp(dir, "log")
	if err != nil {
		return err
	}
	defer log.Close()
	cmd := exec.Command(b.binary, "serve", "--listen", "127.0.0.1:0", "--store", s.URL)
	cmd.Dir, cmd.Env, cmd.Stderr = dir, b.env, log
	out, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return err
	}
	line, err := bufio.NewReader(out).ReadString('\n')
	_, address, _ := strings.Cut(strings.TrimSpace(line), "://")
	s.replicas, s.addresses = append(s.replicas, cmd), append(s.addresses, address)
	return err
}

func (s *service) stop() {
	for _, replica := range s.replicas {
		_ = replica.Process.Kill() // it may have ended
		_ = replica.Wait()
	}
}

// A workload is one request, what its reply must have, and its statements.
type workload struct{ name, path, body, want, script string }

func (s *service) compare(b *bench, dir string, w workload, variables []string) error {
	type rates struct{ ours, theirs float64 }
	var rounds []rates
	var latencies []time.Duration
	for round := range b.runs {
		base, err := s.pgbench(b, dir, w.script, variables)
		if err != nil {
			return err
		}
		start := time.Now()
		took, err := s.load(w, round)
		if err != nil {
			return err
		}
		rounds = append(rounds, rates{float64(len(took)) / time.Since(start).Seconds(), base})
		latencies = append(latencies, took...)
	}
	// Each round is held to its own baseline, since the machine's load changes.
	slices.SortFunc(rounds, func(a, b rates) int { return cmp.Compare(a.ours/a.theirs, b.ours/b.theirs) })
	slices.Sort(latencies)
	rate, base := rounds[b.runs/2].ours, rounds[b.runs/2].theirs
	b.figure(w.name+": requests a second / pgbench", fmt.Sprintf("%.2fx (%.0f / %.0f)", rate/base, rate, base), "at least 0.35x", rate >= 0.35*base)
	b.info(w.name+": p50, p99", duration(latencies[len(latencies)/2])+", "+duration(latencies[len(latencies)*99/100]))
	return nil
}

// load keeps every client busy for a round, and returns each request's time.
func (s *service) load(w workload, round int) ([]time.Duration, error) {
	took, errs := make([][]time.Duration, serviceClients), make([]error, serviceClients)
	end := time.Now().Add(serviceRound)
	var all sync.WaitGroup
	for i := range serviceClients {
		all.Go(func() {
			var c *connection
			if c, errs[i] = s.dial(i); errs[i] != nil {
				return
			}
			defer c.Close()
			for start := time.Now(); errs[i] == nil && start.Before(end); start = time.Now() {
				_, errs[i] = c.post(w.path, fmt.Sprint(round, i, len(took[i])), w.body, w.want)
				took[i] = append(took[i], time.Since(start))
			}
		})
	}
	all.Wait()
	return slices.Concat(took...), errors.Join(errs...)
}

// A connection is a lean client, since it shares the cores with what it measures.
type connection struct {
	net.Conn
	in    *bufio.Reader
	token string
	reply bytes.Buffer
}

func (s *service) dial(client int) (*connection, error) {
	conn, err := net.Dial("tcp", s.addresses[client%len(s.addresses)])
	return &connection{Conn: conn, in: bufio.NewReaderSize(conn, 16<<10), token: s.token}, err
}

func (c *connection) post(path, key, body, want string) ([]byte, error) {
	_, err := fmt.Fprintf(c, "POST %s HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer %s\r\nIdempotency-Key: %s\r\n"+
		"Content-Type: application/json\r\nContent-Length: %d\r\n\r\n%s", path, c.token, key, len(body), body)
	if err != nil {
		return nil, err
	}
	resp, err := http.ReadResponse(c.in, nil)
	if err != nil {
		return nil, err
	}
	defer resp.Body.Close()
	c.reply.Reset()
	if _, err = io.Copy(&c.reply, resp.Body); err == nil && (!bytes.Contains(c.reply.Bytes(), []byte(want)) || bytes.Contains(c.reply.Bytes(), []byte(`"repeat"`))) {
		err = fmt.Errorf("%s: %s: %.500s", path, resp.Status, &c.reply)
	}
	return c.reply.Bytes(), err
}
