package hook

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// A mark is a small file by which one hook leaves word for a later one. Its name is made of
// hashes, so nothing in a payload can choose a path.

const (
	anomalyMark = "anomaly"
	summaryMark = "summary"

	// forEver owns the marks that outlast sessions.
	forEver = "\x00"
)

func (c *call) marksDir() string { return filepath.Join(c.config.StateDir, "marks") }

func ownerPrefix(owner string) string { return fmt.Sprintf("%.8x-", sha256.Sum256([]byte(owner))) }

func (c *call) markPath(owner, name string) string {
	return filepath.Join(c.marksDir(), fmt.Sprintf("%s%.8x", ownerPrefix(owner), sha256.Sum256([]byte(name))))
}

// isFirstTime reports whether this is the first time that an owner asks about name.
func (c *call) isFirstTime(owner, name string) bool {
	c.check(os.MkdirAll(c.marksDir(), 0o700))
	file, err := os.OpenFile(c.markPath(owner, name), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	return err == nil && file.Close() == nil
}

// wasSaid reports whether the session has been told of something.
func (c *call) wasSaid(id string) bool {
	_, err := os.Stat(c.markPath(c.Session, "said "+id))
	return err == nil
}

// noteSaid reports whether any of some things is news to the session. From then on, none is.
func (c *call) noteSaid(ids []string) (isNews bool) {
	for _, id := range ids {
		isNews = c.isFirstTime(c.Session, "said "+id) || isNews
	}
	return isNews
}

func (c *call) leaveMark(name, text string) error {
	if err := os.MkdirAll(c.marksDir(), 0o700); err != nil {
		return err
	}
	return os.WriteFile(c.markPath(c.Session, name), []byte(text), 0o600)
}

// takeMark returns the text of one of the session's marks, if there is one, and removes it.
func (c *call) takeMark(name string) string {
	text, err := os.ReadFile(c.markPath(c.Session, name))
	if err == nil {
		c.check(os.Remove(c.markPath(c.Session, name)))
	}
	return string(text)
}

// dropMarks removes the session's texts, and every old mark. What was said stays marked, since
// a session that is resumed has still heard it.
func (c *call) dropMarks() (err error) {
	const abandonedAfter = 30 * 24 * time.Hour
	c.takeMark(anomalyMark)
	c.takeMark(summaryMark)
	entries, _ := os.ReadDir(c.marksDir()) // there may be none
	for _, entry := range entries {
		info, statErr := entry.Info()
		isOld := statErr == nil && time.Since(info.ModTime()) > abandonedAfter && !strings.HasPrefix(entry.Name(), ownerPrefix(forEver))
		if isOld {
			err = errors.Join(err, os.RemoveAll(filepath.Join(c.marksDir(), entry.Name())))
		}
	}
	return err
}
