package app

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/warpdesk/warpdesk/engine"
)

// offerCompare gives a command that runs a job the flag --compare.
func (p *program) offerCompare(cmd *cobra.Command) *cobra.Command {
	cmd.Flags().BoolVar(&p.flags.compare, "compare", false, "afterwards, run the job on a GPU and on the CPU, and compare their times and results")
	return cmd
}

// sayUsage tells where a job ran, and with --compare, how it does on a card.
func (p *program) sayUsage(ctx context.Context, usage engine.Usage) error {
	for _, warning := range usage.Warnings {
		p.say("warning: %s", warning)
	}
	p.say("%v", usage)
	if !p.flags.compare {
		if usage.IdleCard != "" {
			p.say("Add --compare to run it on %s too.", usage.IdleCard)
		}
		return nil
	}
	bar := p.progress("Comparing")
	c, err := usage.Compare(ctx, bar.set)
	if bar.close(); err != nil {
		return err
	}
	for _, warning := range c.Card.Warnings {
		p.say("warning: %s", warning)
	}
	if p.say("%v", c); !c.Same {
		return failure{errors.New("the card and the CPU disagree; run warpdesk doctor")}
	}
	return nil
}
