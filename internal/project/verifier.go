package project

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/sayswho-dev/sayswho/gate"
	"github.com/sayswho-dev/sayswho/internal/config"
	"github.com/sayswho-dev/sayswho/internal/durable"
	"github.com/sayswho-dev/sayswho/internal/git"
	"github.com/sayswho-dev/sayswho/internal/store"
	"github.com/sayswho-dev/sayswho/internal/verifier"
	"github.com/sayswho-dev/sayswho/internal/verifier/chat"
)

// Verifier returns the endpoint that the options name, or else the settings. Its URL is empty if neither does.
func (p *Project) Verifier() verifier.Endpoint {
	set := p.config.Gate.Verifier()
	return verifier.Endpoint{URL: cmp.Or(p.verifier.URL, set.URL), Model: cmp.Or(p.verifier.Model, set.Model)}
}

// VerifierAwaitsLeave reports whether only the settings name the verifier's address, and the
// user has not allowed it. The settings come with whatever repository is cloned.
func (p *Project) VerifierAwaitsLeave() bool {
	if p.verifier.URL != "" || p.config.Gate.VerifierURL == "" {
		return false
	}
	file, err := p.allowance(p.config.Gate.VerifierURL)
	if err == nil {
		_, err = os.Stat(file)
	}
	return err != nil
}

// verifierOver returns the verifier for a gate over a store, or nil.
func (p *Project) verifierOver(db store.Store) gate.Verifier {
	// A server judges answers itself, by its own settings.
	_, isServer := db.(store.Judge)
	if p.Verifier().URL == "" || isServer && p.verifier.URL == "" {
		return nil
	}
	ask := chat.Verifier(p.Verifier(), os.Getenv(verifier.KeyVariable))
	return func(ctx context.Context, input []byte) ([]byte, error) {
		if p.VerifierAwaitsLeave() {
			return nil, errors.New("it was not asked, since the user has not allowed the address in " + config.Name)
		}
		return ask(ctx, input)
	}
}

// Allow lets this project, at this place, contact the address that its settings name.
func (p *Project) Allow(url string) error {
	if url == "" || url != p.config.Gate.VerifierURL {
		return fmt.Errorf("that is not the verifier_url in this project's %s", config.Name)
	}
	file, err := p.allowance(url)
	if err == nil {
		err = os.MkdirAll(filepath.Dir(file), 0o700)
	}
	if err != nil {
		return fmt.Errorf("cannot keep the allowance: %w", err)
	}
	return durable.WriteFile(file, []byte(p.root+"\n"+url+"\n"))
}

// Disallow takes back an allowance.
func (p *Project) Disallow(url string) error {
	file, err := p.allowance(url)
	if err == nil {
		err = os.Remove(file)
	}
	if errors.Is(err, fs.ErrNotExist) {
		return errors.New("that address is not allowed for this project")
	}
	return err
}

// allowance returns the file that is there if the user has allowed this project an address.
func (p *Project) allowance(url string) (string, error) {
	dir, err := os.UserConfigDir()
	if err != nil {
		return "", err
	}
	top := p.root
	if repo := git.Discover(p.root); repo != nil {
		top = repo.Dir
	}
	if within, err := filepath.Rel(top, resolved(dir)); err == nil && filepath.IsLocal(within) {
		return "", fmt.Errorf("the folder of your settings, %s, is inside the project, which could then allow itself; use --verifier-url", dir)
	}
	return filepath.Join(dir, "sayswho", "allowed", fmt.Sprintf("%x", sha256.Sum256([]byte(p.root+"\x00"+url)))), nil
}

// resolved follows the symbolic links in as much of a path as exists.
func resolved(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	if filepath.Dir(path) == path {
		return path
	}
	return filepath.Join(resolved(filepath.Dir(path)), filepath.Base(path))
}
