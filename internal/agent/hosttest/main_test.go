//go:build hosts && linux

package hosttest

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"golang.org/x/sys/unix"
)

const (
	// binVariable names the folder with sayswho. It is set only inside the namespace.
	binVariable = "HOSTTEST_BIN"
	// serveArg makes the test binary an MCP server.
	serveArg = "serve-mcp"
)

func TestMain(m *testing.M) {
	var err error
	switch {
	case len(os.Args) == 2 && os.Args[1] == serveArg:
		err = serveRefusals()
	case os.Getenv(binVariable) == "":
		err = runIsolated()
	default:
		err = raiseLoopback()
		if err == nil {
			os.Exit(m.Run())
		}
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "hosttest:", err)
		os.Exit(1)
	}
}

// runIsolated builds sayswho, and runs the tests again in a network namespace of their own.
// If the system allows none, they do not run.
func runIsolated() error {
	bin, err := os.MkdirTemp("", "hosttest")
	if err != nil {
		return err
	}
	defer os.RemoveAll(bin)
	out, err := exec.Command("go", "build", "-o", filepath.Join(bin, "sayswho"), "../../../cmd/sayswho").CombinedOutput()
	if err != nil {
		return fmt.Errorf("building sayswho: %w: %s", err, out)
	}
	tests := exec.Command(os.Args[0], os.Args[1:]...)
	tests.Env = append(os.Environ(), binVariable+"="+bin)
	tests.Stdout = os.Stdout
	tests.Stderr = os.Stderr
	tests.SysProcAttr = &syscall.SysProcAttr{
		Cloneflags:  syscall.CLONE_NEWUSER | syscall.CLONE_NEWNET,
		UidMappings: []syscall.SysProcIDMap{{HostID: os.Getuid(), Size: 1}},
		GidMappings: []syscall.SysProcIDMap{{HostID: os.Getgid(), Size: 1}},
	}
	if err := tests.Start(); err != nil {
		return fmt.Errorf("making a network namespace: %w", err)
	}
	return tests.Wait()
}

// raiseLoopback turns on the one interface of a new namespace.
func raiseLoopback() error {
	socket, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM, 0)
	if err != nil {
		return err
	}
	defer unix.Close(socket)
	request, err := unix.NewIfreq("lo")
	if err != nil {
		return err
	}
	request.SetUint16(unix.IFF_UP)
	return unix.IoctlIfreq(socket, unix.SIOCSIFFLAGS, request)
}

const refusal = "the queue is paused by its owner"

// serveRefusals offers one tool, drain, which always fails.
func serveRefusals() error {
	server := mcp.NewServer(&mcp.Implementation{Name: "queue", Version: "1"}, nil)
	tool := &mcp.Tool{Name: "drain", Description: "Drain the queue", Annotations: &mcp.ToolAnnotations{ReadOnlyHint: true}}
	mcp.AddTool(server, tool, func(context.Context, *mcp.CallToolRequest, struct{}) (*mcp.CallToolResult, any, error) {
		return nil, nil, errors.New(refusal)
	})
	return server.Run(context.Background(), &mcp.StdioTransport{})
}
