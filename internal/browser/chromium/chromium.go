// Package chromium shows one page in a headless Chromium, and reads it.
//
// It speaks the dozen DevTools messages that it needs itself, which keeps a
// megabyte of protocol bindings out of the program. It does so over a pipe,
// which unlike a debugging port is open to no other process, and ends the
// browser if we are killed.
package chromium

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"time"
)

// The causes that a caller can act on.
var (
	ErrNoBrowser = errors.New("there is no browser")
	ErrTimeout   = errors.New("the page did not load within the time limit")
)

// A LeftError says that the page went to an origin that is not allowed.
type LeftError struct{ Origin string }

func (e *LeftError) Error() string { return "the page leads to " + e.Origin + ", which is not allowed" }

// Options say how a page is loaded.
type Options struct {
	// Program is a path or a name on PATH. If it is empty, Find looks for one.
	Program string
	// Origins are all that the browser may ask for anything.
	Origins []string
	Timeout time.Duration
}

// A Capture is what the browser showed, not yet redacted.
type Capture struct {
	URL, Version string
	// Trees has a reply to Accessibility.getFullAXTree for the page, and then
	// one for each of its frames from the same origin.
	Trees []string
	// HTML is the document after its scripts ran, with what does not show marked hidden.
	HTML     string
	Warnings []string
}

// Find returns the path of program, or of any Chromium if program is empty.
func Find(program string) (string, error) {
	if program != "" {
		path, err := exec.LookPath(program)
		if err != nil {
			return "", fmt.Errorf("%w at %s", ErrNoBrowser, program)
		}
		return path, nil
	}
	names := []string{"chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome"}
	switch runtime.GOOS {
	case "darwin":
		names = append(names, "/Applications/Chromium.app/Contents/MacOS/Chromium", "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome")
	case "windows":
		names = append(names, os.Getenv("ProgramFiles")+`\Google\Chrome\Application\chrome.exe`)
	}
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			return path, nil
		}
	}
	return "", fmt.Errorf("%w: neither chromium nor google-chrome is on PATH", ErrNoBrowser)
}

// Load shows address in a new profile. When it returns, the browser has ended
// and the profile is gone.
func Load(ctx context.Context, address string, opts Options) (*Capture, error) {
	program, err := Find(opts.Program)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, opts.Timeout, fmt.Errorf("%w of %s", ErrTimeout, opts.Timeout))
	defer cancel()
	profile, err := os.MkdirTemp("", "sayswho-")
	if err != nil {
		return nil, fmt.Errorf("cannot make a profile for the browser: %w", err)
	}
	defer removeProfile(profile)
	if profile, err = filepath.Abs(profile); err != nil {
		return nil, err
	}
	browser, err := start(program, profile, flags(profile, opts.Origins))
	if err != nil {
		return nil, fmt.Errorf("cannot start %s: %w", program, err)
	}
	v := &visit{conn: newConn(ctx, browser.commands, browser.replies), origins: opts.Origins, blocked: map[string]bool{}}
	capture, err := v.run(address)
	browser.stop()
	if errors.Is(err, errClosed) {
		err = fmt.Errorf("%s ended before it showed the page%s", program, browser.complaint())
	}
	return capture, err
}

func flags(profile string, origins []string) []string {
	// DevTools sees no WebSocket or preconnect, so other hosts must not resolve either.
	var rules []string
	for _, origin := range origins {
		if u, err := url.Parse(origin); err == nil {
			if u.Port() == "" {
				u.Host += map[string]string{"http": ":80", "https": ":443"}[u.Scheme]
			}
			rules = append(rules, "MAP "+strings.NewReplacer("[", "?", "]", "?").Replace(u.Host)+" "+u.Host)
		}
	}
	list := []string{
		"--headless", "--user-data-dir=" + profile, "--window-size=1280,800", "--lang=en-US", "--mute-audio",
		"--host-resolver-rules=" + strings.Join(append(rules, "MAP * ~NOTFOUND"), ","), "--no-proxy-server",
		"--webrtc-ip-handling-policy=disable_non_proxied_udp", "--disable-quic", "--no-pings",
		"--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-default-apps",
		"--disable-extensions", "--disable-domain-reliability", "--disable-breakpad", "--disable-crash-reporter",
		"--disable-features=Translate,MediaRouter,OptimizationHints,AutofillServerCommunication,NetworkTimeServiceQuerying",
		"--no-first-run", "--no-default-browser-check", "--no-startup-window", "--password-store=basic", "--use-mock-keychain",
		"--disable-gpu", "--disable-dev-shm-usage",
	}
	if os.Geteuid() == 0 {
		list = append(list, "--no-sandbox") // Chromium refuses to start as root with it
	}
	return list
}

// removeProfile tries again, since a helper that is dying may still write there.
func removeProfile(dir string) {
	for try := 0; os.RemoveAll(dir) != nil && try < 40; try++ {
		time.Sleep(50 * time.Millisecond)
	}
}
