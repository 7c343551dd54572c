package language_test

import (
	"testing"

	"lore/internal/text/intent"
	"lore/internal/text/language"
)

func TestPromptsAreJudgedByWhatWasTyped(t *testing.T) {
	const log = "Error: the connection was closed and it could not be opened with the given options\n    at connect (net.js:12:3)\n"
	for want, prompts := range map[language.Verdict][]string{
		language.English: {
			"why does the socket keep dropping?",
			"Rename the café's menu and tell them about it",
			`change the label to "接続が切れました" and run the tests`,
			"what does this mean?\nОшибка: не удалось открыть файл, так как он занят другим процессом",
		},
		language.Other: {
			"почему падает websocket после deploy?",
			"websocketの接続がすぐ切れるのはなぜですか",
			"왜 빌드가 실패하나요",
			"لماذا ينقطع الاتصال",
			"le build fail sur la CI",
			"warum ist der Test rot?",
			"arregla el bug del login por favor",
			"kenapa test ini tidak jalan",
			"dlaczego ten test nie działa",
			"sửa lỗi đăng nhập",
			"corrige ce bug dans le parser\n```\n" + log + log + "```",
			"почини это:\n" + log + log,
		},
		language.Unclear: {"", "ok", "ls -la", "git push", "del x[0]", "```\nfor el in la: con.de(el)\n```"},
	} {
		for _, prompt := range prompts {
			if got := language.Of(intent.Typed(prompt)); got != want {
				t.Errorf("%q has the verdict %d, want %d", prompt, got, want)
			}
		}
	}
}
