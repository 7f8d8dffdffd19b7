package main

import (
	"fmt"
	"strings"
	"time"
)

const (
	kb = 1000
	mb = 1000 * kb
)

// A report prints figures as they come, and counts the targets missed.
type report struct{ missed int }

func (r *report) row(name, value, target, verdict string) {
	fmt.Println(strings.TrimRight(fmt.Sprintf("  %-54s %-30s %-14s %s", name, value, target, verdict), " "))
}

// figure prints a value beside its target.
func (r *report) figure(name, value, target string, met bool) {
	verdict := "met"
	if !met {
		verdict = "MISSED"
		r.missed++
	}
	r.row(name, value, target, verdict)
}

// info prints a value that has no target.
func (r *report) info(name, value string) { r.row(name, value, "", "") }

func (r *report) note(format string, args ...any) { fmt.Printf("  "+format+"\n", args...) }

// list prints the cases behind a figure.
func (r *report) list(items []string) {
	for _, item := range items {
		r.note("    %s", item)
	}
}

// atLeast prints how many of total were right, where least must be.
func (r *report) atLeast(name string, right, total, least int) {
	target := fmt.Sprint("at least ", least)
	if least == total {
		target = "all"
	}
	r.figure(name, outOf(right, total), target, right >= least)
}

// ratio prints the time of j, which may be limit times that of base.
func (r *report) ratio(name string, j, base *job, limit float64) {
	r.figure(name, compare(j, base), fmt.Sprintf("at most %gx", limit), float64(j.Wall) <= limit*float64(base.Wall))
}

const unmeasured = "not measured on this system"

// memory prints the peak of j, which must be under limit bytes.
func (r *report) memory(name string, j *job, limit int64) {
	if j.Peak == 0 {
		r.info(name, unmeasured)
		return
	}
	r.figure(name, megabytes(j.Peak), "under "+megabytes(limit), j.Peak < limit)
}

func compare(j, base *job) string {
	return fmt.Sprintf("%.2fx (%s / %s)", float64(j.Wall)/float64(base.Wall), duration(j.Wall), duration(base.Wall))
}

func duration(d time.Duration) string {
	if d < time.Second {
		return fmt.Sprintf("%.1f ms", d.Seconds()*1000)
	}
	return fmt.Sprintf("%.2f s", d.Seconds())
}

func megabytes(n int64) string { return fmt.Sprintf("%.0f MB", float64(n)/mb) }

func outOf(n, total int) string { return fmt.Sprintf("%d of %d", n, total) }
