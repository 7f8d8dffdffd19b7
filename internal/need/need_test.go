package need

import "testing"

// A spy notes how a test would have ended.
type spy struct {
	testing.TB
	ending string
}

func (s *spy) Fatalf(string, ...any) { s.ending = "failed" }
func (s *spy) Skipf(string, ...any)  { s.ending = "skipped" }

func TestOnlyARequiredProgramFailsATest(t *testing.T) {
	t.Setenv("SAYSWHO_TEST_REQUIRE", "git absent-and-required")
	for name, want := range map[string]string{"git": "", "absent": "skipped", "absent-and-required": "failed"} {
		s := &spy{TB: t}
		Program(s, name)
		if s.ending != want {
			t.Errorf("%s: the test %q, want %q", name, s.ending, want)
		}
	}
}
