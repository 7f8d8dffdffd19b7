package gate

import (
	"context"
	"errors"
	"time"
)

// A Verifier says whether verified excerpts support the claims made of them.
type Verifier func(ctx context.Context, input []byte) ([]byte, error)

type keeper struct{ stored string }

func newKeeper(*Gate, string) *keeper { return &keeper{} }

func (k *keeper) judge(context.Context, string, []string) error { return errors.ErrUnsupported }

func (k *keeper) result() GatekeeperResult { return GatekeeperResult{Severity: SeverityReject} }

func (k *keeper) verify(context.Context, Verifier, time.Duration, *VerifierEvaluation) {}
