//go:build man

package main

import (
	"log"
	"os"

	"github.com/sayswho-dev/sayswho/internal/manual"
)

// With the tag "man", which only ./release sets, "sayswho man DIR DATE" writes
// the manual. That is no command of the tree, so it gets no page itself.
func init() {
	if len(os.Args) != 4 || os.Args[1] != "man" {
		return
	}
	if err := manual.Write(os.Args[2], new(app).command(), os.Args[3]); err != nil {
		log.Fatal(err)
	}
	os.Exit(0)
}
