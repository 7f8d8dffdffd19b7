package main

import (
	"errors"
	"strconv"
	"strings"
	"time"
)

// A moment is a flag that takes an age, a date or a time.
type moment struct {
	time.Time
	given string
}

func (m *moment) String() string { return m.given }
func (m *moment) Type() string   { return "AGE" }

func (m *moment) Set(value string) error {
	m.given = value
	for _, layout := range []string{time.RFC3339, time.DateOnly} {
		if t, err := time.ParseInLocation(layout, value, time.Local); err == nil {
			m.Time = t
			return nil
		}
	}
	age, err := time.ParseDuration(value)
	for suffix, days := range map[string]int{"d": 1, "w": 7} {
		if count, ok := strings.CutSuffix(value, suffix); ok {
			if n, bad := strconv.ParseUint(count, 10, 16); bad == nil {
				m.Time = time.Now().UTC().AddDate(0, 0, -days*int(n))
				return nil
			}
		}
	}
	if err != nil || age < 0 {
		return errors.New("it must be an age such as 12h, 30d or 8w, or a date such as 2026-03-01")
	}
	m.Time = time.Now().Add(-age)
	return nil
}
