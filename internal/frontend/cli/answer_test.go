package cli

import (
	"testing"

	"lore/internal/service"
)

func TestEveryHintHasWords(t *testing.T) {
	for kind := range service.HintKinds {
		if new(app).word(service.Hint{Kind: kind}) == "" {
			t.Errorf("the command line has no words for the hint of kind %d", kind)
		}
	}
}
