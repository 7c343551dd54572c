//go:build (amd64 || arm64) && !purego

package bytemask

// Words finds the ASCII letters, digits and underscores, and the bytes that may belong to a word
// though they are none of those: ' + # and all beyond ASCII.
//
//go:noescape
func Words(block *Block) (plain, special uint64)
