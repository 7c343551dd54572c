package setup

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"os"
	"slices"
)

// An ownFile is one that setup writes whole into a peer's folder, and knows again by its digest.
type ownFile struct {
	path    string
	content []byte
	digests *[]string // in the record
}

func digest(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }

func isOneOf(path string, digests []string) bool {
	data, err := os.ReadFile(path)
	return err == nil && slices.Contains(digests, digest(data))
}

func (j *job) ownFileOf(name string, p peer, r *registration, f ownFile) part {
	have, _ := os.ReadFile(f.path) // one that cannot be read is not setup's
	return part{
		name: name, isMissing: !exists(f.path), isOurs: isOneOf(f.path, *f.digests), isCurrent: bytes.Equal(have, f.content),
		put: func(bool) error { return j.putOwnFile(name, p, r, f) },
	}
}

// putOwnFile looks at the file afresh, since a question may have waited long for its answer.
func (j *job) putOwnFile(name string, p peer, r *registration, f ownFile) error {
	old, err := os.ReadFile(f.path)
	if exists(f.path) && !isOneOf(f.path, *f.digests) {
		return nil
	}
	*f.digests = []string{digest(f.content)}
	if err == nil {
		*f.digests = append(*f.digests, digest(old))
	}
	if err := j.recordPeer(r, f.path); err != nil {
		return err
	}
	if _, err = ensureFile(f.path, f.content, 0o600); err == nil {
		j.did("Wrote the %s for %s to %s.", name, p.Title, f.path)
	}
	return err
}

func (j *job) removeOwnFile(path string, digests []string) error {
	if len(digests) == 0 || !exists(path) {
		return nil
	}
	if !isOneOf(path, digests) {
		j.warn("you have changed %s, so it stays", path)
		return nil
	}
	err := os.Remove(path)
	if err == nil {
		j.did("Removed %s.", path)
	}
	return err
}
