//go:build nogui

package app

import (
	"errors"

	"github.com/spf13/cobra"
)

func (*program) window(*cobra.Command, []string) error {
	return failure{errors.New("this build has no window (it was made with the tag nogui); 'warpdesk --help' lists the commands")}
}
