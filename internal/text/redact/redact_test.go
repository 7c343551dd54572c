package redact

import (
	"fmt"
	"math/rand/v2"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// The tables in testdata have a case on each line, under "## " headings. No line holds a key, so
// that no scanner takes it for a leak; the values are drawn when the test runs.
//
//	«text»  what must be masked. «» is a password of 12 to 24 characters, some of them ! # / +
//	⟨a36⟩   36 random characters of one of the alphabets below; also ⟨uuid⟩, and PEM's ⟨BEGIN⟩
//	⏎ ␍ ⇥   a newline, a carriage return and a tab
//	✗       at the start: a case that is known to go wrong, and counts against the rate
type example struct {
	template string
	isKnown  bool
}

const (
	digits    = "0123456789"
	lower     = "abcdefghijklmnopqrstuvwxyz"
	upper     = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	drawsEach = 100
)

var (
	alphabets = map[string]string{
		"a": upper + lower + digits, "u": upper + lower + digits + "-_", "b": upper + lower + digits + "+/", "p": upper + lower + digits + "!#/+!#/+",
		"h": digits + "abcdef", "d": digits, "U": upper + digits, "l": lower + digits, "L": upper + lower,
	}
	randomSlot = regexp.MustCompile(`⟨(\w)(\d+)⟩`)
	secretSlot = regexp.MustCompile(`(?s)«.*?»`)
	spellings  = strings.NewReplacer("⏎", "\n", "␍", "\r", "⇥", "\t", "⟨BEGIN⟩", "-----BEGIN", "⟨uuid⟩", "⟨h8⟩-⟨h4⟩-⟨h4⟩-⟨h4⟩-⟨h12⟩")
)

func readTable(t testing.TB, name string) (examples []example) {
	data, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(data)) {
		line = strings.TrimRight(line, "\r\n")
		if line != "" && !strings.HasPrefix(line, "## ") {
			template, isKnown := strings.CutPrefix(line, "✗")
			examples = append(examples, example{template, isKnown})
		}
	}
	return examples
}

// draw returns a text of the example's shape, and what redaction should make of it.
func (e example) draw(random *rand.Rand) (text, want string) {
	text = spellings.Replace(e.template)
	text = strings.ReplaceAll(text, "«»", fmt.Sprintf("«⟨p%d⟩»", 12+random.IntN(13)))
	text = randomSlot.ReplaceAllStringFunc(text, func(slot string) string {
		parts := randomSlot.FindStringSubmatch(slot)
		alphabet := alphabets[parts[1]]
		length, _ := strconv.Atoi(parts[2]) // it is digits
		drawn := make([]byte, length)
		for i := range drawn {
			drawn[i] = alphabet[random.IntN(len(alphabet))]
		}
		return string(drawn)
	})
	want = secretSlot.ReplaceAllLiteralString(text, Mask)
	return strings.NewReplacer("«", "", "»", "").Replace(text), want
}

// checkTable returns the number of cases, and the percentage of draws that came out exactly right.
func checkTable(t *testing.T, name string) (cases int, percent float64) {
	// Now and then a random value reads as words. A case may lose a few draws to that.
	const mostUnlucky = 3
	examples, right := readTable(t, name), 0
	for _, e := range examples {
		random := rand.New(rand.NewPCG(1, 2))
		var wrong []string
		for range drawsEach {
			text, want := e.draw(random)
			if got := Text(text); got == want {
				right++
			} else {
				wrong = append(wrong, got)
			}
		}
		if fails := len(wrong) > mostUnlucky; fails && !e.isKnown {
			t.Errorf("%s\n\tis wrong %d times in %d, as in %q", e.template, len(wrong), drawsEach, wrong[0])
		} else if !fails && e.isKnown {
			t.Errorf("%s\n\tis right, so take its ✗ away", e.template)
		}
	}
	return len(examples), 100 * float64(right) / float64(len(examples)*drawsEach)
}

func TestTablesGiveTheDocumentedRates(t *testing.T) {
	page, err := os.ReadFile("../../../docs/privacy.md")
	if err != nil {
		t.Fatal(err)
	}
	shapes, masked := checkTable(t, "secrets.txt")
	lookalikes, kept := checkTable(t, "lookalikes.txt")
	for _, row := range []string{
		fmt.Sprintf("| %d shapes of secret | %.1f%% masked", shapes, masked),
		fmt.Sprintf("| %d look-alikes | %.1f%% wrongly masked", lookalikes, 100-kept),
	} {
		if !strings.Contains(string(page), row) {
			t.Errorf("docs/privacy.md should say %q", row)
		}
	}
}

func allTexts(t testing.TB) (texts []string) {
	random := rand.New(rand.NewPCG(3, 4))
	for _, e := range append(readTable(t, "secrets.txt"), readTable(t, "lookalikes.txt")...) {
		text, _ := e.draw(random)
		texts = append(texts, text)
	}
	return texts
}

// Text is cut before it is stored, and redacted again when it is shown.
func TestRedactingTwiceChangesNothing(t *testing.T) {
	texts := allTexts(t)
	fragment := rapid.Custom(func(t *rapid.T) string {
		text := rapid.SampledFrom(texts).Draw(t, "text")
		end := rapid.IntRange(0, len(text)).Draw(t, "end")
		return rapid.SampledFrom([]string{text, text + "\n", text[:end], text[end:]}).Draw(t, "part")
	})
	rapid.Check(t, func(t *rapid.T) {
		once := Text(strings.Join(rapid.SliceOf(fragment).Draw(t, "fragments"), ""))
		if twice := Text(once); twice != once {
			t.Errorf("%q became %q", once, twice)
		}
	})
}

func FuzzKeySurvivesNoContext(f *testing.F) {
	for _, text := range allTexts(f) {
		f.Add(text, "")
	}
	key := "ghp_" + strings.Repeat("Zq7", 12)
	f.Fuzz(func(t *testing.T, before, after string) {
		if strings.Contains(before+after, "Zq7") {
			t.Skip()
		}
		for _, text := range []string{before, before + " " + key + " " + after} {
			got := Text(text)
			if strings.Contains(got, "Zq7") {
				t.Errorf("the key survived in %q", got)
			}
			if again := Text(got); again != got {
				t.Errorf("a second pass changed %q to %q", got, again)
			}
		}
	})
}

// BenchmarkRepeatedMarker shows that time is linear: each marker has one rate at both sizes.
func BenchmarkRepeatedMarker(b *testing.B) {
	for _, marker := range []string{"key", "sk-", "eyJ-", "token=", `password="`, "password:\n", "://a:", "curl -u a:b ", "cookie:a=b;", "END PRIVATE KEY-----"} {
		for _, size := range []int{64 << 10, 1 << 20} {
			text := strings.Repeat(marker, size/len(marker))
			b.Run(fmt.Sprintf("%q/%d", marker, size), func(b *testing.B) {
				b.SetBytes(int64(len(text)))
				for b.Loop() {
					Text(text)
				}
			})
		}
	}
}
