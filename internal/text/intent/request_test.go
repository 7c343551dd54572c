package intent

import (
	"slices"
	"strings"
	"testing"

	"lore/internal/transcript"
)

func TestCueOfAPrompt(t *testing.T) {
	for want, prompts := range map[Cue][]string{
		Assent: {
			"yes", "Yep, and rename it too", "1+3", "b", "2, without the cache", "go ahead", "ok", "Make it so!", "let's do the second approach",
			"ok, go for it, on a fresh branch", "sí", "Ja, bitte", "да", "好的", "はい、お願いします", "👍", "Yes. " + strings.Repeat("Then tidy the exporter. ", 9),
		},
		Resumption:  {"continue", "please carry on", "keep going", "继续", "weiter"},
		Terse:       {"hi", "thanks", "commit this", "2 widgets overlap", "no", "si falla, avisa", "ok, document the exporter", "1. tidy the docs\n2. tag a release"},
		None:        {"why is the cache cold?", "what do you think?", "/etc/hosts lacks the staging name, so the deploy script cannot reach it from a fresh laptop"},
		BareCommand: {"/clear"},
		FullCommand: {"/goal ship the exporter"},
		FromClient:  {"Operation stopped by hook: busy", "<task-notification>done</task-notification>"},
	} {
		for _, prompt := range prompts {
			if got := CueOf(transcript.Prompt, prompt); got != want {
				t.Errorf("%q has cue %d, want %d", prompt, got, want)
			}
		}
	}
}

func TestSubstanceOf(t *testing.T) {
	for want, texts := range map[Substance][]string{
		Empty:    {"", "hello there", "let's discuss", "commit and push please", "open a draft PR", "ship it", "gracias", "好的"},
		Routine:  {"fix the failing tests", "review PR #12", "look at ABC-123", "https://example.com/a/pull/7", "fix the exporter"},
		Specific: {"add dark mode", "why does the cache miss?", "añade paginación a los pedidos", "给订单列表加上分页"},
	} {
		for _, text := range texts {
			if got := SubstanceOf(text); got != want {
				t.Errorf("%q has substance %d, want %d", text, got, want)
			}
		}
	}
}

func TestTyped(t *testing.T) {
	review := "The `flushQueue` helper drops its lock before the write has finished, so a second caller can interleave records. " +
		"The handler should not rely on that ordering. Consider holding the lock until the write returns, or copying the buffer beforehand instead."
	for text, want := range map[string][]string{
		"1. Keep the API. Then tag it.":                            {"1. Keep the API.", "Then tag it."},
		"不要改接口。先写测试":                                               {"不要改接口。", "先写测试"},
		"look at this:\n\"\"\"\nnever do that\n\"\"\"\nand fix it": {"look at this:", "and fix it"},
		"it died\n2026-01-02 10:00:01 must not be nil\n\nwhy?":     {"it died", "why?"},
		"it logs {\"msg\":\"do not retry\"}":                       {"it logs"},
		"Do this.\n## Steps\nNever skip one.":                      {"Do this."},
		"1. Medium: never closes the file":                         nil,
		review:                                                     nil,
		"from my colleague:\nI think " + review:                    {"from my colleague:"},
	} {
		if got := Typed(text); !slices.Equal(got, want) {
			t.Errorf("%q\n got %q\nwant %q", text, got, want)
		}
	}
}

const menu = `The export is slow because each row opens a connection.

1. **Pool the connections** in the database layer
2. **Batch the rows** by thousands per query
3. Stream the CSV straight to the client

Which would you like?`

func TestAccepted(t *testing.T) {
	const pool, batch, stream = "1. Pool the connections in the database layer", "2. Batch the rows by thousands per query", "3. Stream the CSV straight to the client"
	for _, c := range []struct{ message, answer, want string }{
		{menu, "2", batch},
		{menu, "1+3", pool + "; " + stream},
		{menu, "do 1-3", pool + "; " + batch + "; " + stream},
		{menu, "yes, stream the CSV", stream + " … Which would you like?"},
		{menu, "all except 2", pool + "; " + stream},
		{menu, "do them all", pool + "; " + batch + "; " + stream},
		{menu, "skip 2", "The export is slow because each row opens a connection. " + pool + " " + batch + " " + stream + " Which would you like?"},
		{"### Option A: Vendor the zlib sources\n\n### Option B: Link the system zlib\n\nYour call.", "B", "Option B: Link the system zlib"},
		{"a) Vendor the zlib sources\n\nShall I pin the compiler version in the Docker image used for nightly releases?", "yes, in a minute", "Shall I pin the compiler version in the Docker image used for nightly releases?"},
		{"Done.\n\nA token bucket per tenant would smooth the bursts.\n\n```go\nx := a ? b\n```\n\nShall I do that?", "yes", "A token bucket per tenant would smooth the bursts. Shall I do that?"},
		{"1. 给查询加上索引和缓存\n2. 把导出改成异步任务\n\n选哪个？", "2", "2. 把导出改成异步任务"},
		{"Tell me more, or let me know if I should vendor the zlib sources into third_party.", "Yes. Avoid touching the Dockerfile.", "Tell me more, or let me know if I should vendor the zlib sources into third_party."},
		{"| module | coverage |\n|---|---|\n| exporter | high |\n\nShall I commit this?", "yes", "Shall I commit this?"},
		{"Rotation drops the newest segment.\n\nRisk is small, given:\n1. nightly rotation windows\n2. tiny segments\n\nFix it?", "yes",
			"Rotation drops the newest segment. Risk is small, given: 1. nightly rotation windows 2. tiny segments Fix it?"},
		{"It is on line 40.", "yeah, now add pagination to the orders", ""},
		{"```\nonly code\n```", "yes", ""},
	} {
		if got := Accepted(c.message, c.answer); got != c.want {
			t.Errorf("%q\n got %q\nwant %q", c.answer, got, c.want)
		}
	}
}

func TestTakesUp(t *testing.T) {
	check(t, func(answer string) bool { return TakesUp(menu, answer) },
		[]string{"try 2 first", "batch the rows", "igenis", "give me the thorough option"},
		[]string{"commit this", "update the changelog", "no, revert it"})
}

func TestGoal(t *testing.T) {
	for plan, want := range map[string]string{
		"Implement the following plan:\n\n# Plan: Retry uploads\n\n## Context\nThey fail on flaky links.": "Retry uploads. They fail on flaky links.",
		"Here you go:\n# Retry uploads\n## Context\nOld news.\n\n## Goal\nSurvive a dropped link.":        "Retry uploads. Survive a dropped link.",
		"## Summary\nSplit the worker in two.\n\n## Steps\n1. Move it":                                    "Split the worker in two.",
		"Split the worker in two.\n\nThen test it.":                                                       "Split the worker in two.",
	} {
		if got := Goal(plan); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestGist(t *testing.T) {
	for prompt, want := range map[string]string{
		"Hi! Please add paging\nto the orders list":                        "Please add paging to the orders list",
		"You are a careful engineer.\nPort the exporter to Rust.":          "Port the exporter to Rust.",
		"please do this\n# Plan: Retry uploads\n## Steps\nx":               "Retry uploads",
		"$ make\ncc: not found\n\nwhy does the image lack a compiler?":     "why does the image lack a compiler?",
		"review https://git.example.com/acme/shop/pull/7?w=1":              "review …/shop/pull/7",
		"a colleague says:\n\n    the exporter leaks file handles":         "a colleague says: the exporter leaks file handles",
		"Traceback (most recent call last):\n  File \"a.py\"\nKeyError: 1": "",
	} {
		if got := Gist(prompt); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestIsVague(t *testing.T) {
	check(t, IsVague,
		[]string{"", "have another look", "rebase on team/cursor-paging-rework", "This helper is tricky. Cover every boundary."},
		[]string{"add dark mode toggle", "why does the orders cursor leak handles?", "给订单列表加上分页"})
}

func TestConcedes(t *testing.T) {
	check(t, Concedes, []string{"You're right, that belongs elsewhere.", "Good point — moving it.", "Tienes razón."}, []string{"Right, on to the docs.", "The point is good enough."})
}
