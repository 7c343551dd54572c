package textfile

import (
	"bytes"
	"strings"

	"golang.org/x/text/encoding/unicode"
)

// Addition returns the bytes that add a line to a file, in the file's own encoding and line ends.
func Addition(file []byte, line string) ([]byte, error) {
	text, err := Decode(file)
	if err != nil {
		return nil, err
	}
	end := LineEnd(text)
	added := line + end
	if text != "" && !strings.HasSuffix(text, "\n") && !strings.HasSuffix(text, "\r") {
		added = end + added
	}
	if _, isUTF8 := Mark(file); isUTF8 {
		return []byte(added), nil
	}
	if len(file)%2 != 0 { // it is cut short, and what followed would be out of step
		return nil, ErrNotText
	}
	order := unicode.LittleEndian
	if bytes.HasPrefix(file, []byte("\xfe\xff")) {
		order = unicode.BigEndian
	}
	return unicode.UTF16(order, unicode.IgnoreBOM).NewEncoder().Bytes([]byte(added))
}
