// Package fetch brings what citations name but is not here: the text of a specification, and
// files of other repositories at the commits that links name. It runs only when asked to.
//
// The addresses come from documents, so every connection goes through a [Policy].
package fetch

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"time"

	"github.com/sayswho-dev/sayswho/internal/capture"
	"github.com/sayswho-dev/sayswho/internal/git"
	"github.com/sayswho-dev/sayswho/internal/redact"
	"github.com/sayswho-dev/sayswho/internal/spec"
	"github.com/sayswho-dev/sayswho/internal/textfile"
)

// A Fetcher brings things within limits, which hold for each text and each repository.
type Fetcher struct {
	Policy
	Redactor *redact.Redactor
	Size     int64
	Time     time.Duration
}

// The usual limits.
const (
	DefaultSize = 64 << 20
	DefaultTime = 5 * time.Minute
)

// Check refuses an address that would not be contacted, as far as that shows without the network.
func (f Fetcher) Check(address string) error {
	u, err := url.Parse(address)
	if err != nil {
		return &Refusal{"it is not a URL"}
	}
	return f.CheckURL(u)
}

func (f Fetcher) limited(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeoutCause(ctx, f.Time, fmt.Errorf("not finished within the time limit of %v", f.Time))
}

func (f Fetcher) limit() textfile.Limit { return textfile.Limit{What: "download", Bytes: f.Size} }

// Text downloads a specification.
func (f Fetcher) Text(ctx context.Context, address string) ([]byte, error) {
	if err := f.Check(address); err != nil {
		return nil, err
	}
	ctx, cancel := f.limited(ctx)
	defer cancel()
	got, err := capture.Route{Dial: f.dial, Follow: f.CheckURL, Limit: f.limit()}.URL(ctx, address, f.Redactor)
	if err == nil && got.Format != capture.Text && spec.IsPlain(address) {
		// It may be a page that asks us to sign in, against which every quote would seem false.
		return nil, errors.New("the server sent a web page in place of the text")
	}
	return got.Text, err
}

// Files brings some files of each of some revisions into the store of a repository at dir.
// It returns why any revision was not brought. An error means that none was.
func (f Fetcher) Files(ctx context.Context, address, dir string, files map[string][]string) (map[string]error, error) {
	if err := f.Check(address); err != nil {
		return nil, err
	}
	ctx, cancel := f.limited(ctx)
	defer cancel()
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	proxy, err := openTunnel(ctx, f.Policy, f.limit(), stop)
	if err != nil {
		return nil, err
	}
	failed, err := git.Remote{Address: address, Proxy: proxy}.Bring(ctx, dir, files)
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	for revision, why := range failed {
		if isLacking(why) {
			failed[revision] = errors.New("the server does not have it, so fetching again is no use: " +
				"correct the link, or name a clone that has it under [sources]")
		}
	}
	return failed, err
}

// isLacking reports whether a server said that it has no such commit or tag.
func isLacking(err error) bool {
	return strings.Contains(err.Error(), "not our ref") || strings.Contains(err.Error(), "couldn't find remote ref")
}
