package web

import (
	"bufio"
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"
	"time"

	"github.com/sayswho-dev/sayswho/internal/browser/chromium"
	"github.com/sayswho-dev/sayswho/internal/need"
)

// A tab is a page of a real Chromium, driven over the DevTools pipe. Unlike the
// program's own driver, it can type, resize and take pictures.
type tab struct {
	*testing.T
	commands *os.File
	replies  *bufio.Reader
	session  string
	sent     int
	loads    int
	// complaints are the browser's: exceptions, dialogs, and what it refused to load.
	complaints []string
}

type params = map[string]any

func newTab(t *testing.T) *tab {
	if runtime.GOOS == "windows" {
		t.Skip("the tests drive Chromium only on Unix")
	}
	program, err := chromium.Find(os.Getenv("SAYSWHO_BROWSER"))
	need.Found(t, "chromium", err)
	profile := must(os.MkdirTemp("", "sayswho-"))
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Minute)
	cmd := exec.CommandContext(ctx, program, "--headless", "--remote-debugging-pipe", "--user-data-dir="+profile, "--no-startup-window", "--hide-scrollbars",
		"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--no-proxy-server", "--disable-gpu", "--disable-dev-shm-usage", "--disable-quic",
		"--no-first-run", "--disable-background-networking", "--disable-component-update", "--disable-sync", "--password-store=basic", "--use-mock-keychain")
	if os.Geteuid() == 0 {
		cmd.Args = append(cmd.Args, "--no-sandbox")
	}
	in, commands, err := os.Pipe()
	must(0, err)
	replies, out, err := os.Pipe()
	must(0, err)
	cmd.ExtraFiles = []*os.File{in, out}
	must(0, cmd.Start())
	in.Close()
	out.Close()
	t.Cleanup(func() {
		commands.Close() // at which it quits
		_ = cmd.Wait()
		cancel()
		replies.Close()
		os.RemoveAll(profile)
	})
	b := &tab{T: t, commands: commands, replies: bufio.NewReader(replies)}
	target := b.call("Target.createTarget", params{"url": "about:blank"}).TargetID
	b.session = b.call("Target.attachToTarget", params{"targetId": target, "flatten": true}).SessionID
	for _, domain := range []string{"Page", "Log", "Runtime"} {
		b.call(domain+".enable", params{})
	}
	b.call("Emulation.setFocusEmulationEnabled", params{"enabled": true})
	return b
}

type reply struct {
	TargetID, SessionID string
	Data                []byte
	Result              struct{ Value json.RawMessage }
	ExceptionDetails    json.RawMessage
}

// receive reads one message, and returns it if it answers the last command.
func (b *tab) receive() *reply {
	raw, err := b.replies.ReadBytes(0)
	if err != nil {
		b.Fatal("the browser has gone: ", err)
	}
	var m struct {
		ID            int
		Method        string
		Result        *reply
		Error, Params json.RawMessage
	}
	must(0, json.Unmarshal(raw[:len(raw)-1], &m))
	switch {
	case m.Error != nil || m.Method == "Page.javascriptDialogOpening":
		b.Fatalf("the browser says %s", raw)
	case m.Method == "Page.loadEventFired":
		b.loads++
	case m.Method == "Log.entryAdded" || m.Method == "Runtime.exceptionThrown":
		b.complaints = append(b.complaints, string(m.Params))
	case m.ID == b.sent:
		return m.Result
	}
	return nil
}

func (b *tab) call(method string, args params) *reply {
	b.sent++
	command := params{"id": b.sent, "method": method, "params": args}
	if b.session != "" {
		command["sessionId"] = b.session
	}
	must(b.commands.Write(append(must(json.Marshal(command)), 0)))
	for {
		if r := b.receive(); r != nil {
			return r
		}
	}
}

// loading does something that leads to another page, and waits for that.
func (b *tab) loading(act func()) {
	before := b.loads
	for act(); b.loads == before; {
		b.receive()
	}
}

func (b *tab) visit(url string) {
	b.loading(func() { b.call("Page.navigate", params{"url": url}) })
}

func (b *tab) press(keys ...string) {
	for _, key := range keys {
		event := params{"type": "keyDown", "key": key, "text": key}
		if key == "Enter" {
			event["text"], event["windowsVirtualKeyCode"] = "\r", 13
		}
		b.call("Input.dispatchKeyEvent", event)
	}
}

// eval returns the value of an expression, as JSON.
func (b *tab) eval(expression string) string {
	b.Helper()
	r := b.call("Runtime.evaluate", params{"expression": expression, "returnByValue": true})
	if r.ExceptionDetails != nil {
		b.Fatalf("%s: %s", expression, r.ExceptionDetails)
	}
	return string(r.Result.Value)
}

func (b *tab) want(expression, value string) {
	b.Helper()
	if got := b.eval(expression); got != value {
		b.Errorf("at %s, %s is %s, want %s", b.eval("location.href"), expression, got, value)
	}
}

func (b *tab) emulate(width int, scheme string) {
	b.call("Emulation.setDeviceMetricsOverride", params{"width": width, "height": 600, "deviceScaleFactor": 1, "mobile": false})
	b.call("Emulation.setEmulatedMedia", params{"features": []params{{"name": "prefers-color-scheme", "value": scheme}}})
}

// picture saves the whole page in the folder $SAYSWHO_SCREENSHOTS, if that is set.
func (b *tab) picture(name string) {
	if dir := os.Getenv("SAYSWHO_SCREENSHOTS"); dir != "" {
		must(0, os.WriteFile(filepath.Join(dir, name+".png"), b.call("Page.captureScreenshot", params{"captureBeyondViewport": true}).Data, 0o666))
	}
}
