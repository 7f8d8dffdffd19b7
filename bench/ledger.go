package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/sayswho-dev/sayswho/internal/catalog"
	"github.com/sayswho-dev/sayswho/internal/project"
)

func runLedger(b *bench, dir string) error {
	if !installed("jq") {
		return skip("jq is not installed")
	}
	small, _, err := ledgerJob(b, filepath.Join(dir, "10000"), 10_000)
	if err != nil {
		return err
	}
	large, size, err := ledgerJob(b, filepath.Join(dir, "100000"), 100_000)
	if err != nil {
		return err
	}
	jq := jobOf(command{Dir: small.commands[0].Dir, Args: []string{"jq", ".", "claims.json"}})
	if err := b.measure(jq, small, large); err != nil {
		return err
	}
	b.ratio("evidence add among 10,000 claims / jq .", small, jq, 1)
	b.ratio("the same among 100,000 / among 10,000", large, small, 12)
	b.memory("memory for 100,000 claims, in a file of "+megabytes(size), large, 6*size)
	return nil
}

// ledgerJob makes a repository with a catalog of n grounded claims, and returns
// the job of adding evidence to it, and its size.
func ledgerJob(b *bench, dir string, n int) (*job, int64, error) {
	catalog := filepath.Join(dir, "claims.json")
	if err := os.Mkdir(dir, 0o755); err != nil {
		return nil, 0, err
	}
	if err := os.WriteFile(filepath.Join(dir, "client.go"), []byte("package client\n\n// maxAttempts bounds the retries of one request.\nconst maxAttempts = 3\n"), 0o644); err != nil {
		return nil, 0, err
	}
	if err := b.runAll(git(dir, "init", "-q"), git(dir, "add", "."), git(dir, "-c", "user.name=Bench", "-c", "user.email=bench@example.org", "commit", "-qm", "start")); err != nil {
		return nil, 0, err
	}
	if err := writeCatalog(dir, n); err != nil {
		return nil, 0, err
	}
	add := b.sayswho(dir, "evidence", "add", "CLM-0001", "--file", "client.go", "--lines", "4")
	if err := b.runAll(b.sayswho(dir, "seal", "--adopt"), add); err != nil {
		return nil, 0, err
	}

	// The time means nothing unless every seal is checked, the last one too.
	sound, err := os.ReadFile(catalog)
	if err != nil {
		return nil, 0, err
	}
	edited := strings.Replace(string(sound), fmt.Sprintf("Claim %d:", n), "Claim 0:", 1)
	if err := os.WriteFile(catalog, []byte(edited), 0o644); err != nil {
		return nil, 0, err
	}
	if err := b.runAll(add.exits(1)); err != nil {
		return nil, 0, err
	}
	return jobOf(add), int64(len(sound)), os.WriteFile(catalog, sound, 0o644)
}

// writeCatalog grounds one claim, and writes n unsealed variations of it.
func writeCatalog(dir string, n int) error {
	p, err := project.Open(dir, project.Options{})
	if err != nil {
		return err
	}
	l := p.Ledger("claims.json")
	d, err := l.Ground(context.Background(), catalog.Fields{Statement: new("s"), Tags: []string{"area:net"}},
		catalog.Grounds{Auditor: "bench", Citation: catalog.Citation{Path: "client.go", Lines: &catalog.Lines{Start: 3, End: 4}}})
	if err != nil {
		return err
	}
	claims := make([]catalog.Entry, n)
	for i := range claims {
		e, item, v := *d.Entry, d.Entry.Evidence[0], d.Verdicts[0]
		e.ID, e.UID, e.Seal = catalog.ID(fmt.Sprintf("CLM-%04d", i+1)), "", nil
		e.Statement = fmt.Sprintf("Claim %d: the client gives up on a request after three attempts", i+1)
		item.ID, item.UID, item.Seal = catalog.ID(fmt.Sprintf("EVD-%04d", i+1)), "", nil
		v.EvidenceIDs, v.UID, v.Seal = []catalog.ID{item.ID}, "", nil
		if e.Evidence, e.Verdicts = []catalog.Evidence{item}, []catalog.Verdict{v}; i > 0 {
			e.DerivedFrom = []catalog.ID{claims[i/10].ID}
		}
		claims[i] = e
	}
	text, err := json.Marshal(map[string]any{"schema_version": 1, "next_claim_seq": n + 1, "next_evidence_seq": n + 1, "claims": claims})
	if err != nil {
		return err
	}
	return os.WriteFile(l.Path(), text, 0o644)
}
