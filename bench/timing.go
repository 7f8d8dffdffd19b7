package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"
)

// A job is some commands that are timed as one, and the result.
type job struct {
	commands []command
	prepare  func() error // optional; runs before each timing, off the clock

	cost // set by measure
}

func jobOf(commands ...command) *job { return &job{commands: commands} }

// inCPU returns a job whose time is the processor time of j, for a ratio of those.
func (j *job) inCPU() *job { return &job{cost: cost{Wall: j.CPU}} }

// A cost is what a job took.
type cost struct {
	Wall time.Duration
	// CPU is the processor time of the commands and their children.
	CPU time.Duration
	// Peak is the resident bytes of the largest single process, children
	// included, or 0 if the system does not tell.
	Peak int64
}

// measure gives each job its median time and its highest peak. The jobs take
// turns, so that a busy spell on the machine falls on all of them alike.
func (b *bench) measure(jobs ...*job) error {
	walls := make([][]time.Duration, len(jobs))
	cpus := make([][]time.Duration, len(jobs))
	for range b.runs {
		for i, j := range jobs {
			c, err := b.timeOnce(j)
			if err != nil {
				return err
			}
			walls[i] = append(walls[i], c.Wall)
			cpus[i] = append(cpus[i], c.CPU)
			j.Peak = max(j.Peak, c.Peak)
		}
	}
	for i, j := range jobs {
		j.Wall = median(walls[i])
		j.CPU = median(cpus[i])
	}
	return nil
}

func median(d []time.Duration) time.Duration {
	slices.Sort(d)
	return (d[(len(d)-1)/2] + d[len(d)/2]) / 2
}

// timeOnce has a fresh copy of this program start the commands. A child's peak
// memory starts from its parent's, and this process holds whole inputs.
func (b *bench) timeOnce(j *job) (cost, error) {
	if j.prepare != nil {
		if err := j.prepare(); err != nil {
			return cost{}, err
		}
	}
	self, err := os.Executable()
	if err != nil {
		return cost{}, err
	}
	request, err := json.Marshal(j.commands)
	if err != nil {
		return cost{}, err
	}
	var reply bytes.Buffer
	if _, err := (command{Args: []string{self, stopwatchArg}}).run(b.env, bytes.NewReader(request), &reply); err != nil {
		return cost{}, err
	}
	var c cost
	err = json.Unmarshal(reply.Bytes(), &c)
	return c, err
}

// stopwatchArg makes this program run stopwatch instead of the suites.
const stopwatchArg = "-stopwatch"

// stopwatch runs the commands on standard input, and prints their cost.
func stopwatch() error {
	var commands []command
	if err := json.NewDecoder(os.Stdin).Decode(&commands); err != nil {
		return fmt.Errorf("reading the commands to time: %w", err)
	}
	var total cost
	start := time.Now()
	for _, c := range commands {
		done, err := c.run(nil, nil, nil)
		if err != nil {
			return err
		}
		total.Peak = max(total.Peak, peakMemory(done.ProcessState))
		total.CPU += done.ProcessState.UserTime() + done.ProcessState.SystemTime()
	}
	total.Wall = time.Since(start)
	return json.NewEncoder(os.Stdout).Encode(total)
}

// runningPeak returns the peak memory of a live process, or 0 off Linux. What a
// process reports at its exit would count this program's size when it forked.
func runningPeak(pid int) int64 {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	_, line, _ := strings.Cut(string(status), "VmHWM:")
	var kib int64
	_, _ = fmt.Sscan(line, &kib)
	return kib << 10
}
