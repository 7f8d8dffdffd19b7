package shell

import (
	"slices"
	"strings"
)

// Options are a command's arguments, read as getopt would.
type Options struct {
	// Flags has each flag, such as "-n" or "--lines", with its values. A number
	// that stands as a flag, as in head -20, is a value of "-#".
	Flags map[string][]string
	// Operands are the other arguments.
	Operands []string
}

// Options reads c's arguments. valued names the flags that take a value.
func (c Command) Options(valued ...string) Options {
	o := Options{Flags: map[string][]string{}}
	args := c.Args
	add := func(flag, value string) {
		if value == "" && slices.Contains(valued, flag) && len(args) > 0 {
			value, args = args[0], args[1:]
		}
		o.Flags[flag] = append(o.Flags[flag], value)
	}
	for len(args) > 0 {
		arg := args[0]
		args = args[1:]
		switch {
		case arg == "--":
			o.Operands = append(o.Operands, args...)
			return o
		case len(arg) < 2 || arg[0] != '-':
			o.Operands = append(o.Operands, arg)
		case arg[1] == '-':
			flag, value, _ := strings.Cut(arg, "=")
			add(flag, value)
		case strings.Trim(arg[1:], "0123456789") == "":
			add("-#", arg[1:])
		default:
			for i := 1; i < len(arg); i++ {
				flag := "-" + arg[i:i+1]
				if slices.Contains(valued, flag) {
					add(flag, arg[i+1:])
					break
				}
				add(flag, "")
			}
		}
	}
	return o
}

// Has reports whether any of some flags is given.
func (o Options) Has(flags ...string) bool {
	return slices.ContainsFunc(flags, func(flag string) bool { return o.Flags[flag] != nil })
}

// Value returns the last value of the first of some flags that is given, or "".
func (o Options) Value(flags ...string) string {
	for _, flag := range flags {
		if values := o.Flags[flag]; values != nil {
			return values[len(values)-1]
		}
	}
	return ""
}

// Only reports whether no flag is given but some.
func (o Options) Only(flags ...string) bool {
	for flag := range o.Flags {
		if !slices.Contains(flags, flag) {
			return false
		}
	}
	return true
}
