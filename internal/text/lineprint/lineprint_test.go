package lineprint_test

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"lore/internal/text/lineprint"
)

// Stores and exports hold these numbers.
func TestPrintsNeverChange(t *testing.T) {
	if got, want := lineprint.Of("\tfmt.Println(\"héllo\", x[0])"), (lineprint.Print{Size: 19, Sum: 1541386015}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestThePrintOfJoinedLinesFollowsFromTheirs(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		text := make([]byte, random.IntN(700))
		for i := range text {
			text[i] = byte(random.IntN(256))
		}
		cut := random.IntN(len(text) + 1)
		if lineprint.Of(string(text[:cut])).Then(lineprint.Of(string(text[cut:]))) != lineprint.Of(string(text)) {
			t.Fatalf("%q cut at %d", text, cut)
		}
	}
}

// found returns the numbers of the lines of a file that an edit added.
func found(edit *lineprint.Edit, file string) (numbers []int) {
	text := lineprint.NewText(strings.Split(file, "\n"))
	for _, piece := range edit.Pieces {
		for _, run := range text.Runs(piece, lineprint.Thorough) {
			for _, pair := range run.Pairs {
				for position := pair.Text.Start; pair.IsAdded && position < pair.Text.End; position++ {
					numbers = append(numbers, text.Numbers[position]+1)
				}
			}
		}
	}
	slices.Sort(numbers)
	return numbers
}

func TestWhereAnEditStands(t *testing.T) {
	for _, c := range []struct{ name, before, after, file, want string }{
		{"neighbours are not added", "a := 1\nc := 3\n", "a := 1\nb := 2\nc := 3\n", "a := 1\nb := 2\nc := 3", "[2]"},
		{"indenting adds nothing", "run()\n", "if ok {\n\trun()\n}\n", "if ok {\n\trun()\n}", "[1]"},
		{"neighbours tell two alike apart", "b()\n", "b()\nreturn nil\n", "a()\nreturn nil\nb()\nreturn nil", "[4]"},
		{"one line became several", "", "send(to, 'hi', 3);\n", "send(\n  to,\n  \"hi\",\n  3,\n)", "[1 2 3 4]"},
		{"several became one", "", "send(\n  to,\n  3,\n)\n", "x = 1\nsend(to, 3)", "[2]"},
		{"prose was filled again", "", "one two three\nfour five\nsix\n", "one two\nthree four five six", "[1 2]"},
		{"a changed line is another", "", "total = a + b\n", "total = a - b", "[]"},
		{"a longer line is another", "  total = a", "  total = a + b", "  total = a + b + c", "[]"},
		{"a phrase is found in its lines", "oldName", "newName", "x := newName()\nnewNames()\ny = newName", "[1 3]"},
		{"an edit may begin and end within lines", "a, old\nb", "a, new\nmore\nb", "f(z, a, new\nmore\nb, c)", "[1 2]"},
	} {
		var edit lineprint.Edit
		edit.ReplaceText(c.before, c.after)
		if got := fmt.Sprint(found(&edit, c.file)); got != c.want {
			t.Errorf("%s: got %s, want %s", c.name, got, c.want)
		}
	}
}

func FuzzEdit(f *testing.F) {
	f.Add("a := 1\nb := 2\n", "a := 1\n\n}\nc := 3", []byte{1, 0, 0, 4, 3, 1, 2, 3, 4})
	f.Add("", "x\nx\nx\n", []byte{2, 1, 200})
	f.Fuzz(func(t *testing.T, before, after string, data []byte) {
		edit := &lineprint.Edit{Basis: lineprint.CallInput}
		edit.ReplaceText(before, after)
		decoded, err := lineprint.Decode(edit.Encode())
		if err != nil || !reflect.DeepEqual(decoded, edit) {
			t.Fatalf("%+v came back as %+v, %v", edit, decoded, err)
		}
		if len(edit.Pieces) > 0 && len(after) < 200 && len(found(edit, after)) == 0 {
			t.Errorf("%q is not found in itself", after)
		}
		if other, err := lineprint.Decode(data); err == nil {
			found(other, after) // an export may hold any bytes, and none may crash this
		}
	})
}
