package sayswho

import (
	"context"

	"github.com/sayswho-dev/sayswho/check"
)

// catalogCheck returns what the project's catalog adds to a check.
func (p *Project) catalogCheck(context.Context, check.Options) (check.Extra, error) {
	return check.Extra{}, nil
}
