package digest

import (
	"slices"
	"strings"

	"lore/internal/index/activity"
	"lore/internal/transcript"
)

// A Todo is an item of the agent's list of things to do.
type Todo struct {
	Text   string
	IsOpen bool
	Step   *activity.Step // the last that wrote it
}

// Todos returns the main thread's list as it last stood. Most agents write the whole list each time;
// Claude Code's newer tools add and change one numbered task at a time.
func Todos(log *activity.Log) []Todo {
	var list *activity.Step
	var tasks []Todo
	var numbers []string // of the tasks
	for i := range log.Steps {
		switch step := &log.Steps[i]; {
		case step.Thread != "" || step.Outcome == transcript.Failed || step.Outcome == transcript.Refused:
		case step.Action == transcript.Todo:
			list = step
		case step.Tool == "TaskCreate":
			_, number, _ := strings.Cut(log.Text(step).Output, "#")
			number, _, _ = strings.Cut(number, " ")
			numbers = append(numbers, number)
			tasks = append(tasks, Todo{Text: field(log.Text(step).Text, "subject"), IsOpen: true, Step: step})
		case step.Tool == "TaskUpdate":
			input := log.Text(step).Text
			isClosed := slices.Contains([]string{"completed", "deleted"}, field(input, "status"))
			for at, number := range numbers {
				if tasks[at].IsOpen && number == strings.TrimSpace(field(input, "taskId")) {
					tasks[at].IsOpen, tasks[at].Step = !isClosed, step
				}
			}
		}
	}
	if list == nil {
		return tasks
	}
	return append(listed(log, list), tasks...)
}

// listed reads a list that was written whole, in which each item follows a box such as "[x] ".
func listed(log *activity.Log, list *activity.Step) (todos []Todo) {
	for line := range strings.Lines(log.Text(list).Text) {
		box, text, found := strings.Cut(line, "] ")
		if found && len(box) == len("[x") && box[0] == '[' {
			todos = append(todos, Todo{Text: strings.TrimSpace(text), IsOpen: box == "[ " || box == "[>", Step: list})
		}
	}
	return todos
}

func openTodos(log *activity.Log) []string {
	open := []string{}
	for _, todo := range Todos(log) {
		if todo.IsOpen {
			open = append(open, todo.Text)
		}
	}
	return open
}

// field reads one line of a call's flattened input.
func field(input, name string) string {
	_, value, _ := strings.Cut("\n"+input, "\n"+name+": ")
	value, _, _ = strings.Cut(value, "\n")
	return value
}
