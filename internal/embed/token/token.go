// Package token holds what the tokenizers have in common.
package token

// A Token is a word, or a piece of one.
type Token struct {
	ID   int32
	Word int32 // where its word starts in the text
}
