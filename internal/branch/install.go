package branch

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/sayswho-dev/sayswho/internal/durable"
	"github.com/sayswho-dev/sayswho/internal/textfile"
	"github.com/sayswho-dev/sayswho/internal/wording"
)

// DriverCommand is the subcommand that git runs, with %O %A %B %P.
const DriverCommand = "merge-driver"

const driverName = "sayswho"

// asText leaves conflict markers if the shell cannot find the program, as in an
// editor with its own PATH. Git would leave only our side, which looks merged.
const asText = " || { test $? = 127 && git merge-file %A %O %B; exit 1; }"

// An Installation says what Install had to do.
type Installation struct {
	// Driver is whether git now merges the catalog. It is false outside git.
	Driver bool `json:"merge_driver"`
	// Attributes is the file that was added to, and should be committed.
	Attributes string `json:"attributes,omitzero"`
}

// Install makes git merge the catalog with this program. The attribute is
// committed, but git takes the driver only from each clone's own configuration.
func (t *Tree) Install(ctx context.Context) (Installation, error) {
	if t.repo == nil || t.repo.Bare {
		return Installation{}, nil
	}
	done := Installation{Driver: true}
	for _, s := range [][2]string{{"name", "sayswho claims catalog"}, {"driver", program() + " " + DriverCommand + " %O %A %B %P" + asText}} {
		if key := "merge." + driverName + "." + s[0]; t.repo.Setting(ctx, key) != s[1] {
			if err := t.repo.Configure(ctx, key, s[1]); err != nil {
				return Installation{}, fmt.Errorf("cannot set up the merge driver: %w", err)
			}
		}
	}
	if t.repo.Attribute(ctx, t.path, "merge") == driverName {
		return done, nil
	}
	done.Attributes = filepath.ToSlash(filepath.Join(filepath.Dir(t.ledger.Name()), ".gitattributes"))
	if err := addAttribute(t.ledger.Path()); err != nil {
		return Installation{}, fmt.Errorf("cannot write %s: %w", done.Attributes, err)
	}
	return done, nil
}

// program returns how a shell can start this program. Its bare name survives an
// upgrade, so that is used if it leads here.
func program() string {
	self, err := os.Executable()
	if err != nil {
		return driverName
	}
	found, _ := exec.LookPath(driverName)
	a, errA := os.Stat(self)
	b, errB := os.Stat(found)
	if cmp.Or(errA, errB) == nil && os.SameFile(a, b) {
		return driverName
	}
	return strings.ReplaceAll(wording.ShellWord(filepath.ToSlash(self)), "%", "%%")
}

// addAttribute appends a line to the .gitattributes beside the catalog.
func addAttribute(catalog string) error {
	const name = ".gitattributes"
	dir, err := os.OpenRoot(filepath.Dir(catalog))
	if err != nil {
		return err
	}
	defer dir.Close()
	pattern := "/" + strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`).Replace(filepath.Base(catalog))
	if strings.ContainsAny(pattern, " \t\"") {
		pattern = strconv.Quote(pattern)
	}
	line, end := pattern+" merge="+driverName, "\n"
	old, err := textfile.Read(dir, name, textfile.Document)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return durable.Create(dir, name, []byte(line+end))
	case err != nil:
		return err
	case bytes.IndexByte(old, 0) >= 0:
		return errors.New("it is not UTF-8, so git cannot read it either")
	case bytes.Contains(old, []byte("\r\n")):
		end = "\r\n"
	}
	if len(old) > 0 && !bytes.HasSuffix(old, []byte("\n")) {
		line = end + line
	}
	return durable.Replace(dir, name, old, []byte(string(old)+line+end))
}
