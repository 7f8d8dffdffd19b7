package main

import (
	"cmp"
	"fmt"
	"os"
	"runtime"
	"strings"
)

// describeMachine prints what a reader needs to compare figures across runs.
func (b *bench) describeMachine() {
	cpu := procField("/proc/cpuinfo", "model name")
	if runtime.GOOS == "darwin" {
		cpu = b.firstLine("sysctl", "-n", "machdep.cpu.brand_string")
	}
	fmt.Printf("machine: %s/%s, %d cores, %s", runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), cmp.Or(cpu, "unknown processor"))
	var kibibytes int64
	if _, err := fmt.Sscan(procField("/proc/meminfo", "MemTotal"), &kibibytes); err == nil {
		fmt.Printf(", %.1f GiB", float64(kibibytes)/(1<<20))
	}

	tools := []string{runtime.Version()}
	for _, program := range []string{b.binary, "git", "lychee", "rg"} {
		tools = append(tools, cmp.Or(b.firstLine(program, "--version"), "no "+program))
	}
	fmt.Printf("\ntools:   %s\n", strings.Join(tools, "; "))
	fmt.Printf("method:  whole processes, median wall time of %d interleaved runs; memory is the peak of the largest process\n", b.runs)
}

// firstLine returns the first line that a program prints, or "" if it fails.
func (b *bench) firstLine(args ...string) string {
	out, err := b.output(command{Args: args})
	if err != nil {
		return ""
	}
	line, _, _ := strings.Cut(string(out), "\n")
	return strings.TrimSpace(line)
}

// procField returns a value from a file of "name: value" lines, or "".
func procField(path, name string) string {
	data, _ := os.ReadFile(path)
	for line := range strings.Lines(string(data)) {
		if key, value, _ := strings.Cut(line, ":"); strings.TrimSpace(key) == name {
			return strings.TrimSpace(value)
		}
	}
	return ""
}
