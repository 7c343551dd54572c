package claude

import "testing"

func TestTheTextOfAReport(t *testing.T) {
	for _, c := range []struct {
		name     string
		clean    func(string) string
		in, want string
	}{
		{"escaped", unescapeResult, "a &lt; b &amp;&amp; c", "a < b && c"},
		{"escaped twice", unescapeResult, "write &amp;lt;", "write &lt;"},
		{"from a release that did not escape", unescapeResult, "turn < into &lt;", "turn < into &lt;"},
		{"whole JSON", readableJSON, `[{"why":"one\ntwo"}]`, "why: one\ntwo"},
		{"JSON cut short", readableJSON, `[{"a":1,"why":"one\ntw\` + truncationMark + "9)", "a: 1\nwhy: one\ntw" + truncationMark + "9)"},
		{"prose cut short", readableJSON, "[x] one" + truncationMark + "9)", "[x] one" + truncationMark + "9)"},
		{"the client's warning", func(s string) string { return newReport("a", "", "", s).Text }, "[harness: beware]\n\nDone.", "Done."},
		{"id and usage", withoutReceipt, "Done.\n\nagentId: a1\n<usage>tool_uses: 2</usage>", "Done."},
		{"id alone", withoutReceipt, "Done.\n\nagentId: a1 (use it to continue this agent)", "Done."},
		{"usage alone", withoutReceipt, "Done.\n\n<usage>tool_uses: 2</usage>", "Done."},
		{"about the field", withoutReceipt, "Missing:\n\nagentId: in two files", "Missing:\n\nagentId: in two files"},
	} {
		if got := c.clean(c.in); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}
