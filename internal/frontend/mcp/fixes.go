package mcp

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"lore/internal/answer/search"
	"lore/internal/frontend/render"
	"lore/internal/service"
)

type fixesInput struct {
	Error   string `json:"error,omitempty" jsonschema:"the error's text; without it, the newest fixes"`
	Command string `json:"command,omitempty" jsonschema:"instead: words of a command, for the forms of it that worked"`
	filters
	Limit int  `json:"limit,omitempty"`
	Full  bool `json:"full,omitempty" jsonschema:"every step, and whole diffs and commands"`
	paging
}

func fixesTool(ctx context.Context, call *service.Call, in fixesInput) (string, error) {
	errorText := strings.TrimSpace(in.Error)
	switch {
	case in.Command != "" && errorText != "":
		return "", errors.New("give error or command, and not both")
	case len(errorText) > search.MaxQuery:
		return "", fmt.Errorf("the error is %d bytes long, and the limit is 8 KiB; give the lines that name it", len(errorText))
	}
	q, err := in.question(call.Now(), in.Limit)
	if err != nil {
		return "", err
	}
	q.full = in.Full
	if in.Command != "" {
		return textOf(service.Commands(in.Command), (*render.Writer).Commands).quoted(ctx, call, q, in.paging)
	}
	return textOf(service.Fixes(errorText), (*render.Writer).Fixes).quoted(ctx, call, q, in.paging)
}
