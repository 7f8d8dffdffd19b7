package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// runPages times two views of each page, in a new server each time.
func runPages(b *bench, dir string) error {
	dir = filepath.Join(dir, "project")
	if _, _, err := ledgerJob(b, dir, 10_000); err != nil {
		return err
	}
	for _, page := range []struct{ path, has string }{
		{"/", "<b>10000</b> Await"}, {"/claims", "of 10000"}, {"/claims/CLM-0002", "Claim 2:"}, {"/search?q=9999", "CLM-9999"},
	} {
		var first, second []time.Duration
		for range b.runs {
			took, err := b.viewTwice(dir, page.path, page.has)
			if err != nil {
				return err
			}
			first = append(first, took[0])
			second = append(second, took[1])
		}
		b.ratio("a second view of "+page.path+" / the first", &job{cost: cost{Wall: median(second)}}, &job{cost: cost{Wall: median(first)}}, 0.2)
	}
	return nil
}

func (b *bench) viewTwice(dir, path, has string) (took [2]time.Duration, err error) {
	server := exec.Command(b.binary, "serve", "--listen", "127.0.0.1:0")
	server.Dir, server.Env = dir, b.env
	out, _ := server.StdoutPipe() // it fails only once it has started
	if err := server.Start(); err != nil {
		return took, err
	}
	defer func() {
		_ = server.Process.Kill()
		_ = server.Wait() // it says that it was killed
	}()
	line, err := bufio.NewReader(out).ReadString('\n')
	if err != nil {
		return took, err
	}
	address := strings.TrimPrefix(strings.TrimSpace(line), "serving on ") + path
	for i := range took {
		start := time.Now()
		response, err := http.Get(address)
		if err != nil {
			return took, err
		}
		body, err := io.ReadAll(response.Body)
		took[i] = time.Since(start)
		if err := errors.Join(err, response.Body.Close()); err != nil {
			return took, err
		}
		if !strings.Contains(string(body), has) {
			return took, fmt.Errorf("%s lacks %q", path, has)
		}
	}
	return took, nil
}
