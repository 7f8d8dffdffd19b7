package main

import (
	"github.com/spf13/cobra"

	"github.com/sayswho-dev/sayswho/evidence"
	"github.com/sayswho-dev/sayswho/internal/catalog"
	"github.com/sayswho-dev/sayswho/internal/project"
)

// observationFlags name part of a page in a file of observations.
type observationFlags struct{ cited catalog.Observation }

func (f *observationFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.cited.Path, "observation", "", "cite part of a page in the `FILE` that sayswho observe wrote")
	flags.StringVar(&f.cited.Role, "role", "", "the `ROLE` of the page's element")
	flags.StringVar(&f.cited.Name, "name", "", "the accessible `NAME` of the page's element")
	flags.StringVar(&f.cited.Output, "output", "", "the `KEY` of the page's output, instead of an element")
	decisionsFlag(cmd)
}

// read returns nil if none of the flags was given.
func (f *observationFlags) read(c ledgerCall) *catalog.Observation {
	if !c.anyOf("observation", "role", "name", "output") {
		return nil
	}
	cited := f.cited
	if cited.Path != "" {
		cited.Path = c.fromRoot(c.project, cited.Path)
	}
	return &cited
}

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
		records, err := a.readObservations(p, name)
		if err != nil {
			return nil, err
		}
		newer = append(newer, records...)
	}
	return p.WithObservations(newer), nil
}
