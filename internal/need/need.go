// Package need is how a test asks for a program that may not be installed.
//
// The test is skipped without it, unless $SAYSWHO_TEST_REQUIRE lists the program.
// Then it fails: .ci/run lists all that it installs, so that no test drops out of
// CI unnoticed.
package need

import (
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// Program ends the test unless a program is on the PATH.
func Program(t testing.TB, name string) {
	t.Helper()
	_, err := exec.LookPath(name)
	Found(t, name, err)
}

// Found is Program for one that the caller has looked for, with err as the result.
func Found(t testing.TB, name string, err error) {
	t.Helper()
	switch {
	case err == nil:
	case slices.Contains(strings.Fields(os.Getenv("SAYSWHO_TEST_REQUIRE")), name):
		t.Fatalf("%s is required here: %v", name, err)
	default:
		t.Skipf("this needs %s: %v", name, err)
	}
}
