package opencode

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"lore/internal/transcript/extract"
	"lore/internal/transcript/jsonl"
	"lore/internal/transcript/snapshot"
)

// Before its database, OpenCode kept each session, message and part in a JSON file of its own.

func isRecordFile(name string) bool {
	return strings.HasSuffix(name, jsonSuffix) && !strings.HasPrefix(name, ".")
}

// folderOf returns where a session's messages or a message's parts are.
func folderOf(sessionFile, kind, owner string) string {
	return filepath.Join(sessionFile, "..", "..", "..", kind, owner)
}

// messagesStamp changes when a message is added, even if the session's file does not.
func messagesStamp(sessionFile string) uint64 {
	info, err := os.Stat(folderOf(sessionFile, "message", strings.TrimSuffix(filepath.Base(sessionFile), jsonSuffix)))
	if err != nil {
		return 0
	}
	return uint64(info.ModTime().UnixNano())
}

// recordFiles lists them by name, which is the order in which they were made.
func recordFiles(sessionFile, kind, owner string) (paths []string, err error) {
	if !extract.IsPlainName(owner) {
		return nil, nil
	}
	folder := folderOf(sessionFile, kind, owner)
	entries, err := os.ReadDir(folder)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for _, entry := range entries {
		if entry.Type().IsRegular() && isRecordFile(entry.Name()) {
			paths = append(paths, filepath.Join(folder, entry.Name()))
		}
	}
	return paths, err
}

func readFile(path string) ([]byte, error) {
	file, _, err := jsonl.OpenRegular(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, jsonl.MaxLine))
}

func decodeFile(path string, into any) error {
	data, err := readFile(path)
	if err != nil {
		return err
	}
	return snapshot.Decode(data, into)
}

// loadSession also returns the topmost ancestor, and the files that were read to find it.
func loadSession(path string) (s session, top string, files []string, err error) {
	if err := decodeFile(path, &s); err != nil {
		return s, "", []string{path}, err
	}
	s.ID, files = cmp.Or(s.ID, strings.TrimSuffix(filepath.Base(path), jsonSuffix)), []string{path}
	top, err = s.topmost(func(id string) (string, error) {
		var parent session
		if file := filepath.Join(filepath.Dir(path), id+jsonSuffix); extract.IsPlainName(id) && decodeFile(file, &parent) == nil && parent.ParentID != "" {
			files = append(files, file)
		}
		return parent.ParentID, nil
	})
	return s, top, files, err
}

type messageFile struct {
	path, id string
	created  int64
}

// messageFiles sorts by time, because ids wrap around every two years.
func messageFiles(sessionFile, id string) ([]messageFile, error) {
	paths, err := recordFiles(sessionFile, "message", id)
	files := make([]messageFile, len(paths))
	for i, path := range paths {
		var m struct {
			ID   string
			Time times
		}
		_ = decodeFile(path, &m) // reported when it is read in full
		files[i] = messageFile{path, m.ID, m.Time.Created}
	}
	slices.SortStableFunc(files, func(a, b messageFile) int { return cmp.Compare(a.created, b.created) })
	return files, err
}

// storedFiles lists as much as can be found.
func storedFiles(sessionFile string) []string {
	s, _, files, _ := loadSession(sessionFile)
	messages, _ := messageFiles(sessionFile, s.ID)
	for _, m := range messages {
		parts, _ := recordFiles(sessionFile, "part", m.id)
		files = append(append(files, m.path), parts...)
	}
	return files
}

func walkFiles(sessionFile string, sink *snapshot.Sink) error {
	s, top, _, err := loadSession(sessionFile)
	if err != nil {
		return err
	}
	messages, err := messageFiles(sessionFile, s.ID)
	if err != nil {
		return err
	}
	r := newReader(s, top, sink)
	for _, file := range messages {
		data, err := readFile(file.path)
		if err != nil {
			return err
		}
		paths, err := recordFiles(sessionFile, "part", file.id)
		if err != nil {
			return err
		}
		parts := make([]extract.JSON, len(paths))
		for i, path := range paths {
			if parts[i], err = readFile(path); err != nil {
				return err
			}
		}
		r.read(message{}, data, parts)
	}
	return nil
}
