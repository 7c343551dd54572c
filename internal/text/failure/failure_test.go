package failure

import "testing"

func TestHeadline(t *testing.T) {
	for output, want := range map[string]string{
		"Exit code 1": "Exit code 1",
		"Exit code 2\n# shop\n./cart.go:3:1: undefined: tax":                                                                                               "./cart.go:3:1: undefined: tax",
		"Traceback (most recent call last):\n  File \"a.py\"\n  raise KeyError(k)\nKeyError: 'k'":                                                          "KeyError: 'k'",
		"> assert \"Error:\" in out\nE   AssertionError\n1 failed":                                                                                         "E AssertionError",
		"[test] $ go test\nError: logged\n--- FAIL: TestA (0s)\n    a_test.go:3: starting\n    a_test.go:9: got 1, want 2\nFAIL\n[test] ERROR task failed": "a_test.go:9: got 1, want 2",
		"=== RUN   TestA\n    a_test.go:3: want none\n--- PASS: TestA (0s)\n=== RUN   TestB\n    b_test.go:5: no cart\n--- FAIL: TestB (0s)":               "b_test.go:5: no cart",
		"--- FAIL: TestA (0s)\n    a_test.go:3: \n        \tError Trace:\t/w/a_test.go:3\n        \tError:      \tShould be true":                          "a_test.go:3: Should be true",
		"Error: logged by a test that passed\nFAIL\nFAIL\tshop\t0.1s":                                                                                      "FAIL shop 0.1s",
		"cannot open the fixture\nFAIL\tshop\t0.1s":                                                                                                        "cannot open the fixture",
		"error: could not apply 1a2b3c4\nCONFLICT (content): Merge conflict in a.go":                                                                       "CONFLICT (content): Merge conflict in a.go",
		"F841 unused variable\nFound 1 error.":                                                                                                             "F841 unused variable",
	} {
		if got := Headline(output); got != want {
			t.Errorf("Headline(%q) = %q, want %q", output, got, want)
		}
	}
}

func TestSignatureIgnoresWhatChangesBetweenRuns(t *testing.T) {
	for _, c := range []struct {
		a, b string
		same bool
	}{
		{"open /a/b.go: no such file", `open C:\x\y.txt: no such file`, true},
		{"cart.go:3:1: undefined: tax", "order.go:77:20: undefined: tax", true},
		{"bad object 3f37fb3a after 12ms at 0xc000123", "bad object deadbeef00 after 7s at 0x1f", true},
		{"worker3 lost 72f4ae02-abcd-40cb-8b19-971c8292e1f4", "worker12 lost 60c7be54-43d8-46e4-face-8a1f8a422761", true},
		{"error TS2345: bad argument", "error TS2322: bad argument", false},
		{"undefined: tax", "undefined: total", false},
		{"Cannot find module '@acme/utils'", "Cannot find module 'lodash/fp'", false},
		{"Cannot find module './a'", "Cannot find module '/w/b.js'", true},
	} {
		if same := Signature(c.a) == Signature(c.b); same != c.same {
			t.Errorf("%q and %q: same is %v", Words(c.a), Words(c.b), same)
		}
	}
}

func TestALineThatTheShellRefusedNeverRan(t *testing.T) {
	for output, want := range map[string]bool{
		"(eval):1: parse error near `time'":                          true,
		"bash: eval: line 1: syntax error near unexpected token `('": true,
		"./build.sh: line 3: syntax error near unexpected token `('": false,
		"query.sql:1: parse error":                                   false,
	} {
		if NeverRan(output) != want {
			t.Errorf("%q: want %v", output, want)
		}
	}
}

func TestIsSlip(t *testing.T) {
	for headline, want := range map[string]bool{
		"cart.go:9:22: undefined: totl":                                     true,
		`cart.go:4:2: "os" imported and not used`:                           true,
		"cart.c:3:9: error: expected ';' before 'return'":                   true,
		"error[E0425]: cannot find value `totl` in this scope":              true,
		"src/cart.ts(3,9): error TS2304: Cannot find name 'totl'.":          true,
		"IndentationError: unexpected indent":                               true,
		"package shop/cart imports shop/tax: import cycle not allowed":      false,
		"error[E0502]: cannot borrow `cart` as mutable":                     false,
		"AssertionError: expected 1190":                                     false,
		"E   AssertionError: expected 'is not defined' in the page's title": false,
		"--- FAIL: TestUndefinedVariable":                                   false,
	} {
		if got := IsSlip(headline); got != want {
			t.Errorf("%q: got %t", headline, got)
		}
	}
}
