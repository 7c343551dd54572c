package mcp

import (
	"testing"

	"lore/internal/service"
)

func TestEveryHintHasWords(t *testing.T) {
	for kind := range service.HintKinds {
		if word(service.Hint{Kind: kind}) == "" {
			t.Errorf("MCP has no words for the hint of kind %d", kind)
		}
	}
}
