package cli

import (
	"errors"
	"fmt"
	"os"

	"lore/internal/frontend/render"
	"lore/internal/frontend/terminal"
	"lore/internal/service"
)

// An app is one run of the program, which is one call of the service.
type app struct {
	out, errs *terminal.Output
	service   service.Service
	call      *service.Call

	json, yes bool
	full      bool // the --full of a report
}

func newApp() *app {
	a := &app{out: terminal.NewOutput(os.Stdout, os.Getenv), errs: terminal.NewOutput(os.Stderr, os.Getenv)}
	listener := render.Listener(a.warning)
	listener.Progress = func(task string) service.Bar { return terminal.NewProgress(a.errs, task) }
	a.call = a.service.Begin(listener)
	return a
}

// close releases all that it can, whatever fails.
func (a *app) close() error {
	return errors.Join(a.call.End(), a.service.Close(), a.out.Flush(), a.errs.Flush())
}

func (a *app) warn(format string, args ...any) { a.warning(fmt.Sprintf(format, args...)) }

func (a *app) warning(message string) {
	_ = a.out.Flush() // so that a terminal shows both in order; the error comes again at the end
	render.Warning(a.errs, message)
	_ = a.errs.Flush() // there is nowhere left to report that
}

// say prints a line that may hold line ends of its own.
func (a *app) say(format string, args ...any) {
	fmt.Fprintln(a.out, terminal.Safe(fmt.Sprintf(format, args...)))
}

func (a *app) program() string { return render.Program(a.service.Demo) }
