package loose

import (
	"regexp"
	"sync"
)

// Pattern compiles an expression when it is first used, since every hook pays for what a package
// does at its start.
func Pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}
