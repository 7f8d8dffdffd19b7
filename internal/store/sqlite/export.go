package sqlite

import (
	"context"
	"strings"

	"github.com/sayswho-dev/sayswho/internal/store"
)

// A projectRow has the project in one more column, the last.
type projectRow struct {
	row
	project *string
}

func (r projectRow) Scan(dest ...any) error { return r.row.Scan(append(dest, r.project)...) }

// Export yields the rows of every project, in the order of recording.
func (s *Store) Export(ctx context.Context, call func(project string, v store.Invocation) error, run func(project string, e store.Evaluation) error) error {
	var project string
	all := func(query string) string {
		return strings.Replace(query, " FROM ", ", project FROM ", 1) + " ORDER BY seq"
	}
	err := s.each(ctx, all(invocationRow), func(r row) error {
		v, err := scanInvocation(projectRow{r, &project})
		if err != nil {
			return err
		}
		return call(project, v)
	})
	if err != nil {
		return err
	}
	return s.each(ctx, all(evaluationRow), func(r row) error {
		e, err := scanEvaluation(projectRow{r, &project})
		if err != nil {
			return err
		}
		return run(project, e)
	})
}
