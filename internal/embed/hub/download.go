package hub

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"time"

	"github.com/cenkalti/backoff/v5"
)

const (
	// stallTimeout is how long a request may go without a byte.
	stallTimeout = time.Minute

	// A download ends after so many tries in a row, or so long, without getting any further.
	mostTries   = 5
	longestWait = 6 * time.Minute // the hub counts requests over five
)

// A download is one run of [Model.Fetch].
type download struct {
	*client
	Watcher
	done, total int64 // the bytes of the finished files, and of all
	wasAnswered bool  // by the server, at some time
}

// save completes a file, and checks it. A wrong one is removed.
func (d *download) save(ctx context.Context, f File, path string) error {
	wasBegunEarlier := sizeOf(path) > 0
	if err := d.complete(ctx, f, path); err != nil {
		return err
	}
	err := f.verify(path)
	if !errors.Is(err, errWrongSum) {
		return err
	}
	if err := os.Remove(path); err != nil {
		return err
	}
	if wasBegunEarlier { // and that part may be what is wrong
		return d.save(ctx, f, path)
	}
	return errWrongSum
}

func sizeOf(path string) int64 {
	info, err := os.Stat(path)
	if err != nil {
		return 0
	}
	return info.Size()
}

// complete asks for the rest of a file until it has its size, or the server says that it has ended.
func (d *download) complete(ctx context.Context, f File, path string) error {
	for hasEnded := false; !hasEnded && sizeOf(path) < f.Size; {
		furthest := sizeOf(path)
		try := func() (bool, error) {
			err := d.extend(ctx, f, path)
			if err == nil {
				return true, nil
			}
			if sizeOf(path) > furthest && ctx.Err() == nil { // the tries are counted afresh
				return false, nil
			}
			return false, d.classify(err)
		}
		var err error
		hasEnded, err = backoff.Retry(ctx, try, backoff.WithMaxTries(mostTries), backoff.WithMaxElapsedTime(longestWait), backoff.WithNotify(d.Waiting))
		if err != nil {
			return err
		}
	}
	return nil
}

// classify tells [backoff.Retry] whether another try may help.
func (d *download) classify(err error) error {
	refused, isRefusal := errors.AsType[refusal](err)
	_, isOfDisk := errors.AsType[*os.PathError](err)
	_, isUntrusted := errors.AsType[*tls.CertificateVerificationError](err)
	network, isOfNetwork := errors.AsType[*net.OpError](err)
	isOffline := isOfNetwork && (network.Op == "dial" || network.Op == "proxyconnect") && !d.wasAnswered
	if isRefusal && !refused.isTemporary() || isOfDisk || isUntrusted || isOffline {
		return backoff.Permanent(err)
	}
	return err
}

// extend makes one request, and adds what it brings to the file.
func (d *download) extend(ctx context.Context, f File, path string) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	stalled := time.AfterFunc(stallTimeout, func() { cancel(errors.New("the server sent nothing for a minute")) })
	defer stalled.Stop()
	size, mode := sizeOf(path), os.O_APPEND
	response, err := d.get(ctx, f.Name, size)
	if err != nil {
		return cmp.Or(context.Cause(ctx), err)
	}
	defer response.Body.Close()
	d.wasAnswered = true
	if response.StatusCode != http.StatusPartialContent {
		size, mode = 0, os.O_TRUNC
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|mode, 0o666)
	if err != nil {
		return err
	}
	defer file.Close()
	rest := io.LimitReader(response.Body, f.Size+1-size)
	count := counter(func(n int) {
		size += int64(n)
		stalled.Reset(stallTimeout)
		d.Progress(d.done+min(size, f.Size), d.total)
	})
	if _, err := io.Copy(io.MultiWriter(file, count), rest); err != nil {
		return cmp.Or(context.Cause(ctx), err)
	}
	return file.Sync()
}

// A counter is told the length of each write.
type counter func(n int)

func (c counter) Write(p []byte) (int, error) {
	c(len(p))
	return len(p), nil
}
