package shell

import "testing"

func TestHidesFailure(t *testing.T) {
	for script, want := range map[string]bool{
		"pytest -x":                            false,
		"cd a && pytest 2>&1":                  false,
		"pytest && echo done":                  false,
		"cat input | pytest":                   false,
		"pytest -k 'a|b; c'":                   false,
		"ls | head":                            false,
		"set -o pipefail; pytest | tail":       false,
		"set -e\npytest\necho done":            false,
		"pytest 2>&1 | tail -5":                true,
		"pytest |& tee log":                    true,
		"pytest | grep x | head && echo done":  true,
		"pytest || true":                       true,
		"pytest; echo $?":                      true,
		"pytest | tail; go build":              true,
		"pytest && cat log | head":             false,
		"./deploy | tail; ls":                  true,
		`pytest -k "a\" | b"`:                  false,
		"pytest # | tail":                      false,
		"out=$(pytest)":                        false,
		"set -euo pipefail; pytest | tail; ls": false,
		"echo pipefail; pytest | tail":         true,
		"set -e; set +e; pytest; ls":           true,
		"set -e; pytest && ls; ls":             true,
		"(set -e); pytest; ls":                 true,
		`echo "$(pytest)"`:                     true,
		"for i in 1 2; do pytest; done":        true,
		"pytest &":                             true,
		"(pytest | tail)":                      true,
	} {
		if Read(script).HidesFailure() != want {
			t.Errorf("%q: want %v", script, want)
		}
	}
}

func TestOnlyLooks(t *testing.T) {
	for script, want := range map[string]bool{
		"ls 2>&1 >/dev/null": true, `grep "a->b" c`: true, "# why\nls": true, "for f in *; do cat $f; done": true,
		"ls > a": false, "ls >& a": false, "> a": false, `echo "$(rm a)"`: false, "cat <<EOF\n$(rm a)\nEOF": false, "ls )": false,
	} {
		if onlyLooks(script) != want {
			t.Errorf("%q: want %v", script, want)
		}
	}
}

func TestIsCheck(t *testing.T) {
	for script, want := range map[string]bool{
		"cd a && go test ./...": true, "uv run pytest -x": true, "npm run test:unit": true, "./run_tests.sh": true, "python -m unittest": true, "make": true,
		"docker compose run --rm api pytest": true, "cargo nextest run": true, "php artisan test": true, "npm install jest": false,
		"test -f a": false, "grep test a": false, "git checkout a": false, "npm install": false, "cat build.log": false, "go run .": false,
	} {
		if (Read(script).Purpose == Checks) != want {
			t.Errorf("%q: want %v", script, want)
		}
	}
}

func onlyLooks(script string) bool { return Read(script).Purpose == Looks }
