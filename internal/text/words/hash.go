package words

import "strings"

// ShortHash is the length to which git cuts a commit's hash, at the least.
const ShortHash = 7

// IsHash reports whether a word can be a commit's hash, whole or cut short.
func IsHash(word string) bool {
	return len(word) >= ShortHash && strings.Trim(word, "0123456789abcdef") == ""
}
