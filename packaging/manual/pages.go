package main

import (
	"compress/gzip"
	"errors"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/cobra/doc"
	"github.com/spf13/pflag"
)

// writePages writes the page of cmd and of each command below it, compressed as Debian wants.
func writePages(cmd *cobra.Command, dir, version string) error {
	// O_EXCL, because "lore a b" and "lore a-b" would share a name.
	name := strings.ReplaceAll(cmd.CommandPath(), " ", "-") + ".1.gz"
	file, err := os.OpenFile(filepath.Join(dir, name), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if err != nil {
		return err
	}
	page := gzip.NewWriter(file)
	err = errors.Join(render(cmd, version, page), page.Close(), file.Close())
	for _, child := range cmd.Commands() {
		if child.IsAvailableCommand() {
			err = errors.Join(err, writePages(child, dir, version))
		}
	}
	return err
}

// render escapes the command's help in place: it is plain text, and cobra reads it as markdown.
func render(cmd *cobra.Command, version string, w io.Writer) error {
	cmd.DisableAutoGenTag = true
	if strings.Contains(cmd.Use, "[flags]") {
		cmd.DisableFlagsInUseLine = true // once it is escaped, cobra would add it again
	}
	cmd.Use, cmd.Short, cmd.Long = escape(cmd.Use), escape(cmd.Short), asMarkdown(cmd.Long)
	cmd.LocalFlags().VisitAll(func(flag *pflag.Flag) {
		_, usage := pflag.UnquoteUsage(flag)
		flag.Usage = escape(usage)
	})
	var roff strings.Builder
	if err := doc.GenMan(cmd, &doc.GenManHeader{Source: "lore " + version, Manual: "lore manual"}, &roff); err != nil {
		return err
	}
	_, err := io.WriteString(w, listOptions(roff.String()))
	return err
}

var (
	option    = regexp.MustCompile(`(?m)^(?:\.PP\n)?(\\fB-.*)\n\t`)
	noDefault = regexp.MustCompile(`(?m)\\fP=(""|\[\])?$`)
)

// listOptions hangs each option's text below its name. cobra runs the two together, and shows
// even an empty default.
func listOptions(roff string) string {
	roff = option.ReplaceAllString(roff, ".TP\n$1\n\\&")
	roff = strings.ReplaceAll(roff, "[=false]\n", "\n")
	return noDefault.ReplaceAllString(roff, `\fP=\fIVALUE\fP`)
}

var markup = regexp.MustCompile("[\\\\`*_<>\\[\\]|~&#]")

func escape(text string) string { return markup.ReplaceAllString(text, `\$0`) }

// asMarkdown lets prose flow, and keeps the layout of indented lines.
func asMarkdown(help string) string {
	const fence = "\n```\n"
	var out strings.Builder
	inBlock := false
	for line := range strings.Lines(help) {
		if isIndented := line[0] == ' ' || line[0] == '\t'; isIndented != inBlock {
			out.WriteString(fence)
			inBlock = isIndented
		}
		if !inBlock {
			line = escape(line)
		}
		out.WriteString(line)
	}
	if inBlock {
		out.WriteString(fence)
	}
	return strings.ReplaceAll(out.String(), "\n"+fence, fence)
}
