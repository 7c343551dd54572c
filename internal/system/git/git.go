// Package git runs the user's own git, with their configuration, hooks and credentials.
package git

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"lore/internal/text/redact"
)

// unattendedTimeout is how long git may take when nobody is there to stop it.
const unattendedTimeout = 60 * time.Second

// A Repo is a folder to run git in.
type Repo struct {
	Dir string

	// Attended says that a person at a terminal can answer a prompt. Otherwise none is shown.
	Attended bool

	// InHook says that git started this process, and its variables name the commit at hand.
	InHook bool

	// OnlyReads says that git must neither write nor fetch, as it would for a partial clone.
	OnlyReads bool
}

// An Error is git's failure, in its own words.
type Error struct {
	Command string
	Code    int
	Output  string
}

func (e *Error) Error() string { return fmt.Sprintf("git %s failed: %s", e.Command, e.Output) }

// ErrMissing is returned when there is no git to run.
var ErrMissing = errors.New("git is not installed, or not on the PATH")

// Run returns what a command prints, without the last line end.
func (r Repo) Run(args ...string) (string, error) {
	out, err := r.Feed("", args...)
	return strings.TrimSuffix(string(out), "\n"), err
}

// Is reports whether a command that asks a question succeeds.
func (r Repo) Is(args ...string) bool {
	_, err := r.Run(args...)
	return err == nil
}

// Value returns what a command prints, or "" if it fails.
func (r Repo) Value(args ...string) string {
	if out, err := r.Run(args...); err == nil {
		return out
	}
	return ""
}

// Feed runs a command with input.
func (r Repo) Feed(input string, args ...string) ([]byte, error) {
	var stdout bytes.Buffer
	err := r.stream(context.Background(), input, &stdout, args...)
	return stdout.Bytes(), err
}

// stream is [Repo.Feed] that passes the output on as it comes, and stops when ctx does.
func (r Repo) stream(ctx context.Context, input string, stdout io.Writer, args ...string) error {
	if !r.Attended {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, unattendedTimeout)
		defer cancel()
	}
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, "git", args...)
	cmd.Dir, cmd.Env, cmd.Stdin, cmd.Stdout, cmd.Stderr = r.Dir, r.environment(), strings.NewReader(input), stdout, &stderr
	cmd.WaitDelay = time.Second
	if !r.Attended { // ssh may leave a process that holds the pipes
		detach(cmd)
	}
	err := cmd.Run()
	exit, exited := errors.AsType[*exec.ExitError](err)
	switch {
	case err == nil, errors.Is(err, exec.ErrWaitDelay):
		return nil
	case errors.Is(err, exec.ErrNotFound):
		return ErrMissing
	case ctx.Err() != nil:
		return &Error{args[0], -1, fmt.Sprintf("no answer in %s", unattendedTimeout)}
	case exited:
		said := stderr.String()
		if printed, ok := stdout.(*bytes.Buffer); ok {
			said += "\n" + printed.String()
		}
		return &Error{args[0], exit.ExitCode(), redact.Text(cmp.Or(strings.TrimSpace(said), exit.String()))}
	}
	return err
}

func (r Repo) environment() []string {
	env := os.Environ()
	if !r.InHook { // these would point git at whatever repository lore was started from
		env = slices.DeleteFunc(env, func(v string) bool {
			name, _, _ := strings.Cut(v, "=")
			return slices.Contains([]string{"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY", "GIT_PREFIX",
				"GIT_CONFIG", "GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_IMPLICIT_WORK_TREE", "GIT_GRAFT_FILE", "GIT_SHALLOW_FILE"}, name)
		})
	}
	env = append(env, "GIT_EDITOR=true", CheckedVariable+"=1")
	if r.OnlyReads {
		env = append(env, "GIT_OPTIONAL_LOCKS=0", "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=none")
	}
	if !r.Attended {
		env = append(env, "GIT_TERMINAL_PROMPT=0", "GIT_ASKPASS=", "SSH_ASKPASS_REQUIRE=never", "GCM_INTERACTIVE=never")
	}
	return env
}

// Literal returns paths as arguments that git takes for nothing else.
func Literal(paths []string) []string {
	args := []string{"--"}
	for _, path := range paths {
		args = append(args, ":(literal)"+path)
	}
	return args
}
