package main

import (
	"github.com/spf13/cobra"

	"github.com/sayswho-dev/sayswho/evidence"
	"github.com/sayswho-dev/sayswho/internal/project"
)

// newerFlag lets a command that rechecks evidence be given newer observations.
func newerFlag(cmd *cobra.Command) {
	cmd.Flags().StringArray("observation", nil, "compare evidence of pages with the newer observation in `FILE`; may be repeated")
	decisionsFlag(cmd)
}

// withNewer applies newerFlag, if cmd has it.
func (a *app) withNewer(cmd *cobra.Command, p *project.Project) (*project.Project, error) {
	names, _ := cmd.Flags().GetStringArray("observation") // none where the flag cites one file
	var newer []evidence.Record
	for _, name := range names {
		records, err := a.readObservations(p.Observer(), name)
		if err != nil {
			return nil, err
		}
		newer = append(newer, records...)
	}
	return p.WithObservations(newer), nil
}
