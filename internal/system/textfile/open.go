package textfile

import (
	"fmt"
	"io"
	"os"
	"syscall"
)

// Open opens a regular file of at most so many MiB. It never waits on a pipe.
func Open(path string, mebibytes int64) (file *os.File, size int64, err error) {
	file, err = os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, 0, err
	}
	info, err := file.Stat()
	switch {
	case err != nil:
	case !info.Mode().IsRegular():
		err = fmt.Errorf("%s is not a regular file", path)
	case info.Size() > mebibytes<<20:
		err = fmt.Errorf("%s is larger than %d MiB", path, mebibytes)
	default:
		return file, info.Size(), nil
	}
	_ = file.Close()
	return nil, 0, err
}

// ReadBytes reads the whole of a file that [Open] accepts.
func ReadBytes(path string, mebibytes int64) ([]byte, error) {
	file, size, err := Open(path, mebibytes)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data := make([]byte, size)
	_, err = io.ReadFull(file, data)
	return data, err
}
