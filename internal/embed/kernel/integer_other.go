//go:build !amd64

package kernel

// ForBulk returns the matrix itself, since integers of 16 bits are no faster here.
func ForBulk(m *Matrix) Multiplier { return m }
