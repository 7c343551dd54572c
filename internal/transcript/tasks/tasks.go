// Package tasks reads the task folders that Cline kept before release 4, and that its forks Roo Code
// and Kilo Code inherited. Below an extension's folder lie
//
//	tasks/<task>/api_conversation_history.json   what the model saw (conversation.go)
//	tasks/<task>/ui_messages.json                what the user saw, which alone has the usage (usage.go)
//	tasks/<task>/history_item.json               Roo Code's facts about the task
//	tasks/<task>/task_metadata.json              Cline's list of the models used
//	state/taskHistory.json                       Cline's facts about all tasks
//
// Each is saved whole, again and again.
package tasks

import (
	"cmp"
	"iter"
	"path/filepath"
	"slices"

	"lore/internal/system/config"
	"lore/internal/transcript"
	"lore/internal/transcript/editor"
	"lore/internal/transcript/loose"
	"lore/internal/transcript/snapshot"
)

const (
	conversationFile = "api_conversation_history.json"
	shownFile        = "ui_messages.json"
	itemFile         = "history_item.json"
	metadataFile     = "task_metadata.json"
)

// A Reader is most of a [transcript.Agent], for an agent's own package to complete.
type Reader struct {
	Folders []transcript.Root

	// InputHasCache says that a request's count of input includes what was cached.
	InputHasCache bool
}

// InEditors returns the folders of an extension's tasks, in every editor.
func InEditors(cfg *config.Config, extension string) (roots []transcript.Root) {
	for _, dir := range editor.UserDirs(cfg) {
		roots = append(roots, transcript.Root{Path: filepath.Join(dir, "globalStorage", extension, "tasks"), IsMinor: len(roots) > 0})
	}
	return roots
}

// IsTask reports whether a source is one of a task folder.
func IsTask(source transcript.Source) bool { return filepath.Base(source.Path) == conversationFile }

// Roots implements [transcript.Agent].
func (r Reader) Roots() []transcript.Root { return r.Folders }

// CountsIDs implements [transcript.IDCounter].
func (Reader) CountsIDs() {}

// Resaves implements [transcript.Resaver].
func (Reader) Resaves(string) bool { return true }

// Wants implements [transcript.Agent].
func (Reader) Wants(name string, isDir bool, depth int) bool {
	if isDir {
		return depth == 1
	}
	return depth > 1 && (name == conversationFile || name == shownFile || name == itemFile || name == metadataFile)
}

// Sources implements [transcript.Agent].
func (r Reader) Sources(folder string, files []transcript.File) ([]transcript.Source, error) {
	i := slices.IndexFunc(files, func(f transcript.File) bool { return f.Name == conversationFile })
	if i < 0 {
		return nil, nil
	}
	source := files[i].SourceIn(folder)
	for _, f := range files {
		if f.Name != conversationFile {
			source.Stamp += f.Stamp
		}
	}
	return []transcript.Source{source}, nil
}

// Files implements [transcript.Agent]. It leaves out taskHistory.json, which quotes every other task.
func (Reader) Files(source transcript.Source) []string {
	folder := filepath.Dir(source.Path)
	return []string{source.Path, filepath.Join(folder, shownFile), filepath.Join(folder, itemFile), filepath.Join(folder, metadataFile)}
}

// Holds implements [transcript.Agent].
func (r Reader) Holds(source transcript.Source, covered transcript.Checkpoint) bool {
	return snapshot.Holds(r.opener(source.Path), covered)
}

// Read implements [transcript.Agent].
func (r Reader) Read(source transcript.Source, from transcript.Checkpoint) iter.Seq2[*transcript.Batch, error] {
	return snapshot.Follow(r.opener(source.Path), from)
}

// An item is the agent's own summary of a task.
type item struct {
	ID, ModelID                             string
	ParentTaskID, RootTaskID                string
	Workspace, Cwd, CwdOnTaskInitialization string
	Time                                    loose.Time `json:"ts"` // of its last message
	counts
	TotalCost float64
}

func (i *item) dir() string { return cmp.Or(i.Workspace, i.CwdOnTaskInitialization, i.Cwd) }

// sideFile returns as much as can be read of a file that a task is whole without.
func sideFile[T any](path ...string) T {
	data, _ := snapshot.ReadFile(filepath.Join(path...))
	return loose.Decode[T](data)
}

func itemOf(folder string) item {
	if own := sideFile[item](folder, itemFile); own.ID != "" {
		return own
	}
	for _, listed := range sideFile[[]item](folder, "..", "..", "state", "taskHistory.json") {
		if listed.ID == filepath.Base(folder) {
			return listed
		}
	}
	return item{}
}

func (r Reader) opener(path string) snapshot.Opener {
	return snapshot.Drafted(func(d *snapshot.Draft) error {
		data, err := snapshot.ReadFile(path)
		if err != nil || len(data) == 0 {
			return err
		}
		folder := filepath.Dir(path)
		t := &task{Draft: d, id: filepath.Base(folder), item: itemOf(folder), requests: requestsIn(folder)}
		t.begin(data)
		if err := snapshot.Items(d, data, t.readMessage); err != nil {
			return err
		}
		t.charge(r.InputHasCache, sideFile[metadata](folder, metadataFile))
		return nil
	})
}
