package visible

import "testing"

func TestText(t *testing.T) {
	for text, want := range map[string]string{
		"a\u202eb\u2066c\u200fd\u061c":   `a\u202eb\u2066c\u200fd\u061c`,
		"pay\u200bpal\u00ad\ufeff\u3164": `pay\u200bpal\u00ad\ufeff\u3164`,
		"hi\U000e0041\u2028":             `hi\U000e0041\u2028`,
		"\x1b[2J\u009b\rx":               `␛[2J\u009b␍x`,
		"a\u200db":                       `a\u200db`,
		"é\u200d\u200d":                  "é\u200d" + `\u200d`,
		"a\tb\r\nc\x9b":                  "a\tb\nc\uFFFD",
	} {
		if got := Text(text); got != want {
			t.Errorf("Text(%+q) = %+q, want %+q", text, got, want)
		}
	}
	for _, text := range []string{"👩\u200d💻", "❤\ufe0f\u200d🔥", "می\u200cخواهم", "שלום", "葛\U000e0100", "\u0600١"} {
		if got := Text(text); got != text {
			t.Errorf("Text(%+q) = %+q", text, got)
		}
	}
}
