package markup

import "testing"

func TestPlainIsOnlyTheProse(t *testing.T) {
	const source = "## Why\n\nUse **a**`_b`\nand [[c|d]] <T>.\n\n- [e](f.md)\n- g\n\n```\ncode\n```\n"
	if got := New(wiki).Plain(source); got != "Use a_b and d <T>. e g" {
		t.Errorf("it is %q", got)
	}
}
