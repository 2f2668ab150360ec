package app

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/warpdesk/warpdesk/engine"
)

// offerCompare gives a command that runs a job the flag --compare.
func (p *program) offerCompare(cmd *cobra.Command) *cobra.Command {
	compare := cmd.Flags().Bool("compare", false, "afterwards, run the job on a GPU and on the CPU, and compare their times and results")
	cmd.PostRunE = func(cmd *cobra.Command, _ []string) error {
		if *compare {
			return p.compare(cmd.Context())
		}
		if p.usage.IdleCard != "" {
			p.say("Add --compare to run it on %s too.", p.usage.IdleCard)
		}
		return nil
	}
	return cmd
}

// sayUsage tells where the command's job ran.
func (p *program) sayUsage(usage engine.Usage) {
	p.usage = usage
	p.warn(usage.Warnings)
	p.say("%v", usage)
}

func (p *program) warn(warnings []string) {
	for _, warning := range warnings {
		p.say("warning: %s", warning)
	}
}

func (p *program) compare(ctx context.Context) error {
	bar := p.progress("Comparing")
	c, err := p.usage.Compare(ctx, bar.set)
	if bar.close(); err != nil {
		return err
	}
	p.warn(c.Card.Warnings)
	if p.say("%v", c); c.Disagree() {
		return failure{errors.New("the card and the CPU disagree; run warpdesk doctor")}
	}
	return nil
}
