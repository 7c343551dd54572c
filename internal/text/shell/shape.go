package shell

import (
	"path"
	"slices"
	"strings"
)

// A Shape is a command's words, sorted by what they do. Two runs of "the same command" have one name,
// and differ in the rest.
type Shape struct {
	Name      []string // the program, and its subcommands or task
	Settings  []string // its flags, with the variables and prefixes before it
	Paths     []string // files and packages
	Selectors []string // the values of flags that pick tests by name, or leave some out
	Others    []string // messages, numbers and hashes
}

const (
	selectorFlags = " -run -bench -skip -k -t --testNamePattern --test-name-pattern --filter --grep -g --tests -Dtest -R --deselect --ignore --exclude "
	messageFlags  = " -m -am --message --body --title --notes --description "

	// valueFlags take a number that says nothing of what is run.
	valueFlags = " -count -timeout --timeout --maxfail "
	// quietFlags only change how much is printed, or how long it may take.
	quietFlags = " -v -vv -q -qq -s -x --verbose --quiet --silent --tb --no-header --color --no-color --nocapture -- " + valueFlags

	takeOnlyPaths = " pytest mypy pyright flake8 pylint black jest mocha eslint prettier rspec rubocop shellcheck "

	// gitGroups have subcommands of their own. After any other, a word is a branch or a file.
	gitGroups = " stash worktree remote submodule bisect "

	taskRunners = " make npm pnpm yarn bun mise just task rake "
	testRunners = " test pytest unittest jest vitest mocha rspec "

	interpreters = " sh bash zsh python python3 node ruby perl php deno bun tsx ts-node "
)

// Shape sorts a command's words.
func (p Part) Shape() Shape {
	s := Shape{Name: []string{p.Program}, Settings: p.Prefix}
	isCheck := p.IsCheck()
	first := 0
	for p.Program == "git" && first+1 < len(p.Args) && among(" -C -c ", p.Args[first]) {
		first += 2
	}
	for i := first; i < len(p.Args); i++ {
		arg := p.Args[i]
		flag, value, hasValue := strings.Cut(arg, "=")
		last := s.Name[len(s.Name)-1]
		takesText := among(messageFlags, flag) && !among(interpreters, last)
		takesSelector := (among(selectorFlags, flag) || flag == "-m" && last == "pytest") && isCheck && !among(wrappers, p.Program)
		if !hasValue && i+1 < len(p.Args) && (takesText || takesSelector || among(valueFlags, flag)) {
			i++
			value = p.Args[i]
		}
		switch {
		case takesSelector:
			s.Selectors = append(s.Selectors, flag+" "+value)
		case takesText:
			s.Settings, s.Others = append(s.Settings, flag), append(s.Others, value)
		case among(valueFlags, flag):
			s.Settings, s.Others = append(s.Settings, flag), append(s.Others, value)
		default:
			s.add(arg, p.Program)
		}
	}
	return s
}

func (s *Shape) add(arg, program string) {
	last := s.Name[len(s.Name)-1]
	isScript := among(interpreters, program) && len(s.Name) == 1 && len(s.Paths) == 0 && isPath(arg)
	switch {
	case strings.ContainsAny(arg, " \n$") || isNumberOrHash(arg):
		s.Others = append(s.Others, arg)
	case arg[0] == '-':
		s.Settings = append(s.Settings, arg)
	case isScript:
		s.Name = append(s.Name, path.Base(arg))
	case isPath(arg), among(takeOnlyPaths, last), program == "git" && len(s.Name) > 1 && !among(gitGroups, last):
		s.Paths = append(s.Paths, arg)
	default:
		s.Name = append(s.Name, arg)
	}
}

func isPath(arg string) bool {
	extension := strings.TrimPrefix(path.Ext(arg), ".")
	hasExtension := extension != "" && len(extension) <= len("json") && !isNumberOrHash(extension)
	return arg == "." || arg == ".." || hasExtension || strings.ContainsAny(arg, `/\`)
}

func isNumberOrHash(word string) bool {
	const shortestHash = 7
	return strings.Trim(word, "0123456789") == "" || len(word) >= shortestHash && strings.Trim(word, "0123456789abcdef") == ""
}

// Words returns all of them.
func (s Shape) Words() []string {
	return slices.Concat(s.Name, s.Settings, s.Paths, s.Selectors, s.Others)
}

// Kind is equal for two commands that differ only in their paths, their messages, or the names of the
// tests that they pick.
func (s Shape) Kind() string {
	words := slices.Clone(s.Name)
	for _, setting := range slices.Sorted(slices.Values(s.Settings)) {
		if name, value, _ := strings.Cut(setting, "="); isPath(value) {
			setting = name
		}
		words = append(words, setting)
	}
	for _, selector := range s.Selectors {
		flag, _, _ := strings.Cut(selector, " ")
		words = append(words, flag)
	}
	return strings.Join(words, " ")
}

// Covers reports whether a check does all that another does, so that its passing answers the other's
// failure: go test ./... covers go test -v -run Cart ./shop.
func (s Shape) Covers(other Shape) bool {
	hasAll := func(all, some []string) bool {
		return !slices.ContainsFunc(some, func(word string) bool { return !slices.Contains(all, word) })
	}
	picksAsMany := len(s.Selectors) == 0 || len(other.Selectors) > 0 && hasAll(s.picked(), other.picked())
	if !picksAsMany || !hasAll(s.Telling(), other.Telling()) {
		return false
	}
	tool, otherTool := s.Name[len(s.Name)-1], other.Name[len(other.Name)-1]
	if s.isTask() && tool == "test" && len(s.Paths) == 0 && !other.isTask() && among(testRunners, otherTool) {
		return true // a project's own task runs all its tests
	}
	isSameTool := slices.Equal(s.Name, other.Name) || tool == otherTool && among(takeOnlyPaths, tool) // by npx, or without
	return isSameTool && s.coversPaths(other)
}

func (s Shape) isTask() bool {
	return among(taskRunners, s.Name[0]) && !slices.Contains(s.Name, "exec")
}

// Telling returns the settings that may change how a command ends.
func (s Shape) Telling() []string {
	return slices.DeleteFunc(slices.Clone(s.Settings), func(setting string) bool {
		flag, _, _ := strings.Cut(setting, "=")
		return among(quietFlags, flag) || slices.Contains(prefixes, flag) || isNumberOrHash(flag)
	})
}

// picked returns the alternatives of the selectors, as in -run 'Cart|Order'.
func (s Shape) picked() (names []string) {
	for _, selector := range s.Selectors {
		flag, value, _ := strings.Cut(selector, " ")
		for name := range strings.SplitSeq(value, "|") {
			names = append(names, flag+" "+name)
		}
	}
	return names
}

func (s Shape) coversPaths(other Shape) bool {
	if len(s.Paths) == 0 { // most tools then take everything, and Go the folder that it is in
		return s.Name[0] != "go" || len(other.Paths) == 0
	}
	paths := other.Paths
	if len(paths) == 0 {
		paths = []string{"."}
	}
	return !slices.ContainsFunc(paths, func(inner string) bool {
		return !slices.ContainsFunc(s.Paths, func(outer string) bool { return holdsPath(outer, inner, s.Name[0] == "go") })
	})
}

// holdsPath allows for Go, in which a folder means only itself unless it ends in "/...".
func holdsPath(outer, inner string, isGo bool) bool {
	outer, inner = path.Clean(outer), path.Clean(inner)
	if outer == inner {
		return true
	}
	if isGo && path.Base(outer) != "..." {
		return false
	}
	if isGo {
		outer = path.Dir(outer)
	}
	return outer == "." || inner == outer || strings.HasPrefix(inner, outer+"/") || strings.HasPrefix(inner, outer+"::")
}
