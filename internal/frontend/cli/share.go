package cli

import (
	"encoding/json"
	"strings"

	"github.com/spf13/cobra"

	"lore/internal/frontend/terminal"
	"lore/internal/text/redact"
)

func addShareFlag(cmd *cobra.Command) *bool {
	return cmd.Flags().Bool("share", false, "also mask home folders, and report what was masked")
}

// writeDocument calls write, which renders a document in the given format, or as JSON under --json.
// A document to share is held back until it is finished, and masked as a whole. Otherwise write is given nil.
func (a *app) writeDocument(isShared bool, format redact.Format, write func(*redact.Sharing) error) error {
	if !isShared {
		return write(nil)
	}
	sharing := redact.NewSharing(a.call.Config().Home)
	document, err := a.capture(func() error { return write(sharing) })
	if err != nil {
		return err
	}
	if a.json {
		document, err = shareJSON(document, sharing)
	} else {
		document = sharing.Document(document, format)
	}
	if err != nil {
		return err
	}
	if _, err := a.out.WriteString(document); err != nil {
		return err
	}
	homes := when(len(sharing.Homes) > 0, " ("+terminal.Truncate(strings.Join(sharing.Homes, ", "), 200)+")")
	a.warn("masked %s and %s%s; read it before you share it, since names and other private text stay",
		terminal.Count(sharing.Secrets, "secret"), terminal.Count(sharing.HomePaths, "home path"), homes)
	return nil
}

// capture returns what write prints. That is laid out as for a file, so no colour or line break falls within a path.
func (a *app) capture(write func() error) (string, error) {
	var printed strings.Builder
	out := a.out
	defer func() { a.out = out }()
	a.out = terminal.NewPlainOutput(&printed)
	if err := write(); err != nil {
		return "", err
	}
	err := a.out.Flush()
	return printed.String(), err
}

// shareJSON masks an indented object, and adds the counts to it as "masked".
func shareJSON(document string, sharing *redact.Sharing) (string, error) {
	document = escapeHidden(sharing.Document(document, redact.JSON))
	counts, err := json.MarshalIndent(sharing, "  ", "  ")
	if err != nil {
		return "", err
	}
	const end = "\n}\n"
	return strings.TrimSuffix(document, end) + ",\n  \"masked\": " + string(counts) + end, nil
}
