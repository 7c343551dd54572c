package diff

import (
	"strings"

	"github.com/aymanbagabas/go-udiff"
)

// Unified returns the hunks of a unified diff of two whole files, with their line numbers. It is ""
// if they are the same.
func Unified(before, after string) (string, error) {
	const headerLines = 2 // which name the files
	whole, err := udiff.ToUnified("", "", before, udiff.Lines(before, after), udiff.DefaultContextLines)
	if err != nil || whole == "" {
		return "", err
	}
	return strings.SplitN(whole, "\n", headerLines+1)[headerLines], nil
}
