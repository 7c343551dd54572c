package shell

import (
	"iter"
	"path"
	"slices"
	"strings"
)

// Git yields each git command of a script, as its subcommand and that one's arguments.
func Git(script string) iter.Seq2[string, []string] {
	return func(yield func(string, []string) bool) {
		if !strings.Contains(script, "git") {
			return
		}
		Read(script).Git()(yield)
	}
}

// Git is the function of that name for a script that is parsed already.
func (s Script) Git() iter.Seq2[string, []string] {
	return func(yield func(string, []string) bool) {
		for _, part := range s.Parts {
			args := part.Args
			for len(args) > 1 && strings.HasPrefix(args[0], "-") {
				if args[0] == "-C" || args[0] == "-c" {
					args = args[1:]
				}
				args = args[1:]
			}
			if part.Program == "git" && len(args) > 0 && !yield(args[0], args[1:]) {
				return
			}
		}
	}
}

// among reports whether a list, with a space on both sides of each entry, has a word.
func among(words, word string) bool {
	if word == "" || strings.Contains(word, " ") {
		return false
	}
	// Looking for the word with its spaces is several times slower, since a list has so many.
	for at := 0; ; at++ {
		i := strings.Index(words[at:], word)
		if i < 0 {
			return false
		}
		if at += i; words[at-1] == ' ' && words[at+len(word)] == ' ' {
			return true
		}
	}
}

const (
	// checkers test, build or lint whatever their arguments are.
	checkers = " pytest unittest tox nox mypy pyright ruff flake8 pylint ty jest vitest mocha playwright cypress nextest tsc eslint biome rspec rubocop phpunit phpstan" +
		" make ninja cmake ctest bazel gradle gradlew mvn mvnw sbt xcodebuild msbuild golangci-lint staticcheck shellcheck gcc g++ clang clang++ cc c++ rustc javac" +
		" gotestsum govulncheck black prettier basedpyright pre-commit oxlint stylelint vue-tsc tsgo ava standardrb meson kotlinc hadolint actionlint "
	// runners do what an argument names.
	runners = " go cargo npm pnpm yarn bun deno npx bunx node uv uvx poetry pipenv hatch pdm python python3 bundle rake rails mix dotnet swift zig just mise task sh bash flutter dart php composer stack cabal lein" +
		" ruby vite next turbo nx ng astro mage "
	// wrappers run whatever follows their own arguments.
	wrappers   = " docker docker-compose podman nix nix-shell kubectl ssh xvfb-run direnv "
	checkWords = " test tests spec build check checks lint typecheck compile vet clippy verify ci e2e "
)

func namesCheck(word string) bool {
	if among(checkers, word) {
		return true
	}
	isSeparator := func(r rune) bool { return strings.ContainsRune(":-_. \n;&|()`", r) }
	for piece := range strings.FieldsFuncSeq(path.Base(word), isSeparator) {
		if among(checkWords, piece) {
			return true
		}
	}
	return false
}

// IsCheck reports whether a command runs tests, a build or a linter.
func (p Part) IsCheck() bool { return p.isCheck }

func (p Part) looksLikeCheck() bool {
	switch {
	case slices.ContainsFunc(p.Args, func(arg string) bool {
		return among(" --help --version --collect-only --markers --list --dry-run ", arg)
	}):
		return false
	case p.Program != "test" && namesCheck(p.Program):
		return true
	case among(runners, p.Program):
		const firstFew = 3 // but for flags, as in uv run python -m pytest
		installs := len(p.Args) > 0 && among(" install add i get remove ", p.Args[0])
		words := slices.DeleteFunc(slices.Clone(p.Args), func(arg string) bool { return arg[0] == '-' && !namesCheck(arg) })
		return !installs && slices.ContainsFunc(words[:min(len(words), firstFew)], func(arg string) bool {
			isProgramText := strings.ContainsAny(arg, " \n(") && !among(" sh bash ", p.Program) // as after python -c
			return !isProgramText && namesCheck(arg)
		})
	case among(wrappers, p.Program):
		onlyAsks := len(p.Args) > 0 && among(" images ps logs inspect rm rmi pull push get describe ", p.Args[0])
		return !onlyAsks && slices.ContainsFunc(p.Args, namesCheck)
	}
	return false
}

// RunsOthers reports whether a command's arguments may name another program, as those of npx do.
func (p Part) RunsOthers() bool { return among(runners+wrappers+" xargs watch ", p.Program) }

func (p Part) onlyLooks() bool {
	switch p.Program {
	case "sed", "find":
		return !slices.ContainsFunc(p.Args, func(arg string) bool {
			return arg == "-delete" || arg == "-exec" || p.Program == "sed" && strings.HasPrefix(arg, "-i")
		})
	case "gofmt":
		return !slices.Contains(p.Args, "-w")
	case "go":
		return len(p.Args) > 0 && among(" doc list version env ", p.Args[0]) && !slices.Contains(p.Args, "-w")
	case "git":
		return len(p.Args) > 0 && among(" status diff log show blame grep rev-parse ls-files ", p.Args[0])
	}
	return among(" cd ls pwd cat nl head tail grep rg wc which echo printf ps lsof stat file diff tree sort uniq cut date sleep true lore awk jq tr test [ set export unset local declare du df ", p.Program)
}

// OnlyTidies reports whether a command does no more than look, handle files or use git.
func (p Part) OnlyTidies() bool {
	return among(" git mkdir rm rmdir mv cp touch chmod ln sed find cat echo kill pkill open code ", p.Program) || p.onlyLooks()
}
