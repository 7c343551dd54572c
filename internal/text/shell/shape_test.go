package shell

import "testing"

func shapeOf(script string) Shape { return Read(script).Work()[0].Shape() }

func TestKind(t *testing.T) {
	for _, c := range []struct {
		a, b string
		same bool
	}{
		{"go test ./a 2>&1 | tail -5", "cd x && go test ./b/...", true},
		{"go test -run A -count=1", "go test -count=2 -run 'B|C'", true},
		{"git commit -m one", `git commit -m "$(cat msg)"`, true},
		{"gh pr create --title a --body b", "gh pr create --body c --title d", true},
		{"git -C ../a push -u origin cart", "git push -u origin ana/tax", true},
		{"git stash pop", "git stash list", false},
		{"gh pr merge 12", "gh pr merge 345", true},
		{"go test ./...", "go test -race ./...", false},
		{"go test ./...", "CGO_ENABLED=0 go test ./...", false},
		{"make lint", "make test", false},
		{"python a.py", "python b.py", false},
		{"python -m pytest", "python -m mypy", false},
	} {
		if same := shapeOf(c.a).Kind() == shapeOf(c.b).Kind(); same != c.same {
			t.Errorf("%q and %q: same is %v", c.a, c.b, same)
		}
	}
}

func TestCovers(t *testing.T) {
	for _, c := range []struct {
		passed, failed string
		want           bool
	}{
		{"go test ./...", "go test -v -count=1 -run Cart ./shop/", true},
		{"go test ./shop -run 'Cart|Tax'", "go test ./shop -run Cart", true},
		{"pytest", "pytest -x tests/test_cart.py::test_total", true},
		{"uv run pytest", "uv run pytest tests -m slow", true},
		{"pytest tests/", "pytest tests/test_cart.py", true},
		{"npm test", "npx jest cart.test.js", true},
		{"python -m pytest", "uv run pytest tests", true},
		{"make test", "go test -tags=slow ./...", false},
		{"go test ./shop", "go test ./shop/cart", false},
		{"go test ./tax", "go test ./...", false},
		{"go test -run Tax ./...", "go test ./...", false},
		{"go test ./...", "go test -race ./...", false},
		{"go build ./...", "go test ./...", false},
		{"pytest -k 'not slow'", "pytest", false},
	} {
		if got := shapeOf(c.passed).Covers(shapeOf(c.failed)); got != c.want {
			t.Errorf("%q covers %q: got %v", c.passed, c.failed, got)
		}
	}
}
